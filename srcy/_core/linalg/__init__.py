"""Matrix products and vector kernels."""

import importlib
import sys
import threading
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

from srcy.errors import SrcyError

_LINKING = threading.Lock()


@cache
def linked_blas() -> ModuleType:
    """The module `blas`, which takes its function pointers from `scipy.linalg.cython_blas`.

    int8 needs neither. Importing `scipy.linalg` takes as long as all the rest of `srcy.load`, so
    that one module is loaded alone, and then forgotten: SciPy's own import finds it as usual.
    """
    import scipy

    if scipy.show_config("dicts")["Build Dependencies"]["blas"].get("cython blas ilp64"):
        raise SrcyError(
            "this SciPy was built with 64-bit BLAS integers (ILP64), and srcy needs the usual "
            "32-bit ones: install SciPy's wheel from PyPI"
        )
    name = "scipy.linalg.cython_blas"
    spec = PathFinder.find_spec(name, [str(Path(scipy.__file__).with_name("linalg"))])
    with _LINKING:
        if "scipy.linalg" in sys.modules or spec is None or spec.loader is None:
            return importlib.import_module("srcy._core.linalg.blas")
        module = sys.modules[name] = module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
            return importlib.import_module("srcy._core.linalg.blas")
        finally:
            if "scipy.linalg" not in sys.modules:
                del sys.modules[name]
