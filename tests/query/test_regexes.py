import pytest
import regex

import srcy
from srcy.query.regexes import Regex


@pytest.mark.parametrize(
    ("java", "matched", "unmatched"),
    [
        ("a(?i)b|c", "aB C", "Ab"),
        ("(a(?i)b)c", "aBc", "aBC"),
        ("(?i)a(?-i)b", "Ab", "AB"),
        (r"\w+", "cafe", "café"),
        (r"(?U)\w+", "café", "-"),
        ("(?iu)é", "É", "e"),
        ("(?i)é|ss", "é SS", "É ß"),
        (r"(?U)\p{Alpha}+", "café", "-"),
        (r"\p{Alpha}+", "cafe", "café"),
        (r"\P{Alpha}[\W]", "éé", "aé éa"),
        (r"(?iu)\w+", "Cafe", "café"),
        (r"[,--.]|[a||b]|[(?u]", ". - | u ?", "c"),
        (r"\p{XDigit}|\(?U\w", "A Ue", "Ａ Ué"),
        (r"\0101\x{e9}\p{IsPunctuation}", "Aé«", "Aéa"),
        ("[a-z&&[^b]]", "a", "b & ["),
        (r"\p{IsGreek}\p{InGreek}", "αβ", "ab"),
        (r"\p{Lu}\P{L}", "É1", "é1 ÉÉ"),
        (r"[\p{Punct}a]+", r"a\]^-", "b «"),
        (r"\Q(?\E+", "(??", "( ?"),
        (r"(?<x>a)\k<x>(?<!b)\z", "aa", "a"),
        (r"[](|]\/", "]/ (/ |/", "a/"),
    ],
)
def test_javas_syntax_has_javas_meaning(java, matched, unmatched):
    assert list(filter(Regex(java).fullmatch, f"{matched} {unmatched}".split())) == matched.split()


@pytest.mark.parametrize(
    "java", ["[[:alpha:]]", r"(?U:\w)", r"\p{Nothing}", "a)", "(?i)a)(", "(" * 5000]
)
def test_what_is_wrong_is_refused(java):
    with pytest.raises(regex.error):
        Regex(java)


def test_an_expression_that_backtracks_without_end_is_an_error(monkeypatch):
    monkeypatch.setattr("srcy.query.regexes.SECONDS", 0.01)
    with pytest.raises(srcy.SrcyError, match=r"takes over 0\.01 s on 'aaa"):
        srcy.semgrex(r"{word:/(a|aa)+\1b/}").count(srcy.Sentence(["a" * 90 + "cb"]))
