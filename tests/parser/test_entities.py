import json
import pickle
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import srcy
from srcy import Sentence, SrcyError
from srcy.grammar.entities import bio_tags, entities_in
from srcy.model import container, file
from srcy.model.parameters import Parameters
from srcy.parser import model_of
from srcy.sentence.entities import entity_tags
from tests import entities
from tests.small import BY_HEART, CONLLU, memorize, mixed, small_corpus, untrained

TEXT = "Ann Lee bought and sold Acme in Oslo"
FOUND = [("Ann Lee", "PER"), ("Acme", "ORG"), ("Oslo", "LOC")]


def named(sentence):
    return [(entity.text, entity.label) for entity in sentence.entities]


@pytest.fixture
def model(tmp_path):
    entities.parser().save(path := tmp_path / "my.srcy")
    return path


def test_entities_are_a_default_layer_of_spans(model):
    (sentence,) = srcy.load(model)(f"  {TEXT}")
    assert named(sentence) == FOUND
    assert sentence.entities[0] == srcy.Span(0, 2, "Ann Lee", 2, 9, "PER")
    assert sentence.span(0, 2).label is None
    assert srcy.load(model).parse(["Dogs", "bark"]).entities == []
    assert srcy.load(model, layers=["tags"])(TEXT)[0].entities is None
    assert named(srcy.load(model, layers=["entities"], precision="float32")(TEXT)[0]) == FOUND
    assert named(pickle.loads(pickle.dumps(sentence))) == FOUND


@pytest.mark.parametrize("name", ["a.conllu", "a.jsonl", "a.csv", "a.parquet"])
def test_every_format_keeps_them(model, cli, tmp_path, name):
    if name.endswith("parquet"):
        pytest.importorskip("pyarrow")
    assert cli("parse", "--model", model, "-o", tmp_path / name, stdin=TEXT).code == 0
    (sentence,) = srcy.read(tmp_path / name)
    assert named(sentence) == FOUND
    for other in "b.conllu", "b.jsonl", "b.tsv":
        srcy.write([sentence], tmp_path / other)
        assert [named(reread) for reread in srcy.read(tmp_path / other)] == [FOUND]


def test_how_each_format_spells_them(model, cli):
    def output(*options):
        return cli("parse", "--model", model, *options, stdin=TEXT).out

    notes = [line.split("\t")[9] for line in output().splitlines() if line[:1].isdigit()]
    assert notes[:3] == ["NER=B-PER", "NER=I-PER", "_"]
    assert json.loads(output("--to", "jsonl"))["entities"] == [
        {"label": label, "start": start, "end": end}
        for start, end, label in [(0, 2, "PER"), (5, 6, "ORG"), (7, 8, "LOC")]
    ]
    column = [line.rpartition(",")[2] for line in output("--to", "csv").splitlines()]
    assert column[:4] == ["ner", "B-PER", "I-PER", "O"]
    assert "NER=B-PER|Confidence=" in output("--layers", "dependencies,entities,confidence")


def test_a_treebanks_notes_stay_until_entities_replace_them():
    sentence = Sentence(["Oslo", "Ann"], misc=["NER=S-ORG|A=b", "XNER=B-LOC"])
    assert named(sentence) == [("Oslo", "ORG")]
    assert "NER=S-ORG|A=b" in entities.with_layers("tags").parse(sentence).to_conllu()
    sentence.entities = [(1, 2, "PER")]
    rows = sentence.to_conllu().splitlines()
    assert [row.split("\t")[9] for row in rows[:2]] == ["A=b", "XNER=B-LOC|NER=B-PER"]
    stale = Sentence(["Dogs", "bark"], misc=["NER=B-PER", "_"])
    assert "NER" not in entities.parser().parse(stale).to_conllu()


@pytest.mark.parametrize(
    "given", [[(0, 3, "A")], [(1, 1, "A")], [(0, 2, "A"), (1, 2, "B")], [(0, 1, "A|B")]]
)
def test_impossible_entities_are_refused(given):
    with pytest.raises(SrcyError, match="entity"):
        Sentence(["a", "b"], entities=given)


@pytest.mark.parametrize(
    "rows",
    [
        "# sent_id = 1\n# text = # Ann Lee O\n#\tO\nAnn\tB-PER\nLee\tI-PER\nO\tO\n",
        "1\t#\tO\t-\t-\n2\tAnn\tB-PER\t-\tme\n3\tLee\tI-PER\t-\tme\n4\tO\tO\t-\t-\r\n\r\n",
        "# sent_id = S-1\n# title = Jackie O\n# O\nAnn B-PER\nLee I-PER\nO O\n",
        "-DOCSTART- -X- O O\n\n# SYM O O\nAnn NNP I-NP I-PER\nLee NNP I-NP I-PER\nO UH O O",
    ],
)
def test_iob2_is_read_as_people_have_it(tmp_path, rows):
    (tmp_path / "a.iob2").write_bytes(rows.encode())
    (sentence,) = srcy.read(tmp_path / "a.iob2")
    assert (sentence.words, named(sentence)) == (["#", "Ann", "Lee", "O"], [("Ann Lee", "PER")])


def test_a_number_in_conll_2003_is_a_word(tmp_path):
    (tmp_path / "a.iob2").write_text("1 CD B-NP O\n\nWin NN B-NP O\n2 CD I-NP O\n")
    found = [(s.words, s.entities) for s in srcy.read(tmp_path / "a.iob2")]
    assert found == [(["1"], []), (["Win", "2"], [])]


def test_a_bad_row_of_iob2_is_named_and_iob2_is_not_written(tmp_path):
    (tmp_path / "a.iob2").write_text("Ann\tB-PER\n\nBob\tB-PER\nleft\n")
    with pytest.raises(SrcyError, match=r"a.iob2:4: the row 'left' is not a word and its tag"):
        list(srcy.read(tmp_path / "a.iob2"))
    with pytest.raises(SrcyError, match="cannot write IOB2"):
        srcy.write([], tmp_path / "a.iob2")


@pytest.mark.parametrize("spread", [0.3, 30, np.nan])
def test_any_weights_give_well_formed_entities(spread):
    model = untrained(small_corpus("fast", [entities.treebank()]))
    bias = model.parameters["morphology.entities.bias"]
    noise = np.random.default_rng(0).normal(0, 1, bias.shape) * spread
    model.parameters.assign({"morphology.entities.bias": bias + noise + [0, 0, 0, 1, 1, 1, -1]})
    for sentence in srcy.Parser(model, ["entities"]).parse_many(mixed(60)):
        tags = entity_tags(sentence)
        assert tags == bio_tags(entities_in(tags), len(tags))


def test_the_decoder_finds_the_best_well_formed_tags():
    """With no weights, each word's scores are the bias."""
    model = untrained(small_corpus("fast", [entities.treebank()]))
    names, weights = model.vocabulary.entities.labels, dict(model.parameters)
    weights["morphology.entities.weights"] = 0 * weights["morphology.entities.weights"]
    paths = [p for p in product(names, repeat=3) if list(p) == bio_tags(entities_in(p), 3)]
    for bias in np.random.default_rng(0).normal(0, 1, (12, len(names))).astype(np.float32):
        biased = replace(model, parameters=Parameters(weights | {"morphology.entities.bias": bias}))
        found = entity_tags(srcy.Parser(biased, ["entities"]).parse(["a", "b", "c"]))
        scores = dict(zip(names, bias.tolist(), strict=True))
        best = max(sum(map(scores.get, path)) for path in paths)
        assert sum(map(scores.get, found)) == pytest.approx(best)


def test_a_treebank_that_lacks_a_label_or_the_layer_does_not_teach_against_it():
    people = entities.treebank()
    for sentence in people:
        sentence.entities = [entity for entity in sentence.entities or () if entity.label == "PER"]
    plain = [entities.sentence(rows, tagged=False) for rows in entities.ROWS]
    parser = memorize("fast", [entities.treebank(), (people, 3), (plain, 3)], epochs=12)
    assert named(parser.parse(TEXT.split())) == FOUND


def test_fine_tuning_adds_entities_and_keeps_them(trained, tmp_path):
    (path := tmp_path / "a.iob2").write_text("Dogs\tB-PET\nbark\tO\n\nAnn\tB-PER\nleft\tO\n")
    tuned = srcy.train(None, path, path, init=trained("fast"), **BY_HEART | {"epochs": 12})
    assert named(tuned.parse(["Dogs", "bark"])) == [("Dogs", "PET")]
    assert model_of(tuned).scores["a.iob2, from gold words"] == {"entities": 100.0}
    again = srcy.train(None, [CONLLU], init=entities.parser(), epochs=1)
    assert named(again.parse(TEXT.split())) == FOUND


def test_a_model_with_misplaced_tags_is_refused(model):
    header, arrays = container.read("model", model)
    header["vocabulary"]["entities"][3][1] = "I-A"
    with pytest.raises(SrcyError, match="not a B and an I for each label"):
        file.from_bytes(container.pack("model", header, arrays))


def test_scores_count_whole_entities_with_the_golds_labels():
    def side(*spans):
        return [Sentence(["a", "b", "c"], entities=found) for found in spans]

    gold = side([(0, 2, "PER"), (2, 3, "LOC")], None)
    found = side([(0, 1, "PER"), (1, 2, "DATE"), (2, 3, "LOC")], [(0, 1, "PER")])
    scores = srcy.score(gold, found, by="label")
    assert scores["entities"] == 2 * 100 / 5
    assert scores["by_label"]["entities"]["PER"]["predicted"] == 2
    # Where a sentence says that it has none, one that says nothing was not labelled.
    assert srcy.score(gold + side([]), found + side(None)) == {"entities": 50}


def test_entities_are_aligned_in_raw_text():
    gold = Sentence(["New", "York", "wins"], entities=[(0, 2, "LOC")])
    found = [Sentence(["NewYork"], entities=[(0, 1, "LOC")]), Sentence(["wins"], entities=[])]
    assert srcy.score([gold], found, raw=True)["entities"] == 100


def test_chunks_and_phrases_cut_no_entity():
    sentence = entities.sentence(
        "We PRON 2:nsubj, met VERB 0:root, at ADP 5:case, the DET 5:det, Bank PROPN 2:obl B-ORG, "
        "of ADP 7:case I-ORG, Ann PROPN 5:nmod I-ORG, and CCONJ 9:cc I-ORG, Bob PROPN 7:conj I-ORG"
    )
    assert [chunk.text for chunk in sentence.noun_chunks()] == ["We", "the Bank of Ann and Bob"]
    assert sentence.phrase(6).text == "Bank of Ann and Bob"
    sentence.entities = None
    assert (len(sentence.noun_chunks()), sentence.phrase(6).text) == (4, "Ann")


def test_a_phrase_has_no_outer_punctuation_case_or_conjunct():
    sentence = entities.sentence(
        "( PUNCT 6:punct, just ADV 6:advmod, in ADP 6:case, the DET 6:det, “ PUNCT 6:punct, "
        "town NOUN 0:root, ” PUNCT 6:punct, or CCONJ 9:cc, village NOUN 6:conj, ) PUNCT 6:punct"
    )
    assert [sentence.phrase(word).text for word in (5, 8, 0)] == ["the “ town ”", "village", "("]


def test_a_phrase_closes_its_brackets_and_stops_at_a_crossing_arc():
    words, labels = ["Acme", "(", "“", "A", ".", "”", ")", "."], ["root", *["punct"] * 7]
    labels[3] = "appos"
    assert Sentence(words, heads=[0, 4, 4, 1, 4, 4, 4, 1], deprels=labels).phrase(0).end == 7
    crossing = Sentence(["A", "parcel", "came", "today", "from", "Oslo"], heads=[2, 3, 0, 3, 6, 2])
    assert crossing.phrase(1).text == "A parcel"


def test_semgrex_and_pictures_have_them(model, cli, tmp_path):
    pattern = srcy.semgrex("{} >nsubj {ner:PER}=who >obj {ner!:O}")
    assert pattern.layers == ("dependencies", "entities")
    matches = pattern.finditer(entities.parser()(TEXT))
    assert [match.sentence.phrase(match["who"]).text for match in matches] == ["Ann Lee"]
    srcy.write(entities.treebank(), gold := tmp_path / "gold.conllu")
    assert cli("search", "--semgrex", "{ner:ORG}", "--count", gold) == (0, "5\n", "")
    srcy.write(entities.treebank()[-1:], none := tmp_path / "a.conllu")
    assert cli("search", "--semgrex", "{ner:ORG}", "--count", none, gold) == (0, "5\n", "")
    search = "search", "--model", model, "--semgrex", "{}=verb >nsubj {}=who", "--to", "jsonl"
    row = json.loads(cli(*search, stdin=TEXT).out)
    assert (row["left"], row["lemma"], row["right"]) == ("Ann Lee", "bought", TEXT[15:])
    assert [row["names"]["who"][key] for key in ("tag", "phrase")] == ["PROPN", "Ann Lee"]
    for target, sign in ("text", "Lee     I-PER"), ("svg", ">PER<"), ("latex", "I-PER"):
        assert sign in cli("draw", "--model", model, "--to", target, stdin=TEXT).out


def test_spacy_gets_them_unless_it_has_its_own(model):
    spacy = pytest.importorskip("spacy")
    nlp = spacy.blank("en")
    nlp.add_pipe("srcy", config={"model": str(model)})
    docs = nlp.pipe(["Dogs bark", TEXT.replace(" ", "  ", 1)])
    found = [[(" ".join(e.text.split()), e.label_) for e in doc.ents] for doc in docs]
    assert found == [[], FOUND]
    nlp.add_pipe("entity_ruler", first=True).add_patterns([{"label": "X", "pattern": "sold"}])
    assert [entity.label_ for entity in nlp(TEXT).ents] == ["X"]
