import re
import tracemalloc
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, product, repeat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from srcy.model.tokenizer import TokenizerModel
from srcy.parser.segmenter import Segmenter
from srcy.training.tokenizer.run import train_tokenizer
from tests.marked_text import english_model, in_blocks, mark, plain, treebank

PIECES = [
    *"ab Zé 12.,!?'’\"()-@#:/_ \n\r\t\0\u200b\u200d\u00ad\u0301\ufe0f\ud800中א😀🇫",
    *["n't", "'s", "cannot", "http://", ".com", "\n\n", "Dr.", ". The ", ":-)"],
    *["`", "\u02bc", "²", "«", "[", "]", "C#", "2024-03-09", "T12:00"],
]
texts = st.one_of(st.lists(st.sampled_from(PIECES), max_size=80).map("".join), st.text())
ESCAPES = re.compile(r"\x1b(\[[0-?]*[@-~]|\([@-~]|\][^\0-\x1f]*(\a|\x1b\\))")
# What may be no word, or no part of one: a quote's mark, a line's last hyphen, and an entity.
LAYOUT = re.compile(r"(?:^|(?<=\r))>|[-\u2010] *[\r\n]|&#?\w+;", re.MULTILINE)


@pytest.fixture(scope="module")
def segmenter():
    return Segmenter(english_model())


def visible(text):
    blank = "\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0"
    return "".join(
        c
        for c in ESCAPES.sub("", text)
        if unicodedata.category(c) not in ("Zs", "Zl", "Zp", "Cc", "Cf")
        and c not in blank
        and "VARIATION SELECTOR" not in unicodedata.name(c, "")
        and not 0xE0000 <= ord(c) < 0xE1000
    )


def check(text, sentences):
    tokens = [token for sentence in sentences for token in sentence.tokens]
    assert all(text[token.start : token.end] == token.text for token in tokens)
    assert all(left.end <= right.start for left, right in pairwise(tokens))
    assert all(visible(word) for token in tokens for word in token.words)
    found, expected = visible("".join(w for token in tokens for w in token.words)), visible(text)
    if LAYOUT.search(text):
        found, expected = (re.sub(r"[->\u2010]|&#?\w+;", "", part) for part in (found, expected))
    assert found == expected
    for sentence in sentences:
        assert sentence.text == text[sentence.tokens[0].start : sentence.tokens[-1].end]


def whole(sentences):
    return [(s.text, s.tokens, s._space_after, s._new_paragraph) for s in sentences]


@pytest.mark.parametrize("text", ["", " \t\n", "\u200b\0\ufe0f\u3164\n\n"])
def test_blank_text_has_no_sentences(segmenter, text):
    assert segmenter.split(text) == []
    assert segmenter.sentence(text) is None
    assert list(segmenter.stream([text, text])) == []


def test_offsets_count_characters(segmenter):
    text = "  \U0001f680 lifts (off)  now"
    (sentence,) = segmenter.split(text)
    assert [token[:3] for token in sentence.tokens[:2]] == [("🚀", 2, 3), ("lifts", 4, 9)]
    check(text, [sentence])


def test_shared_word_objects_never_stand_for_other_words(segmenter):
    words = ["".join(letters) for size in range(1, 10) for letters in product("abé", repeat=size)]
    assert segmenter.sentence(" ".join(words * 2)).words == words * 2


def test_unusual_spaces_make_no_tokens(segmenter):
    (sentence,) = segmenter.split("We\u00a0left \u200b early.")
    assert sentence.words == ["We", "left", "early", "."]
    assert "# text = We left early.\n" in sentence.to_conllu()


@pytest.mark.parametrize(
    "token",
    [
        "👨\u200d👩\u200d👧",
        "🇫🇷",
        "👍🏽",
        "❤\ufe0f",
        "1\ufe0f\u20e3",
        "🏴\U000e0067\U000e0062\U000e007f",
        "e\u0301le\u0301ve",
        "co\u00adoperate",
        "می\u200cروم",
        "snake_case",
        ":-)",
        "<3",
        "https://example.com/a_(b)?c=1&d=2",
        "www.example.co.uk",
        "josé.doe+x@mail.example.org",
        "/usr/local/bin",
        "notes.txt",
        "#tag",
        "@name",
        "o'hara@example.org",
        "C#",
        "F#",
        "2024-03-09",
        "2024-03-09T14:05Z",
        "1999-12-31T23:59:07.25+01:00",
    ],
)
def test_things_that_stay_whole(segmenter, token):
    assert segmenter.sentence(f"See {token} ( {token}, ok").words[1::2] == [token, token, "ok"]


def test_neighbouring_flags_and_closing_marks_are_cut_off(segmenter):
    assert mark([segmenter.sentence("🇫🇷🇩🇪 (http://a.org/b).")]) == "🇫🇷·🇩🇪 (·http://a.org/b·)·."


def test_clitics_come_off_unseen_words_with_either_apostrophe(segmenter):
    marked = "Zork+'s cat WO+N’T·, and Can+not"
    assert mark([segmenter.sentence(plain(marked))]) == marked


@pytest.mark.parametrize("apostrophe", "’\u02bc\u00b4`\u2032\uff07")
def test_look_alikes_are_cut_as_an_apostrophe_is(segmenter, apostrophe):
    marked = "Zork+'s cat did+n't".replace("'", apostrophe)
    assert mark([segmenter.sentence(plain(marked))]) == marked


@pytest.mark.parametrize("citation", ["[4]", "[3, 5][12]", "[who said so]", "²", "¹⁴,¹⁷⁻²⁰"])
def test_citation_marks_stay_with_the_sentence_that_they_follow(citation):
    segmenter = Segmenter(
        train_tokenizer(treebank("We met (·here·.·) ¦Go [·1·] [·a·]·[·2·]·.") * 3)
    )
    found = segmenter.split(f"Go home.{citation} We left.{citation}")
    assert [s.text for s in found] == [f"Go home.{citation}", f"We left.{citation}"]


def test_a_model_without_the_revised_rules_keeps_its_own():
    model = english_model()
    settings = {name: value for name, value in model.settings.items() if name != "revised"}
    segmenter = Segmenter(TokenizerModel(model.arrays, settings))
    assert segmenter.sentence("Zork\u02bcs cat").words == ["Zork\u02bcs", "cat"]


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r"])
def test_one_line_break_is_a_space_and_two_end_a_sentence(segmenter, line_break):
    first, second = segmenter.split(f"we met{line_break}them{line_break} {line_break}at home")
    assert (first.words, second.words) == (["we", "met", "them"], ["at", "home"])
    assert second._new_paragraph


def test_a_given_sentence_is_never_split(segmenter):
    assert len(segmenter.sentence("Go home.\n\nWe left. " * 2000).words) == 12000


def test_text_with_no_sentence_end_is_split_at_the_limit(segmenter):
    sizes = [len(sentence.words) for sentence in segmenter.split("figs and " * 5250)]
    assert sizes == [1000] * 10 + [500]


@pytest.mark.parametrize(
    "piece", ["?", "a", "é", "a.", "1,", "中", "\u0301", "😀\u200d", "a@", "'s"]
)
def test_long_text_with_no_space_loses_nothing(segmenter, piece):
    text = "Why" + piece * 20000
    sentences = segmenter.split(text)
    check(text, sentences)
    assert max(len(word.encode()) for s in sentences for word in s.words) <= 2000


@given(texts)
def test_any_text_keeps_its_visible_characters(segmenter, text):
    check(text, segmenter.split(text))
    check(text, [s for s in [segmenter.sentence(text)] if s is not None])


@given(texts, st.integers(1, 9))
def test_a_stream_gives_the_result_of_the_whole(segmenter, text, size):
    pieces = [text[i : i + size] for i in range(0, len(text), size)]
    assert whole(segmenter.stream(pieces)) == whole(segmenter.split(text))


@pytest.mark.parametrize("block", [1000, 4999])
def test_a_long_paragraph_is_cut_alike_in_any_blocks(segmenter, block):
    text = "Dr. Lee isn’t at a@b.org. Why not? " * 1200 + " " * 3000 + "x," * 9000
    expected = whole(segmenter.split(text))
    assert whole(in_blocks(segmenter, text, block)) == expected


def test_a_stream_yields_a_paragraph_before_it_reads_the_next(segmenter):
    lines = iter(["Go home.\n", "\n", "We left.\n"])
    assert next(segmenter.stream(lines)).text == "Go home."
    assert list(lines) == ["We left.\n"]


def test_an_endless_line_streams_in_constant_memory(segmenter):
    tracemalloc.start()
    try:
        for _ in segmenter.stream(repeat("x" * 99 + " ", 100_000)):
            pass
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


def test_a_bare_string_is_not_a_stream(segmenter):
    with pytest.raises(TypeError, match="split"):
        next(segmenter.stream("Go."))


def test_threads_agree(segmenter):
    text = "Dr. Lee didn't come. Why not? " * 300
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(segmenter.split, [text] * 4)) == [segmenter.split(text)] * 4
