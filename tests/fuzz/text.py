"""The fuzz target for the tokenizer, and through it the parser and the writers."""

import functools
from pathlib import Path
from unicodedata import normalize

import numpy as np

import srcy
from srcy._core.tokenizer.sentences import LAYOUT
from srcy.model.tokenizer import TokenizerModel
from srcy.parser.segmenter import Segmenter
from srcy.sentence.checks import check_tree
from tests.fuzz.readers import check_sentences
from tests.parser.test_segmenter import PIECES, check, visible, whole
from tests.small import EN_SMALL

KEYWORDS = [
    *(piece for piece in PIECES if piece != "\ud800"),
    *("\u2028", "\x85", "\u00a0", "\u3164", "\u20e3", "\U000e0067", "\U0001f3fd", "\U0010ffff"),
    *("www.", "mailto:", "a@b.org", "/usr/", ".txt", "<3", "...", "İ", "ß", "du", "gonna", "\2"),
    *("\x1b[1m", "\x1b]8;;a\a", "\n- ", "\n1. ", "\n(iv) ", "\n## ", ".[1]"),
]
# What stands between two of these is repeated, so that a short input reaches the limits.
_REPEAT = "\2"
_TIMES = (1, 1, 1, 1, 1, 40, 1100, 4200)
_LONGEST = 10_000
_LONGEST_PARSED = 100


def tokenizer_seeds(folder: Path) -> list[bytes]:
    texts = [
        'Dr. Lee didn’t come.\r\n\r\n"Why?" she asked. We cannot (yet) pay $1,000.50!',
        "See https://a.org/b_(c)?d=1, x@y.com or /usr/bin/a.txt :-) #tag @name",
        "👨\u200d👩 🇫🇷🇩🇪 1\ufe0f\u20e3 e\u0301 co\u00adop 中文。 می\u200cروم Du gonna ß's",
    ]
    seeds = [bytes([flags, 3]) + text.encode() for text in texts for flags in (0, 1, 17)]
    return [
        *seeds,
        b"\0\1a\xed\xa0\x80\0b",
        b"\x0e\xffGo \2a,\2 on",
        b"\x0d\xff\2\xc3\xa9\2 \2 \2b",
    ]


def tokenizer(data: bytes, folder: Path) -> None:
    """One byte picks a tokenizer and a number of repeats, one a stream's pieces. Text follows."""
    flags, step = data[:2].ljust(2, b"\0")
    text = _text(data[2:], _TIMES[flags >> 1 & 7])
    segmenter = _wild_segmenter(bool(flags & 16)) if flags & 1 else _parser()._segmenter
    sentences = segmenter.split(text)
    line = segmenter.sentence(text)
    for result in (sentences, [line] if line else []):
        check(text, result)
        assert all(
            len(word.encode("utf-8", "surrogatepass")) <= 2000 for s in result for word in s.words
        )
    assert all(len(sentence.tokens) <= 1000 * 8 for sentence in sentences)
    size = max(step, len(text) // 50, 1)
    pieces = [text[start : start + size] for start in range(0, len(text), size)]
    assert whole(segmenter.stream(pieces)) == whole(sentences)
    if len(text) <= _LONGEST_PARSED:
        parsed = list(_parser().parse_many(sentences))
        check_sentences(parsed)
        for sentence in parsed:
            _check_conllu(sentence)


def _text(data: bytes, times: int) -> str:
    try:
        text = data.decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:
        text = data.decode("utf-8", "surrogateescape")
    parts = text.split(_REPEAT)[:9]
    parts[1::2] = [part[:20] * times for part in parts[1::2]]
    return "".join(parts)[:_LONGEST]


def _check_conllu(sentence: srcy.Sentence) -> None:
    """The rows spell the `# text` line, which has every visible character."""
    check_tree(sentence)
    lines = sentence.to_conllu().splitlines()
    (text,) = (line.removeprefix("# text = ") for line in lines if line.startswith("# text = "))
    spelled, covered = "", 0
    for row in (line.split("\t") for line in lines if line and line[0] != "#"):
        assert len(row) == 10 and all(cell and cell == cell.strip() for cell in row)
        last = int(row[0].rpartition("-")[2])
        if last > covered:
            spelled += row[1] + ("" if "SpaceAfter=No" in row[9] else " ")
            covered = last
    assert spelled.rstrip(" ") == text
    storable = "".join("\ufffd" if "\ud800" <= c <= "\udfff" else c for c in sentence.text)
    assert normalize("NFD", visible(text)) == normalize("NFD", visible(storable))


@functools.cache
def _parser() -> srcy.Parser:
    return srcy.load(EN_SMALL)


@functools.cache
def _wild_segmenter(unspaced: bool) -> Segmenter:
    """Random weights that may join or break at any gap, with rules of every kind."""
    random = np.random.default_rng(0)
    kinds, width, hidden = LAYOUT["kinds"], LAYOUT["width"], LAYOUT["hidden"]
    shapes = {
        "embeddings": (1 + 2 * 4 + 2 * kinds, width),
        "hidden": (LAYOUT["slots"] * width, hidden),
        "biases": (2 * LAYOUT["lengths"], hidden),
        "output": (hidden,),
    } | dict.fromkeys(("joins", "multiwords", "gate"), (256,))
    arrays = {name: random.standard_normal(shape, np.float32) for name, shape in shapes.items()}
    arrays |= dict.fromkeys(("joinable", "breakable"), np.ones((2, kinds, kinds), np.uint8))
    forms = {
        "du": {"words": ["d", "u"], "separate": False, "ambiguous": True},
        "gonna": {"words": ["gon", "na"], "separate": True, "ambiguous": False},
        "中文": {"words": ["中", "文"], "separate": True, "ambiguous": False},
    }
    suffixes = {
        "'s": {"cut": 2, "separate": False},
        "a": {"cut": 1, "separate": True},
        "ba": {"cut": 0, "separate": False},
        "é": {"cut": 1, "separate": False},
        ".": {"cut": 1, "separate": True},
    }
    settings = {"split_caseless": True, "forms": forms, "suffixes": suffixes, "revised": True}
    settings["exceptions"] = {"a.b": ["a", ".b"], "é'": ["é'"]}
    if unspaced:
        arrays["positions"] = random.integers(256, size=(64, 4), dtype=np.uint8)
        arrays["readings"] = random.standard_normal(256, np.float32)
        arrays |= dict.fromkeys(("tokens", "listed", "stems"), np.arange(9, dtype=np.int32))
        settings["affixes"] = {
            "prefixes": [["d", "d "], ["d", "de "], ["a", "a b c d e f g h "], ["中", "中 ß"]],
            "suffixes": [["'t", " not"], ["e", "é e"], ["o", " o"], [".", " ."]],
            "drops_accents": True,
        }
    return Segmenter(TokenizerModel(arrays | {"vocabulary": np.empty(0, np.int64)}, settings))
