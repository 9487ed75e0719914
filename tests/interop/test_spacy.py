"""The spaCy component, against the real library. It is found through its entry point."""

import pickle
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import srcy
from srcy.model.file import DEFAULT_MODEL
from tests.small import CONLLU, EN_SMALL, memorize

spacy = pytest.importorskip("spacy")
from spacy.matcher import DependencyMatcher  # noqa: E402
from spacy.tokens import Doc, DocBin  # noqa: E402

TEXT = "The quick fox didn't jump over Dr. Smith's fence. It slept."


def pipeline(model, *before, **config):
    nlp = spacy.blank("en")
    for name in before:
        nlp.add_pipe(name)
    nlp.add_pipe("srcy", config={"model": str(model), **config})
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return pipeline(EN_SMALL)


def annotation(doc):
    columns = [
        (t.text, t.tag_, t.pos_, str(t.morph), t.lemma_, t.head.i, t.dep_, t.is_sent_start)
        for t in doc
    ]
    return columns, [str(sentence._.tree) for sentence in doc.sents]


def sentences(doc):
    return [sentence.text for sentence in doc.sents]


def test_the_entry_point_is_enough_and_costs_other_pipelines_little():
    program = """
import spacy, sys
nlp = spacy.blank("en")
assert "srcy.parser" not in sys.modules
nlp.add_pipe("srcy", config={"model": sys.argv[1], "layers": ["dependencies"]})
print(*[token.dep_ for token in nlp("Dogs bark.")])
"""
    done = subprocess.run([sys.executable, "-c", program, EN_SMALL], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("nsubj ROOT punct\n", "")


def test_the_default_model_is_that_of_load(nlp):
    assert nlp.get_factory_meta("srcy").default_config["model"] == DEFAULT_MODEL


def test_every_layer_is_what_srcy_gives_for_spacys_tokens(nlp):
    doc = nlp(f"{TEXT} We're gonna e-mail 5km-long notes (twice) to the U.S. Army.")
    assert [t.text for t in doc] == [t.text for t in nlp.make_doc(doc.text)]
    assert sentences(doc)[:2] == [TEXT.removesuffix(" It slept."), "It slept."]
    parser = srcy.load(EN_SMALL)
    for span in doc.sents:
        expected = parser.parse([token.text for token in span])
        assert [t.tag_ for t in span] == expected.xpos
        assert [t.pos_ for t in span] == expected.upos
        assert [t.lemma_ for t in span] == expected.lemmas
        assert [set((str(t.morph) or "_").split("|")) for t in span] == [
            set(feats.split("|")) for feats in expected.feats
        ]
        assert [0 if t.head == t else t.head.i - span.start + 1 for t in span] == expected.heads
        assert [t.dep_ for t in span] == [d.replace("root", "ROOT") for d in expected.deprels]
        assert span._.tree == expected.tree
    assert (doc[5].text, doc[5].morph.get("VerbForm"), doc[2].head) == ("jump", ["Inf"], doc[5])


def test_constituents_are_labelled_spans(nlp):
    doc = nlp("Close the old door. The dog  saw a cat.")
    first, second = doc.sents
    assert [(c.label_, c.text) for c in second._.constituents] == [
        ("S", "The dog  saw a cat."),
        ("NP", "The dog"),
        ("VP", "saw a cat"),
        ("NP", "a cat"),
    ]
    assert doc[:]._.constituents == first._.constituents + second._.constituents
    assert str(second._.constituents[2]._.tree) == "(VP (VBD saw) (NP (DT a) (NN cat)))"
    assert str(doc[6:9]._.tree) == "(TOP (NN dog) (VBD saw))"
    assert doc[7:8]._.tree is doc[0:0]._.tree is None
    chain = nlp("I want to sleep.")[2:4]._.constituents
    assert [c._.tree.label for c in chain] == [c.label_ for c in chain] == ["S", "VP", "VP"]


def test_constituents_follow_tokens_that_are_merged_later(nlp):
    doc = nlp("The old dog saw a cat.")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:3], attrs={"TAG": "NN"})
    doc = Doc(nlp.vocab).from_bytes(doc.to_bytes())
    assert [c.text for c in doc[:]._.constituents][1:] == ["The old dog", "saw a cat", "a cat"]
    assert doc[:]._.tree.words == [token.text for token in doc]


def test_whitespace_is_attached_as_spacy_attaches_it_and_changes_no_word(nlp):
    doc, plain = nlp("\n Dogs  bark\n\nCats\tsleep. \n"), nlp("Dogs bark\n\nCats sleep.")
    assert sentences(doc) == ["\n Dogs  bark\n\n", "Cats\tsleep. \n"]
    spaces = [token for token in doc if token.is_space]
    assert [t.head.text for t in spaces] == ["Dogs", "Dogs", "bark", "Cats", "."]
    assert {(t.tag_, t.pos_, t.dep_, t.lemma_ == t.text) for t in spaces} == {
        ("_SP", "SPACE", "dep", True)
    }
    assert annotation(doc)[1] == annotation(plain)[1]


def test_boundaries_that_are_set_stand_and_the_rest_are_found(nlp):
    doc = nlp.make_doc("It rained. We left. They stayed home. \n I slept.")
    doc[3].is_sent_start = False
    doc[8].is_sent_start = doc[10].is_sent_start = True
    assert sentences(nlp(doc)) == ["It rained. We left.", "They stayed", "home.", "\n I slept."]


_TOKENS = st.tuples(
    st.sampled_from(["Dogs", "bark", ".", "?", "\n\n", " ", "\u200b", "12 500", "🚀", "(", "_"]),
    st.booleans(),
    st.sampled_from([None, None, True, False]),
)


@given(st.lists(st.lists(_TOKENS, max_size=12), max_size=4))
def test_any_batch_of_tokens_gets_one_tree_a_sentence(nlp, batch):
    def make(rows):
        words, spaces, starts = ([row[i] for row in rows] for i in range(3))
        return Doc(nlp.vocab, words, spaces, sent_starts=starts)

    for rows, doc in zip(batch, nlp.pipe(map(make, batch)), strict=True):
        assert sentences(doc) == sentences(nlp(make(rows)))
        assert all(
            row[2] in (None, t.is_sent_start) for row, t in zip(rows[1:], doc[1:], strict=True)
        )
        for sentence in doc.sents:
            assert [t for t in sentence if t.dep_ == "ROOT"] == [sentence.root]
            assert all(sentence.root in (t, *t.ancestors) for t in sentence)
            words = [t.text for t in sentence if not t.is_space]
            assert (sentence._.tree.words if words else []) == words


def test_a_long_document_and_its_neighbours_in_a_batch_come_out_whole(nlp):
    before, long, empty, after = nlp.pipe([TEXT, f"{TEXT}\n\n" * 1200, "", TEXT])
    assert (len(empty), list(empty.sents)) == (0, [])
    assert annotation(before) == annotation(after) == annotation(nlp(TEXT))
    assert len(list(long.sents)) == 2400
    assert list(long.sents)[-1]._.tree == list(before.sents)[-1]._.tree


def test_pipe_gives_srcy_whole_batches_lazily(nlp, monkeypatch):
    sizes = []

    def parse_many(parser, batch, inner=srcy.Parser.parse_many):
        sizes.append(len(batch))
        return inner(parser, batch)

    monkeypatch.setattr(srcy.Parser, "parse_many", parse_many)
    docs = nlp.pipe(["Dogs bark."] * 25, batch_size=10)
    next(docs)
    assert sizes == [10]
    assert (len(list(docs)), sizes) == (24, [10, 10, 5])


def test_an_error_handler_loses_only_the_document_at_fault(model, monkeypatch):
    nlp, dropped = pipeline(model(), "sentencizer"), []
    monkeypatch.setattr("srcy.parser.inputs.MAX_WORDS", 3)
    texts = ["Dogs bark", "far too many words", "We stay"]
    with pytest.raises(srcy.SrcyError, match="limit"):
        list(nlp.pipe(texts))
    nlp.set_error_handler(lambda name, pipe, docs, error: dropped.extend(d.text for d in docs))
    assert [doc.text for doc in nlp.pipe(texts)] == texts[::2]
    assert dropped == texts[1:2]


def test_two_processes_give_what_one_does(nlp):
    texts = [TEXT, "", "Close the door.\n\nNow!", " "] * 3
    expected = list(map(annotation, nlp.pipe(texts)))
    assert list(map(annotation, nlp.pipe(texts, n_process=2, batch_size=2))) == expected


def test_everything_survives_each_serialisation_of_a_doc(nlp):
    doc = nlp(TEXT)
    stored = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes())
    copies = [
        next(stored.get_docs(spacy.vocab.Vocab())),
        Doc(spacy.vocab.Vocab()).from_bytes(doc.to_bytes()),
        doc.copy(),
    ]
    assert all(annotation(copy) == annotation(doc) for copy in copies)


def test_a_custom_model_travels_with_its_pipeline(model, tmp_path):
    path = model()
    nlp = pipeline(path, layers=["tags", "constituents"])
    expected = annotation(nlp(TEXT))
    path.unlink()
    nlp.to_disk(tmp_path / "saved")
    nlp.to_disk(tmp_path / "saved")
    copies = [
        spacy.load(tmp_path / "saved"),
        type(nlp).from_config(nlp.config).from_bytes(nlp.to_bytes()),
        pickle.loads(pickle.dumps(nlp)),
    ]
    assert all(annotation(copy(TEXT)) == expected for copy in copies)
    assert copies[-1].get_pipe("srcy").name == "srcy"
    with pytest.raises(srcy.SrcyError, match="there is no model"):
        pipeline(path)(TEXT)


def test_displacy_and_the_dependency_matcher_work(nlp):
    doc = nlp("The dog chased a cat.")
    assert ">nsubj<" in spacy.displacy.render(doc, jupyter=False)
    doc.spans["sc"] = doc[:]._.constituents
    assert "VP" in spacy.displacy.render(doc, "span", jupyter=False)
    matcher = DependencyMatcher(nlp.vocab)
    verb = {"RIGHT_ID": "verb", "RIGHT_ATTRS": {"LEMMA": "chase", "POS": "VERB"}}
    thing = {"LEFT_ID": "verb", "REL_OP": ">", "RIGHT_ID": "it", "RIGHT_ATTRS": {"DEP": "obj"}}
    matcher.add("chasing", [[verb, thing]])
    assert [tokens for _, tokens in matcher(doc)] == [[2, 4]]


def test_layers_that_are_left_out_stay_as_they_were(model):
    nlp = pipeline(model(), layers=["dependencies"])
    doc = nlp(Doc(nlp.vocab, ["Dogs", "bark", "."], tags=["a", "b", "c"]))
    assert [(t.tag_, t.dep_) for t in doc] == [("a", "nsubj"), ("b", "ROOT"), ("c", "punct")]
    assert not any(map(doc.has_annotation, ["POS", "MORPH", "LEMMA"]))
    with pytest.raises(srcy.SrcyError, match="no constituents"):
        _ = doc[:]._.tree
    with pytest.raises(srcy.SrcyError, match="no layer 'arcs'"):
        pipeline(model(), layers=["arcs"])


def test_a_model_with_no_tokenizer_needs_sentences_to_be_set(model):
    with pytest.raises(srcy.SrcyError, match="sentencizer"):
        pipeline(model("zhou-flat"))("Dogs bark.")
    doc = pipeline(model("zhou-flat"), "sentencizer")("Dogs bark. Dogs bark.")
    assert annotation(doc)[1] == ["(S (NP (NNS Dogs)) (VP (VBP bark)) (. .))"] * 2
    assert not any(map(doc.has_annotation, ["LEMMA", "DEP"]))


def test_tags_and_features_that_are_not_universal_are_kept(tmp_path):
    treebank = list(srcy.read(CONLLU))
    for sentence in treebank:
        sentence.upos = [tag.replace("NOUN", "Nc") for tag in sentence.upos]
        sentence.feats = ["pl|a=b=c" if tag == "Nc" else "_" for tag in sentence.upos]
        sentence.xpos = None
    memorize("fast", treebank).save(tmp_path / "odd.srcy")
    dogs, bark, _ = pipeline(tmp_path / "odd.srcy")("Dogs bark.")
    assert (dogs.tag_, dogs.pos_, str(dogs.morph)) == ("Nc", "", "a=b_c|pl=Yes")
    assert (bark.tag_, bark.pos_, str(bark.morph)) == ("VERB", "VERB", "")
