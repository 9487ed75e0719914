import dataclasses

import pytest

import srcy
from srcy.training.guidelines import with_guidelines
from tests.small import CONLLU, SIZES, mixed, small_corpus, untrained


def parsed(model):
    return list(srcy.Parser(model).parse_many(mixed(200)))


def test_the_guidelines_bind_a_network_that_knows_nothing():
    def faults(model):
        arcs = [arc for s in parsed(model) for arc in zip(s.deprels, s.upos, strict=True)]
        return sum(label == "det" and upos not in ("DET", "PRON") for label, upos in arcs)

    model = untrained(small_corpus("fast", [CONLLU]))
    assert faults(with_guidelines(model)) < faults(model) / 10


def crossing_marks(sentence):
    arcs = [sorted(arc) for arc in enumerate(sentence.heads, 1)]
    return [
        word
        for word, (a, b) in enumerate(arcs, 1)
        if sentence.deprels[word - 1] == "punct" and word not in sentence.heads
        if any(a < c < b < d or c < a < d < b for c, d in arcs)
    ]


def test_no_arc_to_a_mark_crosses_another_and_no_other_arc_changes():
    labels = ["dep", "dep", "punct", "root", "dep", "punct"]
    gold = srcy.Sentence(list("ab,cd."), heads=[4, 5, 1, 0, 4, 2], deprels=labels)
    trained = srcy.train("fast", [gold], **SIZES | {"epochs": 30, "restrictions": False})
    free = srcy.parser.model_of(trained)
    bound = dataclasses.replace(free, config=free.config.with_fields({"guidelines": True}))
    inputs = [gold.words, *(gold.words[i:] + gold.words * 2 for i in range(6))]
    before, after = (list(srcy.Parser(model).parse_many(inputs)) for model in (free, bound))
    assert before[0].heads == gold.heads and after[0].heads == [4, 5, 2, 0, 4, 5]
    for old, new in zip(before, after, strict=True):
        moved = {word for word, head in enumerate(old.heads, 1) if head != new.heads[word - 1]}
        assert moved <= set(crossing_marks(old)) and not crossing_marks(new)
    given = srcy.Parser(bound).parse(gold.words, arcs={2: (1, "punct")})
    assert given.heads[2] == 1


@pytest.mark.parametrize(
    ("upos", "label", "second", "learned", "expected"),
    [
        ("ADP", "advmod", "fixed", "_", "ExtPos=ADV"),
        ("NOUN", "cc", "fixed", "Case=Nom|Gender=Fem", "Case=Nom|ExtPos=CCONJ|Gender=Fem"),
        ("ADV", "advmod", "fixed", "Degree=Pos|ExtPos=SCONJ", "Degree=Pos|ExtPos=ADV"),
        ("ADV", "advmod", "fixed", "Degree=Pos", "Degree=Pos"),
        ("ADV", "advmod", "dep", "ExtPos=SCONJ", "_"),
        ("ADV", "advmod", "dep", "ExtPos=ADP|Polarity=Neg", "Polarity=Neg"),
        ("ADV", "obj", "fixed", "ExtPos=PRON", "ExtPos=PRON"),
    ],
)
def test_the_external_tag_agrees_with_the_tree(upos, label, second, learned, expected):
    gold = srcy.Sentence(
        list("abcd"),
        upos=[upos, "X", "VERB", "PART"],
        feats=[learned, "_", "ExtPos=VERB", "_"],
        heads=[3, 1, 0, 3],
        deprels=[label, second, "root", "fixed"],
    )
    trained = srcy.train("fast", [gold], **SIZES | {"epochs": 40, "restrictions": False})
    free = srcy.parser.model_of(trained)
    bound = dataclasses.replace(free, config=free.config.with_fields({"guidelines": True}))
    before, after = (srcy.Parser(model).parse(gold.words) for model in (free, bound))
    assert (before.feats, before.deprels) == (gold.feats, gold.deprels)
    assert after.feats == [expected, *gold.feats[1:]]
    assert srcy.Parser(bound, ["morphology", "dependencies"]).parse(gold.words).feats == after.feats


def test_only_the_head_of_a_fixed_expression_may_act_as_another_upos():
    def faults(model):
        return sum(
            label == "det"
            and sentence.upos[at] not in ("DET", "PRON")
            and "fixed" not in (sentence.deprels[child] for child in sentence.children(at))
            for sentence in parsed(model)
            for at, label in enumerate(sentence.deprels)
        )

    idiom = srcy.Sentence(
        ["a", "few", "dogs"],
        upos=["NOUN", "ADJ", "NOUN"],
        feats=["ExtPos=DET", "_", "_"],
        heads=[3, 1, 0],
        deprels=["det", "fixed", "root"],
    )
    model = untrained(small_corpus("fast", [CONLLU, [idiom]]))
    assert faults(with_guidelines(model)) < faults(model) / 20
    trained = srcy.train("fast", [idiom], **SIZES | {"epochs": 40, "guidelines": True})
    assert trained.parse(idiom.words).deprels == idiom.deprels
