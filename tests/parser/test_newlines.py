import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from srcy.model.tokenizer import TokenizerModel
from srcy.parser.segmenter import Segmenter
from tests.marked_text import english_model, in_blocks
from tests.parser.test_segmenter import check, whole


def reading(newlines):
    """A tokenizer that ends no sentence by itself, so that only the layout does."""
    model = english_model()
    arrays = model.arrays | {"breakable": model.arrays["breakable"] * 0}
    return Segmenter(TokenizerModel(arrays, model.settings | {"newlines": newlines}))


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "marked",
    [
        "- eggs\n¦- milk\n¦- a loaf of bread, if the baker\n  still has any\n¦- jam",
        "we need these things for the weekend\n¦* eggs\n¦* milk",
        "we need these things for the weekend\n¦•eggs\n  ¦◦ brown ones\n¦+ milk",
        "we need one thing for the weekend:\n¦- eggs",
        "we need one thing for the weekend\n¦- Eggs",
        "shopping\n¦- eggs",
        "what to do when the light is red\n¦1. stop the car and\nwait\n¦2. go on",
        "what to do when the light is red\n¦7) stop\n¦8) wait",
        "what to do when the light is red\n¦(a) stop\n¦(b) wait",
        "what to do when the light is red\n¦A. stop\n¦B. wait",
        "what to do when the light is red\n¦iv. stop\n¦v. wait\n¦vi. go",
        "1. cars\n   ¦a. red\n   ¦b. blue\n¦2. vans\n¦2.1. big\n¦[3]\tbuses",
        "# Title\n¦some text\nand more\n¦### 2. Part two\n¦the rest",
        "Title\n=====\n¦some text",
        "the old mill by the river was built in\n1984. It burned down",
        "the method is set out at length in chapter\n12. It is slow",
        "the letter that came today was signed by\nA. Lincoln and Helen\nR. Smith",
        "- the letter that came today was signed by Helen\nR. Smith",
        "the result of the vote that was held today\n- a surprise - came late",
        "the temperature fell overnight to\n-5 and we posted\n#cold and\n*brr* too",
    ],
)
def test_auto_follows_lists_and_headings_and_joins_wrapped_prose(marked, line_break):
    marked = marked.replace("\n", line_break)
    text = marked.replace("¦", "")
    found = reading("auto").split(text)
    assert [s.text for s in found] == [part.strip() for part in marked.split("¦")]
    assert [s._new_paragraph for s in found[1:]] == [False] * (len(found) - 1)
    assert [s.text for s in reading("space").split(text)] == [text]
    lines = [line.strip() for line in text.splitlines()]
    assert [s.text for s in reading("sentence").split(text)] == lines


@pytest.mark.parametrize("marker", ["1.", "12.", "b.", "IV.", "## 3."])
def test_a_marker_stays_with_its_item(marker):
    found = Segmenter(english_model()).split(f"{marker} Go home. We left.")
    assert [s.text for s in found] == [f"{marker} Go home.", "We left."]


@pytest.mark.parametrize("width", range(30, 80, 7))
def test_prose_wrapped_at_any_width_is_one_run(width):
    text = "Ann B. Lee won - by a mile - in 1999. She came 3. in heat (2) of round 14. " * 2
    assert len(reading("auto").split(textwrap.fill(text, width))) == 1


def test_a_given_sentence_keeps_its_lines_together():
    assert reading("sentence").sentence("- a\n- b").words == ["-", "a", "-", "b"]


def test_a_stream_of_one_sentence_a_line_does_not_wait_for_a_blank_line():
    lines = iter(["one\n", "two\n", "three\n"])
    assert next(reading("sentence").stream(lines)).text == "one"
    assert list(lines) == ["three\n"]


PIECES = [
    "\n",
    "\n",
    "\r\n",
    "- ",
    "1. ",
    "2. ",
    "a. ",
    "b) ",
    "# ",
    "•",
    "---",
    "x" * 30,
    " ",
    ":",
]


@given(
    st.lists(st.sampled_from(PIECES), max_size=30).map("".join),
    st.sampled_from(["auto", "sentence"]),
)
def test_a_stream_that_is_tried_at_every_character_gives_the_result_of_the_whole(text, newlines):
    segmenter = reading(newlines)
    expected = segmenter.split(text)
    check(text, expected)
    assert whole(in_blocks(segmenter, text, 1)) == whole(expected)
