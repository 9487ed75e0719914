import re
import tomllib
from importlib import resources

import numpy as np
import pytest

from srcy.formats.raw_text import running_text
from srcy.formats.reader import read
from srcy.metrics import score
from srcy.model.tokenizer import TokenizerModel
from srcy.parser import load, segmenter_of
from srcy.parser.segmenter import Segmenter
from srcy.sentence import Sentence
from srcy.training.tokenizer import languages
from srcy.training.tokenizer.phrases import phrase_lines
from srcy.training.tokenizer.recipes import PatternGroup, Recipes, guess_language, load_recipes
from srcy.training.tokenizer.run import train_tokenizer
from srcy.training.tokenizer.text import lay_out, written_lines
from tests.marked_text import ENGLISH, english_model, mark, plain, treebank
from tests.small import EN_SMALL

FRENCH = (
    "Le prix du=de+le pain monte·. ¦Il voit des chats·. ¦La cour des=de+les rois dort·. "
    "¦Elle a des amis·. ¦Le nom des=de+les rues change·. ¦L'·eau coûte 12_500 francs·."
)


def recut(marked, model):
    return mark(Segmenter(model).split(plain(marked)))


def test_sentences_without_aligned_text_teach_nothing():
    assert train_tokenizer([]) is None
    assert train_tokenizer([Sentence(["Go"]), Sentence(["Go"], text="Stop")]) is None


@pytest.mark.parametrize("marked", ["Go", "Go·.", "\u200b"])
def test_one_sentence_is_enough(marked):
    assert Segmenter(train_tokenizer(treebank(marked))).sentence("Go on.").words[0] == "Go"


def test_a_tiny_treebank_generalises():
    marked = "We met Dr. Fox·. ¦He did+n't pay $·7·. ¦Was it 4.25·, or not·? ¦Bo+'s cat ran·."
    assert recut(marked, english_model()) == marked


def test_the_seed_fixes_the_model():
    again = train_tokenizer(treebank(ENGLISH.replace("\n", " ")))
    assert again.settings == english_model().settings
    assert all(np.array_equal(a, english_model().arrays[n]) for n, a in again.arrays.items())


def test_context_decides_an_ambiguous_token_and_case_carries_over():
    model = train_tokenizer(treebank(FRENCH) * 4)
    marked = "Du=De+le pain·. ¦Elle voit des amis·. ¦La cour des=de+les rues coûte 3_000 francs·."
    assert recut(marked, model) == marked
    assert Segmenter(model).sentence("DU").words == ["DE", "LE"]


def test_words_can_hold_spaces_and_line_breaks_count_as_spaces():
    marked = "Học_sinh đi học . ¦Tôi là sinh_viên . ¦Học_sinh ăn cơm . ¦Tôi đi chợ ."
    segmenter = Segmenter(train_tokenizer(treebank(marked) * 3))
    assert segmenter.sentence("Học\r\nsinh đi chợ").words == ["Học sinh", "đi", "chợ"]


def test_a_script_without_spaces():
    model = train_tokenizer(
        treebank("我们·喜欢·猫·。¦他们·吃·米饭·。¦猫·喜欢·鱼·。¦我们·吃·鱼·。") * 3
    )
    marked = "他们·喜欢·米饭·。¦猫·吃·鱼·。"
    assert recut(marked, model) == marked


def test_a_treebank_can_make_clitics_tokens_of_their_own():
    model = train_tokenizer(treebank("I do·n't go·. ¦He is·n't here·. ¦We did·n't·."))
    assert recut("She has·n't·.", model) == "She has·n't·."


def test_one_paragraph_a_sentence_still_teaches_sentence_ends():
    sentences = treebank(ENGLISH.replace("\n", " "))
    for sentence in sentences:
        sentence.comments = ["# newpar"]
    assert len(Segmenter(train_tokenizer(sentences)).split("We left. They met us.")) == 2


def test_model_labelled_text_teaches_where_unmarked_sentences_start():
    gold = treebank(ENGLISH.replace("\n", " "))
    more = treebank("Go home ¦we can wait ¦we left ¦we met Tom ¦we said it is late ") * 100
    marked = "Come at 3:30 ¦we can wait"
    assert recut(marked, english_model()) != marked
    assert recut(marked, train_tokenizer(gold, model_labelled=more)) == marked


def test_fine_tuning_learns_and_does_not_forget():
    new = "We are gon+na see para. two·. ¦They are gon+na read para. six·."
    model = train_tokenizer(treebank(new) * 5, init=english_model())
    marked = "Dr. Lee is+n't gon+na read para. one·. ¦Why not·? ¦It is 2.5 km·."
    assert recut(marked, model) == marked


def test_fine_tuning_keeps_the_parents_rules_and_exceptions():
    model = english_model()
    settings = {name: value for name, value in model.settings.items() if name != "revised"}
    parent = TokenizerModel(model.arrays, settings | {"exceptions": {"a-b": ["a-b"]}})
    tuned = train_tokenizer(treebank("Go home·."), init=parent)
    assert model.settings["revised"]
    assert "revised" not in tuned.settings
    assert tuned.settings["exceptions"] == {"a-b": ["a-b"]}


@pytest.mark.parametrize(
    ("phrase", "text"),
    [
        (PatternGroup(10_000, ["{^unit}·-·{NOUN}"], "NOUN"), "Feed the Kg-cat."),
        (PatternGroup(10_000, ["{statement}·!¦Go"], needs="t·"), "Feed the cat!Go"),
        (PatternGroup(10_000, ["x"], needs="never"), ""),
        (PatternGroup(10_000, ["{PROPN}"]), ""),
        (PatternGroup(10_000, ["{connective}"]), ""),
    ],
)
def test_a_phrase_is_used_where_conventions_fit(phrase, text):
    sentences = treebank("Feed the cat·. ") * 3
    for sentence in sentences:
        sentence.upos = ["VERB", "DET", "NOUN", "PUNCT"]
    recipes = Recipes([], load_recipes("").words | {"unit": ["kg"]}, [phrase])
    lines = phrase_lines(sentences, written_lines(sentences), recipes, np.random.default_rng(0))
    assert lay_out(lines).data.decode().split("\n\n")[1:] == ([text] * 3 if text else [])


def test_the_language_chooses_the_abbreviations():
    text = "Vi o Sr. Lima·. ¦Vi a Dra. Rosa·. ¦Vi a Paula·. ¦Rosa viu a Maria·. ¦Vi a Marta·. "
    sentences = treebank(text) * 5
    marked = "Vi a Profa. Rosa·."
    assert recut(marked, train_tokenizer(sentences, language="pt-BR")) == marked
    assert recut(marked, train_tokenizer(sentences, language="en")) == "Vi a Profa·. ¦Rosa·."


@pytest.mark.parametrize(
    ("marked", "code"), [("It is the end·.", "en"), (FRENCH, "fr"), ("Tôi đi chợ .", "")]
)
def test_a_language_that_is_not_given_is_guessed(marked, code):
    assert guess_language(written_lines(treebank(marked))) == code


@pytest.mark.parametrize(
    "file", sorted(resources.files(languages).glob("*.toml")), ids=lambda f: f.stem
)
def test_a_languages_patterns_name_lists_that_exist(file):
    recipes = load_recipes(file.stem)
    patterns = tomllib.loads(file.read_text(encoding="utf-8"))
    slots = set(re.findall(r"\{\^?([a-z]\w*)\}", str(patterns)))
    given = {"statement", "question", "opening", "usual_opening"}
    assert slots - given - set(recipes.words) <= (
        {"title", "numbered", "et_cetera", "spaced"} if file.stem == "common" else set()
    )


@pytest.fixture(scope="module")
def english(shared):
    files = [shared / "data" / name / "train.conllu.gz" for name in ("ewt", "gum")]
    return Segmenter(train_tokenizer(s for file in files for s in read(file)))


@pytest.fixture(scope="module")
def bundled():
    """Training decides a close call such as "Go. Stop." by its seed and by rounding."""
    return segmenter_of(load(EN_SMALL, layers=[]))


def test_english_scores(english, shared):
    gold = list(read(shared / "data" / "ewt" / "dev.conllu.gz"))
    scores = score(gold, english.split(running_text(gold)), raw=True)
    assert scores["words"] > 99.1
    assert scores["sentences"] > 89


@pytest.mark.parametrize(
    "marked",
    [
        "Dr. Smith arrived at 3:30 p.m. on Jan. 5·, 2021·. ¦He paid $·1,000.50·, or 10·% more·.",
        "The U.S. economy grew·. ¦Apple Inc. said so (·see Fig. 3·, e.g. the top row·)·.",
        "J. R. R. Tolkien met Capt. Kirk·. ¦Mrs. O'Brien ca+n't·, and Prof. Zhang can+not·.",
        "“·Stop·!·” he shouted·. ¦“·It+’s John+’s car·.·” ¦Then he left·.",
        "She said·, '·It is fine·.·' ¦The students+' books and Zorblax+'s hat were gone·.",
        "Well·… I do+n't know·. ¦It was·—·as they say·—·a mess -- a real one·.",
        "Tea cools·. ¦Go·. ¦Stop·. ¦Its tail is long·. ¦It costs €·10·.",
        "I live in the U.S. ¦She lives at 221B Baker St. in London·.",
        "We spoke to Amara J. Nwosu·. ¦He is low on vitamin D·. ¦The doctor gave him pills·.",
        "“·Get down·!·” Kwame shouted·. ¦The semi-final was a high·-·speed·, non-stop race·.",
        "Bake at 350F·. ¦Remove the foil·. ¦Heat the oven to 180C·. ¦Grease the tin·.",
        "Add 80·kg of sand·, 24/7·, as in Fig. 3b·. ¦Thanks @jo for the review·.",
    ],
)
def test_everyday_english(bundled, marked):
    assert mark(bundled.split(plain(marked))) == marked
    wrapped = plain(marked).replace(" ", "\n")
    assert mark(bundled.split(wrapped)) == marked
