import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from srcy._core.text.casing import Case, recased, straightened
from tests.small import CASES

PYTHONS = {case: CASES[case.name.lower()] for case in Case}
EVERY = [chr(code) for code in range(sys.maxunicode + 1)]


@pytest.mark.parametrize("case", [Case.LOWER, Case.UPPER])
def test_every_character_changes_as_in_python(case):
    text = " ".join(EVERY)
    assert recased(text, case).split(" ") == PYTHONS[case](text).split(" ")


def test_every_first_letter_takes_its_title_case():
    letters = [letter for letter in EVERY[:0x20000] if letter.title() != letter]
    assert [recased(c + c, Case.CAPITAL) for c in letters] == [
        CASES["capital"](c + c) for c in letters
    ]


@pytest.mark.parametrize("frame", ["aΣ{}a 0", "aΣ{}0 0", "a{}Σ0 0"])
def test_a_final_sigma_looks_past_the_same_characters_as_in_python(frame):
    before, after = frame.split("{}")
    text = before + (after + before).join(EVERY[:0x20000] + EVERY[0xE0000:0xE0400]) + after
    assert recased(text, Case.LOWER).split(" ") == CASES["lower"](text).split(" ")


@given(st.text("ΣσςaİßǆǅŉΐA'.\u0345\u02b0\ud800 9"), st.sampled_from(Case))
def test_words_change_as_in_python(word, case):
    assert recased(word, case) == PYTHONS[case](word)


def test_a_dotted_capital_i_loses_its_dot():
    assert recased("İzmir", Case.LOWER) == "izmir"
    assert recased("İZMİR", Case.CAPITAL) == "İzmir"


def test_look_alike_apostrophes_are_straightened_except_alone():
    assert {straightened(f"n{mark}t") for mark in "'’‘‛ʼʹ′＇´`"} == {"n't"}
    assert straightened("’") == "’"
