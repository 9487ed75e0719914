import numpy as np
import pytest

import srcy
from srcy._core.network.embedder import Embedder, Embeddings
from srcy.parser import model_of
from srcy.training.network.embedding import embed
from srcy.training.network.tape import Tape
from tests.small import CONLLU, SIZES

GLOVE = "the 1 2 3\nTHE 9 9 9\nzebra 5 5 5\n. . . 7 7 7\ncat -3 0 1e0\nyak 2 0 0\nbark 0 4 0\n"


def rows(tmp_path, contents, words, **fields):
    """What a model that has learned nothing reads for these words, and for an unknown one."""
    path = tmp_path / "vectors"
    path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    still = {"epochs": 1, "learning_rate": 0, "tokenizer": False, "word_width": 3}
    model = model_of(srcy.train("fast", CONLLU, word_vectors=path, **SIZES | still | fields))
    table = model.parameters["parsers.words"]
    found = table[model.lexicon.ids(["The", *words])[:, 0]]
    return [
        None if (row == table[0]).all() else (row / found[0, 0]).round(1).tolist()
        for row in found[1:]
    ]


@pytest.mark.parametrize(
    "text", [GLOVE, f"7 3\n{GLOVE}", "\ufeff" + GLOVE.replace("\n", " \r\n\r\n")]
)
def test_both_formats_give_the_vectors_up_to_one_scale(tmp_path, text):
    assert rows(tmp_path, text, ["the", "cat"]) == [[1, 2, 3], [-3, 0, 1]]


@pytest.mark.parametrize(
    ("limit", "n_served", "used"), [(0, 0, 2), (1, 1, 3), (2, 2, 4), (50_000, 3, 6)]
)
def test_rare_words_and_then_unseen_ones_get_vectors_up_to_the_limit(
    tmp_path, caplog, limit, n_served, used
):
    caplog.set_level("INFO", "srcy")
    found = rows(tmp_path, GLOVE, ["bark", "Zebra", "yak"], pretrained_words=limit)
    assert found == [[0, 4, 0], [5, 5, 5], [2, 0, 0]][:n_served] + [None] * (3 - n_served)
    assert f"used {used} vectors" in caplog.text


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("the 1 2\n", r"vectors:1: .*set word_width=2"),
        ("the 1 2 3\ncat 1 x 3\n", r"vectors:2: expected a word and 3 numbers"),
        ("the 1 2 3\ncat 1 2\n", r"vectors:2: expected"),
        ("the 1 nan 3\n", r"vectors:1: expected"),
        ("zebra 1 2 3\n", "none of the training words"),
        (b"1 3\nthe " + np.float32([1, 2, 3]).tobytes() + b"\n", "word2vec's binary format"),
        (b"1 300\nthe " + np.linspace(-1, 1, 300, dtype="f4").tobytes(), "binary format"),
    ],
)
def test_a_bad_file_is_named_with_its_line(tmp_path, contents, message):
    with pytest.raises(srcy.SrcyError, match=message):
        rows(tmp_path, contents, [])


PIECES = "▁the 1 2 3\n▁zebra 5 -5 5\n▁yak 0 1 -4\ns 2 0 0\n"


@pytest.fixture(scope="module")
def with_subwords(tmp_path_factory):
    path = tmp_path_factory.mktemp("vectors") / "pieces"
    path.write_text(PIECES, "utf-8")
    fields = {"token_width": 3, "epochs": 3, "tokenizer": False, "subwords": 2}
    return srcy.train("accurate", CONLLU, word_vectors=path, **SIZES | fields)


def test_training_leaves_the_subwords_vectors_as_they_are(with_subwords):
    model = model_of(with_subwords)
    the, zebra = model.parameters["tokens.words"][model.lexicon.ids(["the", "zebras"])[:, 8]]
    np.testing.assert_allclose([the / the[0], zebra / the[0]], [[1, 2, 3], [5, -5, 5]], atol=0.1)


def test_the_decoder_sums_the_same_rows_as_training(with_subwords):
    model, words = model_of(with_subwords), ["the", "zebras", "yak", "cat", "?!"]
    tables = (Embeddings(model.parameters[f"tokens.{name}"]) for name in ("words", "affixes"))
    decoded = Embedder(model.lexicon, *tables, 0, 0).vectors(words)
    tape = Tape(model.parameters, np.random.default_rng(0), 1)
    trained, _ = embed(tape, "tokens", model.lexicon.ids(words))
    np.testing.assert_allclose(decoded, trained, atol=1e-5)


def test_fine_tuning_keeps_the_subwords(with_subwords):
    tuned = srcy.train(None, CONLLU, init=with_subwords, epochs=1)
    before, after = (
        model_of(variant).lexicon.ids(["yaks"])[0, 8:] for variant in (with_subwords, tuned)
    )
    assert before.all() and (before == after).all()


@pytest.mark.parametrize(
    ("fields", "message"), [({}, "set word_vectors"), ({"word_width": 3}, "set word_width=0")]
)
def test_subwords_need_vectors_for_the_shared_embedding(fields, message):
    with pytest.raises(srcy.SrcyError, match=message):
        srcy.train("fast", CONLLU, subwords=4, **fields)
