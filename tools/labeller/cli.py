"""The commands of tools/label.py. PyTorch is imported only once the arguments are accepted."""

import argparse
import hashlib
import importlib.util
import json
import logging
import math
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from itertools import count, islice
from pathlib import Path
from typing import TYPE_CHECKING

import srcy
from srcy import Sentence, SrcyError

from . import bio
from .inventory import Treebank
from .sources import HeldOut, fit_to_label, passages, read_treebank

if TYPE_CHECKING:
    from .model import Labeller

ENCODER = "FacebookAI/roberta-base"
PART_SENTENCES = 5000
JOB = ".job.json"

log = logging.getLogger(__name__)


def main(arguments: Sequence[str] | None = None) -> None:
    options = _arguments().parse_args(arguments)
    run(lambda: options.command(options))


def run(command: Callable[[], None]) -> None:
    """Run something that needs PyTorch, with progress reports and one-line errors."""
    if not all(map(importlib.util.find_spec, ["torch", "transformers"])):
        sys.exit("error: the labeller needs `pip install -r tools/labeller/requirements.txt`")
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger(__package__).setLevel(logging.INFO)
    try:
        command()
    except (SrcyError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("stopped: repeat the command to go on")


def _arguments() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(description="Fine-tune an encoder, and label text with it.")
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    def command(function: Callable[[argparse.Namespace], None]) -> argparse.ArgumentParser:
        name, about = function.__name__.lstrip("_"), function.__doc__
        parser = commands.add_parser(name, help=about, description=about)
        parser.set_defaults(command=function)
        return parser

    add = command(_train).add_argument
    add("treebanks", nargs="+", type=_weighted, metavar="PATH[:WEIGHT]")
    add("-o", "--output", type=Path, required=True, metavar="FOLDER")
    add("--dev", nargs="+", type=Path, default=[], metavar="PATH", help="to score at the end")
    add("--encoder", default=ENCODER, help="a name or a folder (%(default)s)")
    add("--layers", type=positive(int), metavar="N", help="use only the encoder's first N")
    add("--epochs", type=positive(int), default=20, help="default: %(default)s")
    add("--batch-size", type=positive(int), default=1000, help="in words (%(default)s)")
    add("--learning-rate", type=positive(float), default=5e-5, help="the encoder's (%(default)s)")
    add("--seed", type=int, default=0)

    add = command(_score).add_argument
    add("labeller", type=Path)
    add("treebanks", nargs="+", type=Path, metavar="PATH")

    add = command(_label).add_argument
    add("labeller", type=Path)
    add("inputs", nargs="+", type=Path, metavar="PATH", help="running text (.txt), or treebanks")
    add("-o", "--output", type=Path, required=True, metavar="FOLDER")
    add("--splitter", default="en-fast", help="the srcy model that splits text (%(default)s)")
    add("--exclude", nargs="+", type=Path, default=[], metavar="PATH", help="dev and test files")
    return top


def positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not 0 < (value := kind(text)) < math.inf:
            raise argparse.ArgumentTypeError(f"must be above 0, not {text}")
        return value

    return number


def _weighted(text: str) -> tuple[Path, float]:
    if match := re.fullmatch(r"(.+):(\d*\.?\d+)", text):
        return Path(match[1]), positive(float)(match[2])
    return Path(text), 1


def _train(options: argparse.Namespace) -> None:
    """Fine-tune an encoder on treebanks. Repeat the command to resume."""
    from .model import WEIGHTS, Labeller
    from .training import CHECKPOINT, Settings, train

    settings = Settings(**{field.name: getattr(options, field.name) for field in fields(Settings)})
    treebanks = [Treebank(read_treebank(path), weight) for path, weight in options.treebanks]
    dev = {path: read_treebank(path) for path in options.dev}
    data = [[_digest([path]), weight] for path, weight in options.treebanks]
    _claim(options.output, vars(settings) | {"treebanks": data})
    if (options.output / WEIGHTS).exists():
        (options.output / CHECKPOINT).unlink(missing_ok=True)
        _report(Labeller.load(options.output), dev)
    else:
        _report(train(treebanks, settings, options.output), dev)


def _score(options: argparse.Namespace) -> None:
    """Score a labeller on treebanks, from their words."""
    from .model import Labeller

    _report(Labeller.load(options.labeller), {p: read_treebank(p) for p in options.treebanks})


def _label(options: argparse.Namespace) -> None:
    """Label text, into a folder of CoNLL-U files. Repeat the command to resume."""
    from .model import WEIGHTS, Labeller

    splitter = srcy.load(options.splitter, layers=[])
    held_out = HeldOut(options.exclude, splitter)
    labeller = Labeller.load(options.labeller)
    job = {"inputs": _digest(options.inputs), "exclude": _digest(options.exclude)}
    job |= {"labeller": _digest([options.labeller / WEIGHTS]), "splitter": options.splitter}
    _claim(options.output, job)
    found = (fit_to_label(passages(path, splitter), held_out, path) for path in options.inputs)
    sentences = (sentence for kept in found for _, sentence in kept)
    for number in count(1):
        if not (part := list(islice(sentences, PART_SENTENCES))):
            break
        if not (path := options.output / f"part-{number:05}.conllu.gz").exists():
            srcy.write(_completed(part, labeller.label(part)), path)
            log.info("wrote %s", path)


def _completed(given: list[Sentence], labelled: list[Sentence]) -> Iterator[Sentence]:
    """A treebank's own layers stand, and the labeller's fill the rest."""
    for sentence, guess in zip(given, labelled, strict=True):
        if sentence.upos is None:
            sentence.upos, sentence.feats = guess.upos, sentence.feats or guess.feats
        if sentence.heads is None:
            sentence.heads, sentence.deprels = guess.heads, guess.deprels
        sentence.xpos, sentence.tree = sentence.xpos or guess.xpos, sentence.tree or guess.tree
        if not bio.tags_of(sentence) and (entities := bio.tags_of(guess)):
            bio.set_tags(sentence, entities)
        yield sentence


def _report(labeller: "Labeller", treebanks: dict[Path, list[Sentence]]) -> None:
    for path, treebank in treebanks.items():
        report(path, labeller.score(treebank))


def report(name: object, scores: Mapping[str, float]) -> None:
    print(f"{name}:", ", ".join(f"{key} {value:.2f}" for key, value in scores.items()), flush=True)


def _digest(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        for name in filter(Path.is_file, sorted(path.rglob("*"))) if path.is_dir() else [path]:
            with name.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _claim(folder: Path, job: Mapping[str, object]) -> None:
    """Take an empty folder for the job, or check that the work in it is this job's."""
    folder.mkdir(parents=True, exist_ok=True)
    record = folder / JOB
    if all(path == record for path in folder.iterdir()):
        record.write_text(json.dumps(job))
    elif not record.exists():
        raise SrcyError(f"{folder} holds other files: give -o a new folder")
    else:
        old = json.loads(record.read_text())
        if changed := ", ".join(name for name in job if old.get(name) != job[name]):
            raise SrcyError(f"{folder} holds a run with other {changed}: give -o a new folder")
