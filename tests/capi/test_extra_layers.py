"""FEATS, lemmas and confidence through the Cython interface are the Python ones, to the bit."""

import pytest

import srcy
from srcy.capi import WorkspaceOwner
from srcy.model.file import load_model
from srcy.model.lemmatizer import with_lemma_exceptions
from srcy.parser import with_layers
from tests.capi import binding
from tests.capi.binding import Extras, Output, Status, texts_call, words_call
from tests.small import EN_SMALL

TEXTS = ["The GEESE weren't seen in İzmir. Zoë’s cafés glorped.", "", "Yes"]


@pytest.fixture(scope="module")
def parser():
    model = with_lemma_exceptions(load_model(EN_SMALL), {"geese": "gōs"})
    return srcy.Parser(model, [*model.layers, "confidence"])


def with_exact_room(call, wanted=Extras.KINDS):
    out, extras = Output(), Extras(wanted)
    assert call(out, extras) == Status.NEEDS_ROOM
    assert not extras.overran()
    extras = Extras(wanted, out.word_count, out.phrase_count, extras.lemma_spelling_count)
    assert call(Output(**out.counts()), extras) == Status.OK
    assert not extras.overran()
    return extras.results()


def check(owner, call, sentences):
    found, feats = with_exact_room(call), binding.names(owner, binding.FEATS)
    spellings = bytes(found["lemma_spellings"])

    def column(name):
        return [value for sentence in sentences for value in getattr(sentence, name) or []]

    assert [spellings[start:end].decode() for start, end in found["lemmas"]] == column("lemmas")
    assert [feats[id] for id in found["feats"]] == column("feats")
    assert found["confidences"] == column("confidences")
    phrases = [node for s in sentences if s.tree for node in s.tree.walk() if node.children]
    assert found["phrase_confidences"] == [node.confidence for node in phrases]


def test_texts_give_what_pipe_does(parser, owner):
    sentences = [sentence for group in parser.pipe(TEXTS) for sentence in group]
    assert sentences[0].lemmas[:3] == ["the", "gōs", "be"]
    check(owner, texts_call(owner, TEXTS), sentences)


def test_words_of_several_batches_give_what_parse_many_does(parser, owner):
    words = [[], ["Dogs", "were", "", "glorping"], ["Yes"], ["Cities", f"grew{'w' * 300}"]] * 140
    check(owner, words_call(owner, words), list(parser.parse_many(words)))


@pytest.mark.parametrize("name", Extras.KINDS)
def test_any_array_can_be_asked_for_alone(owner, name):
    call = texts_call(owner, TEXTS)
    assert with_exact_room(call, [name]) == {name: with_exact_room(call)[name]}


@pytest.mark.parametrize("short", ["word", "lemma_spelling"])
def test_one_place_too_few_asks_for_room_and_nothing_is_written_past_it(owner, short):
    room = {"word": 2, "lemma_spelling": len("citygrow")}
    room[short] -= 1
    out = Output([], word=room["word"])
    extras = Extras(["feats", "lemmas", "confidences", "lemma_spellings"], **room)
    assert words_call(owner, [["Cities", "grew"]])(out, extras) == Status.NEEDS_ROOM
    assert (out.word_count, extras.lemma_spelling_count) == (2, len("citygrow"))
    assert not extras.overran()


@pytest.mark.parametrize("name", Extras.KINDS)
def test_a_layer_that_the_parser_lacks_is_refused(parser, name):
    with WorkspaceOwner(with_layers(parser, ["dependencies", "constituents"])) as owner:
        assert texts_call(owner, TEXTS)(Output(["phrases"]), Extras([name])) == Status.NO_LAYER
        assert binding.names(owner, binding.FEATS) == []


def test_bad_extras_are_refused_and_none_are_allowed(owner):
    call, negative = texts_call(owner, TEXTS), Extras(lemma_spelling=-1)
    negative.lemma_spelling_count = 9
    assert call(Output(), negative) == Status.BAD_ARGUMENT
    assert negative.lemma_spelling_count == 0
    assert call(Output([]), Extras(["phrase_confidences"])) == Status.BAD_ARGUMENT
    assert call(Output([]), None) == Status.OK
