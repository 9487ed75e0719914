import pytest
from labeller import bio
from languages.recipes import RECIPES
from teachers import entities, labels
from teachers.conventions import settle

import srcy
from tests.small import EN_SMALL


def sentence(*rows):
    words, lemmas, upos, xpos, feats, heads, deprels = zip(*map(str.split, rows), strict=True)
    tags = {"lemmas": lemmas, "upos": upos, "xpos": xpos, "feats": feats}
    return srcy.Sentence(words, heads=map(int, heads), deprels=deprels, **tags)


def test_gum_takes_ewts_conventions():
    states, now = "States State PROPN NNPS Number=Plur 0 root", "now now ADV RB {} 2 advmod".format
    ewt = sentence("United United ADJ NNP Degree=Pos 2 amod", states, now("PronType=Dem"))
    gum = sentence("United Unite VERB NNP Tense=Past 2 amod", states, now("Degree=Pos"))
    unseen = sentence("oddy oddly ADV RB Degree=Pos|Typo=Yes 0 root")
    settle([ewt], [gum, unseen])
    assert (gum, gum.upos[0], unseen.feats) == (ewt, "ADJ", ["Typo=Yes"])


def test_entities_by_character_become_spans_of_words():
    text = "Ann Lee didn't see the Bank of Oslo. Nobody did."
    ents = [[0, 7, "Person"], [23, 35, "Org"], [31, 35, "LocOrg"], [15, 18, "Event"]]
    splitter = srcy.load(EN_SMALL, layers=[])
    first, second = entities.split_documents([{"text": text, "ents": ents}], splitter)
    assert bio.to_spans(bio.tags_of(first)) == [(0, 2, "PER"), (6, 9, "ORG")]
    assert bio.tags_of(second) == ["O"] * 3


@pytest.mark.parametrize("name", ["text/law", "silver/questions"])
def test_committed_labels_fit_their_text_and_overlap_no_dev_or_test_file(shared, name):
    source = labels.english_sources(shared / "data")[name]
    sentences = list(labels.model_labelled(name, source))
    held_out = labels.english_held_out(shared / "data")
    assert len(sentences) > 100
    assert all(s.heads.count(0) == 1 and s.words not in held_out for s in sentences)
    assert any(map(bio.tags_of, sentences))


@pytest.mark.parametrize("language", RECIPES)
def test_every_text_of_a_recipe_has_labels_that_fit_it(shared, language):
    texts = labels.sources(shared / "data", RECIPES[language])
    assert texts and all(labels.labels_file(name).exists() for name in texts)
    name = f"{language}/flores"
    assert all(s.heads.count(0) == 1 for s in labels.model_labelled(name, texts[name]))
