import dataclasses
from collections import Counter

import pytest

import srcy
from srcy.model import file
from srcy.model.model import with_beam
from srcy.model.restrictions import Restrictions
from srcy.parser import Parser, model_of
from srcy.training.cooccurrences import Cooccurrences
from tests.small import SIZES, mixed, small_corpus, untrained

MODEL = untrained(small_corpus("fast"), spread=0.3)


def observed(sentences):
    counts = Cooccurrences()
    for sentence in sentences:
        counts.add(sentence)
    return counts


def parsed(restrictions, beam=1):
    model = with_beam(dataclasses.replace(MODEL, restrictions=restrictions), beam)
    return list(Parser(model).parse_many(mixed(60)))


@pytest.mark.parametrize("beam", [1, 4])
@pytest.mark.parametrize(
    "kind", ["tag", "leaf_tag", "head_tag", "side", "sibling", "dependent", "feature"]
)
def test_the_decoder_avoids_its_commonest_combination_once_that_is_barred(kind, beam):
    seen = observed(parsed(Restrictions(), beam)).pairs()[kind]
    pair = next(pair for pair, _ in seen.most_common() if not {"root", "_"} & set(pair))
    if kind == "feature":
        pair = next(pair for pair, _ in seen.most_common() if pair[0] in ("NOUN", "VERB"))
    barred = Restrictions({kind: frozenset([pair, pair[::-1]])})
    assert seen[pair] > 3
    assert observed(parsed(barred, beam)).pairs()[kind][pair] == 0


@pytest.mark.parametrize("beam", [1, 4])
def test_a_phrase_avoids_a_barred_word_as_its_own_child(beam):
    def children(sentences):
        nodes = (node for sentence in sentences for node in sentence.tree.walk())
        return Counter((n.label, c.label) for n in nodes for c in n.children if c.word is not None)

    for pair, count in children(parsed(Restrictions(), beam)).most_common(3):
        assert count > 3
        assert children(parsed(Restrictions({"child": frozenset([pair])}), beam))[pair] == 0


def test_training_on_penn_trees_bars_a_verb_directly_under_a_clause(trained):
    never = model_of(trained("fast")).restrictions.never["child"]
    assert {label for label, _ in never} == {"S"}
    assert ("S", "VBD") in never and ("S", "NN") not in never


def test_words_can_be_a_closed_class_but_marks_cannot():
    words = ["is", "."]
    gold = srcy.Sentence(
        words, lemmas=words, upos=["AUX", "PUNCT"], heads=[0, 1], deprels=["root", "punct"]
    )
    learned = observed([gold] * 6000).restrictions()
    assert (learned.tag_words, learned.label_words) == ({"AUX": ["is"]}, {"root": ["is"]})


@pytest.mark.parametrize(("column", "field"), [("upos", "tag_words"), ("deprels", "label_words")])
def test_a_closed_class_takes_only_its_own_words_in_any_case(column, field):
    def uses(sentences):
        return Counter(
            (x, w.lower())
            for s in sentences
            for x, w in zip(getattr(s, column), s.words, strict=True)
        )

    (name, word), _ = uses(parsed(Restrictions())).most_common(1)[0]
    after = uses(parsed(Restrictions(**{field: {name: [word.upper()]}})))
    assert {form for x, form in after if x == name} == {word}


@pytest.mark.parametrize("beam", [1, 4])
def test_there_is_a_tree_even_if_everything_is_barred(beam):
    labels = MODEL.vocabulary.dependency_labels
    never = {"side": frozenset((x, side) for x in labels for side in ("left", "right"))}
    for sentence in parsed(Restrictions(never, dict.fromkeys(MODEL.vocabulary.upos, ())), beam):
        assert sentence.subtree(sentence.heads.index(0)) == list(range(len(sentence.words)))


def test_a_given_label_overrules_a_restriction():
    never = {"side": frozenset([("det", "right")])}
    parser = Parser(dataclasses.replace(MODEL, restrictions=Restrictions(never)))
    assert parser.parse(["a", "b"], arcs={1: (1, "det")}).deprels == ["root", "det"]


def clause(noun, verb="is"):
    return srcy.Sentence(
        ["the", noun, verb, noun],
        lemmas=["the", noun, "be", noun],
        upos=["DET", "NOUN", "AUX", "NOUN"],
        feats=["Definite=Def", "Number=Sing", "Tense=Pres", "Number=Sing"],
        heads=[2, 4, 4, 0],
        deprels=["det", "nsubj", "cop", "root"],
    )


def test_what_never_occurs_is_learned_only_from_enough_evidence():
    assert observed([clause("cat")]).restrictions().tag_words == {}
    learned = observed(clause(f"{n}x" * 2) for n in range(5001)).restrictions()
    assert ("nsubj", "nsubj") in learned.never["sibling"]
    assert ("nsubj", "cop") not in learned.never["sibling"]
    assert ("cop", "det") in learned.never["dependent"]
    assert ("det", "NOUN") in learned.never["tag"]
    assert ("det", "right") in learned.never["side"]
    assert ("NOUN", "Tense=Pres") in learned.never["feature"]
    assert learned.tag_words["AUX"] == learned.label_words["cop"] == ["is"]

    new = clause("cat", "Was")
    new.upos[0] = "NOUN"
    tuned = observed([new]).restrictions(learned)
    assert learned.never["tag"] - tuned.never["tag"] == {("det", "NOUN")}
    assert tuned.label_words["cop"] == ["is", "was"]

    saved = file.from_bytes(file.to_bytes(dataclasses.replace(MODEL, restrictions=learned)))
    assert saved.restrictions == learned


@pytest.mark.parametrize(
    "data", [[], {"never": {"tag": [[1, 2]]}}, {"never": {"new": []}}, {"tag_words": {"X": [None]}}]
)
def test_malformed_restrictions_are_refused(data):
    with pytest.raises((TypeError, ValueError)):
        Restrictions.from_json(data)


def test_training_learns_them_from_the_gold_files_alone(tmp_path):
    silver, odd = tmp_path / "silver.conllu", clause("cat")
    odd.deprels[2] = "nsubj"
    srcy.write([odd], silver)
    data = [[clause("cat")] * 5, silver]
    for patterns, barred in (("", False), ("other */silver*", True)):
        parser = srcy.train("fast", data, epochs=1, model_labelled=patterns, **SIZES)
        assert (("nsubj", "nsubj") in parser._model.restrictions.never["sibling"]) == barred
    assert (
        srcy.train("fast", data, epochs=1, restrictions=False, **SIZES)._model.restrictions
        == Restrictions()
    )
