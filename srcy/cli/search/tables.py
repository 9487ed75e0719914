"""Matches, and their frequencies, as rows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from srcy._core.text.plain import plain
from srcy.cli.search.hits import Hit
from srcy.query.match import Place, first_place, is_variable, place_of, places_in
from srcy.sentence._csv_cells import csv_row
from srcy.sentence._json_writer import json_text
from srcy.sentence.checks import error_in
from srcy.sentence.chunks import phrase_of
from srcy.sentence.span import word_places

_OF_A_NODE = ("text", "label", "start", "end", "start_char", "end_char")
_OF_A_WORD = ("lemma", "tag", "phrase")  # Semgrex's nodes have these too
_CONTEXT = ("left", "right")


def json_lines(hits: Iterable[Hit], names: Sequence[str], of_words: bool) -> Iterator[str]:
    def as_json(cell: Any) -> Any:
        is_node = isinstance(cell, tuple)
        return dict(zip(_OF_A_NODE + _OF_A_WORD, cell, strict=False)) if is_node else cell

    for hit in hits:
        text, rows = _described(hit, of_words)
        for context, first, *others in rows:
            named = dict(zip(names, map(as_json, others), strict=True))
            row = {"doc_id": hit.sentence.doc_id, "sent_id": hit.sent_id, **as_json(first)}
            row |= {"sentence": text, "names": named, **dict(zip(_CONTEXT, context, strict=True))}
            yield json_text(row) + "\n"


def csv_lines(
    hits: Iterable[Hit], names: Sequence[str], of_words: bool, delimiter: str
) -> Iterator[str]:
    """A sentence's cells are made once, as it may have many matches."""
    named = [[n] if is_variable(n) else [f"{n}.{field}" for field in _OF_A_NODE] for n in names]
    nodes = [number for number, name in enumerate(["=", *names]) if not is_variable(name)]
    prefixes = ["", *(f"{name}." for name in names)]
    details = [prefixes[node] + field for node in nodes for field in _OF_A_WORD if of_words]
    header = ["doc_id", "sent_id"], _OF_A_NODE, ["sentence"], *named, _CONTEXT, details
    yield csv_row(chain(*header), delimiter)
    size, blank = len(_OF_A_NODE), (None,) * len(_OF_A_NODE + _OF_A_WORD)

    def cells(values: Iterable[object]) -> str:
        return csv_row(values, delimiter)[:-1]

    for hit in hits:
        text, rows = _described(hit, of_words)
        place, sentence = cells((hit.sentence.doc_id, hit.sent_id)), cells((text,))
        lines = []
        for context, *row in rows:
            rest: list[object] = []
            for cell, columns in zip(row[1:], named, strict=True) if named else ():
                rest += [cell] if isinstance(cell, str) else (cell or blank)[: len(columns)]
            rest += context
            for node in nodes if of_words else ():
                rest += (row[node] or blank)[size:]
            lines.append(delimiter.join((place, cells(row[0][:size]), sentence, cells(rest))))
        yield "\n".join([*lines, ""])


def _described(hit: Hit, of_words: bool) -> tuple[str, list[list[Any]]]:
    """The sentence's text, and for each match its context, its node's fields and each name's."""
    sentence = hit.sentence
    text, offset, starts, ends = word_places(sentence)
    deprels = sentence.deprels

    def details(word: int) -> tuple[str | None, ...]:
        lemmas, tags, phrase = sentence.lemmas, sentence.upos or sentence.xpos, None
        if sentence.heads:
            start, end = phrase_of(sentence, word)
            phrase = text[starts[start] : ends[end - 1]]
        return lemmas[word] if lemmas else None, tags[word] if tags else None, phrase

    def fields(place: tuple[Any, ...]) -> object:
        if len(place) < 2:  # a variable's text, or a name that was not needed
            return str(place[0]) if place else None
        _, start, end, label, _ = place
        first, last, label = starts[start], ends[end - 1], label or (deprels and deprels[start])
        if offset is None:
            cells = text[first:last], label, start, end, None, None
        else:
            cells = text[first:last], label, start, end, offset + first, offset + last
        return cells + details(start) if of_words else cells

    rows = []
    for places in map(places_in, hit.matches):
        left, right = (
            text[starts[0] : starts[places[0][1]]],
            text[ends[places[0][2] - 1] : ends[-1]],
        )
        rows.append([(left.rstrip(), right.lstrip()), *map(fields, places)])
    return text[starts[0] : ends[-1]], rows


def frequency_rows(hits: Iterable[Hit], names: Sequence[str], lemmas: bool) -> Iterator[list[Any]]:
    """A header, and each combination of values, the commonest first."""
    counts: Counter[tuple[str, ...]] = Counter()
    for _, sentence, _, matches in hits:
        words = sentence.lemmas if lemmas else sentence.words
        if words is None:
            raise error_in(sentence, "the sentence has no lemmas")
        # Matches that differ only in other names count once.
        for _, *places in {(first_place(m), *[place_of(m, n) for n in names]) for m in matches}:
            texts = (
                " ".join(words[p.start : p.end]) if isinstance(p, Place) else p for p in places
            )
            counts[tuple(plain(text or "") for text in texts)] += 1
    yield ["count", *names]
    for values, count in sorted(counts.items(), key=lambda item: (-item[1], item[0])):
        yield [count, *values]
