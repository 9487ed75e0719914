"""The two Arm platforms: Linux runs under QEMU, and macOS is only compiled."""

import sys
from pathlib import Path

from .target import PYTHON, TAG, Emulated, Target, write_script

COMPILER = "aarch64-linux-gnu-gcc"
LIBRARIES = "/usr/aarch64-linux-gnu"


class LinuxArm(Emulated):
    name = "aarch64"
    debian = ("qemu-user", "g++-aarch64-linux-gnu", "libc6-dev-arm64-cross")
    conda, system = "linux-aarch64", ("__glibc", "2.36")
    platform, suffix = "linux-aarch64", f".cpython-{TAG}-aarch64-linux-gnu.so"
    pip_platforms = (
        *(f"manylinux_2_{minor}_aarch64" for minor in range(17, 37)),
        "manylinux2014_aarch64",
    )

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.site_packages = self.prefix / f"lib/python{PYTHON}/site-packages"

    def compiler(self, language: str) -> list[str | Path]:
        program = COMPILER if language == "c" else "aarch64-linux-gnu-g++"
        return [program, "-I", self.prefix / f"include/python{PYTHON}"]

    def python(self) -> list[str | Path]:
        return [self.prefix / f"bin/python{PYTHON}"]

    def variables(self) -> dict[str, str]:
        return {
            "QEMU_CPU": "neoverse-n1",
            # With GLib's own allocator, QEMU can hang in a fork: its issue 285.
            "G_SLICE": "always-malloc",
            # Some tests compile a module.
            "CC": COMPILER,
            "LDSHARED": f"{COMPILER} -shared",
        }

    def processors(self) -> list[dict[str, str]]:
        # The second is a Raspberry Pi 4's, which has no dot product.
        return [{"QEMU_CPU": "neoverse-n1"}, {"QEMU_CPU": "cortex-a72"}]

    def prepare(self) -> None:
        # A script takes Python's place, so that `sys.executable` starts QEMU for a subprocess too.
        (script,) = map(Path, self.python())
        program = script.rename(script.with_name("python.aarch64"))
        write_script(script, "qemu-aarch64", "-L", LIBRARIES, "-0", script, program)


class MacArm(Target):
    name = "macos"
    conda, system = "osx-arm64", ("__osx", "14")
    platform, suffix = "macosx-11.0-arm64", f".cpython-{TAG}-darwin.so"

    def compiler(self, language: str) -> list[str | Path]:
        zig = [sys.executable, "-m", "ziglang", "cc" if language == "c" else "c++"]
        headers = self.prefix / f"include/python{PYTHON}"
        return [*zig, "-target", "aarch64-macos.11.0", "-I", headers]

    def linked(self) -> tuple[str | Path, ...]:
        return "-shared", "-undefined", "dynamic_lookup"
