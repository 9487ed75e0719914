"""What every platform needs: its Python, a compiler for it, and a wheel made by setup.py."""

import asyncio
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from subprocess import Popen

# Host and target are the same Python, as the host's names the wheel.
PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
TAG = PYTHON.replace(".", "")


def run(*command: str | Path, **variables: str) -> None:
    """What it prints is shown only if it fails."""
    ended = subprocess.run(
        command, env=os.environ | variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    if ended.returncode:
        sys.exit(f"{ended.stdout.decode(errors='replace')}{shlex.join(map(str, command))} failed")


def write_script(path: Path, *command: str | Path) -> Path:
    """A program that runs `command` with the arguments that it is given."""
    path.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n', encoding="utf-8")
    path.chmod(0o755)
    return path


class Target:
    """One platform. Its files are kept in `folder`, and a later run makes only what is missing."""

    name: str
    debian: tuple[str, ...] = ()  # the packages that it needs
    conda: str  # conda's name for the platform
    system: tuple[str, str]  # the virtual package and version that stand for it there
    platform: str  # as sysconfig names it
    suffix: str  # of a compiled module

    def __init__(self, folder: Path) -> None:
        self.folder = folder / self.name
        self.prefix = self.folder / "python"

    def compiler(self, language: str) -> list[str | Path]:
        """The command that compiles "c" or "c++" for it."""
        raise NotImplementedError

    def linked(self) -> tuple[str | Path, ...]:
        """The compiler's arguments for linking a module."""
        return ("-shared",)

    def prepare(self) -> None:
        """Makes a Python that has just been installed ready to run."""

    def install_python(self) -> None:
        if (done := self.folder / "installed").exists():
            return
        import rattler  # check_platforms.py installs it

        name, version = self.system
        system = rattler.GenericVirtualPackage(
            rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0")
        )

        async def install() -> None:
            records = await rattler.solve(
                ["conda-forge"],
                [f"python={PYTHON}", "pip"],
                platforms=[self.conda, "noarch"],
                virtual_packages=[system],
            )
            platform = rattler.Subdir(self.conda)
            if not isinstance(self, Emulated):
                # Only the headers are needed, and Apple's programs would have to be signed.
                records = [record for record in records if record.name.normalized == "python"]
                platform = None
            await rattler.install(records, self.prefix, platform=platform, show_progress=False)

        shutil.rmtree(self.folder, ignore_errors=True)
        asyncio.run(install())
        self.prepare()
        done.touch()

    def build(self, project: Path) -> Path:
        """Builds the wheel of a project that has a setup.py, with the flags that it asks for."""
        programs = {}
        for compiler, linker, language in ("CC", "LDSHARED", "c"), ("CXX", "LDCXXSHARED", "c++"):
            # setuptools expects a compiler to be one word.
            script = write_script(self.folder / compiler, *self.compiler(language))
            programs[compiler] = shlex.quote(str(script))
            programs[linker] = shlex.join(map(str, [script, *self.linked()]))
        wheels = self.folder / "wheels" / project.name
        shutil.rmtree(wheels, ignore_errors=True)
        run(
            *(sys.executable, "-m", "build", "--wheel", "--no-isolation"),
            *("--skip-dependency-check", "--outdir", wheels, project),
            **programs,
            # These two stand in for the host's own flags.
            CFLAGS="-DNDEBUG",
            CXXFLAGS="-DNDEBUG",
            _PYTHON_HOST_PLATFORM=self.platform,
            SETUPTOOLS_EXT_SUFFIX=self.suffix,
        )
        (wheel,) = wheels.iterdir()
        return wheel


class Emulated(Target):
    """A platform whose programs also run here."""

    pip_platforms: tuple[str, ...]
    # pip takes environment markers from the host, and so leaves these out.
    more_requirements: tuple[str, ...] = ()
    site_packages: Path

    def python(self) -> list[str | Path]:
        raise NotImplementedError

    def variables(self) -> dict[str, str]:
        raise NotImplementedError

    def processors(self) -> list[dict[str, str]]:
        """The variables that choose each processor that is worth emulating."""
        return [{}]

    def _start(self, arguments: tuple[str | Path, ...], cwd: Path, **variables: str) -> Popen:
        # Under Wine, Python cannot start if one of its streams is a regular file.
        return Popen(
            [*self.python(), *arguments],
            cwd=cwd,
            env=os.environ | self.variables() | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )

    def output(self, *arguments: str | Path, cwd: Path, **variables: str) -> bytes:
        """What its Python prints, on either stream."""
        with self._start(arguments, cwd, **variables) as process:
            printed = process.stdout.read()
        if process.returncode:
            sys.exit(printed.decode(errors="replace"))
        return printed

    def run(self, *arguments: str | Path, cwd: Path) -> None:
        with self._start(arguments, cwd) as process:
            while printed := process.stdout.read1():
                os.write(sys.stdout.fileno(), printed)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, process.args)

    def install_requirements(self, requirements: list[str]) -> None:
        wanted = "\n".join([*requirements, *self.more_requirements])
        listed = self.folder / "requirements.txt"
        if not (listed.exists() and listed.read_text(encoding="utf-8") == wanted):
            run(
                *(sys.executable, "-m", "pip", "install", "--quiet", "--upgrade"),
                *("--only-binary", ":all:", "--target", self.site_packages),
                *(f"--platform={name}" for name in self.pip_platforms),
                *wanted.splitlines(),
            )
            listed.write_text(wanted, encoding="utf-8")

    def install(self, wheel: Path) -> None:
        """With its own pip, which checks the wheel's tags and makes the command."""
        options = ("--quiet", "--no-deps", "--no-index", "--force-reinstall")
        self.run("-m", "pip", "install", *options, wheel, cwd=self.folder)
