"""Fuzz targets for the readers, and through them the writers."""

import codecs
import functools
import io
import json
from pathlib import Path

import srcy
from srcy.errors import InputError
from srcy.formats.document import Reading, Source
from srcy.formats.policy import stop
from srcy.formats.source import documents_in
from srcy.formats.writer import Writer
from tests.fuzz.choices import Choices, change_json
from tests.small import BRACKETS, CONLLU

COLUMNS = ("lemmas", "upos", "xpos", "feats", "heads", "deprels", "deps", "misc")
KEYWORDS = [
    *("\t_", "\t_\t_\t_\t_\t_\t_\t_\t_\t_\n", "\n\n", "\r\n", "1-2\t", "1.1\t", "SpaceAfter=No"),
    *("# text = ", "# sent_id = ", "# newpar\n", "# constituency = (S (X a))\n", "*x*"),
    *("(TOP ", "(ROOT ", "( (", "(X a)", "(-NONE- *)", "-LRB-", "-RRB-", "-LSB-", "\\/", "\\*"),
    *("\ufeff", "\u00a0", "\u2028", "\x85", "\x1c", "\v", "\0", "\\ud800", "\\n", "\\t", "\\r"),
    *("null", "true", "NaN", "1e999", "-1", "[]", "{}", '""', '"sentences": '),
]
_CONLL_X = "1\tGo\tgo\tV\tVB\t_\t0\tROOT\n2\ton\ton\tR\tRP\t_\t1\tPRT\n"
_WITH_EVERYTHING = """# newpar
# text = du vin
# constituency = (TOP (PP (P de) (NP (D le) (N vin))))
1-2\tdu\t_\t_\t_\t_\t_\t_\t_\t_
1\tde\t_\t_\t_\t_\t3\tcase\t_\t_
2\tle\t_\t_\t_\t_\t3\tdet\t_\t_
2.1\tbon\t_\t_\t_\t_\t_\t_\t3:amod\t_
3\tvin\t_\t_\t_\t_\t0\troot\t0:root\tSpaceAfter=No
"""
_RECORD = """{"words": ["de", "le", "."], "text": "du.", "heads": [0, 1, 1], "tokens": [\
{"text": "du", "start": 4, "end": 6, "words": ["de", "le"]}, \
{"text": ".", "start": 6, "end": 7, "words": ["."]}], "confidences": [1, 0.5, 0]}"""

_STRINGS = [
    *(
        "",
        " ",
        "_",
        "du",
        "de",
        ".",
        "du.",
        " du .",
        "\t",
        "a\nb",
        "\r",
        "\ud800",
        "\u2028",
        "(",
        "#",
    ),
    *("# text = a", "# sent_id", "# constituency = (", "# constituency = (X a)", "SpaceAfter=No"),
    *(
        "(S (X a) (X b) (X c))",
        "(TOP (TOP (X a) (X b)) (X c))",
        "(X a) (X b)",
        "words",
        "sentences",
    ),
    *(
        f"{row}\t_\t_\t_\t_\t_\t_\t_\t_"
        for row in ("1-3\ta", "1-1\t", "0.1\t\n", "3.0\t ", "2-3\t\r")
    ),
]


def conllu_seeds(folder: Path) -> list[bytes]:
    texts = [*CONLLU.read_text().split("\n\n")[1:4], _CONLL_X, _WITH_EVERYTHING]
    changes = [bytes([0, record, 2, *range(n, n + 12)]) for record in (0, 1) for n in (0, 9, 200)]
    return [*(text.encode() for text in texts), *_records(folder), *changes]


def brackets_seeds(folder: Path) -> list[bytes]:
    trees = BRACKETS.read_bytes().splitlines(keepends=True)
    laid_out = b"(ROOT\n  (S (NP (X -LRB-))\n    (Y 1\\/2)))\n\n(S\n(X a)\n(Y b))\n"
    return [*trees[1:3], b"".join(trees[-2:]), laid_out, b"Dogs bark .\n\n12\xc2\xa0500 mugs\n"]


def conllu(data: bytes, folder: Path) -> None:
    """CoNLL-U and CoNLL-X, or JSON lines, which can hold the same layers.

    Input that starts with NUL is a list of changes to a JSON record.
    """
    if data.startswith(b"\0"):
        choices = Choices(data[1:], _STRINGS)
        record = json.loads(choices.of(_records(folder)))
        for _ in range(choices.byte() % 8):
            change_json(record, choices)
        data = json.dumps(record).encode()
    _check_reader(data, "jsonl" if data.startswith(b"{") else "conllu", folder)


def brackets(data: bytes, folder: Path) -> None:
    """Bracketed trees, or tokens when there is no bracket."""
    _check_reader(data, "brackets" if b"(" in data else "tokens", folder)


def check_sentences(sentences: list[srcy.Sentence]) -> None:
    """Each sentence is whole, and no writer loses or adds a sentence, a word or a bracket."""
    sentences = [sentence for sentence in sentences if sentence.words]
    for sentence in sentences:
        size = len(sentence.words)
        assert all(len(getattr(sentence, name) or sentence.words) == size for name in COLUMNS)
        assert all(0 <= head <= size for head in sentence.heads or ())
        assert [word for token in sentence.tokens for word in token.words] == sentence.words
        if tree := sentence.tree:
            assert (tree.words, tree.start, tree.end) == (sentence.words, 0, size)

    for format in ("conllu", "brackets", "jsonl"):
        given = [s for s in sentences if s.tree or format != "brackets"]
        back = _round_trip(given, format)
        for old, new in zip(given, back, strict=True):
            assert len(new.words) == len(old.words), format
            if format != "brackets":
                assert (new.heads, new.tree is None) == (old.heads, old.tree is None), format
            if format == "jsonl":
                json.dumps(new.to_dict(), allow_nan=False)
                assert (new.words, new.text, new.tokens) == (old.words, old.text, old.tokens)
    back = _round_trip(sentences, "tokens")
    assert [len(s.words) for s in back] == [len(s.words) for s in sentences]


def _round_trip(sentences: list[srcy.Sentence], format: str) -> list[srcy.Sentence]:
    """In memory, because files would take most of a fuzzer's time."""
    data = _written(sentences, format)
    text = io.StringIO(data.decode(), newline=None).read()
    found = documents_in([text], Source("the output", format, Reading(), "sentences", stop))
    return [sentence for document in found for sentence in document.sentences]


def _written(sentences: list[srcy.Sentence], format: str) -> bytes:
    writer = Writer(stream := io.BytesIO(), format)
    for sentence in sentences:
        writer.write(sentence)
    return stream.getvalue()


@functools.cache
def _records(folder: Path) -> tuple[bytes, ...]:
    (sentence,) = _read(_WITH_EVERYTHING.encode(), "conllu", folder)
    (spanned,) = _read(_RECORD.encode(), "jsonl", folder)
    return tuple(_written([version], "jsonl") for version in (sentence, spanned))


def _check_reader(data: bytes, format: str, folder: Path) -> None:
    errors: list[InputError] = []
    try:
        sentences = _read(data, format, folder, errors.append)
    except InputError as error:
        assert "--encoding" in str(error)
        return
    lines = len(data.splitlines())
    assert all(error.source and 1 <= error.line <= lines for error in errors)
    if b"\r" not in data and not data.startswith(codecs.BOM_UTF8):
        from_windows = codecs.BOM_UTF8 + data.replace(b"\n", b"\r\n")
        assert _read(from_windows, format, folder, errors.append) == sentences
    check_sentences(sentences)
    # A first writing may respell what the format cannot hold. A second has no such excuse.
    written = _round_trip([sentence for sentence in sentences if sentence.words], format)
    assert _round_trip(written, format) == written


def _read(data: bytes, format: str, folder: Path, on_error="stop") -> list[srcy.Sentence]:
    (folder / "input").write_bytes(data)
    return list(srcy.read(folder / "input", format, on_error=on_error))
