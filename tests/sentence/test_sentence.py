import copy
import json
import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from srcy._core.batch.layers import ANNOTATION
from srcy.errors import InputError
from srcy.sentence import Sentence
from srcy.sentence.building import shallow_copy
from srcy.sentence.checks import check_tree
from srcy.sentence.fields import Fields
from srcy.tokens import Token
from srcy.tree import Tree
from tests.marked_text import from_text


def tokenized():
    spans = [0, 2, 1, 5, 7, 2, 9, 17, 1, 17, 18, 1]
    return from_text("Va \u200b du\r\n12\r\n 500.", 10, [*WORDS], spans)


WORDS = ("Va", "de", "le", "12\r\n 500", ".")


@pytest.mark.parametrize(
    "arguments",
    [
        {"words": "Dogs bark"},
        {"words": ["a", 1]},
        {"words": ["a"], "upos": "X"},
        {"words": ["a"], "heads": ["0"]},
        {"words": ["a"], "heads": [0.0]},
        {"words": ["a"], "comments": "# note"},
        {"words": ["a"], "tree": "(X a)"},
        {"words": ["a"], "sent_id": 1},
    ],
)
def test_wrong_types_are_refused(arguments):
    with pytest.raises(TypeError):
        Sentence(**arguments)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"heads": [0]}, "heads has 1 values for 2 words"),
        ({"tree": Tree("X", word="a")}, "the tree has 1 words"),
        ({"multiword_tokens": [("ab", 1, 3)]}, "multiword token 'ab'"),
    ],
)
def test_wrong_lengths_are_refused(arguments, cause):
    with pytest.raises(InputError, match=cause):
        Sentence(["a", "b"], **arguments)


def test_numpy_values_become_plain_ones():
    sentence = Sentence(np.array(["a", "b"]), heads=np.array([2, 0]))
    assert [type(value) for value in sentence.words + sentence.heads] == [str, str, int, int]


def test_a_hand_made_tree_gets_its_spans():
    tree = Tree("S", (Tree("NP", (Tree("X", word="a"),)), Tree("X", word="b")))
    numbered = Sentence(["a", "b"], tree=tree).tree
    assert [(n.start, n.end) for n in numbered.walk()] == [(0, 2), (0, 1), (0, 1), (1, 2)]
    assert Sentence(["a", "b"], tree=numbered).tree is numbered


@pytest.mark.parametrize(
    ("heads", "deprels", "cause"),
    [
        ([2, 1, 0], "abc", r"cycle of heads \(1 -> 2 -> 1\)"),
        ([0, 2, 1], "abc", "word 2 .* its own head"),
        ([0, 9, 1], "abc", "head 9, which is out of range"),
        ([0, -1, 1], "abc", "out of range"),
        ([0, 0, 1], "abc", "2 roots"),
        ([0, 1, 1], "a_c", "word 2 .* no label"),
        (None, "abc", "no heads"),
    ],
)
def test_a_broken_dependency_tree_is_named(heads, deprels, cause):
    sentence = Sentence(["Red", "kites", "fly"], heads=heads, deprels=list(deprels))
    with pytest.raises(InputError, match=f"Red kites fly.*{cause}"):
        check_tree(sentence)
    sentence._origin = ("train.conllu", 7)
    with pytest.raises(InputError, match=r"^train\.conllu:7: "):
        check_tree(sentence)


@given(st.integers(1, 9).flatmap(lambda n: st.lists(st.integers(0, n), min_size=n, max_size=n)))
def test_the_tree_check_agrees_with_following_every_head(heads):
    def reaches_root(word):
        for _ in heads:
            word = word and heads[word - 1]
        return word == 0

    sentence = Sentence(["w"] * len(heads), heads=heads, deprels=["dep"] * len(heads))
    if heads.count(0) == 1 and all(map(reaches_root, range(1, len(heads) + 1))):
        check_tree(sentence)
    else:
        with pytest.raises(InputError):
            check_tree(sentence)


@pytest.mark.parametrize("size", [1, 2, 3, 4, 7, 8, 9, 6000])
def test_a_chain_of_heads_is_a_tree(size):
    check_tree(Sentence(["w"] * size, heads=range(size), deprels=["dep"] * size))


def test_tokens_have_offsets_into_the_input():
    assert tokenized().tokens[:2] == [
        Token("Va", 10, 12, ["Va"]),
        Token("du", 15, 17, ["de", "le"]),
    ]


def test_tokens_are_found_in_the_text_or_have_no_offsets():
    sentence = Sentence(["de", "le", "!"], text=" du !", multiword_tokens=[("du", 0, 2)])
    assert sentence.tokens == [Token("du", 1, 3, ["de", "le"]), Token("!", 4, 5, ["!"])]
    sentence.text = "au !"
    assert sentence.tokens[1] == Token("!", None, None, ["!"])


def test_spans_give_text_multiword_rows_and_spacing():
    sentence = tokenized()
    sentence._space_after, sentence._new_paragraph = False, True
    lines = sentence.to_conllu().split("\n")
    assert lines[:2] == ["# newpar", "# text = Va du 12 500."]
    assert [[row.split("\t")[i] for i in (0, 1, 9)] for row in lines[2:-2]] == [
        ["1", "Va", "_"],
        ["2-3", "du", "_"],
        ["2", "de", "_"],
        ["3", "le", "_"],
        ["4", "12 500", "SpaceAfter=No"],
        ["5", ".", "SpaceAfter=No"],
    ]


def test_a_tokenized_sentence_passes_the_official_validator(tmp_path):
    pytest.importorskip("udtools")
    sentence = tokenized()
    sentence.sent_id, sentence._new_paragraph = "1", True
    sentence.upos = ["VERB", "ADP", "DET", "NUM", "PUNCT"]
    sentence.heads, sentence.deprels = [0, 4, 4, 1, 1], ["root", "case", "det", "obl", "punct"]
    sentence.confidences = [0.5] * 5
    path = tmp_path / "out.conllu"
    path.write_bytes(sentence.to_conllu().encode())
    program = "import sys; from udtools.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", program, "--lang", "ud", "--level", "2", path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_brackets_need_a_tree():
    with pytest.raises(InputError, match="no constituency tree"):
        Sentence(["a"]).to_brackets()


def test_the_dict_has_the_same_keys_whatever_the_layers():
    tree = Tree("NP", (Tree("X", (), 0, 1, "a"),), 0, 1, confidence=0.25)
    result = json.loads(json.dumps(Sentence(["a"], heads=[0], tree=tree).to_dict()))
    assert result.keys() == Sentence([]).to_dict().keys()
    assert result["tree"] == {
        "brackets": "(TOP (NP (X a)))",
        "spans": [{"label": "NP", "start": 0, "end": 1, "confidence": 0.25}],
    }


@pytest.mark.parametrize(
    "duplicate", [shallow_copy, copy.copy, copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))]
)
def test_copies_keep_every_attribute(duplicate):
    sentence = Sentence([])
    names = [name for name in Fields.__slots__ if not name.startswith(("_known", "_lists"))]
    names += [column.name for column in ANNOTATION]
    for number, name in enumerate(names):
        setattr(sentence, name, number)
    other = duplicate(sentence)
    assert [getattr(other, name) for name in names] == list(range(number + 1))


def test_pickles_are_small_and_origin_is_no_part_of_equality():
    sentence = tokenized()
    sentence._origin = ("a.txt", 1)
    assert len(pickle.dumps(sentence)) < 500
    assert pickle.loads(pickle.dumps(sentence)) == tokenized()
    assert sentence != Sentence(WORDS, text=sentence.text)
