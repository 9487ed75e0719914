"""What the rest of spaCy expects of a parser: chunks, scores, labels and a tokenizer."""

import pickle
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import srcy
from tests.ready import model_file
from tests.small import EN_SMALL, memorize

spacy = pytest.importorskip("spacy")
from spacy.tokens import Doc, DocBin  # noqa: E402
from spacy.training import Example  # noqa: E402

from srcy.interop.spacy.tokenizer import _places  # noqa: E402

TEXT = "Barack\nObama met Angela Merkel in the old town.  She gave him John's book."
CHUNKS = ["Barack\nObama", "Angela Merkel", "the old town", "She", "him", "John's book"]


def pipeline(language="en", tokenizer=None, **config):
    with_tokenizer = {
        "nlp": {"tokenizer": {"@tokenizers": "srcy.Tokenizer.v1", "model": str(tokenizer)}}
    }
    nlp = spacy.blank(language, config=with_tokenizer if tokenizer else {})
    nlp.add_pipe("srcy", config={"model": EN_SMALL, **config})
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return pipeline(tokenizer=EN_SMALL)


def texts(spans):
    return [span.text for span in spans]


@pytest.mark.parametrize("language", ["en", "xx"])
def test_noun_chunks_are_whole_and_can_be_merged(language):
    nlp = pipeline(language)
    doc = nlp(TEXT)
    assert texts(doc.noun_chunks) == CHUNKS
    assert texts(list(doc.sents)[1].noun_chunks) == CHUNKS[3:]
    assert {chunk.label_ for chunk in doc.noun_chunks} == {"NP"}
    nlp.add_pipe("merge_noun_chunks")
    assert texts(nlp(TEXT)[:3]) == ["Barack\nObama", "met", "Angela Merkel"]
    assert texts(nlp(TEXT).noun_chunks) == CHUNKS
    assert [list(nlp(text).noun_chunks) for text in ("", " \n")] == [[], []]


def test_chunks_survive_copies_and_other_processes():
    nlp = pipeline()
    (doc,) = nlp.pipe([TEXT], n_process=2)
    stored = next(DocBin(docs=[doc]).get_docs(nlp.vocab))
    for copy in (doc, stored, doc.copy(), doc[:].as_doc(), pickle.loads(pickle.dumps(doc))):
        assert texts(copy.noun_chunks) == CHUNKS


def test_a_document_with_spacys_own_labels_keeps_spacys_chunks(nlp):
    columns = {"pos": ["VERB", "ADP", "NOUN"], "heads": [0, 0, 1], "deps": ["ROOT", "prep", "pobj"]}
    doc = Doc(nlp.vocab, ["Go", "to", "room"], **columns)
    doc[1].pos_ = "NOUN"  # which UD's rules would take for a chunk
    assert texts(doc.noun_chunks) == ["room"]


def test_chunks_without_tags_are_an_error_and_not_an_empty_list():
    with pytest.raises(srcy.SrcyError, match="`tags`"):
        list(pipeline(layers=["dependencies"])(TEXT).noun_chunks)


def test_evaluate_scores_the_layers_that_are_filled(nlp):
    gold = nlp("Dogs chase red kites.")
    gold[0].tag_, gold[2].dep_ = "VB", "compound"
    examples = [Example(nlp.make_doc(gold.text), gold)]
    scores = nlp.evaluate(examples)
    names = ("tag_acc", "pos_acc", "morph_acc", "lemma_acc", "dep_uas", "dep_las", "sents_f")
    assert [scores[name] for name in names] == pytest.approx([0.8, 1, 1, 1, 1, 0.75, 1])
    assert not {"dep_las", "lemma_acc"} & pipeline(layers=["tags"]).evaluate(examples).keys()


def test_pipe_labels_are_those_of_the_layers(nlp):
    labels = set(nlp.pipe_labels["srcy"])
    assert {"NN", "NOUN", "nsubj", "ROOT", "NP"} <= labels and not {"", "root", "TOP"} & labels
    assert "NN" not in pipeline(layers=["dependencies"]).pipe_labels["srcy"]


def test_with_srcys_tokenizer_a_pipeline_gives_what_srcy_does(nlp):
    text = "We can't e-mail the 5km-long list.  It's  well-known.\n\nBye"
    expected = [(s.words, s.xpos, s.tree) for s in srcy.load(EN_SMALL)(text)]
    found = [([t for t in s if not t.is_space], s._.tree) for s in nlp(text).sents]
    assert [(texts(words), [t.tag_ for t in words], tree) for words, tree in found] == expected


@given(st.lists(st.sampled_from(["don't", "Go", ".", " ", "\n", "\r\n", "\u200b", "\xa0", "🚀"])))
def test_a_document_spells_its_text_exactly(nlp, pieces):
    assert nlp("".join(pieces)).text == "".join(pieces)


def test_words_that_do_not_spell_their_token_stay_one_token():
    sentence = srcy.Sentence(["de", "le", "vin"], text="du vin", multiword_tokens=[("du", 0, 2)])
    assert list(_places(sentence)) == [(0, 2), (3, 6)]


@pytest.mark.parametrize("own_tokenizer", [False, True])
def test_a_multiword_token_is_parsed_as_its_words_and_takes_their_head(tmp_path, own_tokenizer):
    sentence = srcy.Sentence(
        ["Falo", "de", "ele", "em", "o", "bar", "."],
        upos=["VERB", "ADP", "PRON", "ADP", "DET", "NOUN", "PUNCT"],
        heads=[0, 3, 1, 6, 6, 1, 1],
        deprels=["root", "case", "obj", "case", "det", "obl", "punct"],
        text="Falo dele no bar.",
        multiword_tokens=[("dele", 1, 3), ("no", 3, 5)],
    )
    memorize("fast", [[sentence] * 20]).save(path := tmp_path / "pt.srcy")
    nlp = pipeline("xx", own_tokenizer and path, model=str(path))
    for doc in nlp.pipe(["Falo dele no bar.", "Falo  dele no bar."]):
        assert [(t.text, t.pos_, t.dep_, t.head.text) for t in doc if not t.is_space] == [
            ("Falo", "VERB", "ROOT", "Falo"),
            ("dele", "PRON", "obj", "Falo"),
            ("no", "ADP", "case", "bar"),
            ("bar", "NOUN", "obl", "Falo"),
            (".", "PUNCT", "punct", "Falo"),
        ]


def test_the_tokenizer_travels_with_its_pipeline_and_needs_no_import(model, tmp_path):
    path = model()
    nlp = pipeline(tokenizer=path)
    path.unlink()
    assert texts(pickle.loads(pickle.dumps(nlp))("Dogs bark.")) == ["Dogs", "bark", "."]
    nlp.to_disk(tmp_path / "saved")
    program = "import spacy, sys; print(*spacy.load(sys.argv[1])('Dogs bark.'))"
    command = [sys.executable, "-c", program, tmp_path / "saved"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("Dogs bark .\n", "")


def test_chunks_are_the_same_in_a_pipeline_that_never_made_the_component(nlp):
    other = spacy.blank("en")
    stored = next(DocBin(docs=[nlp(TEXT)]).get_docs(other.vocab))
    for copy in stored, stored[:].as_doc(), pickle.loads(pickle.dumps(stored)):
        assert texts(copy.noun_chunks) == CHUNKS
    assert b"srcy" not in pickle.dumps(spacy.blank("en").vocab)
    sourced = spacy.blank("en")
    sourced.add_pipe("srcy", source=nlp)
    (doc,) = sourced.pipe([TEXT], n_process=2)
    assert texts(doc.noun_chunks) == CHUNKS


def test_a_copy_has_the_same_constituents_or_an_error(nlp):
    docs = [nlp("Dogs bark."), nlp("The old cat sleeps.")]
    for copy in Doc.from_docs(docs), docs[1][1:].as_doc(copy_user_data=True):
        with pytest.raises(srcy.SrcyError, match="no constituents"):
            copy[:]._.constituents  # noqa: B018
    assert texts(Doc.from_docs(docs).noun_chunks) == ["Dogs", "The old cat"]


def test_a_model_of_a_language_without_spaces_brings_its_tokenizer(tmp_path):
    nlp, path = spacy.blank("zh"), str(model_file("zh"))
    nlp.add_pipe("srcy", config={"model": path})
    nlp.to_disk(tmp_path)
    (expected,) = srcy.load(path)("我们喜欢北京。")
    assert len(expected.words) < 7
    for pipeline in nlp, spacy.load(tmp_path):
        assert texts(pipeline(expected.text)) == expected.words
    (sourced := spacy.blank("zh")).add_pipe("srcy", source=nlp)
    with pytest.raises(srcy.SrcyError, match="needs srcy's tokenizer"):
        sourced(expected.text)
