"""Where a pattern's meaning is easy to get subtly wrong."""

import pytest

import srcy

WORDS = srcy.Sentence(["a", "b", "cafe\u0301"], heads=[0, 1, 1], deprels=["root", "x", "y"])


def test_a_negated_name_is_any_other_word():
    found = srcy.semgrex("{}=a > {}=b > !{}=b").finditer(WORDS)
    assert [(match["a"], match["b"]) for match in found] == [(0, 1), (0, 2)]
    assert srcy.semgrex("{}=a < ({} > {}=a >x !{}=a)").count(WORDS) == 1


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("{} >=e {}=x >~e {}=y", "both a label and an arc"),
        ("{} >~e {} >=e {}", "both a label and an arc"),
        ("{} > {}=b > !{word:a}=b", "a negated b takes no attribute"),
    ],
)
def test_what_would_mean_something_else_is_refused(pattern, cause):
    with pytest.raises(srcy.SrcyError, match=cause):
        srcy.semgrex(pattern)


@pytest.mark.parametrize(
    ("pattern", "count"),
    [
        ("@NP", 1),
        ("@/^NP$/", 1),
        ("NP", 0),
        (r"/(?U)^\p{Alpha}+$/ !< __", 2),
        (r"/(?iu)^\w+$/ !< __", 1),
        ("-LRB-", 1),
        (r"-LRB- < /^\($/", 1),
        ("S <+/VP/ VB", 1),
        ("S <+/NP/ VB", 0),
    ],
)
def test_tregex_reads_labels_as_corenlp_does(tmp_path, pattern, count):
    tree = "(S (NP^S (NN café)) (VP (VP (VB go)) (-LRB- -LRB-)))"
    (tmp_path / "a.mrg").write_text(tree, encoding="utf-8")
    assert srcy.tregex(pattern).count(srcy.read(tmp_path / "a.mrg")) == count


def test_a_pattern_matches_decomposed_text():
    assert srcy.semgrex("{word:café}").count(WORDS) == 1


def test_a_literal_is_made_plain_and_a_regular_expression_keeps_its_sense():
    words = srcy.Sentence(["of", "ﬁve", "cafe\u0301"])
    counts = [
        srcy.semgrex(f"{{word:{x}}}").count(words) for x in ("ﬁve", "/.*[ﬁ]/", "/cafe\u0301/")
    ]
    assert counts == [1, 0, 1]
