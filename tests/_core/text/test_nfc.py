import sys
from unicodedata import combining, decomposition, normalize

from hypothesis import given
from hypothesis import strategies as st
from srcy._core.text.nfc import composed

EVERY = list(map(chr, range(sys.maxunicode + 1)))
MARKS = [character for character in EVERY if combining(character)]
SPLIT = [character for character in EVERY if decomposition(character)[:1] not in ("", "<")]


def test_every_character_is_composed_as_python_does():
    text = "".join(EVERY)
    for spelling in text, normalize("NFD", text):
        assert composed(spelling) == normalize("NFC", spelling)


def test_no_character_that_changes_passes_for_composed():
    for character in SPLIT:
        for spelling in character, normalize("NFD", character):
            assert composed(spelling) == normalize("NFC", spelling)


@given(
    st.lists(
        st.sampled_from(MARKS)
        | st.sampled_from(SPLIT).map(lambda character: normalize("NFD", character))
        | st.sampled_from("ae \0’é\u0301\u0323\u0308\u1112\u1161\u11ab하한\ud800"),
        max_size=12,
    ).map("".join)
)
def test_marks_in_any_order_are_composed_as_python_does(text):
    assert composed(text) == normalize("NFC", text)
