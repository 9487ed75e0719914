import re

import pytest

import srcy
from srcy import Sentence, SrcyError

SENTENCE = Sentence(
    ["Her", "dogs", "were", "fed", "by", "Ann"],
    lemmas=["she", "dog", "be", "feed", "by", "Ann"],
    upos=["PRON", "NOUN", "AUX", "VERB", "ADP", "PROPN"],
    xpos=["PRP$", "NNS", "VBD", "VBN", "IN", "NNP"],
    feats=["Number[psor]=Sing", "Number=Plur", "Number=Plur|Tense=Past", "Tense=Past", "_", "_"],
    heads=[2, 4, 4, 0, 6, 4],
    deprels=["nmod:poss", "nsubj:pass", "aux:pass", "root", "case", "obl:agent"],
)


@pytest.mark.parametrize(
    ("pattern", "words"),
    [
        ("{word:/dog/}", ""),
        ("{ form : /dog.*/ ; lemma : dog }", "dogs"),
        ("{tag:PRP$;xpos:__;pos:/P.*/;cpos:PRON;upos!:X;deprel:nmod:poss}", "Her"),
        ("{idx:/[16]/}", "Her Ann"),
        ("{$;lemma:feed}", "fed"),
        ("{morphofeatures:{Number:Plur;Tense!:Past}}", "dogs"),
        ("{feats:{/Number.*/:Sing}}", "Her"),
        ("{feats:{Number[psor]:__}}", "Her"),
        ("{feats:{/.*/!:/.*/}}", "by Ann"),
        ("{morphofeatures:/Tense=Past/}", "fed"),
        ("{misc:{SpaceAfter:No}}", ""),
        ("{feats:{Number:__#1%n}} $++ {feats:{Number:__#1%n}}", "dogs"),
        ("{} >nsubj {}", ""),
        ("{} >nsubj:pass {}", "fed"),
        ("{} <root {}", ""),
        ("{} >>case {}", "fed Ann"),
        ("{} <<obl:agent {}", "by Ann"),
        ("{} 2<< {$}", "Her by"),
        ("{} <>case {}", "by Ann"),
        ("{} >=arc {idx:5} >=arc {idx:5}", "Ann"),
        ("{} >=arc {idx:2} >=arc {idx:3}", ""),
        ("{} >~r {idx:2} >~r {idx:3}", ""),
        ("{}=a >case {} : {$} > {}=a", "Ann"),
        ("{word:by} : {word:Bo}", ""),
        ("![{upos:/P.*/} & {idx:1} | {tag:/V.*/}]", "dogs by Ann"),
    ],
)
def test_a_pattern_finds_these_words(pattern, words):
    assert [m.span.text for m in srcy.semgrex(pattern).finditer(SENTENCE)] == words.split()


def test_names_give_positions_and_variables_text():
    [match] = srcy.semgrex("{word:/A(.*)/#1%end} <~relation=arc {}=verb").finditer(SENTENCE)
    assert [match[n] for n in ("%end", "~relation", "arc", "verb")] == ["nn", "obl:agent", 5, 3]


@pytest.mark.parametrize(
    ("marked", "cause"),
    [
        ("‸NP < DT", "expected a word in braces"),
        ("{} >obj‸", "expected a word in braces"),
        ("{lemma:be‸", "expected ';' or '}'"),
        ("{lemma‸=be}", "expected ':'"),
        ("{lemma:be ‸tag:VB}", "expected ';' or '}'"),
        ("{tag:VB‸.*}", "as a regular expression"),
        ("{tag:NN‸|NNS}", "as a regular expression"),
        ("{tag:‸/VB}", "not closed"),
        ("{‸sentiment:good}", "the attribute sentiment is not supported"),
        ("{‸#}", "{#} is not supported"),
        ("{} ‸@ {}", "@ is not supported"),
        ("{} ‸$ {}", "$ is not supported"),
        ("{} >‸+ {}", "not supported"),
        ("{}=a ‸:: uniq a", "uniq"),
        ("{} ‸2> {}", "only << and >>"),
        ("{} ‸3,2>> {}", "the least and the most"),
        ("{} $+‸obj {}", "follows no arc"),
        ("{} >>‸=arc {}", "several arcs"),
        ("{} >=a {}‸=a", "both a word and an arc"),
        ("{} !> {}‸=a", "under a '!'"),
        ("{‸lemma:{a:b}}", "no features"),
        ("{word!:/(a)/‸#1%a}", "cannot set a variable"),
    ],
)
def test_a_wrong_pattern_is_refused_at_its_place(marked, cause):
    with pytest.raises(SrcyError, match=re.escape(cause)) as caught:
        srcy.semgrex(marked.replace("‸", ""))
    assert str(caught.value).endswith("\n  " + " " * marked.index("‸") + "^")


@pytest.mark.parametrize(
    ("pattern", "layers"),
    [
        ("{word:a} . {idx:2}", ""),
        ("{lemma:a} .. {upos:X}", "tags lemmas"),
        ("{$}", "dependencies"),
        ("{feats:{A:b}} $+ {}", "morphology dependencies"),
    ],
)
def test_a_pattern_asks_for_only_the_layers_that_it_reads(pattern, layers):
    assert srcy.semgrex(pattern).layers == tuple(layers.split())


def test_a_treebanks_sentence_may_have_no_features(tmp_path):
    (tmp_path / "a.conllu").write_text("1\tHi\thi\tINTJ\tUH\t_\t0\troot\t_\t_\n")
    assert srcy.semgrex("{feats:{Tense!:Past}}").count(srcy.read(tmp_path / "a.conllu")) == 1
