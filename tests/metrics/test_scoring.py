import pytest

from srcy.errors import InputError, SettingError, SrcyError
from srcy.metrics import score
from srcy.sentence import Sentence
from tests.grammar.strategies import bracketed

WORDS = ["Dogs", "chase", "vans", "."]
UPOS = ["NOUN", "VERB", "NOUN", "PUNCT"]
TREE = bracketed("(S (NP (NNS Dogs)) (VP (VBP chase) (NP (NNS vans))) (. .))")


def parsed(heads=(2, 0, 2, 2), deprels="nsubj root obj punct", **layers):
    return Sentence(WORDS, heads=heads, deprels=deprels.split(), **layers)


def placed(sentence, source, line):
    sentence._origin = (source, line)
    return sentence


def test_only_the_layers_of_both_sides_are_scored():
    gold = parsed(upos=UPOS, tree=TREE, lemmas=WORDS)
    assert score([gold], [parsed(upos=UPOS, xpos=UPOS)]) == {"uas": 100, "las": 100, "upos": 100}
    assert score([gold], [Sentence(WORDS, heads=[2, 0, 2, 3])]) == {"uas": 75}
    assert list(score([gold], [Sentence(WORDS, tree=TREE)])) == [
        "f1",
        "precision",
        "recall",
        "exact",
    ]


def test_subtypes_of_relations_are_ignored():
    predicted = parsed(deprels="nsubj:pass root obl punct")
    assert score([parsed()], [predicted]) == {"uas": 100, "las": 75}


@pytest.mark.parametrize(
    ("tags", "uas"),
    [
        ({"upos": UPOS}, 100),
        ({"xpos": ["NNS", "VBP", "NNS", "."]}, 100),
        ({"upos": ["NN", "VB", "NN", "."]}, 100),
        ({"upos": ["NOUN", "VERB", "NOUN", "SYM"], "xpos": ["NNS", "VBP", "NNS", ","]}, 75),
    ],
)
def test_gold_tags_decide_which_words_are_left_out_as_punctuation(tags, uas):
    predicted = parsed([2, 0, 2, 3], upos=["PUNCT", "VERB", "NOUN", "NOUN"])
    assert score([parsed(**tags)], [predicted], punctuation=False)["uas"] == uas


def test_punctuation_cannot_be_left_out_without_gold_tags():
    with pytest.raises(SrcyError, match="no tags"):
        score([parsed()], [parsed()], punctuation=False)


def test_a_sentence_without_features_counts_as_underscores():
    plural = Sentence(WORDS, feats=["Number=Plur", "_", "Number=Plur", "_"])
    bare = Sentence(WORDS)
    assert score([bare, plural], [plural, plural]) == {"feats": 75}
    assert score([plural, plural], [bare, plural]) == {"feats": 75}
    assert score([bare, plural], [bare, plural]) == {"feats": 100}


def test_a_mix_of_treebanks_is_scored_on_what_each_has():
    full = parsed(upos=UPOS, tree=TREE)
    scores = score([Sentence(WORDS, tree=TREE), parsed(upos=UPOS)], [full, full])
    assert (scores["f1"], scores["las"], scores["upos"]) == (100, 100, 100)


def test_arcs_by_label_and_by_length():
    gold, predicted = [parsed()], [parsed([2, 0, 2, 3], "obj root obj punct")]
    by_label = score(gold, predicted, by="label")["by_label"]
    assert by_label["dependencies"]["obj"] == pytest.approx(
        {"f1": 200 / 3, "precision": 50, "recall": 100, "gold": 1, "predicted": 2, "correct": 1}
    )
    assert list(by_label) == ["dependencies"]
    by_length = score(gold, predicted, by="length")["by_length"]["dependencies"]
    assert [(name, r["gold"], r["predicted"], r["correct"]) for name, r in by_length.items()] == [
        ("1", 2, 3, 1),
        ("2", 1, 0, 0),
        ("root", 1, 1, 1),
    ]


def test_long_arcs_fall_into_their_classes():
    flat = [Sentence(["w"] * 10, heads=[0] + [1] * 9, deprels=["dep"] * 10)]
    table = score(flat, flat, by="length")["by_length"]["dependencies"]
    assert [row["gold"] for row in table.values()] == [1, 1, 4, 3, 1]


def test_words_match_as_a_bracket_file_spells_them():
    gold = Sentence(["form(s)", "(", "12 500", "12\u00a0500"], xpos=list("ABCD"))
    predicted = Sentence(["form-LRB-s-RRB-", "-LRB-", "12_500", "12_500"], xpos=list("ABCD"))
    assert score([gold], [predicted]) == {"xpos": 100}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["Dogs", "chase", "cars", "."], "word 3 of sentence 2 is 'vans' in the gold and 'cars'"),
        (WORDS[:3], "word 4 of sentence 2 is '.' in the gold and missing"),
    ],
)
def test_different_words_are_an_error_that_names_both_places(words, cause):
    gold = [parsed(), placed(parsed(), "gold", 7)]
    with pytest.raises(InputError, match=f"^out:9: compared with gold:7, {cause}"):
        score(gold, [parsed(), placed(Sentence(words), "out", 9)])


def test_different_numbers_of_sentences_are_an_error():
    two = [parsed(), placed(parsed(), "longer", 7)]
    with pytest.raises(InputError, match="longer:7: gold sentence 2 has no prediction"):
        score(two, two[:1])
    with pytest.raises(InputError, match="longer:7: predicted sentence 2 has no gold"):
        score(two[:1], two)


@pytest.mark.parametrize("gap_first", [True, False])
@pytest.mark.parametrize("whole", [parsed(), Sentence(WORDS, tree=TREE)])
def test_a_missing_predicted_tree_is_an_error(whole, gap_first):
    gap = placed(Sentence(WORDS), "out", 3)
    with pytest.raises(InputError, match="out:3: this prediction has no"):
        score([whole, whole], [gap, whole] if gap_first else [whole, gap])


def test_a_head_outside_the_sentence_is_an_error():
    with pytest.raises(InputError, match="word 3 has the head 9"):
        score([parsed()], [parsed([2, 0, 9, 2])])


@pytest.mark.parametrize("raw", [False, True])
def test_nothing_to_score_is_an_error(raw):
    with pytest.raises(SrcyError, match="nothing to score"):
        score([], [], raw=raw)


def test_bad_calls_say_what_is_wanted():
    with pytest.raises(TypeError, match="join the lists"):
        score([Sentence(["a"])], [[Sentence(["a"])]])
    with pytest.raises(TypeError, match=r"srcy\.read"):
        score("gold.conllu", "out.conllu")
    with pytest.raises(SettingError, match="'label' or by 'length'"):
        score([], [], by="genre")
