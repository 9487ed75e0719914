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
from srcy.sentence.span import word_places

_OF_A_NODE = ("text", "label", "start", "end", "start_char", "end_char")


def json_lines(hits: Iterable[Hit], names: Sequence[str]) -> Iterator[str]:
    def as_json(cell: Any) -> Any:
        return dict(zip(_OF_A_NODE, cell, strict=True)) if isinstance(cell, tuple) else cell

    for hit in hits:
        text, rows = _described(hit)
        for first, *others in rows:
            named = dict(zip(names, map(as_json, others), strict=True))
            place = {"doc_id": hit.sentence.doc_id, "sent_id": hit.sent_id}
            yield json_text({**place, **as_json(first), "sentence": text, "names": named}) + "\n"


def csv_lines(hits: Iterable[Hit], names: Sequence[str], delimiter: str) -> Iterator[str]:
    """A sentence's cells are made once, as it may have many matches."""
    named = [[n] if is_variable(n) else [f"{n}.{field}" for field in _OF_A_NODE] for n in names]
    yield csv_row(chain(["doc_id", "sent_id"], _OF_A_NODE, ["sentence"], *named), delimiter)
    blanks = [[None] * len(columns) for columns in named]

    def cells(values: Iterable[object]) -> str:
        return csv_row(values, delimiter)[:-1]

    for hit in hits:
        text, rows = _described(hit)
        place, sentence = cells((hit.sentence.doc_id, hit.sent_id)), cells((text,))
        lines = []
        for row in rows:
            line = f"{place}{delimiter}{cells(row[0])}{delimiter}{sentence}"
            for number, blank in enumerate(blanks, 1):
                cell = row[number]
                line += delimiter + cells([cell] if isinstance(cell, str) else cell or blank)
            lines.append(line)
        yield "\n".join([*lines, ""])


def _described(hit: Hit) -> tuple[str, list[list[Any]]]:
    """The sentence's text, and for each match the fields of its node and of each named one."""
    text, offset, starts, ends = word_places(hit.sentence)
    deprels = hit.sentence.deprels

    def fields(place: tuple[Any, ...]) -> object:
        if len(place) < 2:  # a variable's text, or a name that was not needed
            return str(place[0]) if place else None
        _, start, end, label, _ = place
        first, last, label = starts[start], ends[end - 1], label or (deprels and deprels[start])
        if offset is None:
            return text[first:last], label, start, end, None, None
        return text[first:last], label, start, end, offset + first, offset + last

    rows = [list(map(fields, places_in(match))) for match in hit.matches]
    return text[starts[0] : ends[-1]], rows


def frequency_rows(hits: Iterable[Hit], names: Sequence[str], lemmas: bool) -> Iterator[list[Any]]:
    """A header, and each combination of values, the commonest first."""
    counts: Counter[tuple[str, ...]] = Counter()
    for _, sentence, _, matches in hits:
        words = sentence.lemmas if lemmas else sentence.words
        if words is None:
            raise error_in(sentence, "the sentence has no lemmas")
        # Another name may repeat a match, and these nodes still count once.
        for _, *places in {(first_place(m), *[place_of(m, n) for n in names]) for m in matches}:
            texts = (
                " ".join(words[p.start : p.end]) if isinstance(p, Place) else p for p in places
            )
            counts[tuple(plain(text or "") for text in texts)] += 1
    yield ["count", *names]
    for values, count in sorted(counts.items(), key=lambda item: (-item[1], item[0])):
        yield [count, *values]
