import ast
import graphlib
import re
import subprocess
import sys
from pathlib import Path

import pytest

import srcy

PACKAGE = Path(srcy.__file__).parent

# A module may import from its own row and the rows above, as in docs/design.md.
ROWS = [
    "errors _runtime",
    "grammar",
    "_core",
    "_core.text",
    "_core.batch",
    "draw",
    "tree",
    "tokens",
    "sentence",
    "formats metrics query",
    "_core.linalg",
    "_core.tokenizer _core.functions _core.enhanced",
    "_core.transitions",
    "_core.workspace",
    "_core.network",
    "_core.pipeline",
    "model",
    "parser",
    "capi _capi",
    "training",
    "__init__",
    "jobs",
    "interop cluster server",
    "cli",
    "__main__",
]
RANK = {name: rank for rank, row in enumerate(ROWS) for name in row.split()}

# A statement that opens a line. Brackets may carry it over several.
CYTHON_IMPORT = re.compile(r"^ *(from +[\w.]+ +c?import +(\([^)]*\)|.*)|c?import +[\w.]+.*)", re.M)


def statements(path):
    """Each import as Python's parser sees it, in a function or not."""
    text = path.read_text(encoding="utf-8")
    if path.suffix in (".pyx", ".pxd"):
        found = [match[1].replace("cimport", "import", 1) for match in CYTHON_IMPORT.finditer(text)]
        text = "\n".join(found)
    return [n for n in ast.walk(ast.parse(text)) if isinstance(n, ast.Import | ast.ImportFrom)]


def source_files(root):
    return [path for path in root.rglob("*") if path.suffix in (".py", ".pyi", ".pyx", ".pxd")]


def import_graph(root):
    """For each file, the files that it imports. A .pxd is a file of its own: cimports read it."""
    paths = {}
    for path in sorted(source_files(root), key=lambda path: path.suffix != ".pxd", reverse=True):
        parts = path.relative_to(root).with_suffix("").parts
        paths[".".join(["srcy", *parts]).removesuffix(".__init__")] = path
    graph = {}
    for path in source_files(root):
        package = ("srcy", *path.relative_to(root).parts[:-1])
        graph[path] = set()
        for statement in statements(path):
            names = [alias.name for alias in statement.names]
            if isinstance(statement, ast.ImportFrom):
                base = package[: len(package) + 1 - statement.level] if statement.level else ()
                names = [".".join(filter(None, [*base, statement.module, name])) for name in names]
            graph[path] |= {paths.get(n) or paths.get(n.rpartition(".")[0]) for n in names} - {None}
    return graph


def row_of(path, root):
    parts = path.relative_to(root).with_suffix("").parts
    name = next((name for name in (".".join(parts[:2]), parts[0]) if name in RANK), None)
    assert name, f"give {parts[0]} a row, here and in docs/design.md"
    return name


def backward_imports(root):
    graph = import_graph(root)
    pairs = {(row_of(a, root), row_of(b, root)) for a in graph for b in graph[a]}
    return {(importer, other) for importer, other in pairs if RANK[other] > RANK[importer]}


def test_imports_go_one_way():
    assert backward_imports(PACKAGE) == set()


def test_no_files_import_each_other_in_a_circle():
    graph = import_graph(PACKAGE)
    assert set(graphlib.TopologicalSorter(graph).static_order()) == set(graph)


def test_only_its_own_package_touches_the_private_members_of_a_parser():
    private = "|".join(name for name in dir(srcy.Parser) if re.fullmatch("_[a-z].*", name))
    use = re.compile(rf"(?<!self)\.({private})\b")
    others = [path for path in source_files(PACKAGE) if path.parent != PACKAGE / "parser"]
    assert [path for path in others if use.search(path.read_text(encoding="utf-8"))] == []


def test_trees_and_readers_load_no_scipy():
    code = "import sys, srcy.tree; srcy.read, srcy.write; assert 'scipy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.py", "import os, srcy.parser"),
        ("a.py", "def late():\n    from srcy import parser"),
        ("a.pyi", "from ..parser import Parser"),
        ("a.pyx", "cdef int x\nfrom srcy.parser import Parser  # why"),
        ("a.pyx", "cimport srcy.parser as p"),
        ("a.pxd", "from srcy.parser cimport (\n    a,\n    b,\n)\ncdef int x"),
    ],
)
def test_a_backward_import_is_found_however_it_is_spelled(tmp_path, name, text):
    (tmp_path / "parser.py").touch()
    (tmp_path / "_core").mkdir()
    (tmp_path / "_core" / name).write_text(text)
    assert backward_imports(tmp_path) == {("_core", "parser")}
