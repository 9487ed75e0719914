"""Builds the Cython core. Set SRCY_CHECKED=1 to compile it with bounds checks."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CORE = Path("srcy", "_core")
CHECKED = os.environ.get("SRCY_CHECKED") == "1"
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": CHECKED,
    "initializedcheck": CHECKED,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
}
# Without -fno-trapping-math, GCC will not vectorise a loop that clamps a float.
FLAGS = ["/O2"] if sys.platform == "win32" else ["-O3", "-g0", "-fno-trapping-math"]


def extension(source: Path) -> Extension:
    return Extension(
        ".".join(source.with_suffix("").parts),
        [source.as_posix()],
        include_dirs=[CORE.as_posix()],
        depends=[header.as_posix() for header in sorted(CORE.glob("*.h"))],
        extra_compile_args=FLAGS,
    )


if __name__ == "__main__":
    setup(
        ext_modules=cythonize(
            [extension(source) for source in sorted(CORE.parent.rglob("*.pyx"))],
            compiler_directives=DIRECTIVES,
            build_dir="build/generated",
        ),
        options={"build_ext": {"parallel": os.cpu_count()}},
    )
