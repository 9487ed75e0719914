import copy
import pickle
from pathlib import Path

import pytest

import srcy
from srcy._core.batch.batch import Column
from srcy._core.batch.layers import COLUMNS
from srcy.sentence.fields import Fields
from tests.small import EN_SMALL


@pytest.fixture(scope="module")
def parser():
    return srcy.load(EN_SMALL)


@pytest.fixture
def made(monkeypatch):
    """The first word of each sentence that has been made."""
    words, reset = [], Fields._reset
    monkeypatch.setattr(
        Fields, "_reset", lambda self, forms: words.append(forms[0]) or reset(self, forms)
    )
    return words


def test_the_table_of_layers_and_the_batch_number_their_columns_alike():
    assert [c.header.upper().replace("NER", "ENTITY") for c in COLUMNS] == [c.name for c in Column][
        : Column.PRETERMINAL
    ]


def test_a_list_is_made_when_it_is_read_and_then_belongs_to_its_sentence(parser):
    first, second = parser("Dogs bark. Cats purr.")
    assert not any(type(first._lists[c]) is list for c in range(Column.UPOS, Column.DEPS))
    twin = copy.copy(first)
    first.upos[0], first.words[1] = "X", "howl"
    assert (first.upos, second.upos[0]) == (["X", "VERB", "PUNCT"], "NOUN")
    assert first.heads == twin.heads == [2, 0, 2]
    assert "1\tDogs\tdog\tX\t" in first.to_conllu()


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_unread_lists_are_pickled(parser, protocol):
    (sentence,) = parser("Dogs bark.")
    assert pickle.loads(pickle.dumps(sentence, protocol)).deprels == ["nsubj", "root", "punct"]


def test_a_sentence_that_changes_between_two_writes_is_written_as_it_was(parser, tmp_path):
    def versions(sentence):
        for tag in "X", "SYM":
            sentence.upos[0] = tag
            yield sentence

    for name in "a.conllu", "a.jsonl", "a.csv", "a.parquet":
        srcy.write(versions(parser("Dogs bark.")[0]), tmp_path / name)
        assert [sentence.upos[0] for sentence in srcy.read(tmp_path / name)] == ["X", "SYM"]


def test_a_texts_result_waits_for_no_later_text_once_it_has_filled_a_batch(parser):
    def texts():
        yield "Go now. Stop here. Wait there. Sit down."
        pytest.fail("read too far")

    for size in 1, 3, 4:
        assert len(next(parser.pipe(texts(), batch_size=size))) == 4


def test_commands_make_sentences_only_for_matches(cli, tmp_path, monkeypatch, made):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text("Dogs bark. We sat in the park. Cats purr.")
    for ending in "conllu", "jsonl", "mrg", "csv", "parquet":
        assert cli("parse", "a.txt", "--model", EN_SMALL, "-o", f"b.{ending}").code == 0
    search = "search", "a.txt", "--model", EN_SMALL
    assert cli(*search, "--tregex", "PP", "--count").out == "1\n"
    assert made == []
    assert cli(*search, "--tregex", "PP").out == "a.txt:2: We sat «in the park».\n"
    assert cli(*search, "--semgrex", "{} >case {}").out == "a.txt:2: We sat in the «park».\n"
    assert made == ["We", "We"]
