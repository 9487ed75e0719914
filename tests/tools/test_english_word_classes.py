import pytest

from tools.english_word_classes import WORDNET, word_classes


def test_words_of_like_meaning_share_classes_in_any_form():
    if not WORDNET.is_dir():
        pytest.skip("needs Debian's wordnet-base")
    classes = word_classes(WORDNET)
    assert classes["monday"][0] == classes["centuries"][0] != classes["chicago"][0]
    assert classes["went"][1] == classes["walking"][1] != classes["said"][1]
    assert classes["boston"][0] == classes["oslo"][0]
    assert classes["oslo"][2] == classes["paris"][2] != classes["france"][2]
