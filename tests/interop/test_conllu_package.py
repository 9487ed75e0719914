import conllu
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import srcy
from tests.small import CONLLU, EN_SMALL

HOSTILE = ["#", "_", "(", "12 500", "12\u00a0500", "a|b=c", "1-2", "\x00", "\ufeff", "😍", "'\"\\"]


@pytest.fixture(scope="module")
def parser():
    return srcy.load(EN_SMALL)


def assert_read_alike(sentence, read):
    words = [token for token in read if isinstance(token["id"], int)]
    assert [word["head"] for word in words] == sentence.heads
    assert [word["deprel"] for word in words] == sentence.deprels
    assert [word["upos"] for word in words] == sentence.upos
    assert read.to_tree().token["id"] == sentence.heads.index(0) + 1
    return [word["form"] for word in words]


def test_the_output_of_parse_reads_with_its_comments_and_multiword_tokens(cli, parser):
    text = "The # fox didn't\njump (at all)  😍.\n\nSee https://example.com/?a=1|b."
    out = cli("parse", "--model", EN_SMALL, stdin=text).out
    read = conllu.parse(out)
    for sentence, tokens in zip(parser(text), read, strict=True):
        assert assert_read_alike(sentence, tokens) == sentence.words
        assert tokens.metadata["constituency"] == sentence.to_brackets()
    assert read[0].metadata["text"] == "The # fox didn't jump (at all) 😍."
    assert read[0][3]["id"] == (4, "-", 5)
    assert "".join(tokens.serialize() for tokens in read) == out


def test_a_treebank_reads_the_same_after_srcy_has_written_it():
    written = "".join(sentence.to_conllu() for sentence in srcy.read(CONLLU))
    assert conllu.parse(written) == conllu.parse(CONLLU.read_text(encoding="utf-8"))


def test_hostile_tokens_come_back_as_they_were(parser):
    sentence = parser.parse(HOSTILE)
    (read,) = conllu.parse(sentence.to_conllu())
    assert assert_read_alike(sentence, read) == HOSTILE


@given(st.lists(st.text(" \t\n\r\x85\u2028#_|=a1"), min_size=1, max_size=5))
@example(["a  b", "a \tb", "a\n\nb"])
def test_white_space_in_a_token_moves_no_column(parser, words):
    sentence = parser.parse(words)
    (read,) = conllu.parse(sentence.to_conllu())
    forms = assert_read_alike(sentence, read)
    assert [form.split() or ["_"] for form in forms] == [word.split() or ["_"] for word in words]
