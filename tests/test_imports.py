import ast
import re
from pathlib import Path

import pytest

import srcy

PACKAGE = Path(srcy.__file__).parent

# A module may import from its own row and the rows above, as in docs/design.md.
ROWS = [
    "errors _extras _include _text _untracked",
    "tree _walk _flat_tree",
    "tokens sentence _arguments _heads _dependents _conllu_lines _conllu_rows",
    "formats",
    "grammar",
    "metrics",
    "_core",
    "model",
    "blas_threads segmenter annotator batching given parser",
    "capi _capi",
    "training",
    "__init__",
    "jobs",
    "draw interop cluster",
    "cli __main__",
]
RANK = {name: rank for rank, row in enumerate(ROWS) for name in row.split()}

# What users hold has a few methods whose work belongs to a later row. Each imports when called.
INSIDE_METHODS = {
    ("tree", "grammar"),
    ("tree", "draw"),
    ("tree", "interop"),
    ("sentence", "draw"),
    ("sentence", "interop"),
}

# A statement that opens a line. Brackets may carry it over several.
CYTHON_IMPORT = re.compile(r"^ *(from +[\w.]+ +c?import +(\([^)]*\)|.*)|c?import +[\w.]+.*)", re.M)


def statements(path):
    """Yields each import as Python's parser sees it, and whether it is inside a function."""
    text = path.read_text(encoding="utf-8")
    if path.suffix in (".pyx", ".pxd"):
        for match in CYTHON_IMPORT.finditer(text):
            yield ast.parse(match[1].replace("cimport", "import", 1)).body[0], False
        return
    nodes = list(ast.walk(ast.parse(text)))
    inside = {id(n) for f in nodes if isinstance(f, ast.FunctionDef) for n in ast.walk(f)}
    yield from ((n, id(n) in inside) for n in nodes if isinstance(n, ast.Import | ast.ImportFrom))


def imported(statement, package):
    """The names in ROWS that a statement in `package` imports."""
    names = [alias.name for alias in statement.names]
    if isinstance(statement, ast.ImportFrom):
        base = package[: len(package) + 1 - statement.level] if statement.level else ()
        names = [".".join(filter(None, [*base, statement.module, name])) for name in names]
    for name in names:
        first, part, *_ = f"{name}.__init__".split(".")
        if first == "srcy":
            yield part if part in RANK else "__init__"


def backward_imports(root):
    found = set()
    for path in root.rglob("*"):
        if path.suffix in (".py", ".pyi", ".pyx", ".pxd"):
            parts = path.relative_to(root).parts
            own = parts[0].partition(".")[0]
            assert own in RANK, f"give {own} a row, here and in docs/design.md"
            for statement, inside in statements(path):
                names = imported(statement, ("srcy", *parts[:-1]))
                found |= {(own, name, inside) for name in names if RANK[name] > RANK[own]}
    return found


def test_imports_go_one_way():
    assert backward_imports(PACKAGE) == {(own, name, True) for own, name in INSIDE_METHODS}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.py", "import os, srcy.parser"),
        ("a.py", "from srcy import parser"),
        ("a.pyi", "from ..parser import Parser"),
        ("a.pyx", "cdef int x\nfrom srcy.parser import Parser  # why"),
        ("a.pyx", "cimport srcy.parser as p"),
        ("a.pxd", "from srcy.parser cimport (\n    a,\n    b,\n)\ncdef int x"),
    ],
)
def test_a_backward_import_is_found_however_it_is_spelled(tmp_path, name, text):
    (tmp_path / "_core").mkdir()
    (tmp_path / "_core" / name).write_text(text)
    assert backward_imports(tmp_path) == {("_core", "parser", False)}
