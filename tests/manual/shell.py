"""Runs the commands of a shell example, or checks the arguments of those that cannot run here."""

import argparse
import contextlib
import glob
import itertools
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from unittest import mock

import pytest

from srcy.cli.main import build_parser
from tests.manual.pages import ROOT
from tests.manual.samples import BRIEF, TINY, supply

_FILTERS = ("echo", "printf", "cat", "zcat", "head", "tail", "grep", "wc", "cut", "sort", "mkdir")
# A line that starts otherwise is output, a diagram, or a command of a program that is not ours.
_COMMAND = re.compile(
    rf"\s*(?:\$ )?((?:\w+=\S* )*(?:srcy|python3?|pip|{'|'.join(_FILTERS)}) .*"
    r"|.*[|&;] *srcy .*)"
)
_EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]


def commands(text):
    """The block's commands, each on one line."""
    lines = re.sub(r"\\\n|\n +(?=\[-)|(?<=\|)\n", " ", text).split("\n")
    return [match[1] for match in map(_COMMAND.fullmatch, lines) if match]


def run(line, cli):
    """Return what the line prints, or None if it was only checked."""
    if re.match(r"srcy \w+ .*(\[-|\.\.\.)", line):
        return check_flags(line, cli)
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    printed = None
    for pipeline in _split(lexer, ("&&", ";", "&")):
        printed = ""
        for words in _split(pipeline, ("|",)):
            printed = _redirected(words, printed or "", cli)
    return printed


def _split(words, separators):
    groups = itertools.groupby(words, lambda word: word in separators)
    return [list(group) for separator, group in groups if not separator]


def _redirected(words, given, cli):
    variables = dict(w.split("=", 1) for w in itertools.takewhile(lambda w: "=" in w, words))
    words = words[len(variables) :]
    if words[:3] == ["python", "-m", "srcy"]:
        words = words[2:]
    if words[0] == "srcy" or words[0] in _FILTERS:
        supply(" ".join(words))
    files = {}
    for sign in {"<", ">"} & set(words):
        at = words.index(sign)
        files[sign], words = Path(words[at + 1]), words[:at] + words[at + 2 :]
    if "<" in files:
        given = files["<"].read_text(encoding="utf-8")
    words = [name for word in words for name in _expanded(word)]
    with mock.patch.dict(os.environ, variables):
        printed = _program(words, given, cli)
    if ">" in files and printed is not None:
        files[">"].write_text(printed, encoding="utf-8")
        return ""
    return printed


def _expanded(word):
    return ("*" in word and sorted(glob.glob(word))) or [word]  # noqa: PTH207 - as a shell does


def _program(words, given, cli):
    match words:
        case ["srcy", *arguments]:
            return _srcy(arguments, given, cli)
        case ["pip", *arguments] | ["python" | "python3", "-m", "pip", *arguments]:
            _check_pip(arguments)
        case ["python" | "python3", "-m", module, *arguments] if module.startswith("benchmarks"):
            path = ROOT / module.replace(".", "/")
            script = path / "__main__.py" if path.is_dir() else path.with_suffix(".py")
            _check_script(script, arguments, lambda: runpy.run_module(module, run_name="__main__"))
        case ["python" | "python3", name, *arguments] if name.startswith(("tools/", "benchmarks/")):
            script = ROOT / name
            _check_script(script, arguments, lambda: runpy.run_path(script, run_name="__main__"))
        case ["echo", *arguments]:
            return " ".join(arguments) + "\n"
        case [name, *_] if name in _FILTERS:
            if not shutil.which(name):
                pytest.skip(f"an example needs {name}")
            return subprocess.check_output(words, input=given, encoding="utf-8")
    return None


def _srcy(arguments, given, cli):
    if not {"--help", "--version"} & set(arguments):
        options = build_parser().parse_args(arguments)
        remote = getattr(options, "cluster", None) not in (None, "local")
        if remote or arguments[0] in ("bench", "serve"):
            return None
        if arguments[0] == "train":
            settings = BRIEF if options.init else TINY
            arguments = [*arguments, "--set", *(f"{k}={v}" for k, v in settings.items())]
    code, out, err = cli(*arguments, stdin=given)
    assert code == 0, err
    if "-o" in arguments:
        assert Path(arguments[arguments.index("-o") + 1]).exists()
    return out


def check_flags(line, cli):
    """For a synopsis, or a command that is quoted in a sentence."""
    flags = re.compile(r"(?<![\w-])--?[a-z][\w-]*")
    code, usage, _ = cli(line.split()[1], "--help")
    assert code == 0 and set(flags.findall(line)) <= set(flags.findall(usage))


def _check_pip(arguments):
    if not {"--find-links", "-f"} & set(arguments):
        named = [word for word in arguments if re.fullmatch(r"srcy(\[.*\])?", word)]
        assert arguments[0] != "install" or not named, "srcy is not on PyPI: install it by its path"
    for word in arguments:
        assert not word.startswith(("./docs", "./models")) or (ROOT / word).exists(), (
            f"there is no {word}"
        )
        if match := re.fullmatch(r"(?:\.|srcy|.*srcy.*\.whl)\[(.*)\]", word):
            assert set(match[1].split(",")) <= set(_EXTRAS), f"{word} names an unknown extra"


class _ParsedError(Exception):
    """Stops a script as soon as it has accepted its arguments."""


def _check_script(script, arguments, start):
    source = script.read_text(encoding="utf-8")
    method = "parse_intermixed_args" if "parse_intermixed_args" in source else "parse_args"
    if method not in source and not arguments:
        return
    if "benchmarks" in script.parts and os.name != "posix":
        return  # some benchmarks need Linux or macOS
    parse = getattr(argparse.ArgumentParser, method)

    def parse_and_stop(parser, *_):
        parse(parser, arguments)
        raise _ParsedError

    with (
        mock.patch.object(argparse.ArgumentParser, method, parse_and_stop),
        mock.patch.object(sys, "argv", [str(script), *arguments]),
        mock.patch.object(sys, "path", [*sys.path, str(script.parent)]),
        contextlib.suppress(_ParsedError),
    ):
        start()
