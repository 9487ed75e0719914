"""Runs the tests with AddressSanitizer, UBSan and Cython's bounds checks.

    python tools/sanitize.py [--folder FOLDER] [PYTEST ARGUMENT ...]

It builds and tests a copy of the checkout, and fails on any report from any process. It needs
Linux, GCC, and srcy installed with its test extra. With --folder the copy is kept, and the
next run compiles only what has changed.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from checkout import ROOT, mirror

FLAGS = "-O1 -g1 -fno-omit-frame-pointer -DSRCY_SANITIZED"
UNDEFINED = "-fsanitize=undefined,float-cast-overflow -fno-sanitize-recover=all -fno-wrapv"
# Python never frees some of its own objects, so leaks are not looked for. It frees so many others
# that the usual quarantine, of 256 MB, would keep every allocation out of the cache.
ADDRESS_OPTIONS = "detect_leaks=0:quarantine_size_mb=16:allocator_may_return_null=1"
# The tests that are left out, by how their ids start, and why.
CANNOT_RUN = {
    "tests/capi/test_abi.py::test_running_out_of_memory": (
        "it limits the address space, and AddressSanitizer reserves its heap's at the start"
    ),
    "tests/reliability/test_scaling.py": (
        "it forks beside other threads, and the child can inherit AddressSanitizer's lock held"
    ),
}

# A noexcept function cannot raise its bounds error: Cython hands it to this hook, with the
# function's name, and goes on. As sitecustomize, the hook is set in every process of a test.
STOP_AT_BOUNDS_ERRORS = """\
import os, sys

def stop(error):
    if not (isinstance(error.object, str) and error.object.startswith("srcy.")):
        return sys.__unraisablehook__(error)
    with open(os.path.join({reports!r}, f"bounds.{{os.getpid()}}"), "w") as report:
        print(f"{{error.exc_value!r}} in {{error.object}}", file=report)
    os.abort()

sys.unraisablehook = stop
"""


def build(folder: Path, compiler: str, flags: str) -> Path:
    """Bring the copy in `folder` up to date, compile it with bounds checks, and return it."""
    copy, settings = folder / "srcy", folder / "compiled-with"
    if settings.exists() and settings.read_text() != f"{compiler} {flags}":
        shutil.rmtree(copy)
    elif not settings.exists() and folder.exists() and any(folder.iterdir()):
        sys.exit(f"{folder} holds other files: give a new folder, or that of an earlier run")
    copy.mkdir(parents=True, exist_ok=True)
    settings.write_text(f"{compiler} {flags}")
    mirror(copy, folder / "copied")
    # Some tests look for treebanks beside the checkout.
    if not (folder / "shared").is_symlink():
        (folder / "shared").symlink_to(ROOT.parent / "shared")
    variables = {"SRCY_CHECKED": "1", "CC": compiler, "CFLAGS": flags, "CCACHE_BASEDIR": str(copy)}
    command = [sys.executable, "setup.py", "--quiet", "build_ext", "--inplace"]
    if subprocess.run(command, cwd=copy, env=os.environ | variables).returncode:
        sys.exit("the build failed")
    return copy


def library(compiler: str, name: str) -> str:
    command = [*shlex.split(compiler), f"-print-file-name={name}"]
    return subprocess.check_output(command, text=True).strip()


def run_watched(command: list[str], copy: Path, compiler: str, runtime: str) -> bool:
    """Run a command in the copy and print all reports. Return whether it passed with none."""
    reports, hooks = copy.parent / "reports", copy.parent / "hooks"
    shutil.rmtree(reports, ignore_errors=True)
    reports.mkdir()
    hooks.mkdir(exist_ok=True)
    (hooks / "sitecustomize.py").write_text(STOP_AT_BOUNDS_ERRORS.format(reports=str(reports)))
    variables = {
        # Python is not linked to the runtime, which in turn has to find C++'s `throw` at the start.
        "LD_PRELOAD": f"{runtime} {library(compiler, 'libstdc++.so.6')}",
        "ASAN_OPTIONS": f"{ADDRESS_OPTIONS}:log_path={reports}/address",
        # GCC's UBSan writes only its summary to the log. The rest goes to standard error.
        "UBSAN_OPTIONS": f"print_stacktrace=1:print_summary=1:log_path={reports}/undefined",
        # Python's own allocator would hide the ends of strings.
        "PYTHONMALLOC": "malloc",
        # That plugin would replace the hook for bounds errors, also in a test's own pytest.
        "PYTEST_ADDOPTS": f"-p no:unraisableexception {os.environ.get('PYTEST_ADDOPTS', '')}",
        "PYTHONPATH": os.pathsep.join([str(hooks), str(copy)]),
    }
    status = subprocess.run(command, cwd=copy, env=os.environ | variables).returncode
    found = sorted(reports.iterdir())
    for report in found:
        print(f"\n{report}:\n{report.read_text(errors='replace')}", file=sys.stderr)
    print(f"sanitizer reports: {len(found)}", file=sys.stderr)
    return status == 0 and not found


def main() -> None:
    arguments = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter, allow_abbrev=False
    )
    arguments.add_argument("--folder", type=Path, help="where to keep the build")
    options, for_pytest = arguments.parse_known_args()
    compiler = os.environ.get("CC", "gcc")
    command = [sys.executable, "-m", "pytest", *for_pytest]
    for test, reason in CANNOT_RUN.items():
        print(f"left out: {test}: {reason}", file=sys.stderr)
        command.append(f"--deselect={test}")
    with tempfile.TemporaryDirectory() as temporary:
        folder = (options.folder or Path(temporary)).resolve()
        copy = build(folder, compiler, f"{FLAGS} -fsanitize=address {UNDEFINED}")
        passed = run_watched(command, copy, compiler, library(compiler, "libasan.so"))
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
