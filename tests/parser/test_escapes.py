from hypothesis import given
from hypothesis import strategies as st

from srcy.parser.segmenter import Segmenter
from tests.marked_text import english_model, in_blocks
from tests.parser.test_segmenter import whole

TEXT = "Dr. Lé didn't come. Why not?\n\n- Go home\n- See http://a.org/b."
SEQUENCES = [
    *("\x1b[0m", "\x1b[1;31m", "\x1b[38:5:208m", "\x1b[K", "\x1b[?25l", "\x1b(B"),
    *("\x1b]8;;https://a.org/é\x1b\\", "\x1b]0;a title\a"),
]


def spelled(sentence):
    lines = sentence.to_conllu().splitlines()
    return [line if line.startswith("# text") else line.split("\t")[:2] for line in lines]


@given(st.dictionaries(st.integers(0, len(TEXT)), st.sampled_from(SEQUENCES)), st.integers(1, 9))
def test_escape_sequences_anywhere_change_no_word_or_sentence(places, block):
    segmenter = Segmenter(english_model())
    text = "".join(places.get(i, "") + TEXT[i : i + 1] for i in range(len(TEXT) + 1))
    found, expected = segmenter.split(text), segmenter.split(TEXT)
    assert [s.words for s in found] == [s.words for s in expected]
    for sentence, plain in zip(found, expected, strict=True):
        assert all(text[token.start : token.end] == token.text for token in sentence.tokens)
        assert spelled(sentence) == spelled(plain)
    assert whole(in_blocks(segmenter, text, block)) == whole(found)


def test_a_token_leaves_out_the_codes_around_it():
    (sentence,) = Segmenter(english_model()).split("\x1b[31merror\x1b[0m here")
    assert sentence.tokens[0][:3] == ("error", 5, 10)


def test_codes_alone_are_blank_and_a_stray_escape_hides_nothing():
    segmenter = Segmenter(english_model())
    assert segmenter.split("\x1b[2J\x1b[H") == []
    assert segmenter.sentence("go \x1bhome \x1b]now").words == ["go", "home", "]", "now"]
