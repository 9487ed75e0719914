import _thread
import csv
import itertools
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import srcy
from srcy import Sentence, SrcyError
from srcy.query.conditions import Label
from tests.small import CONLLU

ROW = Sentence(["a"] * 300)


@pytest.mark.parametrize(
    ("language", "treebank"), [("tregex", "masc/dev.mrg.gz"), ("semgrex", "ewt/dev.conllu.gz")]
)
def test_counts_are_corenlps(shared, language, treebank):
    sentences = list(srcy.read(shared / "data" / treebank))
    with (shared / "search" / f"{language}.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert len(rows) >= 30
    for row in rows:
        pattern = getattr(srcy, language)(row["pattern"])
        found = pattern.count(sentences), len({id(m.sentence) for m in pattern.finditer(sentences)})
        leeway = 0.03 if "<#" in row["pattern"] else 0
        assert found == pytest.approx((int(row["nodes"]), int(row["sentences"])), leeway), row


def test_a_test_runs_once_for_each_distinct_label():
    tested = []
    pattern = srcy.Pattern(
        srcy.semgrex, "", Label("words", lambda w: tested.append(w) or w), [], ()
    )
    assert [pattern.count(Sentence(["a", "b", "a"])) for _ in range(2)] == [3, 3]
    assert tested == ["a", "b"]


def test_variables_stay_right_when_old_labels_are_forgotten():
    words = ([f"{n}x", f"{n}y", f"{n}-z"] for n in range(25_000))
    pattern = srcy.semgrex("{word:/(.*)./#1%stem} . {word:/(.*)./#1%stem}")
    assert pattern.count(map(Sentence, words)) == 25_000


def test_matches_come_lazily():
    assert next(srcy.semgrex("{idx:2}").finditer(itertools.repeat(ROW))).node == 1


def test_a_pattern_can_be_pickled_and_shared_by_threads():
    sentences, pattern = list(srcy.read(CONLLU)) * 50, srcy.semgrex("{} >> {word:/.*s/}")
    copy = pickle.loads(pickle.dumps(pattern))
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(copy.count, [sentences] * 8)) == {pattern.count(sentences)} != {0}


def test_nesting_without_names_does_not_take_exponential_time():
    pattern = "{} .. (" * 40 + "{word:b}" + ")" * 40
    assert srcy.semgrex(pattern).count(ROW) == 0


def test_a_pattern_that_would_never_end_can_be_interrupted(request):
    # A shell's background job starts with Ctrl-C ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    names = "abcdefgh"
    text = " : ".join(f"{{}}={name}" for name in names * 2) + " : {word:b}"
    pattern, timer = srcy.semgrex(text), threading.Timer(0.2, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        pattern.count(ROW)
    assert pattern.count(Sentence(["b"])) == 1


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("(" * 51 + "{}" + ")" * 51, "limit of 50 brackets"),
        ("{} " + "> {} " * 2000, "limit of 2,000 conditions"),
        ("{} <> (" * 40 + "{}" + ")" * 40, "limit of 2,000 conditions"),
        ("{}" + " " * 100_000, "limit of 100,000 characters"),
    ],
    ids=range(4),
)
def test_a_pattern_past_a_limit_is_refused(text, limit):
    with pytest.raises(SrcyError, match=limit):
        srcy.semgrex(text)


def test_the_deepest_pattern_compiles():
    pattern = srcy.tregex("__ ![< X | < Y ?< (" * 25 + "__" + ")]" * 25)
    assert pattern.count(Sentence(["a"], tree=srcy.Tree("X", word="a"))) == 2


def test_too_many_matches_in_a_sentence_are_refused_and_can_still_be_counted():
    pattern = srcy.semgrex("{} : {}=a : {}=b")
    with pytest.raises(SrcyError, match="limit of 200,000 matches"):
        next(pattern.finditer(ROW))
    assert pattern.count(ROW) == 300


@pytest.mark.parametrize(
    ("pattern", "columns", "cause"),
    [
        (srcy.tregex("NP"), {}, "layer `constituents`"),
        (srcy.semgrex("{} > {}"), {}, "layer `dependencies`"),
        (srcy.semgrex("{lemma:a}"), {}, "layer `lemmas`"),
        (srcy.semgrex("{feats:{A:b}}"), {"lemmas": ["a", "b"]}, "layer `morphology`"),
        (srcy.semgrex("{upos:X}"), {"upos": ["X"]}, "one for each word"),
        (srcy.semgrex("{} << {}"), {"heads": [2, 1]}, "cycle"),
        (srcy.semgrex("{} << {}"), {"heads": [0, 3]}, "out of range"),
        (srcy.semgrex("{} << {}"), {"heads": [0]}, "2 words have 1 heads"),
    ],
)
def test_a_sentence_that_cannot_be_searched_is_an_error(pattern, columns, cause):
    sentence = Sentence(["a", "b"])
    for name, values in columns.items():
        setattr(sentence, name, values)
    with pytest.raises(SrcyError, match=cause):
        pattern.count([Sentence([]), sentence])


def test_what_is_not_a_sentence_is_a_type_error():
    with pytest.raises(TypeError, match="not a list"):
        srcy.tregex("NP").count([[ROW]])


def test_lark_is_loaded_only_for_a_pattern_and_the_engine_never():
    program = """import sys, srcy.query
assert "lark" not in sys.modules
srcy.tregex("NP")
assert "lark" in sys.modules and "numpy" not in sys.modules"""
    subprocess.run([sys.executable, "-c", program], check=True)
