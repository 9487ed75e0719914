import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from srcy.errors import InputError
from srcy.formats.document import Reading, Source
from srcy.formats.reader import read
from srcy.formats.records import read_json
from srcy.formats.writer import write
from srcy.sentence import Sentence
from srcy.tree import Tree
from tests.marked_text import from_text


def parsed():
    words = ["de", "le", "(", "."]
    sentence = from_text("du\n(.", 40, words, [0, 2, 2, 3, 4, 1, 4, 5, 1])
    leaves = tuple(Tree("X", (), i, i + 1, word) for i, word in enumerate(words))
    sentence.tree = Tree("S", leaves, 0, 4, confidence=0.75)
    sentence.heads, sentence.confidences = [0, 1, 1, 1], [0.5] * 4
    sentence._space_after, sentence._new_paragraph = False, True
    return sentence


def test_sentences_come_back_with_offsets_rows_and_confidences(tmp_path):
    given_tokens = Sentence(
        ["de", "le"], text="du", multiword_tokens=[("du", 0, 2)], comments=["#"]
    )
    sentences = [parsed(), given_tokens, Sentence(["a"])]
    write(sentences, tmp_path / "a.jsonl")
    back = list(read(tmp_path / "a.jsonl"))
    assert back == sentences
    assert [s.to_dict() for s in back] == [s.to_dict() for s in sentences]
    assert [s.to_conllu() for s in back] == [s.to_conllu() for s in sentences]


def test_a_deep_tree_needs_no_recursion(tmp_path, read_text):
    sentences = read_text("a.mrg", "(NP " * 3000 + "(NN x)" + ")" * 3000)
    write(sentences, tmp_path / "a.jsonl")
    assert list(read(tmp_path / "a.jsonl")) == sentences


@given(st.lists(st.text(st.characters() | st.sampled_from("\n\x85\u2028\ud800")), max_size=4))
def test_any_words_come_back_exactly_from_one_line(tmp_path_factory, words):
    path = tmp_path_factory.getbasetemp() / "words.jsonl"
    write([Sentence(words)], path)
    assert len(path.read_text("utf-8").splitlines()) == 1
    assert [s.words for s in read(path)] == [json.loads(json.dumps(words))]


@pytest.mark.parametrize(
    "change",
    [
        {"words": "abcd"},
        {"upos": ["X"]},
        {"heads": [0, 9, 1, 1]},
        {"tree": {}},
        {"tree": {"brackets": "(X a)"}},
        {"tree": {"brackets": 1}},
        {"tokens": [{"text": "du", "start": 40, "end": 42, "words": ["de"]}]},
        {"tokens": [1]},
        {"extra_rows": ["1.1\t" + "\t_" * 8]},
        {"confidences": [float("nan")] * 4},
        {"tree": {"brackets": f"(S{' (X a)' * 4})", "spans": [{"confidence": 1e999}]}},
        {"extra_rows": ["4-5\tx" + "\t_" * 8]},
        {"sentences": 1},
    ],
)
def test_a_bad_sentence_is_an_input_error(read_text, change):
    with pytest.raises(InputError, match=r"a\.jsonl:2: "):
        read_text("a.jsonl", "\n" + json.dumps(parsed().to_dict() | change))


def test_records_need_a_text_and_bad_ones_can_be_skipped():
    lines = ['{"text": "Go.", "id": 1}', "", "{", "[]", '{"id": 2}', '{"text": 3}', "[" * 100_000]
    errors = []
    source = Source("a", "jsonl", Reading(), "text", errors.append)
    records = read_json((f"{line}\n" for line in lines), source)
    assert [(record.text, record.id, record.number) for record in records] == [("Go.", "1", 1)]
    assert [error.line for error in errors] == [3, 4, 5, 6, 7]
