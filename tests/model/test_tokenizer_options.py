import pickle
from dataclasses import replace

import pytest

import srcy
from srcy.errors import SettingError
from srcy.model import file
from srcy.model.tokenizer_options import with_newlines, with_token_exceptions
from srcy.parser.segmenter import Segmenter
from tests.marked_text import mark
from tests.small import EN_SMALL

EXCEPTIONS = {
    "gimme": ["gim", "me"],
    "Yahoo!": ["Yahoo!"],
    "wi-fi": ["wi-fi"],
    "cannot": ["cannot"],
    "y'all'd": ["y'", "all", "'d"],
    "idk": ["i", "do", "not", "know"],
    "U": ["you"],
    "k8s": ["k8s"],
    "R2-D2": ["R2-D2"],
}


@pytest.fixture(scope="module")
def model():
    return file.load_model(EN_SMALL)


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("gimme GIMME (Gimme)", "gim+me GIM+ME (·Gim+me·)"),
        ("at Yahoo! and yahoo! too", "at Yahoo! and yahoo·! too"),
        ("the Wi-Fi's down, no wi-fi.", "the Wi-Fi+'s down·, no wi-fi·."),
        ("we cannot, y’all’d see", "we cannot·, y’+all+’d see"),
        ("Idk if U or u", "Idk=I+do+not+know if U=you or u"),
        ("the U.S. has k8s", "the U.S. has k8s"),
        ("R2-D2 and wi - fi", "R2-D2 and wi - fi"),
    ],
)
def test_exceptions_overrule_the_model(model, text, marked):
    segmenter = Segmenter(with_token_exceptions(model, EXCEPTIONS).tokenizer)
    assert mark([segmenter.sentence(text)]) == marked


def test_options_add_up_and_survive_storage(model):
    chosen = with_token_exceptions(with_newlines(model, "sentence"), {"gimme": ("gim", "me")})
    stored = file.from_bytes(file.to_bytes(with_token_exceptions(chosen, {"end": ["e", "nd"]})))
    assert mark(Segmenter(stored.tokenizer).split("gimme\nthe end")) == "gim+me ¦the e+nd"
    assert mark(Segmenter(model.tokenizer).split("give\nthe end")) == "give the end"


def test_a_pickled_parser_keeps_its_options():
    parser = srcy.load(EN_SMALL, layers=["tags"], newlines="sentence", token_exceptions=EXCEPTIONS)
    assert mark(pickle.loads(pickle.dumps(parser))("gimme\nthe wi-fi")) == "gim+me ¦the wi-fi"


@pytest.mark.parametrize(
    "exceptions",
    [{"New York": ["NY"]}, {"": ["a"]}, {"a": []}, {"a": [""]}, {"a": ["b"] * 9}, {1: ["a"]}],
)
def test_a_malformed_exception_is_named(model, exceptions):
    with pytest.raises(SettingError, match=f"cannot make {next(iter(exceptions))!r} into"):
        with_token_exceptions(model, exceptions)


@pytest.mark.parametrize("exceptions", [["Yahoo!"], "Yahoo!", {"gimme": "gim me"}])
def test_exceptions_of_the_wrong_type_are_refused(model, exceptions):
    with pytest.raises(TypeError, match="token_exceptions"):
        with_token_exceptions(model, exceptions)


def test_other_faults_are_explained(model):
    with pytest.raises(SettingError, match="choose from auto, space, sentence"):
        with_newlines(model, "line")
    with pytest.raises(SettingError, match="no tokenizer"):
        with_token_exceptions(replace(model, tokenizer=None), EXCEPTIONS)
