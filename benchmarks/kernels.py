"""Compares each set of int8 kernels with the portable one: by time, and on Arm by instructions.

    python -m benchmarks.kernels

It needs Debian's `gcc-aarch64-linux-gnu`, `libc6-dev-arm64-cross` and `qemu-user`.
"""

import argparse
import statistics
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.report import table

SOURCE = Path(__file__).with_suffix(".c")
# As setup.py compiles them.
FLAGS = ["-O3", "-fno-trapping-math", "-ffp-contract=off", "-static"]
HEADERS = SOURCE.parents[1] / "srcy/_core/linalg"
REPEATS = {"multiply": 3000, "lstm_step": 400, "quantize": 50_000, "sum_rows": 300_000}
ROUNDS = 7
QEMU = ["qemu-aarch64", "-cpu", "neoverse-n1"]


def output(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def compiled(compiler: str, folder: str) -> Path:
    output(compiler, *FLAGS, "-I", HEADERS, SOURCE, "-lm", "-o", program := Path(folder, compiler))
    return program


def speedup(program: Path, name: str, kernel: str) -> str:
    def seconds(name: str) -> float:
        return float(output(program, name, kernel, str(REPEATS[kernel])))

    return f"{statistics.median(seconds('portable') / seconds(name) for _ in range(ROUNDS)):.1f}"


def instructions(program: Path, name: str, kernel: str) -> str:
    """Of one call. QEMU logs a line for each, and the printing of the time varies by a few."""

    def logged(repeats: int) -> int:
        command = [*QEMU, "-singlestep", "-d", "exec,nochain", program, name, kernel, str(repeats)]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as qemu:
            return sum(line.startswith(b"Trace") for line in qemu.stderr)

    return f"{(logged(5) - logged(1)) / 4:,.0f}"


def main() -> None:
    argparse.ArgumentParser(description=__doc__.partition("\n")[0]).parse_args()
    with TemporaryDirectory() as folder:
        program = compiled("gcc", folder)
        names = output(program).split()[1:]
        rows = ([name, *(speedup(program, name, kernel) for kernel in REPEATS)] for name in names)
        print(table(["Times the portable kernel's speed", *REPEATS], rows), end="\n\n")
        program = compiled("aarch64-linux-gnu-gcc", folder)
        names = output(*QEMU, program).split()
        rows = ([name, *(instructions(program, name, x) for x in REPEATS)] for name in names)
        print(table(["Instructions a call, on Arm", *REPEATS], rows))


if __name__ == "__main__":
    main()
