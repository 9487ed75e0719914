"""Builds the Cython modules. docs/install.md explains the variables that it reads."""

import os
import shlex
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ABI3 = os.environ.get("SRCY_ABI3") == "1"
CHECKED = os.environ.get("SRCY_CHECKED") == "1"
KERNELS = Path("srcy", "_core", "linalg")
# Cython's own support code, memoryviews above all, is compiled once here and not in every module.
RUNTIME = "srcy._runtime.cython_runtime"
# Windows refuses a pool of more than 61 processes.
JOBS = min(os.cpu_count() or 1, 61)
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": CHECKED,
    "initializedcheck": CHECKED,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
}
# MSVC otherwise reads source in the machine's code page.
MSVC_FLAGS = ["/O2", "/utf-8"]
GCC_FLAGS = [
    "-O3",
    "-g0",
    # Without this, GCC will not vectorise a loop that clamps a float.
    "-fno-trapping-math",
    # A call that the stable ABI lacks would otherwise fail only on import.
    "-Werror=implicit-function-declaration",
    # setuptools puts CFLAGS first, so they are given again to have the last word.
    *shlex.split(os.environ.get("CFLAGS", "")),
]


def flags(name: str, compiler: str) -> list[str]:
    """Only float32 kernels may fuse a multiply and an add, which only some processors can."""
    if compiler == "msvc":  # since Visual Studio 2022 it fuses only if asked to
        return MSVC_FLAGS
    fuses = name == "srcy._core.linalg.kernels" or name.startswith("srcy.training.")
    return GCC_FLAGS if fuses else [*GCC_FLAGS, "-ffp-contract=off"]


def extension(name: str, sources: list[str]) -> Extension:
    return Extension(
        name,
        sources,
        include_dirs=[KERNELS.as_posix()],
        depends=[header.as_posix() for header in sorted(KERNELS.glob("*.h"))],
        define_macros=[("Py_LIMITED_API", "0x030B0000")] if ABI3 else [],
        py_limited_api=ABI3,
    )


class TranslateAndCompile(build_ext):
    """Runs Cython only when compiling, so that an sdist or the metadata costs no translation."""

    def run(self) -> None:
        translated = cythonize(
            self.extensions,
            compiler_directives=DIRECTIVES,
            build_dir="build/generated",
            shared_utility_qualified_name=RUNTIME,
            nthreads=JOBS,
        )
        for module, in_c in zip(self.extensions, translated, strict=True):
            module.sources, module.depends = in_c.sources, in_c.depends
        super().run()

    def build_extension(self, module: Extension) -> None:
        module.extra_compile_args = flags(module.name, self.compiler.compiler_type)
        super().build_extension(module)


if __name__ == "__main__":
    modules = [
        extension(".".join(source.with_suffix("").parts), [source.as_posix()])
        for source in sorted(Path("srcy").rglob("*.pyx"))
    ]
    setup(
        ext_modules=[extension(RUNTIME, []), *modules],
        cmdclass={"build_ext": TranslateAndCompile},
        options={
            "build_ext": {"parallel": JOBS},
            "bdist_wheel": {"py_limited_api": "cp311"} if ABI3 else {},
        },
    )
