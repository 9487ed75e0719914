import sys

from Cython.Build import cythonize
from setuptools import Extension, setup

import srcy

# Apple's compiler has no OpenMP, and without it prange runs on one thread.
COMPILE, LINK = {"win32": (["/openmp"], []), "darwin": ([], [])}.get(
    sys.platform, (["-fopenmp"], ["-fopenmp"])
)

triples = Extension(
    "triples", ["triples.pyx"], language="c++", extra_compile_args=COMPILE, extra_link_args=LINK
)
setup(ext_modules=cythonize(triples, include_path=[srcy.get_include()], build_dir="build"))
