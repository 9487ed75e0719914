import numpy as np
import pytest

import srcy
from srcy.training.word_vectors import load_word_vectors
from tests.small import small_corpus, untrained

GLOVE = "the 1 2 3\nTHE 9 9 9\nzebra 5 5 5\n. . . 7 7 7\ncat -3 0 1e0\n"


def loaded(tmp_path, text):
    path = tmp_path / "vectors.txt"
    path.write_bytes(text.encode())
    model = untrained(small_corpus("kuncoro-cube", word_width=3, word_vectors=path))
    load_word_vectors(model, "utf-8")
    return model.parameters["parsers.words"][model.lexicon.ids(["The", "cat"])[:, 0]]


@pytest.mark.parametrize(
    "text", [GLOVE, f"5 3\n{GLOVE}", "\ufeff" + GLOVE.replace("\n", " \r\n\r\n")]
)
def test_both_formats_give_the_vectors_up_to_one_scale(tmp_path, text):
    rows = loaded(tmp_path, text)
    np.testing.assert_allclose(rows / rows[0, 0], [[1, 2, 3], [-3, 0, 1]], rtol=1e-5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("the 1 2\n", r"vectors\.txt:1: .*set word_width=2"),
        ("the 1 2 3\ncat 1 x 3\n", r"vectors\.txt:2: expected a word and 3 numbers"),
        ("the 1 2 3\ncat 1 2\n", r"vectors\.txt:2: expected"),
        ("the 1 nan 3\n", r"vectors\.txt:1: expected"),
        ("zebra 1 2 3\n", "none of the training words"),
    ],
)
def test_a_bad_file_is_named_with_its_line(tmp_path, text, message):
    with pytest.raises(srcy.SrcyError, match=message):
        loaded(tmp_path, text)
