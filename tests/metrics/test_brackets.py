import pytest
from hypothesis import given
from hypothesis import strategies as st

import srcy
from srcy.metrics import score
from srcy.sentence import Sentence
from srcy.tree import Tree
from tests.grammar.strategies import bracketed


def sentences(*texts):
    return [Sentence(tree.words, tree=tree) for tree in map(bracketed, texts)]


def totals(gold, predicted):
    """The brackets that match, and those of each side."""
    rows = score(gold, predicted, by="label")["by_label"].get("constituents", {}).values()
    return tuple(sum(row[key] for row in rows) for key in ("correct", "gold", "predicted"))


def counts(gold, predicted):
    return totals(sentences(gold), sentences(predicted))


def crossing(gold, predicted):
    sides = ([Sentence(tree.words, tree=tree)] for tree in (gold, predicted))
    return score(*sides, crossing=True)["crossing"]


@pytest.fixture
def evalb(shared):
    folder = shared / "evalb"
    gold, predicted = (list(srcy.read(folder / name)) for name in ("gold.mrg", "predicted.mrg"))
    return gold, predicted, (folder / "expected.txt").read_text()


def summary(report, title):
    lines = report.split(f"-- {title} --\n")[1].split("\n\n")[0].splitlines()
    return {name.strip(): value.strip() for name, value in (line.split("=") for line in lines)}


def test_every_line_of_evalb_is_reproduced(evalb):
    gold, predicted, report = evalb
    lines = [fields for fields in map(str.split, report.splitlines()[3:]) if len(fields) == 12]
    for expected, found, fields in zip(gold, predicted, lines, strict=True):
        scores = score([expected], [found], crossing=True)
        assert [f"{scores[key]:.2f}" for key in ("recall", "precision")] == fields[3:5]
        assert (*totals([expected], [found]), scores["crossing"]) == tuple(map(int, fields[5:9]))


@pytest.mark.parametrize(("title", "longest"), [("All", 1000), ("len<=40", 40)])
def test_the_summaries_of_evalb_are_reproduced(evalb, title, longest):
    gold, predicted, report = evalb
    pairs = [pair for pair in zip(gold, predicted, strict=True) if len(pair[0].words) <= longest]
    scores = score(*zip(*pairs, strict=True), crossing=True)
    figures = {
        "Bracketing Recall": scores["recall"],
        "Bracketing Precision": scores["precision"],
        "Bracketing FMeasure": scores["f1"],
        "Complete match": scores["exact"],
        "Average crossing": scores["crossing"],
        "No crossing": scores["no_crossing"],
        "2 or less crossing": scores["two_or_less_crossing"],
        "Tagging accuracy": scores["xpos"],
    }
    expected = summary(report, title)
    assert int(expected["Number of Valid sentence"]) == len(pairs)
    assert {name: f"{value:.2f}" for name, value in figures.items()}.items() <= expected.items()


def test_function_tags_and_the_wrapper_are_ignored_and_a_particle_is_an_adverb():
    gold = "(TOP (VP-1 (VB give) (PRT (RP up))) (NP (NN now)))"
    assert counts(gold, "(S (VP (VB give) (ADVP (RB up))) (NP-TMP (NN now)))") == (3, 3, 4)


def test_gold_tags_decide_what_is_punctuation():
    gold = "(S (NP (NN a)) (: -) (VP (VB b) (SYM ,)))"
    assert counts(gold, "(S (NP (NN a) (X (SYM -))) (VP (VB b) (, ,)))") == (3, 3, 3)
    assert counts(gold, "(S (NP (NN a)) (: -) (VP (VB b)) (, ,))") == (2, 3, 3)


def test_a_repeated_bracket_is_matched_as_often_as_it_occurs():
    assert counts("(NP (NP (NP (NN a))))", "(NP (NP (NN a)))") == (2, 3, 2)


def test_a_sentence_of_only_punctuation_is_skipped_as_evalb_does():
    dots = "(X (: ...))"
    gold = sentences(dots, "(S (NP (NN a) (NN b)) (VB c))")
    scores = score(gold, sentences(dots, "(S (NN a) (VP (NN b) (VB c)))"), crossing=True)
    assert [scores[key] for key in ("exact", "crossing", "no_crossing")] == [0, 1, 0]


def test_crossing_brackets_are_given_only_on_request():
    gold = sentences("(S (NN a) (VB b))")
    assert set(score(gold, gold).values()) == {100}


def test_in_raw_text_a_bracket_crosses_by_its_characters():
    gold = sentences("(S (NP (JJ new) (NN e-mail)) (VB works))", "(S (UH Yes) (UH sir))")
    split = "(S (JJ new) (NN e) (VP (NN -mail) (VB works)))"
    scores = score(gold, sentences(split, "(S (UH Yes) (UH sir))"), raw=True, crossing=True)
    assert (scores["crossing"], scores["no_crossing"]) == (0.5, 50)
    merged = "(S (NP (JJ new) (NN e-mail)) (VP (VB works) (UH Yes)) (UH sir))"
    scores = score(gold, sentences(merged), raw=True, crossing=True)
    assert (scores["crossing"], scores["no_crossing"]) == (0.5, 50)


@given(st.integers(1, 9), st.data())
def test_crossing_brackets_agree_with_their_definition(length, data):
    def draw(start, end):
        if end - start == 1:
            return Tree("T", (), start, end, "w")
        cuts = [start, *sorted(data.draw(st.sets(st.integers(start + 1, end - 1), min_size=1)))]
        return Tree("X", tuple(map(draw, cuts, [*cuts[1:], end])), start, end)

    gold, predicted = draw(0, length), draw(0, length)
    assert crossing(gold, predicted) == sum(
        any(
            a.start < b.start < a.end < b.end or b.start < a.start < b.end < a.end
            for a in gold.walk()
        )
        for b in predicted.walk()
    )


def test_very_deep_trees_are_scored():
    right = "(S (NN a) " * 3000 + "(NN a)" + ")" * 3000
    left = "(S " * 3000 + "(NN a)" + " (NN a))" * 3000
    assert crossing(bracketed(right), bracketed(left)) == 2999
    assert score(sentences(right), sentences(right))["exact"] == 100


def test_a_tree_built_without_spans_is_scored():
    tree = Tree("S", (Tree("NP", (Tree("NN", word="a"),)), Tree("VB", word="b")))
    assert (
        score(sentences("(S (NP (NN a)) (VB b))"), [Sentence(["a", "b"], tree=tree)])["f1"] == 100
    )


def test_brackets_by_label_and_by_length():
    gold = sentences("(S (NP (DT a) (NN b)) (VP (VB c) (NP (NN d))) (. .))")
    predicted = sentences("(S (NP (DT a) (NN b) (VB c)) (NP (NN d)) (. .))")

    def table(by):
        rows = score(gold, predicted, by=by)[f"by_{by}"]["constituents"]
        return [(name, row["gold"], row["predicted"], row["correct"]) for name, row in rows.items()]

    assert table("label") == [("NP", 2, 2, 1), ("S", 1, 1, 1), ("VP", 1, 0, 0)]
    assert table("length") == [("1", 1, 1, 1), ("2", 2, 0, 0), ("3-6", 1, 2, 1)]


def test_raw_brackets_match_by_their_characters():
    gold = sentences("(S (NP (NN e-mail)) (VP (VB works)) (. .))", "(INTJ (UH Yes))")
    split = "(S (NP (X (NN e)) (HYPH -) (NN mail)) (VP (VB works.)))"
    assert score(gold, sentences(split, "(INTJ (UH Yes))"), raw=True)["precision"] == 80
    merged = "(S (NP (NN e-mail)) (VP (VB works)) (. .) (INTJ (UH Yes)))"
    scores = score(gold, sentences(merged), raw=True)
    assert (scores["f1"], scores["exact"], scores["sentences"]) == (75, 0, 0)
