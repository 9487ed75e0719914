"""Public sets of named entities, as sentences that a labeller can learn from."""

import json
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from labeller import bio
from labeller.sources import MAX_WORDS, bare, read_text

from srcy import Parser, Sentence
from srcy.sentence.entities import entity_tags

# Other sets' names for the labels of Universal NER. What is not here is no entity to it.
UNIVERSAL = {
    **dict.fromkeys(["PER", "Person"], "PER"),
    **dict.fromkeys(["ORG", "Org", "Organization"], "ORG"),
    **dict.fromkeys(["LOC", "Location", "LocOrg"], "LOC"),
}
WNUT = {"person": "PER", "location": "LOC", "group": "ORG", "corporation": "ORG"}
GUM = {"person": "PER", "place": "LOC", "organization": "ORG"}


def _annotated(
    sentence: Sentence, spans: bio.Spans, labels: Mapping[str, str], key: str
) -> Sentence:
    """Of nested entities, the outermost stays."""
    outer_first = sorted(spans, key=lambda span: (span[0], -span[1]))
    bio.annotate(sentence, [(a, b, labels[x]) for a, b, x in outer_first if x in labels], key)
    return sentence


def read_iob2(
    path: Path, labels: Mapping[str, str] = UNIVERSAL, key: str = bio.ENTITIES
) -> Iterator[Sentence]:
    for block in read_text(path).split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n") if "\t" in line]
        if 0 < len(rows) <= MAX_WORDS and all(word.strip() for word, _ in rows):
            words, tags = zip(*rows, strict=True)
            yield _annotated(Sentence(words), bio.to_spans(tags), labels, key)


def records(path: Path) -> list[dict]:
    return [json.loads(line) for line in read_text(path).split("\n") if line]


def read_mentions(path: Path, labels: Mapping[str, str], key: str) -> Iterator[Sentence]:
    """Sentences with every mention, of which those marked as names are kept."""
    for record in records(path):
        names = [(start, end, label) for start, end, label, is_name in record["ents"] if is_name]
        yield _annotated(Sentence(record["tokens"]), names, labels, key)


def split_documents(documents: Iterable[dict], splitter: Parser) -> Iterator[Sentence]:
    """Texts with entities by character. A sentence whose tokens cut an entity is left out."""
    for document in documents:
        entities = [entity for entity in document["ents"] if entity[2] in UNIVERSAL]
        for sentence in splitter(document["text"]):
            starts, ends, position = {}, {}, 0
            for token in sentence.tokens:
                starts[token.start] = position
                ends[token.end] = position = position + len(token.words)
            inside = [(a, b, x) for a, b, x in entities if a < max(ends) and b > min(starts)]
            if position <= MAX_WORDS and all(a in starts and b in ends for a, b, _ in inside):
                spans = [(starts[a], ends[b], label) for a, b, label in inside]
                yield _annotated(bare(sentence), spans, UNIVERSAL, bio.ENTITIES)


def whole_amounts(sentence: Sentence) -> Iterator[tuple[int, int, str]]:
    """Its entities, with two habits of spaCy's undone.

    spaCy leaves the sign out of `$450` though not of `$2 million`, and takes `per cent` for money.
    """
    words, taken = sentence.words, 0
    for entity in sentence.entities or ():
        start, end, label = entity.start, entity.end, entity.label
        if label == "MONEY" and [word.lower() for word in words[start:end][-2:]] == ["per", "cent"]:
            label = "PERCENT"
        if (
            label == "MONEY"
            and start > taken
            and unicodedata.category(words[start - 1][-1]) == "Sc"
        ):
            start -= 1
        yield start, end, label
        taken = end


def add_entities(
    treebank: Sequence[Sentence], annotated: Iterable[Sentence], key: str = bio.ENTITIES
) -> None:
    """Give each sentence of the treebank the entities of the one with the same words, if any."""
    known = {tuple(one.words): bio.tags_of(one, key) or entity_tags(one) for one in annotated}
    for sentence in treebank:
        if tags := known.get(tuple(sentence.words)):
            bio.annotate(sentence, bio.to_spans(tags), key)
