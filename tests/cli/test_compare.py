import itertools
import json
import re
from xml.etree import ElementTree

import pytest

import srcy
from tests.small import BRACKETS, CONLLU
from tests.systems import any_name

GOLD = "(S (NP-SBJ (DT The) (NN cat)) (VP (VBD sat) (PP (IN on) (NP (PRP it)))) (. .))"
RELABELLED = "(S (NP (DT The) (NN cat)) (VP (VBD sat) (SBAR (IN on) (NP (NN it)))) (. .))"
REGROUPED = "(S (NP (DT The) (NN cat)) (VP (VP (VBD sat) (IN on)) (NP (PRP it))) (. .))"


@pytest.fixture
def file(tmp_path):
    def written(name, *lines):
        (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
        return tmp_path / name

    return written


@pytest.fixture
def changed(file):
    """The dependency fixture, with the first match of each text replaced."""

    def written(name, *changes):
        text = CONLLU.read_text()
        for old, new in changes:
            assert old in text
            text = text.replace(old, new, 1)
        return file(name, text)

    return written


@pytest.fixture
def drawn(cli, tmp_path):
    """Gives {section: [{caption: the marked labels}]}, with None for a tree that is not drawn."""

    def marks(figure):
        image = re.search("<svg.*</svg>", figure, re.DOTALL)
        if not image:
            return None
        shapes = itertools.pairwise(ElementTree.fromstring(image[0]).iter())
        return sorted(text.text for box, text in shapes if box.get("class") == "mark")

    def run(*arguments):
        assert cli("compare", *arguments, "-o", tmp_path / "page.html").code == 0
        sections = (tmp_path / "page.html").read_text(encoding="utf-8").split("<h2")[1:]
        return {
            re.search(">(.*?)<", section)[1]: [
                {
                    re.search("<figcaption>(.*?)<", figure)[1]: marks(figure)
                    for figure in article.split("<figure>")[1:]
                }
                for article in section.split("<article>")[1:]
            ]
            for section in sections
        }

    return run


def figures(cli, *arguments):
    return json.loads(cli("compare", *arguments, "--json").out)


def test_the_scores_are_those_of_score_and_the_same_every_time(cli, shared):
    files = shared / "evalb" / "gold.mrg", shared / "evalb" / "predicted.mrg"
    found = figures(cli, *files)
    scores = {name: row["a"]["score"] for name, row in found["scores"].items()}
    assert scores == json.loads(cli("score", *files, "--json").out)
    for name in ("f1", "exact", "crossing"):
        low, high = found["scores"][name]["a"]["interval"]
        assert low < scores[name] < high
    assert (found["sentences"], found) == (332, figures(cli, *files))


def test_two_systems_get_a_difference_and_a_test(cli, file):
    gold = file("gold.mrg", *[GOLD] * 5)
    scores = figures(cli, gold, file("a.mrg", *[REGROUPED] * 5), gold)["scores"]
    assert scores["f1"]["a"] == {"score": 80, "interval": [80, 80]}
    # Of the 32 ways to swap five sentences, two keep the whole difference.
    p = pytest.approx(2 / 32, abs=0.01)
    assert scores["f1"]["difference"] == {"score": 20, "interval": [20, 20], "p": p}
    assert scores["crossing"]["difference"] == {"score": -1, "interval": [-1, -1], "p": p}
    assert scores["xpos"]["difference"] == {"score": 0, "interval": [0, 0], "p": 1}


def test_the_table_has_the_figures_and_the_confusions(cli, file):
    gold, a, b = file("g.mrg", GOLD), file("a.mrg", RELABELLED), file("b.mrg", GOLD)
    lines = [" ".join(line.split()) for line in cli("compare", gold, a, b).out.splitlines()]
    assert f"B {b}" in lines
    assert "f1 80.00 [80.00, 80.00] 100.00 [100.00, 100.00] +20.00 [+20.00, +20.00] 1.0000" in lines
    assert {"PP SBAR 1 0", "PRP NN 1 0"} <= set(lines)


def test_confusions_of_relations_follow_the_options(cli, changed):
    a = changed("a.conllu", ("3\tnsubj", "3\tnsubj:pass"), ("3\tpunct", "6\tdep"))
    b = changed("b.conllu", ("3\tpunct", "3\tdep"), ("3\tobj", "3\tobl"))

    def confusions(*flags):
        rows = figures(cli, CONLLU, a, b, *flags)["confusions"]["dependencies"]
        return [tuple(row.values()) for row in rows]

    assert confusions() == [("punct", "dep", 1, 1), ("obj", "obl", 0, 1)]
    assert confusions("--subtypes", "--no-punct") == [
        ("nsubj", "nsubj:pass", 1, 0),
        ("obj", "obl", 0, 1),
    ]


def test_a_layer_that_one_system_lacks_has_no_difference(cli, tmp_path, changed):
    unlabelled = [srcy.Sentence(s.words, heads=s.heads) for s in srcy.read(CONLLU)]
    srcy.write(unlabelled, tmp_path / "b.conllu")
    files = CONLLU, changed("a.conllu", ("3\tobj", "3\tobl")), tmp_path / "b.conllu"
    found = figures(cli, *files)
    assert list(found["scores"]["uas"]) == ["a", "b", "difference"]
    assert list(found["scores"]["las"]) == ["a"]
    assert found["confusions"] == {"dependencies": [{"gold": "obj", "predicted": "obl", "a": 1}]}
    assert cli("compare", *files, "-o", tmp_path / "page.html").code == 0


def test_the_page_marks_wrong_and_missed_brackets_and_says_who_did_better(drawn, file):
    gold = file("gold.mrg", *[GOLD] * 5)
    a = file("a.mrg", GOLD, RELABELLED, GOLD, RELABELLED, REGROUPED)
    b = file("b.mrg", GOLD, GOLD, REGROUPED, REGROUPED, REGROUPED)
    one = "1 wrong, 1 missed"
    assert drawn(gold, a, b) == {
        "B has fewer errors": [{"Gold": ["PP"], f"A: {one}": ["SBAR"], "B: no errors": None}],
        "A has fewer errors": [{"Gold": ["PP"], "A: no errors": None, f"B: {one}": ["VP"]}],
        "As many errors, in different trees": [
            {"Gold": ["PP"], f"A: {one}": ["SBAR"], f"B: {one}": ["VP"]}
        ],
        "The same wrong tree in A and B": [{"Gold": ["PP"], f"A and B: {one}": ["VP"]}],
    }


def test_an_extra_bracket_is_marked_in_the_parse_and_a_missed_one_in_the_gold(drawn, file):
    a = file("a.mrg", "(S (DT The) (NN cat) (VP (X (VBD sat)) (PP (IN on) (NP (PRP it)))) (. .))")
    assert drawn(file("gold.mrg", GOLD), a) == {
        "Trees with errors": [{"Gold": ["NP-SBJ"], "A: 1 wrong, 1 missed": ["X"]}]
    }


def test_the_page_marks_the_arcs_that_las_counts_as_wrong(drawn, changed):
    changes = ("3\tnsubj", "3\tnsubj:pass"), ("3\tpunct", "6\tpunct"), ("6\tamod", "6\tcompound")
    a = changed("a.conllu", *changes)
    assert drawn(CONLLU, a) == {
        "Trees with errors": [{"Gold": ["amod", "punct"], "A: 2 wrong": ["compound", "punct"]}]
    }
    assert drawn(CONLLU, a, "--subtypes", "--no-punct") == {
        "Trees with errors": [{"Gold": ["amod", "nsubj"], "A: 2 wrong": ["compound", "nsubj:pass"]}]
    }
    assert drawn(CONLLU, CONLLU) == {}


@any_name
def test_text_stays_text(cli, file, tmp_path):
    row = "# sent_id = <b>\n# text = <i>\n1\t<i>\t_\t{0}\t_\t_\t0\t{0}\t_\t_\n"
    gold, a = file("<u>.conllu", row.format("root")), file("a.conllu", row.format("<s>\x1b[2J"))
    out = cli("compare", gold, a, "-o", tmp_path / "page.html").out
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "\x1b" not in out + page
    assert all(f"<{tag}>" not in page and f"&lt;{tag}&gt;" in page for tag in "bius")


def test_a_sentence_too_long_to_draw_is_named_and_still_scored(cli, file, tmp_path):
    gold, a = (file(f"{x}.mrg", f"({x} {'(NN a) ' * 10_001})") for x in "SX")
    assert cli("compare", gold, a, "-o", tmp_path / "page.html").code == 0
    assert "Not drawn: " in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_a_skipped_sentence_is_left_out_of_all_three(cli, changed):
    b = changed("b.conllu", ("3\tobj", "99\tobj"))
    assert f"{b}:" in cli("compare", CONLLU, CONLLU, b).err
    found = figures(cli, CONLLU, CONLLU, b, "--on-error", "skip")
    assert found["sentences"] == len(list(srcy.read(CONLLU))) - 1
    assert found["scores"]["las"]["b"]["score"] == 100


def test_bad_calls_are_refused_and_change_nothing(cli, changed, file):
    b, page = changed("b.conllu"), file("page.html", "old")
    result = cli("compare", CONLLU, CONLLU, "-o", b)
    assert (result.code, b.read_text()) == (2, CONLLU.read_text())
    result = cli("compare", CONLLU, CONLLU, changed("c.conllu", ("\tcat", "\tdog")), "-o", page)
    assert (result.code, "c.conllu:1" in result.err, page.read_text()) == (1, True, "old")
    empty = file("empty.mrg")
    assert "nothing to score" in cli("compare", empty, empty).err
    assert "has no prediction" in cli("compare", BRACKETS, empty).err
