"""A program written against srcy 0.1.0, with every documented name, argument, setting and flag.

It passes with that release, so a failure here is a break for users: mend srcy, not this file.
tests/capi does the same for capi.pxd.
"""

import io
import json
import logging
import pickle
import runpy
import sys
from pathlib import Path

import pytest

import srcy
from tests.systems import UNDER_WINE

FIXTURES = Path(__file__).parents[1] / "fixtures"
CONLLU, BRACKETS = FIXTURES / "tiny.conllu", FIXTURES / "tiny.mrg"
# It knows those two files by heart, so its parses do not hang on near-ties.
MODEL = FIXTURES / "format-1" / "accurate.srcy"

LAYERS = ["tags", "morphology", "lemmas", "dependencies", "constituents", "confidence"]
DOGS = ["Dogs", "bark", "."]
DOGS_TREE = "(TOP (S (NP (NNS Dogs)) (VP (VBP bark)) (. .)))"
DOGS_ROWS = (
    "1\tDogs\tdog\tNOUN\tNNS\tNumber=Plur\t2\tnsubj\t_\t_\n"
    "2\tbark\tbark\tVERB\tVBP\tTense=Pres\t0\troot\t_\tSpaceAfter=No\n"
    "3\t.\t.\tPUNCT\t.\t_\t2\tpunct\t_\t_\n\n"
)
BAD_ROW = "1\tLoop\t_\t_\t_\t_\t1\tdep\t_\t_\n\n"
SMALL = {"epochs": 1, "hidden": 8, "tagger_hidden": 8, "token_width": 8, "affix_buckets": 64}
SMALL |= {"tagger_epochs": 1, "tokenizer": False}


@pytest.fixture(scope="module")
def parser():
    return srcy.load(model=MODEL, layers=LAYERS)


@pytest.fixture
def command(capsys, monkeypatch, tmp_path):
    """Runs `python -m srcy` in this process, in an empty folder, and gives its standard output."""
    monkeypatch.chdir(tmp_path)

    def run(line, stdin="", code=0):
        names = {"MODEL": MODEL, "CONLLU": CONLLU, "BRACKETS": BRACKETS}
        monkeypatch.setattr(sys, "argv", ["srcy", *(str(names.get(x, x)) for x in line.split())])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as stop:
            runpy.run_module("srcy", run_name="__main__")
        out, err = capsys.readouterr()
        assert (stop.value.code or 0) == code, err
        return out

    return run


def test_the_public_names():
    names = "Parser Sentence SrcyError Token Tree get_include load read score train write"
    assert set(names.split()) <= set(srcy.__all__)
    assert all(callable(getattr(srcy, name)) for name in names.split())
    assert isinstance(srcy.__version__, str)
    assert Path(srcy.get_include(), "srcy", "capi.pxd").is_file()


def test_the_bundled_models():
    for bundled in (srcy.load(), srcy.load("en-accurate"), srcy.load("en-fast")):
        assert isinstance(bundled, srcy.Parser)
        assert bundled.layers == (*LAYERS[:-1], "entities")  # as CHANGELOG.md says
        assert bundled("She sings.")[0].deprels == ["nsubj", "root", "punct"]


def test_parser(parser, tmp_path):
    assert parser.layers == tuple(LAYERS)
    assert [s.words for s in parser(text="Dogs bark.\n\nRun!")] == [DOGS, ["Run", "!"]]
    errors = []
    for on_error in ("skip", errors.append):
        piped = parser.pipe(texts=["Run!", 3], threads=2, batch_size=1, on_error=on_error)
        assert [len(sentences) for sentences in piped] == [1, 0]
        many = parser.parse_many(sentences=[3, DOGS], threads=2, batch_size=1, on_error=on_error)
        assert [s.heads for s in many] == [[2, 0, 2]]
    assert [isinstance(error, srcy.SrcyError) for error in errors] == [True, True]
    with pytest.raises(srcy.SrcyError):
        list(parser.pipe([3], on_error="stop"))

    tagged = parser.parse(words=DOGS, upos=["VERB", "_", "_"], xpos=["VB", "_", "_"])
    assert (tagged.upos[::2], tagged.xpos[::2]) == (["VERB", "PUNCT"], ["VB", "."])
    assert parser.parse(tagged).upos == ["NOUN", "VERB", "PUNCT"]
    assert next(parser.parse_many([tagged], keep_tags=True)).upos == tagged.upos

    parser.save(path=tmp_path / "m.srcy")
    for copy in (srcy.load(str(tmp_path / "m.srcy")), pickle.loads(pickle.dumps(parser))):
        assert copy.parse(DOGS) == parser.parse(DOGS)
    with pytest.raises(srcy.SrcyError):
        srcy.load(tmp_path / "absent.srcy")


def test_sentence(parser):
    (s,) = parser("Dogs bark.")
    assert (s.text, s.sent_id, s.comments, s.deps, s.misc) == ("Dogs bark.", None, [], None, None)
    assert (s.words, s.lemmas) == (DOGS, ["dog", "bark", "."])
    assert (s.upos, s.xpos) == (["NOUN", "VERB", "PUNCT"], ["NNS", "VBP", "."])
    assert s.feats == ["Number=Plur", "Tense=Pres", "_"]
    assert (s.heads, s.deprels) == ([2, 0, 2], ["nsubj", "root", "punct"])
    assert [0 <= chance <= 1 for chance in s.confidences] == [True] * 3
    assert (s.children(position=1), s.subtree(position=1)) == ([0, 2], [0, 1, 2])
    text, start, end, words = token = s.tokens[1]
    assert token == srcy.Token(text="bark", start=5, end=9, words=["bark"])
    assert (token.text, token.start, token.end, token.words) == (text, start, end, words)
    assert s.to_brackets() == DOGS_TREE
    assert s.to_svg().startswith("<svg")
    assert "image/svg+xml" in s._repr_mimebundle_()  # Jupyter's call


def test_a_sentence_of_ones_own():
    leaves = (srcy.Tree("VB", (), 0, 1, "do"), srcy.Tree(label="RB", start=1, end=2, word="n't"))
    columns = {
        "words": ["do", "n't"],
        "lemmas": ["do", "not"],
        "upos": ["AUX", "PART"],
        "xpos": ["VB", "RB"],
        "feats": ["_", "Polarity=Neg"],
        "heads": [0, 1],
        "deprels": ["root", "advmod"],
        "deps": ["0:root", "1:advmod"],
        "misc": ["A=b", "_"],
        "confidences": [0.5, 0.25],
        "text": "don't",
        "sent_id": "a",
        "comments": ["# note"],
    }
    tree = srcy.Tree("VP", children=leaves, start=0, end=2, confidence=0.75)
    s = srcy.Sentence(**columns, tree=tree, multiword_tokens=[("don't", 0, 2)])
    expected = columns | {
        "tokens": [{"text": "don't", "start": 0, "end": 5, "words": ["do", "n't"]}],
        "extra_rows": ["1-2\tdon't" + "\t_" * 8],
        "new_paragraph": False,
        "space_after": True,
    }
    found = s.to_dict()
    assert {key: found[key] for key in expected} == expected
    assert found["tree"]["brackets"] == "(TOP (VP (VB do) (RB n't)))"
    (span,) = found["tree"]["spans"]
    assert span.items() >= {"label": "VP", "start": 0, "end": 2, "confidence": 0.75}.items()
    s.sent_id, s.tree = "b", None
    assert sorted(s.to_conllu().splitlines()) == [
        "",
        "# note",
        "# sent_id = b",
        "# text = don't",
        "1\tdo\tdo\tAUX\tVB\t_\t0\troot\t0:root\tA=b|Confidence=0.500",
        "1-2\tdon't" + "\t_" * 8,
        "2\tn't\tnot\tPART\tRB\tPolarity=Neg\t1\tadvmod\t1:advmod\tConfidence=0.250",
    ]


def test_tree(parser):
    tree = parser.parse(DOGS).tree
    assert (tree.label, tree.start, tree.end, tree.word, tree.words) == ("S", 0, 3, None, DOGS)
    assert 0 <= tree.confidence <= 1
    assert [child.label for child in tree.children] == ["NP", "VP", "."]
    assert [node.label for node in tree.walk()] == ["S", "NP", "NNS", "VP", "VBP", "."]
    assert [phrase.label for phrase in tree.constituents()] == ["S", "NP", "VP"]
    assert [phrase.words for phrase in tree.constituents("NP", "VP")] == [["Dogs"], ["bark"]]
    rules = Path(srcy.__file__).parent / "grammar" / "english.rules"
    assert [h.word for h in (tree.head(), tree.head("english"), tree.head(rules=rules))] == [
        "bark"
    ] * 3
    assert tree.to_brackets() == f"(TOP {tree})" == DOGS_TREE
    assert tree.to_svg().startswith("<svg")
    assert "image/svg+xml" in tree._repr_mimebundle_()


@pytest.mark.parametrize("name", ["conllu", "brackets", "jsonl", "tokens"])
def test_read_and_write_each_format(parser, tmp_path, name):
    srcy.write(sentences=[parser.parse(DOGS)], path=tmp_path / "a.gz", format=name)
    assert [s.words for s in srcy.read(path=tmp_path / "a.gz", format=name)] == [DOGS]


def test_read_with_an_encoding_and_errors(tmp_path, caplog):
    path = tmp_path / "a.conllu"
    path.write_text(BAD_ROW + DOGS_ROWS, encoding="utf-16")
    errors = []
    assert len(list(srcy.read(tmp_path, None, "utf-16", errors.append))) == len(errors) == 1
    with caplog.at_level(logging.WARNING, logger="srcy"):
        assert len(list(srcy.read(path, encoding="utf-16", on_error="skip"))) == 1
    assert "a.conllu:1" in caplog.text
    with pytest.raises(srcy.SrcyError, match=r"a\.conllu:1"):
        list(srcy.read(path, encoding="utf-16", on_error="stop"))


def test_score(parser):
    gold, predicted = parser("Dogs bark."), parser("Dogs bark.")
    predicted[0].heads, predicted[0].deprels = [2, 0, 1], ["nsubj:pass", "root", "punct"]
    scores = srcy.score(gold=gold, predicted=predicted, by="label", raw=True)
    perfect = "precision recall f1 exact upos xpos feats lemmas words sentences"
    assert {scores[key] for key in perfect.split()} == {100}
    assert scores["uas"] == scores["las"] == pytest.approx(200 / 3)
    row = {"f1": 100, "precision": 100, "recall": 100, "gold": 1, "predicted": 1, "correct": 1}
    assert scores["by_label"]["dependencies"]["nsubj"] == row
    assert scores["by_label"]["constituents"]["NP"] == row
    scores = srcy.score(gold, predicted, punctuation=False, by="length")
    assert (scores["las"], scores["by_length"]["dependencies"]["root"]) == (100, row)


@pytest.mark.parametrize(
    "preset",
    [
        *("fast", "accurate", "zhou-flat", "zhou-hierarchical"),
        *("kuncoro-tanh", "kuncoro-cube", "kuncoro-lstm"),
    ],
)
def test_train_each_preset(preset):
    data = BRACKETS if preset.startswith("zhou") else CONLLU
    folds = {} if preset in ("fast", "accurate") else {"jackknife": 2}
    parsed = srcy.train(preset, data, **SMALL, **folds).parse(DOGS)
    assert len(parsed.tree.words if data is BRACKETS else parsed.heads) == 3


def test_train_with_every_argument_and_setting(tmp_path):
    (tmp_path / "vectors.txt").write_text("the 1 2 3 4\n. 4 3 2 1\n", encoding="utf-8")
    settings = SMALL | {
        **{"patience": 1, "select_by": "uas", "batch_size": 10, "optimizer": "adagrad"},
        **{"learning_rate": 0.01, "weight_decay": 0.01, "l2": 1e-6, "clip": 2, "seed": 1},
        **{"input_dropout": 0.1, "hidden_dropout": 0.1, "word_dropout": 0.1, "dropout_masks": 2},
        **{"jackknife": 0, "word_vectors": tmp_path / "vectors.txt", "threads": 1},
        **{"scorer": "cube", "output": "flat", "word_width": 4, "feature_width": 4},
        **{"encoder_layers": 1, "encoder_width": 4, "vocabulary": 100, "swap": False},
        **{"head_rules": "english", "table_megabytes": 1},
        "dependency_features": "s0.word q0.tag s1.left.label s0.right.tag s0.left2.word "
        "s7.right2.tag q7.word",
        "constituent_features": "s0.word s0.left.label s0.right.tag s0.only.label s1.first.word "
        "s1.last.tag q0.word",
        "tagger_features": "-2.word 0.word +1.word",
        "morphology_features": "0.word 0.tag",
    }
    arguments = {
        "preset": "fast",
        "train": [(CONLLU, 2), list(srcy.read(BRACKETS))],
        "dev": CONLLU,
        "checkpoint": tmp_path / "run.checkpoint",
        "encoding": "utf-8",
        "on_error": "skip",
    }
    first = srcy.train(**arguments, resume=False, **settings)
    assert first.layers == tuple(LAYERS[:-1])
    assert srcy.train(**arguments, resume=True, **settings).parse(DOGS) == first.parse(DOGS)
    for init, optimizer in ((first, "adadelta"), (MODEL, "adamw")):
        tuned = srcy.train(None, CONLLU, None, init=init, epochs=1, optimizer=optimizer)
        assert tuned.layers == first.layers


def test_workspace_owner():
    from srcy.capi import WorkspaceOwner

    with WorkspaceOwner(srcy.load(MODEL, layers=["tags"])) as owner:
        assert isinstance(owner, WorkspaceOwner)
    owner.close()


def test_nltk(parser):
    pytest.importorskip("nltk")
    s = parser.parse(DOGS)
    assert s.tree.to_nltk().pos() == [("Dogs", "NNS"), ("bark", "VBP"), (".", ".")]
    assert srcy.Tree.from_nltk(tree=s.tree.to_nltk()) == s.tree
    assert next(s.to_dependency_graph().triples()) == (("bark", "VERB"), "nsubj", ("Dogs", "NOUN"))


def test_spacy(tmp_path):
    spacy = pytest.importorskip("spacy")
    nlp = spacy.blank("en")
    nlp.add_pipe("srcy", config={"model": str(MODEL), "layers": LAYERS[:-1]})
    nlp.to_disk(tmp_path)
    (doc,) = spacy.load(tmp_path).pipe(["Dogs bark."])
    dogs = doc[0]
    assert (dogs.pos_, dogs.tag_, str(dogs.morph)) == ("NOUN", "NNS", "Number=Plur")
    assert (dogs.lemma_, dogs.dep_, dogs.head.dep_) == ("dog", "nsubj", "ROOT")
    assert [span.label_ for span in doc[:]._.constituents] == ["S", "NP", "VP"]
    assert doc[:]._.tree.to_brackets() == DOGS_TREE


@pytest.mark.skipif(UNDER_WINE, reason="Dask's clock never starts under Wine")
def test_dask(parser, command):
    bag = pytest.importorskip("dask.bag")
    distributed = pytest.importorskip("distributed")
    from srcy.cluster import parse_bag

    parsed = parse_bag(texts=bag.from_sequence(["Dogs bark."]), parser=parser)
    assert parsed.compute(scheduler="sync") == [parser("Dogs bark.")]
    Path("a.txt").write_text("Dogs bark.", encoding="utf-8")
    with distributed.LocalCluster(
        n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        command(f"parse a.txt --model MODEL -o out/ --cluster {cluster.scheduler_address}")
    assert Path("out/a.conllu").read_text(encoding="utf-8").endswith(DOGS_ROWS)


def test_srcy_parse(command):
    out = command("parse --model MODEL", "Dogs bark.")
    assert "# sent_id = srcy-1\n" in out
    assert out.endswith(DOGS_ROWS)
    inputs = {"text": "Dogs\nbark.", "lines": "Dogs bark.", "tokens": "Dogs bark ."}
    inputs |= {"jsonl": '{"text": "Dogs bark."}', "conllu": DOGS_ROWS, "brackets": DOGS_TREE}
    for name, text in inputs.items():
        line = f"parse - --model MODEL --from {name} --to brackets --threads 2"
        assert command(line, text) == DOGS_TREE + "\n"
    record = json.loads(
        command("parse --model MODEL --from jsonl --to jsonl", '{"n": 1, "text": "Run!"}')
    )
    assert (record["n"], record["sentences"][0]["heads"]) == (1, [0, 1])

    Path("a.conllu").write_text(BAD_ROW + DOGS_ROWS.replace("NOUN", "VERB"), encoding="utf-16")
    line = "parse a.conllu --model MODEL --encoding utf-16 --layers tags,dependencies,confidence"
    command(f"{line} --on-error stop", code=1)
    command(f"{line} --on-error skip --keep-tags --to conllu --output b.conllu.xz")
    (kept,) = srcy.read("b.conllu.xz")
    assert (kept.upos[0], kept.tree, kept.misc[0][:11]) == ("VERB", None, "Confidence=")
    command("parse CONLLU --model MODEL -o out/ --to jsonl")
    assert len(list(srcy.read("out/tiny.jsonl"))) == len(list(srcy.read(CONLLU)))
    command("parse --no-such-flag", code=2)


def test_srcy_train(command):
    small = " ".join(f"{key}={value}" for key, value in SMALL.items())
    Path("a.conllu").write_text(BAD_ROW + CONLLU.read_text(encoding="utf-8"), encoding="utf-8")
    command(
        f"train --preset fast --train a.conllu:2 BRACKETS --dev CONLLU BRACKETS --set {small} "
        "--set seed=1 --resume --encoding utf-8 --on-error skip -o a.srcy"
    )
    command("train --init a.srcy --train CONLLU --train BRACKETS --set epochs=1 --output b.srcy")
    assert srcy.load("b.srcy").layers == tuple(LAYERS[:-1])


def test_srcy_evaluate_and_score(command):
    Path("gold.conllu").write_text("# text = Dogs bark.\n" + DOGS_ROWS, encoding="utf-8")
    Path("other.conllu").write_text(DOGS_ROWS.replace("2\tpunct", "1\tpunct"), encoding="utf-8")
    flags = "--no-punct --json --encoding utf-8 --on-error stop"
    scores = json.loads(command(f"evaluate gold.conllu --model MODEL --raw --by length {flags}"))
    assert (scores["las"], scores["words"], "by_length" in scores) == (100, 100, True)
    scores = json.loads(command(f"score gold.conllu other.conllu --by label {flags}"))
    assert (scores["las"], "by_label" in scores) == (100, True)
    assert "66.67" in command("score gold.conllu other.conllu")


def test_srcy_draw(command):
    flags = "--model MODEL --from text --encoding utf-8 --on-error stop"
    text = command(f"draw {flags} --to text --tree constituents", "Dogs bark.")
    assert ("VP" in text, "nsubj" in text) == (True, False)
    text = command("draw --to svg --tree dependencies", DOGS_ROWS)
    assert ("<svg" in text, "nsubj" in text) == (True, True)
    command("draw BRACKETS --to html -o a")
    command("draw BRACKETS --output b.html")
    assert all("<html" in Path(name).read_text(encoding="utf-8") for name in ("a", "b.html"))


def test_srcy_bench_info_and_version(command):
    result = json.loads(
        command("bench CONLLU --model MODEL --json --encoding utf-8 --on-error stop")
    )
    keys = "srcy processor kernels blas model text load_seconds passes single_sentence"
    assert set(keys.split()) <= set(result)
    assert {"from", "layers", "threads", "words", "words_per_second"} <= set(result["passes"][0])
    assert "constituents" in command("info MODEL")
    assert "en-accurate" in command("info")
    assert command("--version") == f"srcy {srcy.__version__}\n"
    assert "parse" in command("--help")
