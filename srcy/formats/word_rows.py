"""Reading sentences back from a table with one row a word."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import Any

from srcy._core.batch.layers import LISTS
from srcy.errors import InputError
from srcy.formats.brackets import attach_tree
from srcy.formats.limits import MAX_ROWS
from srcy.formats.policy import Handler
from srcy.grammar.dependencies import head_fault
from srcy.grammar.entities import entities_in
from srcy.sentence import Sentence
from srcy.tree.notation import escape

_LAYERS = {column.header: column.name for column in LISTS[1:] if column.kind == "string"}


def is_word_table(header: Sequence[str]) -> bool:
    return {"sent_id", "id", "form"} <= set(header) and "text" not in header


def sentences_in_rows(
    header: list[str], rows: Iterable[tuple[list[Any], int, int]], source: str, handle: Handler
) -> Iterator[Sentence]:
    """Each row comes with its line. A missing value is None."""
    named = ((dict(zip(header, row, strict=False)), line) for row, line, _ in rows)
    for _, run in groupby(named, lambda item: (item[0].get("doc_id"), item[0].get("sent_id"))):
        numbered = list(islice(run, MAX_ROWS + 1))
        line = numbered[0][1]
        try:
            sentence = _sentence([row for row, _ in numbered], source, line)
        except InputError as error:
            handle(InputError(error.cause, source, line))
        except (TypeError, ValueError) as error:
            handle(InputError(f"these are not a sentence's whole rows ({error})", source, line))
        else:
            sentence._origin = source, line
            yield sentence


def _sentence(rows: list[dict[str, Any]], source: str, line: int) -> Sentence:
    def column(name: str) -> list[Any] | None:
        values = [row.get(name) for row in rows]
        return None if values.count(None) == len(values) else values

    if len(rows) > MAX_ROWS:
        raise InputError(f"the sentence is past the limit of {MAX_ROWS:,} rows")
    if [int(row.get("id", "")) for row in rows] != list(range(1, len(rows) + 1)):
        raise InputError("the ids of a sentence's rows must count from 1: keep all, in order")
    sentence = Sentence([row.get("form") or "" for row in rows])
    sentence.sent_id, sentence.doc_id = (
        None if (value := rows[0].get(name)) is None else str(value)
        for name in ("sent_id", "doc_id")
    )
    for name, layer in _LAYERS.items():
        if values := column(name):
            setattr(sentence, layer, [str(value or "_") for value in values])
    if heads := column("head"):
        sentence.heads = list(map(int, heads))
        if fault := head_fault(sentence.heads, sentence.words):
            raise InputError(fault[1])
        if any(
            "." in arc.partition(":")[0] for arcs in sentence.deps or () for arc in arcs.split("|")
        ):
            # A table has no empty nodes, so the basic tree stands in for a graph that needs them.
            arcs = zip(sentence.heads, sentence.deprels or ["dep"] * len(rows), strict=True)
            sentence.deps = [f"{head}:{deprel}" for head, deprel in arcs]
    if confidences := column("confidence"):
        sentence.confidences = list(map(float, confidences))
    if (starts := column("start")) and (ends := column("end")) and not sentence.misc:
        joined = [int(end) >= int(start) for end, start in zip(ends, starts[1:], strict=False)]
        sentence.misc = ["SpaceAfter=No" if unspaced else "_" for unspaced in [*joined, False]]
    if tags := column("ner"):
        sentence.entities = entities_in(str(tag or "_") for tag in tags)
    if shares := column("constituents"):
        tags = sentence.xpos or sentence.upos or ["XX"] * len(rows)
        # A label may hold a star, but the word's is the last.
        parts = (str(share).rpartition("*") for share in shares)
        leaves = (f"{a}({escape(tag)} _){b}" for (a, _, b), tag in zip(parts, tags, strict=True))
        attach_tree(sentence, "".join(leaves), source, line)
    return sentence
