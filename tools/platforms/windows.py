"""Windows on x86-64: compiled by MinGW, and run under Wine."""

import os
import subprocess
from pathlib import Path

from .target import TAG, Emulated, run

GCC = "x86_64-w64-mingw32-gcc"
# safetensors takes its random numbers from this function, which Wine 8 lacks.
PROCESS_PRNG = """
unsigned char SystemFunction036(void *bytes, unsigned long size);
__declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long size)
{
    return SystemFunction036(bytes, size);
}
"""


class Windows(Emulated):
    name = "windows"
    debian = ("wine", "wine64", "gcc-mingw-w64-x86-64-win32", "g++-mingw-w64-x86-64-win32")
    conda, system = "win-64", ("__win", "10")
    platform, suffix = "win-amd64", f".cp{TAG}-win_amd64.pyd"
    pip_platforms = ("win_amd64",)
    more_requirements = ("colorama", "tzdata")

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.site_packages = self.prefix / "Lib/site-packages"

    def compiler(self, language: str) -> list[str | Path]:
        program = GCC if language == "c" else GCC.replace("gcc", "g++")
        specs = f"-specs={self.folder / 'ucrt.specs'}"
        return [program, specs, "-D_UCRT", "-DMS_WIN64", "-I", self.prefix / "include"]

    def linked(self) -> tuple[str | Path, ...]:
        return "-shared", "-static"

    def python(self) -> list[str | Path]:
        return ["wine", self.prefix / "python.exe"]

    def variables(self) -> dict[str, str]:
        folders = (self.prefix / name for name in ("", "Library/bin", "Scripts"))
        return {
            "WINEPREFIX": str(self.folder / "wine"),
            "WINEDEBUG": "-all",
            # No Mono, browser or debugger. Wine's own C runtime lacks functions that NumPy calls.
            "WINEDLLOVERRIDES": "mscoree,mshtml=;winedbg.exe=d;ucrtbase=n,b",
            "WINEPATH": ";".join(f"Z:{folder}".replace("/", "\\") for folder in folders),
            # Wine reads file names in the locale's encoding.
            "LC_ALL": "C.UTF-8",
        }

    def prepare(self) -> None:
        # Python uses the Universal C Runtime, and Debian's MinGW links the old one, which only its
        # OpenMP still needs. Python's library goes here too, as it must follow the object files.
        libraries = f"{self.prefix}/python{TAG}.dll -lucrt -lmsvcrt".encode()
        specs = subprocess.run([GCC, "-dumpspecs"], capture_output=True, check=True).stdout
        (self.folder / "ucrt.specs").write_bytes(specs.replace(b"-lmsvcrt", libraries))
        (source := self.folder / "prng.c").write_text(PROCESS_PRNG, encoding="utf-8")
        run(GCC, "-shared", source, "-ladvapi32", "-o", self.prefix / "bcryptprimitives.dll")
        for command in ["wineboot", "--init"], ["wine", "winecfg", "-v", "win10"]:
            # Wine's services would keep a pipe open after the command has ended.
            subprocess.run(
                command,
                env=os.environ | self.variables(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                check=True,
            )
