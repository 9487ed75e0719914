"""Wide and right-to-left scripts."""

import re
import unicodedata

import srcy
from srcy.draw.glyphs import columns
from srcy.draw.page import page
from srcy.draw.terminal import text
from srcy.sentence.figure import figure_of


def flat(words, **layers):
    return srcy.Sentence(words, heads=[0] + [1] * (len(words) - 1), **layers)


HEBREW, ENGLISH = flat(["ספרים", "(", "חדשים", "-5", ")"]), flat(["books", "(", "new", ")"])


def test_brackets_face_their_words_in_a_right_to_left_sentence():
    leftwards = re.compile(r'direction="rtl">([^<]*)<')
    assert leftwards.findall(HEBREW.to_svg()) == ["ספרים", "(", "חדשים", ")"]
    assert leftwards.findall(ENGLISH.to_svg()) == []


def test_a_page_scrolls_from_where_each_sentence_starts():
    html = "".join(page(map(figure_of, [HEBREW, ENGLISH])))
    assert re.findall("<figure.*>", html) == ['<figure dir="rtl">', "<figure>"]


def test_a_terminal_cannot_swap_a_right_to_left_word_and_its_lemma():
    drawn = text(figure_of(flat(["ספרים", "books"], lemmas=["ספר", "book"]), lemmas=True))
    assert "ספרים  \u200eספר\n" in drawn and "books  book\n" in drawn


def test_lemmas_line_up_after_wide_and_decomposed_words():
    words = ["風箏", "한국어", unicodedata.normalize("NFD", "한국어"), "kite"]
    assert list(map(columns, words)) == [4, 6, 6, 4]
    drawn = text(figure_of(flat(words, lemmas=["x"] * 4), lemmas=True))
    assert len(set(map(columns, drawn.split("\n\n")[1].split("\n")))) == 1
