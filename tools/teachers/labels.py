"""The texts that have stand-off labels, and the files that are kept out of them."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from labeller import standoff
from labeller.sources import HeldOut, is_running_text, text_of

import srcy
from srcy import Sentence

from . import entities, multilingual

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


def sources(data: Path, language: str) -> dict[str, Path]:
    """The language's names under labels/, and their texts' files."""
    if language == "en":
        return {name: data / path for name, path in ENGLISH.items()}
    paths = [*data.glob(f"text-other/{language}/*.txt.xz"), *data.glob(f"ud/{language}/extra-*")]
    names = {f"{language}/{path.name.partition('.')[0]}": path for path in sorted(paths)}
    return {name: path for name, path in names.items() if not name.endswith(_UNLABELLED)}


def source_text(path: Path) -> str:
    """An `extra-` treebank counts as raw text, with each sentence as a paragraph."""
    if path.name.startswith("extra-") and not is_running_text(path):
        return "".join(f"{sentence.text}\n\n" for sentence in srcy.read(path))
    return text_of(path)


def held_out_text(data: Path, language: str = "en", more: Iterable[Path] = ()) -> HeldOut:
    """The language's dev and test files, of trees and of entities, and the benchmark's text."""
    english = srcy.load("en-fast", layers=[])
    if language == "en":
        held_out = HeldOut([*(data / path for path in HELD_OUT), *more], english)
    else:
        folders = [data / "ud" / language, *[data / "sequoia"] * (language == "fr")]
        files = [path for folder in folders for path in folder.glob("[dt]e*.conllu.*")]
        held_out = HeldOut([*files, data / BENCHMARK, *more], english)
    for path in data.glob(f"ner/{language}/*-[dt]e*.iob2.xz"):
        held_out.add(entities.read_iob2(path))
    documents = []
    if language == "fr":
        documents = multilingual.winer(data, "dev") + multilingual.winer(data, "test")
    elif language == "ru":
        documents = [d for path in data.glob("ner/ru/*.jsonl.xz") for d in entities.records(path)]
    if documents:
        texts = (document["text"] for document in documents)
        for sentences in multilingual.ready_model(language).pipe(texts):
            held_out.add(sentences)
    return held_out


def labels_file(name: str, folder: Path = LABELS) -> Path:
    return folder / (name + standoff.SUFFIX)


def model_labelled(name: str, source: Path, folder: Path = LABELS) -> Iterator[Sentence]:
    """One of `sources`, with its labels."""
    return standoff.read(labels_file(name, folder), source_text(source))
