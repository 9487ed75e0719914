"""Builds srcy for Windows, Linux on Arm and macOS, and runs the first two under Wine and QEMU.

    python tools/check_platforms.py [windows] [aarch64] [macos] [--steps STEP ...] [-- PYTEST ...]

It is for Debian on x86-64, in an environment where this checkout is installed. It installs the
Debian and Python packages that it lacks, and takes each platform's Python from conda-forge. They
and the builds are kept in --folder, so a second run compiles only what has changed.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

from checkout import ROOT, mirror
from platforms.arm import LinuxArm, MacArm
from platforms.target import Emulated, Target, run
from platforms.windows import Windows

import srcy

TARGETS = {target.name: target for target in (Windows, LinuxArm, MacArm)}
TOOLS = ("build", "setuptools>=77", "Cython>=3.3", "py-rattler>=0.30", "ziglang")
PACKAGES = sorted(ROOT.glob("models/*/*.srcy"))
MODELS = {path.stem: path for path in [*sorted(ROOT.glob("srcy/bundled/*.srcy")), *PACKAGES]}
STEPS = ("use", "example", "compare", "tests")
KERNELS = "from srcy._core.linalg.kernels import AVAILABLE; print(*AVAILABLE)"


def install_tools(packages: Iterable[str]) -> None:
    def installed(package: str) -> bool:
        status = subprocess.run(["dpkg-query", "--status", package], capture_output=True)
        return b"ok installed" in status.stdout

    if missing := [package for package in packages if not installed(package)]:
        root = ["sudo"] if shutil.which("sudo") else []
        run(*root, "apt-get", "update")
        run(*root, "apt-get", "install", "--yes", "--no-install-recommends", *missing)
    run(sys.executable, "-m", "pip", "install", "--quiet", *TOOLS)


def copy_checkout(destination: Path) -> Path:
    destination.mkdir(parents=True, exist_ok=True)
    mirror(destination, destination.with_suffix(".copied"))
    # setuptools would put a deleted module's last copy into the wheel.
    for old in destination.glob("build/lib.*/**/*.py"):
        old.unlink()
    return destination


def requirements() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return [*project["dependencies"], *project["optional-dependencies"]["test"]]


@dataclass
class Check:
    """The steps, for a platform that has srcy's wheel installed."""

    target: Emulated
    source: Path
    wheel: Path
    options: argparse.Namespace

    def use(self) -> None:
        """Does what the README shows, with the bundled models and a model package."""
        package = self.source / "models" / PACKAGES[0].stem
        self.target.install(self.target.build(package))
        script = self.source / "tools/try_installed.py"
        self.target.run(script, package.name, cwd=self.target.folder)
        uninstall = ("-m", "pip", "uninstall", "--quiet", "--yes", f"srcy-model-{package.name}")
        self.target.run(*uninstall, cwd=self.target.folder)

    def example(self) -> None:
        example = self.source / "docs/examples/embed"
        self.target.install(self.target.build(example))
        self.target.run("-m", "pytest", "--quiet", example, cwd=self.target.folder)

    def compare(self) -> None:
        """Each model must give the native build's bytes, with each set of kernels."""
        target, folder = self.target, self.target.folder
        sets = {}
        for processor in target.processors():
            names = target.output("-c", KERNELS, cwd=folder, **processor).decode().split()
            # A set that two processors have runs on the later and lesser one.
            sets |= {name: processor | {"SRCY_KERNELS": name} for name in names}
        for name, model in MODELS.items():
            text = self.options.text and self.options.text / f"{name[:2]}.txt"
            parse = ["-m", "srcy", "parse", "--model", model, "--to", "conllu"]
            parse += ["--layers", ",".join([*srcy.load(model).layers, "confidence"])]
            parse += [text] if text else ["--from", "markdown", *sorted(ROOT.glob("docs/*.md"))]
            native = subprocess.run([sys.executable, *parse], stdout=subprocess.PIPE, check=True)
            for kernels, variables in sets.items():
                target.output(*parse, "-o", "parsed.conllu", cwd=folder, **variables)
                if (folder / "parsed.conllu").read_bytes() != native.stdout:
                    sys.exit(f"{name} on {target.name} differs with the {kernels} kernels")
            count = len(re.findall(rb"^1\t", native.stdout, re.MULTILINE))
            print(f"{name}: the same bytes on {count:,} sentences with {', '.join(sets)}")

    def tests(self) -> None:
        """The tests import the checkout, so a copy of it takes the wheel's compiled modules."""
        copy = copy_checkout(self.target.folder / "checkout")
        with ZipFile(self.wheel) as wheel:
            wheel.extractall(copy, [n for n in wheel.namelist() if n.endswith(self.target.suffix)])
        self.target.run("-m", "pytest", *self.options.pytest, cwd=copy)


def check(target: Target, source: Path, options: argparse.Namespace) -> None:
    print(f"== {target.name}: build")
    target.install_python()
    wheel = target.build(source)
    run(sys.executable, ROOT / "tools/check_wheel.py", wheel)
    if isinstance(target, Emulated):
        target.install_requirements(requirements())
        target.install(wheel)
        for step in options.steps:
            print(f"== {target.name}: {step}")
            getattr(Check(target, source, wheel, options), step)()


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    add = arguments.add_argument
    add("targets", nargs="*", metavar="platform", help=f"{', '.join(TARGETS)} (default: all)")
    add("--steps", nargs="*", choices=STEPS, default=STEPS, help="what to do after the build")
    add("--text", type=Path, help="a folder of en.txt, fr.txt... to compare on, not the manual")
    add("--folder", type=Path, default=ROOT / "build/platforms", help="default: build/platforms")
    words = sys.argv[1:]
    end = words.index("--") if "--" in words else len(words)
    options = arguments.parse_args(words[:end])
    options.pytest = words[end + 1 :] or ["--quiet", "--numprocesses=auto", "--dist=loadfile"]
    options.text = options.text and options.text.resolve()
    if unknown := set(options.targets) - TARGETS.keys():
        arguments.error(f"there is no platform {min(unknown)}: use {', '.join(TARGETS)}")
    folder = options.folder.resolve()
    targets = [TARGETS[name](folder) for name in options.targets or TARGETS]
    install_tools(package for target in targets for package in target.debian)
    source = copy_checkout(folder / "srcy")
    for target in targets:
        check(target, source, options)


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(str(error))
