"""Given tags, function tags and accents through the Cython interface are as in Python."""

import ctypes
from unicodedata import normalize

import numpy as np
import pytest

import srcy
from srcy.capi import WorkspaceOwner
from tests import entities
from tests.capi import binding
from tests.capi.binding import Extras, Output, Status, texts_call, words_call
from tests.small import EN_SMALL

GIVEN_UPOS, GIVEN_XPOS, PHRASE_FUNCTIONS, ENTITIES = range(4)
WORDS = ["She", "saw", "her", "duck", "in", "Oslo", "yesterday", "."]
ROOM = {"sentence": 9, "word": 40, "spelling": 200, "phrase": 40}


@pytest.fixture(scope="module")
def parser():
    return srcy.load(EN_SMALL, layers=["tags", "lemmas", "constituents", "functions"])


class Array(ctypes.Structure):
    _fields_ = [("role", ctypes.c_int), ("ids", ctypes.c_void_p)]


def arrays(by_role):
    c_arrays = (Array * len(by_role))(
        *(Array(role, ids.ctypes.data) for role, ids in by_role.items())
    )
    return c_arrays, len(c_arrays)


def ids(owner, inventory, names):
    workspace = binding.workspace_of(owner)
    return np.array([binding.id_of(workspace, inventory, n.encode()) for n in names], np.int32)


@pytest.mark.parametrize(
    "given",
    [
        {},
        {"upos": ["_", "NOUN", "_", "VERB", *"____"]},
        {"xpos": [*"___", "VB", *"____"]},
        {"upos": [*"___", "VERB", *"____"], "xpos": [*"___", "NNS", *"____"]},
    ],
)
def test_given_tags_stand_and_phrases_get_their_function_tags(parser, owner, given):
    inventories = {"upos": (GIVEN_UPOS, binding.UPOS), "xpos": (GIVEN_XPOS, binding.XPOS)}
    by_role = {inventories[k][0]: ids(owner, inventories[k][1], tags) for k, tags in given.items()}
    by_role[PHRASE_FUNCTIONS] = functions = np.zeros(40, np.int32)
    out = Output(["upos", "xpos", "phrases"], **ROOM)
    assert words_call(owner, [WORDS])(out, None, *arrays(by_role)) == Status.OK
    found, expected = out.results(), parser.parse(WORDS, **given)
    for name, (_, inventory) in inventories.items():
        assert found[name] == ids(owner, inventory, getattr(expected, name)).tolist()
    labels, tags = (binding.names(owner, x) for x in (binding.PHRASE_LABELS, binding.FUNCTION_TAGS))
    tagged = [labels[row[0]] + tags[functions[i]] for i, row in enumerate(found["phrases"])]
    assert tagged == [node.label for node in expected.tree.constituents()]
    assert "NP-SBJ" in tagged and tags[0] == ""


def test_entities_come_as_a_tag_a_word():
    with WorkspaceOwner(entities.with_graphs()) as owner:
        call, tags = texts_call(owner, ["Ann Lee bought and sold Acme in Oslo"]), np.zeros(8, "i")
        assert call(Output([], word=7), None, *arrays({ENTITIES: tags})) == Status.NEEDS_ROOM
        assert call(Output([], word=8), None, *arrays({ENTITIES: tags})) == Status.OK
        names = binding.names(owner, binding.ENTITY_TAGS)
    assert " ".join(names[tag] for tag in tags) == "B-PER I-PER O O O B-ORG O B-LOC"


def test_wrong_arrays_are_refused(parser, owner):
    some, words = np.zeros(40, np.int32), words_call(owner, [WORDS])
    for call, wanted, by_role in (
        (words, ["upos"], {GIVEN_UPOS: some + len(binding.names(owner, binding.UPOS))}),
        (words, ["upos"], {GIVEN_XPOS: some - 2}),
        (words, ["upos"], {4: some}),
        (words, ["upos"], {PHRASE_FUNCTIONS: some}),
        (texts_call(owner, ["Go."]), ["upos"], {GIVEN_UPOS: some}),
    ):
        assert call(Output(wanted, **ROOM), None, *arrays(by_role)) == Status.BAD_ARGUMENT
    assert words(Output(["upos"], **ROOM), None, None, 1) == Status.BAD_ARGUMENT
    with WorkspaceOwner(srcy.load(EN_SMALL, layers=["constituents"])) as other:
        for role in GIVEN_UPOS, PHRASE_FUNCTIONS, ENTITIES:
            call = words_call(other, [WORDS])
            assert call(Output(["phrases"], **ROOM), None, *arrays({role: some})) == Status.NO_LAYER


def test_decomposed_words_keep_their_spelling_and_get_the_composed_ones_lemmas(parser, owner):
    words = [normalize("NFD", word) for word in ["We", "like", "naïve", "cafés"]]
    out, extras = Output(["spellings"], **ROOM), Extras(["lemma_spellings"], lemma_spelling=40)
    assert words_call(owner, [words])(out, extras) == Status.OK
    assert bytes(out.results()["spellings"]).decode() == "".join(words)
    lemmas = bytes(extras.results()["lemma_spellings"][: extras.lemma_spelling_count]).decode()
    assert lemmas == "".join(parser.parse(words).lemmas) == "welikenaïvecafé"
