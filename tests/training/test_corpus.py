import shutil
from collections import Counter

import numpy as np
import pytest

import srcy
from srcy.training.batches import plan_epoch
from srcy.training.inventories import build_vocabulary
from srcy.training.jackknife import train_tagger
from tests.small import BRACKETS, CONLLU, small_corpus, untrained, without


@pytest.mark.parametrize("data", [[(CONLLU, 2), BRACKETS], [BRACKETS, (CONLLU, 2)]])
def test_files_with_the_same_sentences_merge(data):
    corpus = small_corpus("fast", data)
    assert len(corpus.examples) == 8
    for example in corpus.examples:
        assert example.weight == 2
        assert all(
            x is not None for x in (example.dependencies, example.constituents, example.lemmas)
        )
        assert all("_" not in list(corpus.tags)[tag] for tag in example.tags)


def test_files_with_the_same_kind_of_tree_do_not_merge():
    assert len(small_corpus("fast", [CONLLU, CONLLU]).examples) == 16


@pytest.mark.parametrize("by_length", [False, True])
def test_an_epoch_holds_each_example_as_often_as_its_weight(by_length):
    examples = small_corpus("fast", [(CONLLU, 3), *[(CONLLU, 0.5)] * 50]).examples
    batches = plan_epoch(examples, 30, by_length, np.random.default_rng(0))
    seen = Counter(id(example) for batch in batches for example in batch)
    assert [seen[id(example)] for example in examples[:8]] == [3] * 8
    assert 160 < seen.total() - 24 < 240
    assert max(sum(len(example.forms) for example in batch) for batch in batches) < 40


def test_the_flat_dependency_layer_has_both_arcs_for_every_label():
    actions = build_vocabulary(small_corpus("kuncoro-cube")).dependencies
    labels = {label for s in srcy.read(CONLLU) for label in s.deprels} - {"root"}
    assert len(actions) == (2 * len(labels) + 1) + 1  # and the forced last step, to the root


def test_jackknifed_tags_come_from_a_tagger_that_never_saw_the_sentence():
    def half(tag):
        return [srcy.Sentence(["fish"], upos=[tag], heads=[0], deprels=["root"])] * 10

    corpus = small_corpus("kuncoro-cube", [half("NOUN"), half("VERB")], jackknife=2)
    model = untrained(corpus)
    train_tagger(model, corpus, None, None)
    tags = [model.vocabulary.tag_pairs[example.predicted_tags[0]][0] for example in corpus.examples]
    assert tags == ["VERB"] * 10 + ["NOUN"] * 10


def test_files_in_one_folder_merge_too(tmp_path):
    for path in (CONLLU, BRACKETS):
        shutil.copy(path, tmp_path)
    assert len(small_corpus("fast", [tmp_path]).examples) == 8


@pytest.mark.parametrize("order", [1, -1])
def test_merging_takes_xpos_from_the_tree_if_conllu_has_none(order):
    corpus = small_corpus("fast", [without("xpos"), BRACKETS][::order])
    assert build_vocabulary(corpus).tag_pairs == build_vocabulary(small_corpus("fast")).tag_pairs
