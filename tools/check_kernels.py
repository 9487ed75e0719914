"""Compiles the kernels with several compilers, and runs each instruction set against the baseline.

    python tools/check_kernels.py

It is for x86-64 Linux with AVX2, and docs/install.md lists the Debian packages that it needs.
QEMU runs NEON. Bochs runs AVX-512, which QEMU cannot.
"""

import argparse
import os
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
CHECK = ROOT / "tests/_core/kernel_check.c"
# It is optimised as setup.py does it, so that the code under test is the code of a wheel.
FLAGS = ["-O3", "-fno-trapping-math", "-Wall", "-Werror", "-I", ROOT / "srcy/_core"]
# MSVC does not define __GNUC__, so it takes these branches. With no GNU C, glibc's headers write
# infinity as a number that is too large.
LIKE_MSVC = "clang -fgnuc-version=0 -fms-extensions -Wno-literal-range"
BOCHS_SETTINGS = """\
cpu: model=corei7_skylake_x, reset_on_triple_fault=0
megs: 32
floppya: 1_44=boot, status=inserted
boot: floppy
optramimage1: file=memory, address=0x{start}
port_e9_hack: enabled=1
display_library: term
sound: driver=dummy
log: log
"""


def output(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def natively(program: Path) -> str:
    return output(program)


def under_qemu(program: Path) -> str:
    return output("qemu-aarch64", program)


def under_bochs(program: Path) -> str:
    folder = program.parent
    symbols = {line.split()[-1]: line.split()[0] for line in output("nm", program).splitlines()}
    boot = [f"-DENTRY=0x{symbols['_start']}", ROOT / "tools/bochs_boot.S", "-nostdlib", "-static"]
    flat = "-Wl,-Ttext=0x7c00,--oformat=binary,--build-id=none"
    output("gcc", *boot, flat, "-o", folder / "boot")
    # The image begins with the program's first section, which is _init.
    output("objcopy", "--output-target=binary", program, folder / "memory")
    (folder / "settings").write_text(BOCHS_SETTINGS.format(start=symbols["_init"]))
    # Debian's Bochs starts in its debugger. Its own exit status says nothing of the program's.
    run = subprocess.run(
        ["bochs", "-q", "-f", "settings"],
        input=b"continue\nquit\n",
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        cwd=folder,
        env=os.environ | {"TERM": "xterm"},
        timeout=900,
    )
    printed = run.stdout.decode(errors="replace")
    if "exit 0" not in printed:
        raise subprocess.CalledProcessError(1, "bochs", printed)
    return printed


class Case(NamedTuple):
    compiler: str
    linker: str
    run: Callable[[Path], str]
    needed: set[str]  # a set that the program passes over must not count as a success


CASES = [
    Case("gcc", "gcc", natively, {"AVX2"}),
    Case("clang", "clang", natively, {"AVX2"}),
    Case("musl-gcc", "musl-gcc", natively, {"AVX2"}),
    Case(LIKE_MSVC, "clang", natively, set()),
    Case("aarch64-linux-gnu-gcc", "aarch64-linux-gnu-gcc", under_qemu, {"NEON"}),
    Case("clang --target=aarch64-linux-gnu", "aarch64-linux-gnu-gcc", under_qemu, {"NEON"}),
    Case("gcc", "musl-gcc", under_bochs, {"AVX-512"}),
    Case("clang", "musl-gcc", under_bochs, {"AVX-512"}),
]


def compared(case: Case, folder: Path) -> list[str]:
    output(*case.compiler.split(), *FLAGS, "-c", CHECK, "-o", folder / "check.o")
    output(case.linker, "-static", folder / "check.o", "-lm", "-o", folder / "check")
    return re.findall(r"compared (\S+) with", case.run(folder / "check"))


def main() -> None:
    argparse.ArgumentParser(description=__doc__.partition("\n")[0]).parse_args()
    for case in CASES:
        title = f"{case.compiler}, {case.run.__name__.replace('_', ' ')}"
        try:
            with TemporaryDirectory() as folder:
                sets = compared(case, Path(folder))
        except subprocess.CalledProcessError as error:
            sys.exit(f"{error.output}{title}: failed")
        except FileNotFoundError as error:
            sys.exit(f"{error.filename} is not installed: see docs/install.md")
        if skipped := case.needed.difference(sets):
            sys.exit(f"{title}: {', '.join(skipped)} was not run")
        result = f"the baseline agrees with {' and '.join(sets)}" if sets else "compiles"
        print(f"{title}: {result}", flush=True)


if __name__ == "__main__":
    main()
