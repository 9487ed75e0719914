"""The English teacher."""

from collections.abc import Iterator
from pathlib import Path

from labeller import bio
from labeller.clauses import repair_clauses
from labeller.inventory import Treebank
from labeller.questions import repair_questions
from labeller.sources import MAX_WORDS, read_treebank

import srcy
from srcy import Sentence

from . import entities
from .conventions import settle

SETTINGS = {
    "encoder": "FacebookAI/roberta-base",
    "layers": 10,
    "epochs": 4,
    "batch_size": 1000,
    "learning_rate": 1.2e-4,
    "seed": 0,
}
# Sets with other conventions than Universal NER's. Each has its own output layer, under its key.
OTHER_ENTITIES = {
    "WIKIGOLD": ("ner/en/wikigold-all.iob2.xz", entities.UNIVERSAL, 0.3),
    "BTC": ("ner/en/btc-all.iob2.xz", entities.UNIVERSAL, 0.04),
    "WNUT": ("ner/en/wnut17-train.iob2.xz", entities.WNUT, 0.08),
}
_LAYERS = ("lemmas", "upos", "xpos", "feats", "heads", "deprels")


def words_of(path: Path) -> list[Sentence]:
    """English words spell their tokens, so the teacher reads them and needs no multiword tokens."""
    return [Sentence(s.words, **{n: getattr(s, n) for n in _LAYERS}) for s in srcy.read(path)]


def treebanks(data: Path) -> list[Treebank]:
    ewt, gum = (words_of(data / name / "train.conllu.gz") for name in ("ewt", "gum"))
    settle(ewt, gum)
    _add_constituents(ewt, data / "silver/ewt-train.mrg.gz")
    _add_constituents(gum, data / "silver/gum-train.mrg.gz")
    entities.add_entities(ewt, entities.read_iob2(data / "ner/en/uner-train.iob2.xz"))
    mentions = entities.read_mentions(data / "ner/en/gum-train.jsonl.xz", entities.GUM, "GUM")
    entities.add_entities(gum, mentions, "GUM")
    return [
        Treebank([s for s in ewt if len(s.words) <= MAX_WORDS]),
        Treebank([s for s in gum if len(s.words) <= MAX_WORDS], 0.7, bio_keys=["GUM"]),
        Treebank(read_treebank(data / "masc/train.mrg.gz"), 1.2),
        *(
            Treebank(list(entities.read_iob2(data / name, labels, key)), weight, bio_keys=[key])
            for key, (name, labels, weight) in OTHER_ENTITIES.items()
        ),
    ]


def _add_constituents(treebank: list[Sentence], path: Path) -> None:
    """Model-labelled ones, so that each pass over a sentence teaches both kinds of tree."""
    for sentence, brackets in zip(treebank, srcy.read(path), strict=True):
        # Their model lost the phrases at the end of a clause that has no stop.
        if not (sentence.words[-1][-1].isalnum() and {"VERB", "AUX"} & set(sentence.upos or ())):
            sentence.tree = brackets.tree
            repair_questions(sentence.tree)
            repair_clauses(sentence.tree)


def dev_sets(data: Path) -> Iterator[tuple[str, list[Sentence], str]]:
    """Each one's name, sentences and treebank name."""
    for name in "ewt", "gum":
        yield name, words_of(data / name / "dev.conllu.gz"), ""
    yield "masc", read_treebank(data / "masc/dev.mrg.gz"), ""
    yield "uner", list(entities.read_iob2(data / "ner/en/uner-dev.iob2.xz", key=bio.ENTITIES)), ""
