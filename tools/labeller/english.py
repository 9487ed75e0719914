"""The bundled models' model-labelled English, and the files that are kept out of it."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import srcy
from srcy import Parser, Sentence

from . import standoff
from .clauses import repair_clauses
from .questions import repair_questions
from .sources import HeldOut, fit_to_label
from .stranding import repair_stranding

LABELS = Path(__file__).resolve().parents[2] / "labels"

_TEXT = "blogs chat forums health howto law news reviews science speeches technical"
_SILVER = "craft-train dialogue fiction masc news questions stackexchange wikipedia"
# Each name under labels/, and its text's file in the data folder.
SOURCES = {
    **{f"text/{name}": f"text/{name}.txt.xz" for name in _TEXT.split()},
    **{f"silver/{name}": f"silver/{name}.conllu.gz" for name in _SILVER.split()},
    "ewt/train": "ewt/train.conllu.gz",
    "gum/train": "gum/train.conllu.gz",
}
HELD_OUT = [
    *(f"{name}/{part}.conllu.gz" for name in ("ewt", "gum") for part in ("dev", "test")),
    *(f"{name}/{part}.mrg.gz" for name in ("masc", "craft") for part in ("dev", "test")),
    "bench/english.txt.gz",
]


def held_out_text(data: Path, more: Iterable[Path]) -> HeldOut:
    return HeldOut([*(data / path for path in HELD_OUT), *more], srcy.load("en-fast", layers=[]))


def labels_file(name: str, folder: Path = LABELS) -> Path:
    return folder / (name + standoff.SUFFIX)


def model_labelled(
    name: str, data: Path, held_out: HeldOut, teacher: Parser | None, labels: Path = LABELS
) -> Iterator[Sentence]:
    """One of SOURCES with the best labels that there are for it.

    Those are its stand-off file's. Without one, a silver text has its own. The sentences of raw
    text that no file covers have the teacher's, or are left out.
    """
    source, covered = data / SOURCES[name], set()
    if (path := labels_file(name, labels)).exists():
        for sentence in standoff.read(path, source):
            covered.add(" ".join(sentence.words))
            if sentence.words not in held_out:
                yield sentence
    elif not name.startswith("text/"):
        yield from (_repaired(s) for s in _silver(name, data) if s.words not in held_out)
    if teacher and name.startswith("text/"):
        found = (sentence.words for _, sentence in fit_to_label(source, teacher, held_out))
        for sentence in teacher.parse_many(w for w in found if " ".join(w) not in covered):
            sentence.lemmas = None
            yield _repaired(sentence)


def _silver(name: str, data: Path) -> Iterator[Sentence]:
    stem = data / "silver" / name.removeprefix("silver/").replace("/", "-")
    if not name.startswith("silver/"):
        yield from srcy.read(f"{stem}.mrg.gz")
    elif name == "silver/craft-train":
        yield from srcy.read(f"{stem}.conllu.gz")
    else:
        pairs = zip(srcy.read(f"{stem}.conllu.gz"), srcy.read(f"{stem}.mrg.gz"), strict=True)
        for sentence, brackets in pairs:
            sentence.tree = brackets.tree
            yield sentence


def _repaired(sentence: Sentence) -> Sentence:
    if sentence.heads:
        repair_stranding(sentence)
    if sentence.tree:
        repair_questions(sentence.tree)
        repair_clauses(sentence.tree)
    return sentence
