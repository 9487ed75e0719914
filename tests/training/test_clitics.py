import pytest
from hypothesis import given
from hypothesis import strategies as st

from srcy.formats.raw_text import running_text
from srcy.formats.reader import read
from srcy.metrics import score
from srcy.parser.segmenter import Segmenter
from srcy.training.tokenizer.run import train_tokenizer
from tests.marked_text import english_model, mark, plain, spanish_model, treebank
from tests.parser.test_segmenter import visible

NOUNS = ["ספר", "ילד", "כלב", "גן", "עיר", "חדר", "דג", "סוס", "קיר", "נר", "פרח", "דלת"]
VERBS = [
    "faz",
    "com",
    "beb",
    "vend",
    "perd",
    "escrev",
    "receb",
    "bat",
    "met",
    "mex",
    "sofr",
    "ench",
]


def recut(marked, model):
    return mark(Segmenter(model).split(plain(marked)))


@pytest.mark.parametrize(
    "marked",
    [
        "Ahora dámelo=da+me+lo·.",
        "Lánzamelo=Lanza+me+lo ya·.",
        "Pues LÁNZAME=LANZA+ME·.",
        "Es del=de+el gemelo·.",
    ],
)
def test_an_unseen_token_loses_its_clitics_and_its_accent(marked):
    assert recut(marked, spanish_model()) == marked


def test_prefixes_are_cut_from_an_unseen_word_but_not_from_a_known_one():
    parts = [
        f"יש {noun} ו+ה+{other} ב+{noun} של בית·. "
        for noun, other in zip(NOUNS, reversed(NOUNS), strict=True)
    ]
    model = train_tokenizer(treebank("¦".join(parts)))
    marked = "יש בית ו+ה+תמונה ב+רחוב של בית·."
    assert recut(marked, model) == marked


def test_a_rule_can_respell_the_stem():
    parts = [f"Vou {verb}ê-lo={verb}er+lo e {verb}er o guarda-sol·. " for verb in VERBS]
    marked = "Vou conhecê-lo=conhecer+lo e comer o guarda-sol·."
    assert recut(marked, train_tokenizer(treebank("¦".join(parts)))) == marked


def test_a_word_list_tells_a_clitic_from_an_ending():
    stems = [f"{verb}ar" for verb in VERBS]
    nouns = [f"{verb[::-1]}arlo" for verb in VERBS]
    parts = [f"Va a {v}lo={v}+lo e a {n}·. " for v, n in zip(stems[:-1], nouns[:-1], strict=True)]
    listed = [(stem, "VERB") for stem in stems] + [(noun, "NOUN") for noun in nouns]
    model = train_tokenizer(treebank("¦".join(parts)), word_list=listed)
    marked = f"Va a {nouns[-1]} e a {stems[-1]}+lo·."
    assert recut(marked, model) == marked


def test_a_word_list_cuts_nothing_in_a_language_with_no_clitics():
    model = train_tokenizer(treebank("Go home·."), word_list=[("home", "NOUN")])
    assert recut("Go homeward·.", model) == "Go homeward·."


def test_a_language_that_suffix_rules_suit_gets_no_ranker():
    assert "affixes" not in english_model().settings


def test_fine_tuning_adds_rules_and_keeps_the_old_ones():
    new = "Ya tómalas=toma+las·. ¦Ya págalas=paga+las·. ¦Ya sácalas=saca+las·. "
    model = train_tokenizer(treebank(new) * 4, init=spanish_model())
    marked = "Ya mándalas=manda+las·. ¦Ahora dámelo=da+me+lo·."
    assert recut(marked, model) == marked


@given(st.lists(st.sampled_from([*"aáÁdİß 1'.\u0301\u00ad\ud800", "me", "lo", "MELO", "x" * 40])))
def test_any_token_gives_words_that_are_not_blank(pieces):
    text = "".join(pieces)
    tokens = [token for s in Segmenter(spanish_model()).split(text) for token in s.tokens]
    assert visible("".join(token.text for token in tokens)) == visible(text)
    assert all(visible(word) for token in tokens for word in token.words)


def test_hebrew_scores(shared):
    sentences = list(read(shared / "data" / "ud" / "he" / "dev.conllu.xz"))
    gold = sentences[-100:]
    segmenter = Segmenter(train_tokenizer(sentences[:-100], language="he"))
    assert score(gold, segmenter.split(running_text(gold)), raw=True)["words"] > 88
