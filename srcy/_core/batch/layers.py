"""Each layer, what it needs, and its columns in each format."""

from typing import NamedTuple


class Layer(NamedTuple):
    by_default: bool = True
    needs: tuple[str, ...] = ()  # all of these, where "a or b" is either
    reason: str = ""  # for needing them


class Column(NamedTuple):
    """A value for each word."""

    name: str  # in a `Sentence`, and in JSON
    header: str  # in a table
    kind: str  # Arrow's type
    layer: str | None  # the one that computes it
    in_conllu: bool = True  # as a column of its own


LAYERS = {
    "tags": Layer(),
    "morphology": Layer(),
    "lemmas": Layer(),
    "dependencies": Layer(),
    "constituents": Layer(),
    "entities": Layer(),
    "confidence": Layer(
        False, ("dependencies or constituents",), "confidence is in arcs or brackets"
    ),
    "functions": Layer(False, ("constituents",), "function tags are in the labels of phrases"),
    "enhanced": Layer(
        False, ("tags", "lemmas", "dependencies"), "the enhanced graph is made from the basic tree"
    ),
}
# In the order of CoNLL-U, of JSON, and of the enum in batch.pxd.
COLUMNS = (
    Column("words", "form", "string", None),
    Column("lemmas", "lemma", "string", "lemmas"),
    Column("upos", "upos", "string", "tags"),
    Column("xpos", "xpos", "string", "tags"),
    Column("feats", "feats", "string", "morphology"),
    Column("heads", "head", "int64", "dependencies"),
    Column("deprels", "deprel", "string", "dependencies"),
    Column("deps", "deps", "string", "enhanced"),
    Column("misc", "misc", "string", None),
    Column("confidences", "confidence", "double", "confidence", in_conllu=False),
    Column("_ner", "ner", "string", "entities", in_conllu=False),
)
# A `Sentence` and JSON show these as they are. They show entities as spans.
LISTS = COLUMNS[:-1]
ANNOTATION = COLUMNS[1:]
# Every table has all of these, with their types in Arrow, so that any two tables can be joined.
TABLE = {
    **{"doc_id": "string", "sent_id": "string", "id": "int64"},
    **{column.header: column.kind for column in COLUMNS[:7]},
    **{"start": "int64", "end": "int64", "constituents": "string", "confidence": "double"},
    **{column.header: column.kind for column in COLUMNS[7:]},
}
