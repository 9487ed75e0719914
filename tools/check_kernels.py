"""Compiles the kernels with several compilers, and runs each instruction set against the baseline.

    python tools/check_kernels.py

It is for x86-64 Linux with AVX2, and tools/README.md lists the Debian packages that it needs.
QEMU runs NEON, and SIMDe stands in for AVX-512 and the VNNI instructions.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
CHECKS = ROOT / "tests/_core/linalg"
# It is optimised as setup.py does it, so that the code under test is the code of a wheel.
FLAGS = ["-O3", "-fno-trapping-math", "-Wall", "-Werror", "-I", ROOT / "srcy/_core/linalg"]
# MSVC does not define __GNUC__, so it takes these branches. With no GNU C, glibc's headers write
# infinity as a number that is too large.
LIKE_MSVC = "clang -fgnuc-version=0 -fms-extensions -Wno-literal-range"
EMULATED = "gcc -DSRCY_EMULATED -mavx2 -Wno-psabi"
X86, ARM = {"ssse3", "avx2"}, {"neon-baseline", "neon"}


def output(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def natively(program: Path) -> str:
    return output(program)


def under_qemu(program: Path) -> str:
    return output("qemu-aarch64", "-cpu", "max", program)


class Case(NamedTuple):
    compiler: str
    linker: str
    run: Callable[[Path], str]
    # A set that a program passes over must not count as a success.
    float32: set[str]
    int8: set[str]


CASES = [
    Case("gcc", "gcc", natively, {"AVX2"}, X86),
    Case("clang", "clang", natively, {"AVX2"}, X86),
    Case("musl-gcc", "musl-gcc", natively, {"AVX2"}, X86),
    Case(LIKE_MSVC, "clang", natively, {"AVX2"}, X86),
    Case(EMULATED, "gcc", natively, {"AVX-512"}, {"avx-vnni", "avx512-vnni"}),
    Case("aarch64-linux-gnu-gcc", "aarch64-linux-gnu-gcc", under_qemu, {"NEON"}, ARM),
    Case("clang --target=aarch64-linux-gnu", "aarch64-linux-gnu-gcc", under_qemu, {"NEON"}, ARM),
]


def run(case: Case, source: str, *flags: str) -> str:
    with TemporaryDirectory() as folder:
        compiled, program = Path(folder, "check.o"), Path(folder, "check")
        output(*case.compiler.split(), *FLAGS, *flags, "-c", CHECKS / source, "-o", compiled)
        output(case.linker, "-static", compiled, "-lm", "-o", program)
        return case.run(program)


def main() -> None:
    argparse.ArgumentParser(description=__doc__.partition("\n")[0]).parse_args()
    digests = set()
    for case in CASES:
        title = f"{case.compiler}, {case.run.__name__.replace('_', ' ')}"
        try:
            float32 = re.findall(r"compared (\S+) with", run(case, "kernel_check.c"))
            int8 = dict(
                re.findall(r"(\S+) gives (\w+)", run(case, "int8_check.c", "-ffp-contract=off"))
            )
        except subprocess.CalledProcessError as error:
            sys.exit(f"{error.output}{title}: failed")
        except FileNotFoundError as error:
            sys.exit(f"{error.filename} is not installed: see tools/README.md")
        if skipped := case.float32.difference(float32) | case.int8.difference(int8):
            sys.exit(f"{title}: {', '.join(skipped)} was not run")
        if len(digests := digests | set(int8.values())) > 1:
            sys.exit(f"{title}: the int8 kernels do not all give the same bits: {int8}")
        print(
            f"{title}: float32 {' '.join(float32) or 'portable'}; int8 {' '.join(int8)}", flush=True
        )


if __name__ == "__main__":
    main()
