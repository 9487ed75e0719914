import ast
from pathlib import Path

import srcy

# A module may import from its own row and the rows above, as in docs/design.md.
ROWS = [
    "errors tree tokens sentence _heads _conllu_lines",
    "formats",
    "grammar",
    "metrics",
    "_core",
    "model",
    "blas_threads segmenter annotator batching parser",
    "training",
    "__init__",
    "draw interop cluster",
    "cli __main__",
]
RANK = {name: rank for rank, row in enumerate(ROWS) for name in row.split()}


def test_imports_go_one_way():
    root = Path(srcy.__file__).parent
    for path in root.rglob("*.py"):
        own = RANK[path.relative_to(root).parts[0].removesuffix(".py")]
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            names += [node.module] if isinstance(node, ast.ImportFrom) else []
            for package, part, *_ in (f"{name}.__init__".split(".") for name in names):
                assert package != "srcy" or RANK[part] <= own, f"{path} imports {part}"
