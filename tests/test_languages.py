"""The models under models/ give the same through every interface."""

import pickle
from xml.etree import ElementTree

import pytest

import srcy
from srcy.capi import WorkspaceOwner
from srcy.jobs.language import language_of
from srcy.model.packages import OFFERED
from tests.capi import binding
from tests.capi.test_results import described
from tests.ready import model_file

TEXTS = {
    "en-large": "The children go to the market with their mother. She does not buy any bread.",
    "de": "Die Kinder gehen mit ihrer Mutter zum Markt. Sie kauft heute kein Brot.",
    "es": "Los niños van al mercado con su madre. Ella no compra el pan.",
    "fr": "Les enfants vont au marché avec leur mère. Elle n'achète pas de pain.",
    "it": "I bambini vanno al mercato con la madre. Lei non compra il pane.",
    "ja": "子供たちは母と市場へ行きました。彼女はパンを買いませんでした。",
    "ko": "아이들은 어머니와 함께 시장에 갔다. 그녀는 빵을 사지 않았다.",
    "nl": "De kinderen gaan met hun moeder naar de markt. Zij koopt geen brood.",
    "pt": "As crianças vão ao mercado com a mãe. Ela não gosta do pão.",
    "ru": "Дети идут на рынок с мамой. Она не покупает хлеб.",
    "zh": "孩子們跟母親一起去市場。她没有买到面包。",
}


@pytest.fixture(scope="module", params=OFFERED)
def path(request):
    return model_file(request.param)


@pytest.fixture(scope="module")
def parser(path):
    return srcy.load(path)


@pytest.fixture
def text(path):
    return TEXTS[path.stem]


def test_it_finds_the_sentences_and_their_words(parser, text):
    sentences = parser(text)
    assert len(sentences) == 2 and all(len(sentence.words) >= 5 for sentence in sentences)
    assert all(text[t.start : t.end] == t.text for s in sentences for t in s.tokens)
    assert all(s.upos[s.heads.index(0)] == "VERB" for s in sentences)


def test_a_pickle_holds_the_whole_model(parser, text):
    assert pickle.loads(pickle.dumps(parser))(text) == parser(text)


def test_the_cython_interface_agrees(parser, text):
    sentences, wanted = parser(text), {*binding.TOKENS, "upos", "heads", "deprels"}
    out = binding.Output(wanted, sentence=2, word=99, spelling=999)
    extras = binding.Extras(["lemmas", "lemma_spellings"], 99, lemma_spelling=999)
    with WorkspaceOwner(parser) as owner:
        assert binding.texts_call(owner, [text])(out, extras) == binding.Status.OK
        found = described(owner, out.results())
    names = ("words", "upos", "heads", "deprels")
    assert found == [{"item": 0} | {name: getattr(s, name) for name in names} for s in sentences]
    spellings, spans = bytes(extras.results()["lemma_spellings"]), extras.results()["lemmas"]
    lemmas = [spellings[start:end].decode() for start, end in spans[: out.word_count]]
    assert lemmas == [lemma for sentence in sentences for lemma in sentence.lemmas]


def test_spacy_agrees(path, parser, text):
    spacy = pytest.importorskip("spacy")
    import srcy.interop.spacy  # noqa: F401

    tokenizer = {"@tokenizers": "srcy.Tokenizer.v1", "model": str(path)}
    nlp = spacy.blank("xx", config={"nlp": {"tokenizer": tokenizer}})
    nlp.add_pipe("srcy", config={"model": str(path)})
    doc = nlp(text)
    assert doc.text == text and list(doc.noun_chunks)
    for span, parsed in zip(doc.sents, parser(text), strict=True):
        assert (span.text, span.root.text) == (parsed.text, parsed.words[parsed.heads.index(0)])


def test_dask_agrees(parser, text):
    bags = pytest.importorskip("dask.bag")
    from srcy.cluster import parse_bag

    assert parse_bag(bags.from_sequence([text]), parser).compute(scheduler="sync") == [parser(text)]


def test_a_picture_has_every_word(parser, text):
    for sentence in parser(text):
        assert set(sentence.words) <= set(ElementTree.fromstring(sentence.to_svg()).itertext())


def test_its_text_is_known_for_its_language(path, text):
    assert language_of(text) == path.stem[:2]
