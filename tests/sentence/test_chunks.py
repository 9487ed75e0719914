from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import srcy
from tests.grammar.strategies import dependency_trees
from tests.small import EN_SMALL

# Each word is form/UPOS/head/relation, and brackets show the chunks.
CASES = [
    "[Barack/PROPN/3/nsubj Obama/PROPN/1/flat] met/VERB/0/root [her/PRON/3/obj]",
    "[the/DET/2/det king/NOUN/6/nmod:poss of/ADP/4/case Spain/PROPN/2/nmod 's/PART/2/case"
    " son/NOUN/0/root]",
    "[a/DET/2/det cup/NOUN/0/root] of/ADP/4/case [tea/NOUN/2/nmod] and/CCONJ/6/cc"
    " [milk/NOUN/4/conj]",
    "[She/PRON/6/nsubj] is/AUX/6/cop [a/DET/6/det very/ADV/5/advmod good/ADJ/6/amod"
    " vet/NOUN/0/root]",
    "How/ADV/2/advmod big/ADJ/5/amod of/ADP/5/case [a/DET/5/det deal/NOUN/0/root]",
    "There/PRON/2/expl is/VERB/0/root [time/NOUN/2/nsubj]",
    "in/ADP/4/case front/NOUN/1/fixed of/ADP/1/fixed [us/PRON/0/root]",
    "[people/NOUN/0/root] fond/ADJ/1/amod of/ADP/4/case [it/PRON/2/obl]",
    "[Nina/PROPN/0/root] ,/PUNCT/3/punct 19/NUM/1/amod",
    "[Dr./PROPN/2/nmod:desc Lee/PROPN/0/root]",
    '[the/DET/3/det "/PUNCT/3/punct deal/NOUN/0/root "/PUNCT/3/punct]',
    '"/PUNCT/3/punct [the/DET/3/det deal/NOUN/0/root] "/PUNCT/3/punct',
    "[une/DET/2/det voiture/NOUN/0/root très/ADV/4/advmod rouge/ADJ/2/amod]",
    "[東京/PROPN/3/nmod] の/ADP/1/case [家/NOUN/0/root]",
    "[三/NUM/3/nummod 本/NOUN/1/clf 書/NOUN/0/root]",
]


@pytest.mark.parametrize("case", CASES)
def test_a_chunk_is_a_noun_with_its_close_modifiers(case):
    items = case.split()
    words, upos, heads, deprels = zip(*(item.strip("[]").split("/") for item in items), strict=True)
    sentence = srcy.Sentence(words, upos=upos, heads=map(int, heads), deprels=deprels)
    starts = [at for at, item in enumerate(items) if item[0] == "["]
    ends = [at + 1 for at, item in enumerate(items) if item[-1] == "]"]
    assert [(c.start, c.end) for c in sentence.noun_chunks()] == [*zip(starts, ends, strict=True)]


def test_chunks_of_running_text_have_its_spelling():
    (sentence,) = srcy.load(EN_SMALL)("I'm reading John's well-known book in New York.")
    assert list(map(str, sentence.noun_chunks())) == ["I", "John's well-known book", "New York"]


@given(dependency_trees(), st.data())
def test_chunks_never_overlap_and_hold_every_noun(heads, data):
    labels = st.sampled_from(["amod", "nmod", "nmod:poss", "flat", "obj", "case", "punct"])
    deprels = [data.draw(labels) for _ in heads]
    size = len(heads)
    sentence = srcy.Sentence(['"'] * size, upos=["NOUN"] * size, heads=heads, deprels=deprels)
    chunks = sentence.noun_chunks()
    assert all(a.end <= b.start for a, b in pairwise(chunks))
    inside = {at for chunk in chunks for at in range(chunk.start, chunk.end)}
    assert inside >= {at for at, label in enumerate(deprels) if label not in ("flat", "case")}


def test_a_missing_layer_is_named_and_no_words_have_no_chunks():
    with pytest.raises(srcy.SrcyError, match="no heads"):
        srcy.Sentence(["a"], upos=["NOUN"]).noun_chunks()
    with pytest.raises(srcy.SrcyError, match="UPOS"):
        srcy.Sentence(["a"], heads=[0], deprels=["root"]).noun_chunks()
    assert srcy.Sentence([]).noun_chunks() == []
