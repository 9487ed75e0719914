"""Fuzzes the readers, the tokenizer and the model loader with atheris.

    python tools/fuzz.py FOLDER [conllu] [brackets] [tokenizer] [loader] [--seconds 600]

It builds a copy of the checkout in FOLDER with coverage, AddressSanitizer and bounds checks, and
runs the targets of tests/fuzz there, one after another. It needs Linux, atheris, and Clang with
its runtime libraries. Each target's corpus and findings stay in FOLDER for the next run.

A finding that raises is saved with its traceback, and the search goes on. A crash in compiled
code or a hang ends its target. Copy a finding to tests/fixtures/findings/TARGET to make it a test.
"""

import argparse
import importlib
import logging
import os
import sys
import tempfile
import traceback
import zlib
from pathlib import Path

import sanitize

TARGETS = {"conllu": "readers", "brackets": "readers", "tokenizer": "text", "loader": "models"}


def fuzz(name: str, folder: Path, seconds: int) -> None:
    """Run one target in this process, which libFuzzer ends."""
    import atheris

    with atheris.instrument_imports(include=["srcy"]):
        module = importlib.import_module(f"tests.fuzz.{TARGETS[name]}")
        # The package imports its parts when they are first used.
        srcy = importlib.import_module("srcy")
        for public in ("load", "read", "write"):
            getattr(srcy, public)
    logging.disable(logging.WARNING)
    target, scratch = getattr(module, name), Path(tempfile.gettempdir())
    for number, seed in enumerate(getattr(module, f"{name}_seeds")(scratch)):
        (folder / "corpus" / f"seed-{number}").write_bytes(seed)
    spelled = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in module.KEYWORDS)
    (folder / "keywords").write_text("".join(f'"{word}"\n' for word in spelled))
    shortest: dict[int, int] = {}

    def try_one(data: bytes) -> None:
        try:
            target(data, scratch)
        except Exception as error:
            # Failures that take the same way through the code are one finding.
            way = [
                (frame.name, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)
            ]
            key = zlib.crc32(repr((type(error), way)).encode())
            if len(data) < shortest.get(key, sys.maxsize):
                shortest[key] = len(data)
                (folder / "findings" / f"{key:08x}").write_bytes(data)
                (folder / "findings" / f"{key:08x}.txt").write_text(
                    f"{data!r}\n{traceback.format_exc()}", errors="backslashreplace"
                )

    options = {
        "max_total_time": seconds,
        "max_len": 2048,
        "timeout": 60,
        "rss_limit_mb": 4096,
        "entropic_scale_per_exec_time": 1,
        "artifact_prefix": f"{folder}/findings/",
        "print_final_stats": 1,
    }
    flags = [f"-{key}={value}" for key, value in options.items()]
    if module.KEYWORDS:
        flags.append(f"-dict={folder / 'keywords'}")
    atheris.Setup([sys.argv[0], str(folder / "corpus"), *flags], try_one)
    atheris.Fuzz()


def main() -> None:
    arguments = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    arguments.add_argument("folder", type=Path)
    arguments.add_argument("targets", nargs="*", default=list(TARGETS))
    arguments.add_argument("--seconds", type=int, default=600, help="for each target")
    arguments.add_argument("--in-copy", action="store_true", help=argparse.SUPPRESS)
    options = arguments.parse_intermixed_args()
    folder = options.folder.resolve()
    if unknown := set(options.targets) - set(TARGETS):
        arguments.error(f"there is no target {min(unknown)}: use {', '.join(TARGETS)}")
    if options.in_copy:
        fuzz(options.targets[0], folder / options.targets[0], options.seconds)
        return

    import atheris

    compiler = os.environ.get("CLANG", "clang")
    copy = sanitize.build(folder, compiler, f"{sanitize.FLAGS} -fsanitize=address,fuzzer-no-link")
    runtime = str(Path(atheris.path(), "asan_with_fuzzer.so"))
    failed = False
    for name in options.targets:
        for part in ("corpus", "findings"):
            (folder / name / part).mkdir(parents=True, exist_ok=True)
        # Those of an earlier run are tried again, and come back if they still fail.
        for old in list((folder / name / "findings").iterdir()):
            old.unlink() if old.suffix else old.replace(folder / name / "corpus" / old.name)
        print(f"fuzzing {name} for {options.seconds} s", file=sys.stderr)
        with tempfile.TemporaryDirectory() as scratch:
            command = ["env", f"TMPDIR={scratch}", sys.executable, "tools/fuzz.py", "--in-copy"]
            command += [str(folder), name, f"--seconds={options.seconds}"]
            clean = sanitize.run_watched(command, copy, compiler, runtime)
        findings = [path for path in (folder / name / "findings").iterdir() if not path.suffix]
        print(f"{name}: findings: {len(findings)}", *findings, sep="\n  ", file=sys.stderr)
        if not clean:
            print(f"{name}: the run ended early: see the output above", file=sys.stderr)
        failed |= bool(findings) or not clean
    sys.exit(int(failed))


if __name__ == "__main__":
    main()
