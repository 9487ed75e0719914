import shutil
from collections import Counter

import numpy as np
import pytest

import srcy
from srcy.training import text_sample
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


@pytest.mark.parametrize(("restrictions", "lemma"), [(True, "pre"), (False, "preorder")])
def test_a_piece_of_a_word_is_its_own_lemma_where_goeswith_is_barred(restrictions, lemma):
    sentence = srcy.Sentence(
        ["pre", "order", "books"],
        lemmas=["preorder", "_", "book"],
        upos=["VERB", "X", "NOUN"],
        heads=[0, 1, 1],
        deprels=["root", "goeswith", "obj"],
    )
    corpus = small_corpus("fast", [sentence], restrictions=restrictions)
    assert [entry[3] for entry in corpus.lemmas] == [lemma, "_", "book"]


def test_files_with_the_same_kind_of_tree_do_not_merge():
    assert len(small_corpus("fast", [CONLLU, CONLLU]).examples) == 16


@pytest.mark.parametrize("by_length", [False, True])
def test_an_epoch_holds_each_example_as_often_as_its_weight(by_length):
    data = [(CONLLU, 3), *[(CONLLU, 0.5)] * 50]
    corpus = small_corpus("accurate" if by_length else "fast", data, batch_size=30)
    examples = corpus.examples
    batches = plan_epoch(examples, corpus.config, np.random.default_rng(0))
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


@pytest.mark.parametrize(
    ("unit", "size", "least", "count"),
    [("words", 84, 1, 5), ("states", 84, 1, 10), ("sentences", 1, 1, 80), ("words", 84, 20, 20)],
)
def test_a_batch_is_measured_in_words_states_or_sentences(unit, size, least, count):
    # 80 sentences of 420 words, which take two actions each.
    corpus = small_corpus(
        "kuncoro-cube", [CONLLU] * 10, batch_unit=unit, batch_size=size, min_batches=least
    )
    assert len(plan_epoch(corpus.examples, corpus.config, np.random.default_rng(0))) == count


@pytest.mark.parametrize("n_wrong", [0, 2, 8])
def test_text_that_does_not_match_its_tokens_is_counted_and_placed(tmp_path, caplog, n_wrong):
    path = tmp_path / "odd.conllu"
    blocks = [
        "# text = Dogs bark\n1\tDogs"
        + "\t_" * 4
        + "\t2\tnsubj\t_\t_\n2\tbark"
        + "\t_" * 4
        + "\t0\troot\t_\t_\n\n"
    ] * 8
    path.write_text(
        "".join(blocks[n_wrong:]) + "".join(blocks[:n_wrong]).replace("= Dogs", "= Cats")
    )
    assert len(small_corpus("fast", [path]).text_sample.sentences) == 8 - n_wrong
    warning = (
        f"odd.conllu:{33 - 4 * n_wrong}: `# text` does not match the tokens, in {n_wrong} of 8"
    )
    assert (warning in caplog.text) if n_wrong else "# text" not in caplog.text
    assert ("will have no tokenizer" in caplog.text) == (n_wrong == 8)


def test_past_its_limit_the_tokenizer_learns_from_runs_of_sentences_evenly_spread(monkeypatch):
    monkeypatch.setattr(text_sample, "MAX_WORDS", 300)
    sample = text_sample.TextSample()
    for number in range(1000):
        sample.add(srcy.Sentence([str(number)]))
    expected = [start + i for start in (0, 256, 512, 768) for i in range(64)]
    assert [int(sentence.words[0]) for sentence in sample.sentences] == expected


@pytest.mark.parametrize(("n_plain", "n_kept"), [(2, 2), (20, 21)])
def test_a_treebank_of_tweets_does_not_teach_that_a_stop_goes_on(n_plain, n_kept):
    def sentence(text):
        words = text.replace(".", " .").split()
        heads, labels = [0] + [1] * (len(words) - 1), ["root"] + ["dep"] * (len(words) - 1)
        return srcy.Sentence(words, heads=heads, deprels=labels, text=text)

    treebank = [sentence("Ho fame. Andiamo."), *[sentence("Ho sete.")] * n_plain]
    assert len(small_corpus("fast", [treebank]).text_sample.sentences) == n_kept
