"""The texts that have stand-off labels, and the files that are kept out of them."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from labeller import standoff
from labeller.sources import HeldOut, is_running_text, text_of
from languages.entity_sets import entity_set
from languages.recipes import Recipe

import srcy
from srcy import Parser, Sentence

from . import entities

LABELS = Path(__file__).resolve().parents[2] / "labels"

_TEXT = "blogs chat forums health howto law news reviews science speeches technical"
_SILVER = "craft-train dialogue fiction masc news questions stackexchange wikipedia"
# Each name under labels/, and its text's file in the data folder.
ENGLISH = {
    **{f"text/{name}": f"text/{name}.txt.xz" for name in _TEXT.split()},
    **{f"silver/{name}": f"silver/{name}.conllu.gz" for name in _SILVER.split()},
    "ewt/train": "ewt/train.conllu.gz",
    "gum/train": "gum/train.conllu.gz",
}
BENCHMARK = "bench/english.txt.gz"
HELD_OUT = [
    *(f"{name}/{part}.conllu.gz" for name in ("ewt", "gum") for part in ("dev", "test")),
    *(f"{name}/{part}.mrg.gz" for name in ("masc", "craft") for part in ("dev", "test")),
    BENCHMARK,
]
# These are the text of dev and test files of entities.
_UNLABELLED = ("germeval", "factrueval")


def english_sources(data: Path) -> dict[str, Path]:
    """The names under labels/, and their texts' files."""
    return {name: data / path for name, path in ENGLISH.items()}


def sources(data: Path, recipe: Recipe) -> dict[str, Path]:
    """The same for another language."""
    paths = sorted(path for pattern in recipe.texts for path in data.glob(pattern))
    names = {f"{recipe.language}/{path.name.partition('.')[0]}": path for path in paths}
    return {name: path for name, path in names.items() if not name.endswith(_UNLABELLED)}


def source_text(path: Path) -> str:
    """An `extra-` treebank counts as raw text, with each sentence as a paragraph."""
    if path.name.startswith("extra-") and not is_running_text(path):
        return "".join(f"{sentence.text}\n\n" for sentence in srcy.read(path))
    return text_of(path)


def english_held_out(data: Path, more: Iterable[Path] = ()) -> HeldOut:
    """The dev and test files, of trees and of entities, and the benchmark's text."""
    paths = [*(data / path for path in HELD_OUT), *more]
    held_out = HeldOut(paths, srcy.load("en-fast", layers=[]))
    for path in data.glob("ner/en/*-[dt]e*.iob2.xz"):
        held_out.add(entities.read_iob2(path))
    return held_out


def held_out(data: Path, recipe: Recipe, tokenizer: Parser, more: Iterable[Path] = ()) -> HeldOut:
    """The same for another language."""
    paths = [data / recipe.treebank.format(part) for part in ("dev", "test")]
    paths += [path for pattern in (*recipe.held_out, BENCHMARK) for path in data.glob(pattern)]
    result = HeldOut([*paths, *more], tokenizer)
    for part in ("dev", "test") if recipe.entities else ():
        result.add(entity_set(recipe, data, part, tokenizer))
    return result


def labels_file(name: str, folder: Path = LABELS) -> Path:
    return folder / (name + standoff.SUFFIX)


def model_labelled(name: str, source: Path, folder: Path = LABELS) -> Iterator[Sentence]:
    """One of `sources`, with its labels."""
    return standoff.read(labels_file(name, folder), source_text(source))
