"""A sentence's named entities. Those of a treebank stay in its MISC, as `NER=B-PER`."""

from collections.abc import Iterable

from srcy.grammar.entities import OUTSIDE, Entity, bio_tags, check_label, entities_in
from srcy.sentence.conllu_cells import without_note
from srcy.sentence.fields import Fields

_NOTE = "NER="


def entity_tags(sentence: Fields) -> list[str] | None:
    """Each word's BIO tag, or None if the sentence shows none."""
    if sentence._ner is not None or not _has_notes(sentence):
        return sentence._ner
    cells = sentence.misc or []
    tags = [f"|{cell}".partition(f"|{_NOTE}")[2].partition("|")[0] for cell in cells]
    return bio_tags(entities_in(tags), len(cells)) if any(tags) else None


def entities_of(sentence: Fields) -> list[Entity] | None:
    return None if (tags := entity_tags(sentence)) is None else entities_in(tags)


def set_entities(sentence: Fields, entities: Iterable[Entity] | None) -> None:
    """Notes in MISC stay as they are if they say the same."""
    tags = None if entities is None else bio_tags(entities, len(sentence.words))
    if tags != entity_tags(sentence):
        for tag in set(tags or ()) - {OUTSIDE}:
            check_label(tag[2:])
        forget_entities([sentence])
        sentence._ner = tags


def forget_entities(sentences: Iterable[Fields]) -> None:
    for sentence in sentences:
        sentence._ner = None
        if _has_notes(sentence):
            sentence.misc = [without_note(cell, "NER") for cell in sentence.misc or ()]


def _has_notes(sentence: Fields) -> bool:
    return bool(sentence.misc and _NOTE in "".join(map(str, sentence.misc)))
