"""The compiled writer spells exactly what Python's json does with `to_dict`."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import srcy
from srcy.model.file import load_model
from srcy.sentence._json_writer import Json, json_text
from srcy.sentence._to_batch import batch_of
from tests.small import BRACKETS, CONLLU, EN_SMALL

TEXTS = st.text('a \n."\\\x00\x7f\x85é’\u2028🚀\ud800()', max_size=20)


@pytest.fixture(scope="module")
def parser():
    model = load_model(EN_SMALL)
    return srcy.Parser(model, [*model.layers, "confidence"])


def assert_same(sentences):
    for sentence in sentences:
        written = Json("TOP").serialize(batch_of([sentence])).decode()
        assert written == json_text(sentence.to_dict())  # which builds the tree's nodes
        assert written == Json("TOP").serialize(batch_of([sentence])).decode()
        assert len(written.splitlines()) == 1 and json.loads(written.encode())


@given(TEXTS, st.lists(TEXTS, max_size=4))
def test_parsed_sentences(parser, text, words):
    assert_same([*parser(f"We don't go. {text}"), parser.parse(words)])


def test_sentences_that_were_read_or_edited():
    edited = srcy.Sentence(["a", "b"], heads=[-1, 1 << 30], confidences=[1e-7, 2.5], sent_id="")
    edited.upos = ("X", None)
    assert_same([*srcy.read(CONLLU), *srcy.read(BRACKETS), edited])
    edited.heads[1] = 1 << 70
    with pytest.raises(srcy.SrcyError, match="no word's number"):
        assert_same([edited])
