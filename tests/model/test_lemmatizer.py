"""The compiled lemmatizer, around models whose dictionary and lexicon the tests write."""

import dataclasses
import pickle
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

import srcy
from srcy._core.workspace import Workspace
from srcy.errors import SettingError
from srcy.model import file
from srcy.model.lemma_lexicon import packed, unpacked
from srcy.model.lemmas import find_rule, split_rule
from srcy.model.lemmatizer import with_lemma_exceptions
from srcy.model.vocabulary import Classes, Vocabulary, tag_key
from srcy.parser import annotator_of
from srcy.training.initialization import random_model
from srcy.training.lexicon import build_lexicon
from tests.small import CASES, memorize, small_corpus, untrained


@pytest.fixture(scope="module")
def small():
    return untrained(small_corpus("fast"))


def with_rules(model, rules, **fields):
    """A model whose network picks among these rules at random, for every UPOS."""
    count = len(model.vocabulary.upos)
    classes = Classes([(kind, rule) for kind in range(count) for rule in rules], count)
    vocabulary = dataclasses.replace(model.vocabulary, lemma_rules=classes, **fields)
    return random_model(model.config, vocabulary)


@pytest.mark.parametrize(
    ("word", "lemma", "other", "expected"),
    [
        ("Cities", "city", "ponies", "pony"),
        ("cats", "cat", "Dogs", "dog"),
        ("Oslo", "Oslo", "McCoy", "McCoy"),
        ("went", "go", "Ran", "ran"),
        ("dogs", "dog", "s", "s"),
    ],
)
def test_a_lemma_rule_carries_over_to_other_words(small, word, lemma, other, expected):
    model = with_rules(small, [find_rule(word, lemma)], lemmas={}, lexicon=None)
    assert srcy.Parser(model, ["lemmas"]).parse([word, other]).lemmas == [lemma, expected]


def by_rule(small, rule, words):
    model = with_rules(small, [rule], lemmas={}, lexicon=None)
    return srcy.Parser(model, ["lemmas"]).parse(words).lemmas


@pytest.mark.parametrize(
    ("word", "lemma", "other", "expected"),
    [
        ("gemacht", "machen", "Gesagt", "sagen"),
        ("gemacht", "machen", "besagt", "besagt"),  # it lacks the prefix
        ("gemacht", "machen", "get", "get"),  # it has no stem
        ("aufgemacht", "aufmachen", "ausgeführt", "ausführen"),
        ("opgebeld", "op_bellen", "afgeteld", "af_tellen"),
        ("Häuser", "Haus", "Wälder", "Wald"),
        ("nejlepší", "lepší", "nejmenší", "menší"),
        ("학교에", "학교+에", "도서관은", "도서관+은"),
        ("공부했다", "공부+하+았+다", "사랑했고", "사랑+하+았+고"),
        ("İzmir", "izmir", "İstanbul", "istanbul"),
    ],
)
def test_a_rule_edits_both_ends_and_the_inside(small, word, lemma, other, expected):
    assert by_rule(small, find_rule(word, lemma, edits=True), [word, other]) == [lemma, expected]


PIECES = st.lists(st.sampled_from(["ab", "A", "é", "학", "+", "*", "1", "İ", "\ud800", "😀" * 20]))
SPELLINGS = PIECES.map("".join).filter(bool)


@given(SPELLINGS, SPELLINGS, SPELLINGS)
def test_any_rule_gives_its_own_lemma_and_another_word_some_lemma(small, word, lemma, other):
    found, another = by_rule(small, find_rule(word, lemma, edits=True), [word, other])
    assert found == lemma and another


def test_without_edits_a_rule_is_as_older_models_have_it():
    assert find_rule("gemacht", "machen") == "lower\tgemacht\tmachen"
    assert split_rule("keep\t*\ta\tb")[1] == ("*", "a\tb")


@pytest.mark.parametrize(
    "edits", ["1\ta\tb", "*\ta\tb\t*\t\t", "*\t\t\t255\t\t", "*\ta\tb\t1", f"*\t{'é' * 200}\t"]
)
def test_a_file_with_a_malformed_rule_is_refused(small, edits):
    with pytest.raises(srcy.SrcyError, match="not a valid model: a lemma rule is malformed"):
        file.from_bytes(file.to_bytes(with_rules(small, [f"keep*\t{edits}"])))


@pytest.mark.parametrize(
    ("upos", "xpos", "seen", "word", "lemma"),
    [
        (
            *("VERB", "VVPP"),
            {"gemacht": "machen", "gesagt": "sagen", "gekauft": "kaufen", "gelernt": "lernen"},
            *("gespielt", "spielen"),
        ),
        (
            *("NOUN", "NNG+JKO"),
            {"책을": "책+을", "사과를": "사과+를", "도움을": "도움+을", "나무를": "나무+를"},
            *("자전거를", "자전거+를"),
        ),
    ],
)
def test_a_trained_and_saved_model_edits_a_new_word(upos, xpos, seen, word, lemma):
    tags = {"upos": [upos], "xpos": [xpos], "heads": [0], "deprels": ["root"]}
    data = [srcy.Sentence([form], lemmas=[base], **tags) for form, base in seen.items()]
    sentence = pickle.loads(pickle.dumps(memorize("fast", [data], epochs=2))).parse([word])
    assert (sentence.lemmas, sentence.xpos) == ([lemma], [xpos])


@pytest.fixture(scope="module")
def without_lexicon(small):
    endings = ("\t", "s\t", "ς\té", "SS\t\ud800", "\tΣ")
    known = {"a": "b", "é": "é", "s": "", "e\u0301": "never", "’s": "\udc00"}
    lemmas = {tag_key(*pair): known for pair in small.vocabulary.tag_pairs[::2]}
    rules = [f"{case}\t{ending}" for case in CASES for ending in endings]
    return srcy.Parser(with_rules(small, rules, lemmas=lemmas, lexicon=None), ["lemmas"])


@given(st.lists(st.text("asSΣßİǆe\u0301é’\u212a\ud800", max_size=4), min_size=1, max_size=30))
def test_without_a_lexicon_a_lemma_is_the_dictionarys_or_else_the_rules(without_lexicon, words):
    vocabulary, work = without_lexicon._model.vocabulary, Workspace()
    annotator_of(without_lexicon).engine().parse(work, [words])

    def expected(word, tag, rule):
        word = normalize("NFC", word)
        case, old, new = vocabulary.lemma_rules.labels[rule].split("\t")
        cased = CASES[case](word)
        by_rule = (cased.removesuffix(old) + new or cased) if cased.endswith(old) else cased
        return vocabulary.lemmas.get(tag_key(*vocabulary.tag_pairs[tag]), {}).get(word) or by_rule

    sentence = srcy.Sentence(["x"] * len(words))
    sentence.words = words
    annotator_of(without_lexicon).annotate([sentence])
    assert sentence.lemmas == list(map(expected, words, *map(work.choices, ("tags", "lemmas"))))


PAST = {"walked": "walk", "jumped": "jump", "liked": "like", "moved": "move", "went": "go"}
ENTRIES = [
    *((None, lemma, "VERB") for lemma in ("smile", "mutter", "write", "bead", "beat", "créé")),
    ("wrote", "write", "VERB"),
    ("sha’", "shall", "VERB"),
    (None, "text", "NOUN"),
    (None, "McCoy", "PROPN"),
]


@pytest.fixture(scope="module")
def lemma_of(small):
    """Gives a word's lemma under a tag and a rule of the network, after some other words."""

    def lemma(word, rule, tag=("VERB", "VBD"), before=("x",)):
        lemmas = {"VERB\tVBD": PAST, "VERB\tVB": {"go": "go"}}
        pairs = sorted({("VERB", "VBD"), ("VERB", "VB"), ("NOUN", "NN"), ("PROPN", "NNP")})
        upos = sorted({name for name, _ in pairs})
        none = Classes((), 0)
        tags = Classes([(upos.index(name), xpos) for name, xpos in pairs], len(upos))
        old = small.vocabulary
        vocabulary = Vocabulary(
            old.forms, old.words, upos, tags, none, none, old.dependencies, none, lemmas
        )
        model = dataclasses.replace(small, vocabulary=vocabulary)
        model = with_rules(model, [rule], lexicon=build_lexicon(vocabulary, ENTRIES, []))
        words = [*before, word]
        upos, xpos = ([name] * len(words) for name in tag)
        return srcy.Parser(model, ["lemmas"]).parse(words, upos=upos, xpos=xpos).lemmas[-1]

    return lemma


@pytest.mark.parametrize(
    ("word", "rule", "expected"),
    [
        ("smiled", "lower\ted\t", "smile"),  # another usual ending gives a known lemma
        ("Muttered", "lower\td\t", "mutter"),
        ("Smiled", "keep\t\t", "Smile"),
        ("crééd", "lower\t\t", "créé"),
        ("Crééd", "keep\t\t", "Créé"),
        ("SMILED", "keep\t\t", "smile"),
        ("WENT", "keep\t\t", "go"),  # the dictionary, in another case
        ("wrote", "lower\te\t", "write"),
        ("sha`", "lower\t\t", "shall"),
        ("beat", "lower\tt\td", "beat"),  # an unusual rule
        ("texted", "lower\td\t", "text"),  # known as a noun
        ("co-wrote", "lower\t\t", "co-write"),
        ("outsmiled", "lower\ted\t", "outsmile"),
        ("glorped", "lower\ted\t", "glorp"),  # nothing is known, so the network decides
        ("glorped", "lower\td\t", "glorpe"),
        ("glorped", "lower\ted\tute", "glorped"),
        ("x" * 200 + "ed", "lower\ted\t", "x" * 200),
        ("", "lower\ted\t", ""),
    ],
)
def test_the_lexicon_chooses_among_the_candidates(lemma_of, word, rule, expected):
    assert lemma_of(word, rule) == expected


def test_an_inflected_form_under_the_tag_of_a_base_form_still_finds_its_lemma(lemma_of):
    assert lemma_of("smiled", "lower\t\t", ("VERB", "VB")) == "smile"


@pytest.mark.parametrize(
    ("word", "before", "expected"),
    [
        ("mccoy", ["x"], "McCoy"),
        ("MCCOY", ["X"], "McCoy"),
        ("McKay", ["x"], "McKay"),
        ("BBC", ["x"], "BBC"),
        ("SMILED", ["X"], "smile"),
        ("SMILED", ["x"], "Smiled"),
    ],
)
def test_a_name_keeps_its_capitals_unless_it_only_looks_like_one(lemma_of, word, before, expected):
    assert lemma_of(word, "capital\t\t", ("PROPN", "NNP"), before) == expected


@given(st.lists(st.text("ab09é\t", min_size=1, max_size=14)))
def test_packed_lines_come_back(lines):
    assert unpacked(packed(lines)) == sorted(lines)


@pytest.mark.parametrize(
    "change",
    [
        {"lemmas": {"NOUN": ["cat"]}},
        {"endings": {"NOUN\tNN": [["s"]]}},
        {"endings": {"NOUN\tNN": [["s", ""]] * 1000}},
        {"inflected": 3},
        {"contractions": [{"upos": "AUX", "forms": ["'s"], "lemmas": [], "weights": []}]},
        {"contractions": [{"upos": "AUX", "forms": ["'s"], "lemmas": ["a"], "weights": [[-1, 1]]}]},
    ],
)
def test_a_malformed_lexicon_is_refused(small, change):
    lexicon = dataclasses.replace(small.vocabulary.lexicon, **change)
    data = file.to_bytes(with_rules(small, ["keep\t\t"], lexicon=lexicon))
    with pytest.raises(srcy.SrcyError, match="not a valid model: its lexicon"):
        file.from_bytes(data)


def test_exceptions_come_first_and_stay_with_the_model(trained):
    plain = trained("fast")
    exceptions = {"cat": "felis", "Chased": "Chase", "o’er": "over", "cafe\u0301s": "cafés"}
    parser = srcy.Parser(with_lemma_exceptions(plain._model, exceptions))
    words = ["CAT", "cat", "Chased", "o´er", "CAFÉS", "chased"]
    for variant in (parser, pickle.loads(pickle.dumps(parser))):
        assert variant.parse(words).lemmas[:5] == ["felis", "felis", "Chase", "over", "cafés"]
        assert variant.parse(words).lemmas[5] == plain.parse(words).lemmas[5]
    assert plain.parse(["The", "cat"]).lemmas[1] == "cat"


@pytest.mark.parametrize(
    ("exceptions", "error"),
    [
        (["a"], TypeError),
        ({"a": None}, TypeError),
        ({"a": ""}, SettingError),
        ({"a ": "b"}, SettingError),
        ({"a": "b\tc"}, SettingError),
    ],
)
def test_a_bad_exception_is_refused(small, exceptions, error):
    with pytest.raises(error, match=r"lemma.exception"):
        with_lemma_exceptions(small, exceptions)
