"""Makes the sdist, builds the Linux wheel from it, and repairs and checks the wheel.

    pip install build auditwheel patchelf
    python tools/build_wheel.py [FOLDER]

The wheel uses the stable ABI if cibuildwheel's do, unless SRCY_ABI3 says otherwise.
"""

import argparse
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent


def build(destination: Path) -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    variables = project["tool"]["cibuildwheel"]["environment"] | dict(os.environ)
    # auditwheel looks on PATH for patchelf, which pip puts with this Python's scripts.
    variables["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])

    def python(*arguments: str | Path) -> None:
        subprocess.run([sys.executable, *arguments], env=variables, check=True)

    with TemporaryDirectory() as name:
        folder = Path(name)
        # Asked for neither by name, build makes the sdist and then the wheel out of that.
        python("-m", "build", "--quiet", "--outdir", folder, ROOT)
        (sdist,), (plain,) = folder.glob("*.tar.gz"), folder.glob("*.whl")
        python("-m", "auditwheel", "repair", "--wheel-dir", folder / "repaired", plain)
        (wheel,) = (folder / "repaired").iterdir()
        python(ROOT / "tools/check_wheel.py", wheel)
        destination.mkdir(parents=True, exist_ok=True)
        return [shutil.copy(path, destination) for path in (sdist, wheel)]


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    arguments.add_argument("folder", nargs="?", type=Path, default=ROOT / "dist")
    print(*build(arguments.parse_args().folder), sep="\n")
