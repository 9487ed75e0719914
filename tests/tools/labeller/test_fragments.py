from random import Random

import pytest

import srcy
from tools.labeller import fragments


@pytest.fixture
def sentence(tmp_path):
    (tmp_path / "one.mrg").write_text(
        "(S (NP (DT The) (NN club)) (VP (VBZ plans) (NP (NNS trips))"
        " (S (VP (TO to) (VP (VB book) (NP (DT a) (NN hall)))))) (. .))"
    )
    (result,) = srcy.read(tmp_path / "one.mrg")
    result.upos = ["DET", "NOUN", "VERB", "NOUN", "PART", "VERB", "DET", "NOUN", "PUNCT"]
    result.feats = ["_"] * 9
    result.heads = [2, 3, 0, 3, 6, 3, 8, 6, 3]
    result.deprels = ["det", "nsubj", "root", "obj", "mark", "advcl", "det", "obj", "punct"]
    return result


def test_an_infinitive_becomes_a_command_with_or_without_its_stop(sentence):
    made = [one for seed in range(20) for one in fragments.commands(sentence, Random(seed))]
    assert {(str(one.tree).replace("Book", "book"), *one.heads) for one in made} == {
        ("(S (VP (VB book) (NP (DT a) (NN hall))))", 0, 3, 1),
        ("(S (VP (VB book) (NP (DT a) (NN hall))) (. .))", 0, 3, 1, 1),
    }
    assert {one.words[0] for one in made} == {"book", "Book"}
    assert {(one.feats[0], one.deprels[0]) for one in made} == {("Mood=Imp|VerbForm=Fin", "root")}


def test_a_phrase_with_an_arc_to_the_outside_is_no_command(sentence):
    sentence.heads[7] = 3
    assert list(fragments.commands(sentence, Random(0))) == []


def test_a_headline_keeps_the_verb_and_its_bare_arguments(sentence):
    (headline,) = fragments.headlines(sentence)
    assert str(headline.tree) == "(S (NP (NN Club)) (VP (VBZ Plans) (NP (NNS Trips))))"
    assert (headline.heads, headline.deprels) == ([2, 0, 2], ["nsubj", "root", "obj"])
    sentence.xpos[2] = "VBD"
    assert list(fragments.headlines(sentence)) == []


def test_an_intransitive_verb_and_its_noun_subject_become_a_clause(sentence):
    sentence.xpos[1:3], sentence.words[1:3] = ["NNS", "VB"], ["clubs", "plan"]
    assert list(fragments.bare_clauses(sentence, Random(1))) == []
    sentence.deprels[3] = "obl"
    (clause,) = fragments.bare_clauses(sentence, Random(1))
    assert str(clause.tree) == "(S (NP (NNS Clubs)) (VP (VBP plan)) (. .))"
    assert (clause.heads, clause.deprels) == ([2, 0, 2], ["nsubj", "root", "punct"])
    assert "Number=Plur|Person=3|Tense=Pres" in clause.feats[1]


def test_a_common_verb_gives_only_a_few(sentence):
    made = list(fragments.fragments([sentence] * 50, Random(0)))
    assert len(made) == 2 * fragments.COPIES_OF_A_VERB
