"""The tables of docs/spacy.md say what the libraries do."""

import re
from pathlib import Path

import pytest

import srcy
from tests.small import EN_SMALL

PAGE = (Path(__file__).parents[2] / "docs/spacy.md").read_text(encoding="utf-8")


def rows(heading):
    section = PAGE.split(f"## {heading}\n")[1].split("\n#")[0]
    lines = [line for line in section.splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines[2:]]


@pytest.fixture(scope="module")
def parser():
    return srcy.load(EN_SMALL)


def test_every_srcy_call_runs(parser, tmp_path):
    pytest.importorskip("pyarrow")
    text = "She gave the keys to Tom."
    (s,) = sentences = parser(text)
    names = {"srcy": srcy, "parser": parser, "text": text, "texts": [text], "words": s.words}
    names |= {
        "s": s,
        "i": 1,
        "pairs": [(text, 1)],
        "sentences": sentences,
        "path": tmp_path / "a.conllu",
    }
    calls = [call for row in rows("Calls") for call in re.findall("`(.*?)`", row[-1])]
    assert [call for call in calls if eval(call, names) is None] == ["srcy.write(sentences, path)"]


def test_srcys_labels_and_heads(parser):
    for text, word, _, _, label, head in rows("Other labels"):
        (s,) = parser(text)
        at = s.words.index(word)
        assert (f"`{s.deprels[at]}`", ["", *s.words][s.heads[at]]) == (label, head), text


def test_spacys_labels_and_heads():
    nlp = pytest.importorskip("en_core_web_sm").load(enable=["tok2vec", "parser"])
    for text, word, label, head, _, _ in rows("Other labels"):
        (token,) = (token for token in nlp(text) if token.text == word)
        assert (f"`{token.dep_}`", token.head.text) == (label, head or word), text
