import re

import pytest
from labeller.sources import from_tokens, paragraphs
from languages.recipes import RECIPES
from teachers.multiwords import Multiwords
from teachers.splitting import Splitter
from teachers.tokens import by_pattern

# Shows the splitter an abbreviation, and a word that is common without its capital.
TEXT = "Vedi sez. terza e la sez. 4, o la sez. quinta. " + "u. a. " * 5 + "poi " * 200


def split(language, text):
    def crudely(texts):
        return ([m.span() for m in re.finditer(r"\w+|\S", line)] for line in texts)

    recipe = RECIPES[language]
    found = Splitter(recipe, by_pattern if recipe.cased else crudely, [TEXT]).passages(
        paragraphs(text)
    )
    return [" ".join(sentence.words) for _, sentence in found]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("it", "Ho sete. Beviamo qualcosa.", ["Ho sete .", "Beviamo qualcosa ."]),
        ("it", "La sez. Nord dell'atto. Fine", ["La sez. Nord dell' atto .", "Fine"]),
        ("it", "Chiudi la sez. Poi esci.", ["Chiudi la sez .", "Poi esci ."]),
        ("it", "«Basta!» gridò il dott. Neri.", ["« Basta ! » gridò il dott. Neri ."]),
        ("ru", "— Стой! — крикнул А. Блок. Тишина.", ["— Стой ! — крикнул А. Блок .", "Тишина ."]),
        ("de", "Am 3. Mai kam er (zu spät. Leider).", ["Am 3. Mai kam er ( zu spät . Leider ) ."]),
        (
            "fr",
            "A-t-il vu l'arc-en-ciel ? Dis-le-moi.",
            ["A -t-il vu l' arc-en-ciel ?", "Dis -le -moi ."],
        ),
        ("de", "Er kam, u. a. per S-Bahn.", ["Er kam , u. a. per S - Bahn ."]),
        ("ru", "Это Н. А. Римский-Корсаков.", ["Это Н. А. Римский-Корсаков ."]),
        ("it", 'Disse: "Sì, l\' ho visto (ieri)".', ['Disse : " Sì , l\' ho visto ( ieri ) " .']),
        ("nl", "De auto's, in- en uitvoer.", ["De auto's , in- en uitvoer ."]),
        (
            "ja",
            "「はい。そう。」と言った。次だ。",
            ["「 はい 。 そう 。 」 と言った 。", "次だ 。"],
        ),
        ("ko", '"좋아요." 그는 갔다. 끝.', ['" 좋아요 . "', "그는 갔다 .", "끝 ."]),
    ],
)
def test_sentences_and_tokens(language, text, expected):
    assert split(language, text) == expected


def test_a_contraction_is_split_always_or_as_the_teacher_says():
    def sentence(token, words):
        made = from_tokens([(token, words)])
        made.upos = ["ADP", "DET"][-len(words) :]
        return made

    tokens = [("au", ["à", "le"]), ("des", ["de", "les"]), ("des", ["des"])] * 2
    words = Multiwords(RECIPES["fr"], [[sentence(*token) for token in tokens]], {})
    assert (words("Au", [1, 0]), words("DES", [0.2, 0.8])) == (["À", "le"], ["DE", "LES"])
    assert (words("des", [0.8, 0.2]), words("chat", [0, 1])) == (["des"], ["chat"])


@pytest.mark.parametrize(
    ("language", "token", "chance", "expected"),
    [
        ("it", "Portarglielo", 0.5, "Portar glie lo"),
        ("it", "dammi", 0.5, "da mi"),
        ("it", "parla", 0.5, "parla"),
        ("it", "portatelo", 0.5, "portate lo"),
        ("it", "Carlo", 0.5, "Carlo"),
        ("it", "sembravi", 0.9, "sembravi"),
        ("it", "portale", 0.001, "portale"),
        ("es", "Dámelo", 0.5, "Da me lo"),
        ("es", "oírlo", 0.5, "oír lo"),
        ("pt", "dar-lhe-ei", 0, "darei lhe"),
        ("pt", "guarda-chuva", 1, "guarda-chuva"),
    ],
)
def test_pronouns_are_split_from_a_verb(language, token, chance, expected):
    words = Multiwords(
        RECIPES[language],
        [],
        dict.fromkeys(["portare", "porta", "portate", "pare", "da", "oír", "sembra"], 9),
    )
    assert words(token, [1 - chance, chance]) == expected.split()
