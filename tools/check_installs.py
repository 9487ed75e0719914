"""Installs a wheel into new environments outside the checkout, and uses it in each.

    python tools/check_installs.py WHEEL [--example] [--oldest] [--python PYTHON] [--git]

It is always tried on this Python with the newest dependencies, and each option adds a case. There
is no compiler on PATH except where something has to be built.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import PathDistribution
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import Path as ZipPath

ROOT = Path(__file__).resolve().parent.parent
EXAMPLE = ROOT / "docs/examples/embed"
MODELS = sorted(path.parent for path in ROOT.glob("models/*/*.srcy"))


class Environment:
    """A virtual environment that holds nothing but what is installed into it, not even pip."""

    def __init__(self, folder: Path, python: str) -> None:
        subprocess.run([python, "-m", "venv", "--without-pip", folder / "venv"], check=True)
        self.folder = folder
        self.python = folder / "venv/bin/python"

    def run(self, *command: str | Path, compiler: bool = False) -> None:
        variables = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
        if not compiler:
            variables |= {"PATH": str(self.python.parent), "CC": "no-compiler"}
        subprocess.run(command, cwd=self.folder, env=variables, check=True)

    def install(self, *arguments: str | Path, compiler: bool = False) -> None:
        pip = [sys.executable, "-m", "pip", "--python", self.python]
        self.run(*pip, "install", "--quiet", "--no-compile", *arguments, compiler=compiler)

    def copy(self, package: Path) -> Path:
        """To build from, so that nothing is left of an earlier build, or left for a later one."""
        litter = shutil.ignore_patterns("build", "*.egg-info", "*.so")
        return shutil.copytree(package, self.folder / package.name, ignore=litter)

    def use_srcy(self, *models: Path) -> None:
        self.run(self.python, ROOT / "tools/try_installed.py", *(folder.name for folder in models))


@contextmanager
def case(title: str, python: str = sys.executable) -> Iterator[Environment]:
    print(f"== {title}", flush=True)
    with TemporaryDirectory() as folder:
        yield Environment(Path(folder), python)


def oldest(requirements: list[str]) -> list[str]:
    """Pins each requirement that is not an extra's to its lower bound."""
    pins = []
    for requirement in requirements:
        if "extra ==" not in requirement:
            bound = re.match(r"([\w.-]+).*>=\s*([\w.]+)", requirement)
            if bound is None:
                sys.exit(f"the requirement {requirement} has no lower bound to try")
            pins.append("==".join(bound.groups()))
    return pins


def requirements(wheel: Path) -> list[str]:
    (info,) = (path for path in ZipPath(wheel).iterdir() if path.name.endswith(".dist-info"))
    return PathDistribution(info).requires


def build_example(environment: Environment) -> None:
    copy = environment.copy(EXAMPLE)
    environment.install("setuptools", "Cython", "pytest")
    # An isolated build would look for srcy in the package index, and not use this wheel.
    environment.install("--no-build-isolation", copy, compiler=True)
    environment.run(environment.python.with_name("pytest"), "--import-mode=importlib", copy)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    add = arguments.add_argument
    add("wheel", type=lambda name: Path(name).resolve(), help="from tools/build_wheel.py")
    add("--example", action="store_true", help="build and test the Cython example against it")
    add("--oldest", action="store_true", help="try the oldest dependencies that it admits")
    add("--python", action="append", default=[], help="try another Python; may be repeated")
    add("--git", action="store_true", help="try pip install git+file://... of the last commit")
    options = arguments.parse_args()
    wheel = options.wheel

    with case("The wheel, with the newest dependencies and the model packages") as environment:
        environment.install(wheel, *map(environment.copy, MODELS))
        environment.use_srcy(*MODELS)
        if options.example:
            build_example(environment)
    if options.oldest:
        with case("The wheel, with the oldest dependencies") as environment:
            environment.install(wheel, *oldest(requirements(wheel)))
            environment.use_srcy()
    # Only a wheel for the stable ABI suits other Pythons. They otherwise build the sdist beside it.
    stable = "-abi3-" in wheel.name
    package = wheel if stable else wheel.with_name("-".join(wheel.name.split("-")[:2]) + ".tar.gz")
    for python in options.python:
        with case(f"The {'wheel' if stable else 'sdist'}, on {python}", python) as environment:
            environment.install(package, compiler=not stable)
            environment.use_srcy()
    if options.git:
        with case("The repository, through git") as environment:
            url, models = f"git+{ROOT.as_uri()}", MODELS[:1]
            parts = [f"{url}#subdirectory=models/{folder.name}" for folder in models]
            environment.install(url, *parts, compiler=True)
            environment.use_srcy(*models)


if __name__ == "__main__":
    main()
