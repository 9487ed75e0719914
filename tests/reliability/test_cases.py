"""Kinds of input that have broken other parsers."""

import io
import itertools
import json
import multiprocessing
import os
import pickle
import sys

import nltk
import pytest

import srcy
from srcy.cli.main import main
from tests.reliability.new_words import NewWords
from tests.reliability.processes import PATIENCE
from tests.reliability.routes import conllu, rows
from tests.small import CONLLU, EN_SMALL, mixed, small_corpus, untrained

BRIEF = {"epochs": 1, "jackknife": 0, "tokenizer": False}
DOGS = conllu("# sent_id = a", "# text = Dogs bark", "1 Dogs 2 nsubj", "2 bark 0 root")


def leaves(brackets):
    return [len(nltk.Tree.fromstring(line).leaves()) for line in brackets.splitlines()]


def test_brackets_in_tokens(route):
    batch = [["Bring", "form(s)", "(", "signed", ")", ":-)"], ["))", "\\", "((a", "\\)", "[", "}"]]
    assert leaves(route.words(batch, "brackets")) == [6, 6]
    parsed = route.read(route.words(batch))
    assert [s.words for s in parsed] == [s.tree.words for s in parsed] == batch


def test_a_bracket_and_its_treebank_spelling_are_one_word(route):
    batch = [["Tea", a, "hot", b, "cools"] for a, b in ("()", ("-LRB-", "-RRB-"))]
    plain, spelled = route.read(route.words(batch, model=EN_SMALL))
    assert plain.xpos[1::2] == ["-LRB-", "-RRB-"]
    assert (plain.xpos, plain.heads, plain.deprels) == (
        spelled.xpos,
        spelled.heads,
        spelled.deprels,
    )


def test_spaces_in_a_token(route):
    batch = [["We", "sold", f"12{space}500", "mugs"] for space in " \u00a0\u202f\u3000"]
    assert [s.words for s in route.read(route.words(batch))] == batch
    assert leaves(route.words(batch, "brackets")) == [4] * 4


def test_spaces_in_a_token_are_learned(route, shared):
    gold = list(itertools.islice(srcy.read(shared / "data/vtb/train.conllu.gz"), 40))
    srcy.write(gold, path := route.folder / "vtb.conllu")
    parser = route.train("fast", path, epochs=1)
    assert any(" " in word for word in parser._model.vocabulary.words)
    parsed = route.read(route.treebank(path, model=parser))
    assert [s.words for s in parsed] == [s.words for s in gold]
    assert any(" " in word for s in parser(gold[0].text) for word in s.words)


def test_nothing_to_parse(route):
    for text in ("", " \t\n", "\ufeff\r\n\u00a0\u200b\0"):
        for to in ("conllu", "brackets", "jsonl"):
            assert route.text(text, to, "fast") == ""
    results = route.texts(["Go.", "", "Stop."])
    assert [[s["text"] for s in result] for result in results] == [["Go."], [], ["Stop."]]


def test_a_sentence_of_no_words_keeps_its_place(english):
    assert [s.words for s in english.parse_many([["a"], [], ["b"]])] == [["a"], [], ["b"]]


@pytest.mark.parametrize("model", ["zhou-hierarchical", "kuncoro-lstm", "accurate"])
def test_a_very_long_sentence(route, model):
    words = ["figs", "and"] * 3000
    (result,) = route.read(route.words([words], model=model))
    assert result.words == words
    assert result.tree.words == words if result.heads is None else result.heads.count(0) == 1
    assert pickle.loads(pickle.dumps(result)) == result


@pytest.mark.parametrize(
    "tree",
    ["(S " * 3000 + "(NN a)" + ")" * 3000, "(S (NN a) " * 3000 + "(NN b)" + ")" * 3000],
    ids=["unary", "branching"],
)
def test_a_deep_tree(route, tree):
    path = route.file("deep.mrg", tree)
    (gold,) = srcy.read(path)
    assert gold.to_brackets() == f"(TOP {tree})"
    assert pickle.loads(pickle.dumps(gold)) == gold
    assert route.score(path, path)["f1"] == 100
    parser = route.train("zhou-hierarchical", path, **BRIEF)
    (parsed,) = route.read(route.treebank(path, "jsonl", parser), "jsonl")
    assert parsed.tree.words == gold.words


def test_tokenizer_blow_up(route):
    texts = ["Why" + piece * (20000 // len(piece)) for piece in ("?", ".", "a@", "http://", "'s")]
    for text, result in zip(texts, route.texts(texts), strict=True):
        assert "".join(word for sentence in result for word in sentence["words"]) == text


def test_offsets(route):
    text = "  \U0001f680 lifts (off)  now\n\n\tZoe\u0308 can’t \U0001d11e\u00a0go.  Why?"
    lines = route.text(text, "jsonl").splitlines()
    for sentences in (map(json.loads, lines), *route.texts([text])):
        tokens = [token for sentence in sentences for token in sentence["tokens"]]
        assert [(token["start"], token["end"]) for token in tokens[:2]] == [(2, 3), (4, 9)]
        assert all(text[token["start"] : token["end"]] == token["text"] for token in tokens)
        assert tokens[-1]["end"] == len(text)


def test_unusual_spaces(route):
    spaces = ["\u00a0", " \u200b ", "\u2009", "\u3000", " \ufeff ", " \u2060 ", " \u00ad "]
    text = "\n\n".join(f"We\u00a0left{space}early." for space in spaces)
    sentences = route.read(route.text(text))
    assert [s.words for s in sentences] == [["We", "left", "early", "."]] * len(spaces)
    assert {s.text for s in sentences} == {"We left early."}


def test_multiword_tokens_and_empty_nodes(route):
    given = conllu(
        *("0.1 so _ _", "1 We 4 nsubj", "2-3 can't _ _", "2 ca 4 aux", "3 n't 4 advmod"),
        *("4 stay 0 root", "4.1 stay _ _", "4.2 here _ _"),
    )
    path = route.file("gold.conllu", given)
    assert [s.to_conllu() for s in srcy.read(path)] == [given]
    parsed = rows(route.treebank(path))
    assert [row[:2] for row in parsed] == [row[:2] for row in rows(given)]
    assert [row[0] for row in parsed if row[6] != "_"] == ["1", "2", "3", "4"]
    one_wrong = route.file("other.conllu", given.replace("aux", "dep"))
    assert route.score(path, one_wrong)["las"] == 75


def test_comments(route):
    comments = ["# newpar", "#", "# note = a = b", "#\ttab ", "## 1\tx"]
    path = route.file("a.conllu", conllu(*comments, "1 # 2 dep", "2 tags 0 root"))
    output = route.treebank(path)
    assert output.splitlines()[:5] == comments
    assert [row[1] for row in rows(output)] == ["#", "tags"]


@pytest.mark.parametrize("weights", ["trained", "random"])
def test_several_roots(route, weights):
    model = EN_SMALL if weights == "trained" else srcy.Parser(untrained(small_corpus("fast"), 0, 3))
    lines = ["* * Maps ; also , trains left ; nobody came", "Go . Stop . Wait .", ". . ."]
    # The reader would refuse a cycle.
    for sentence in route.read(route.words([line.split() for line in lines], model=model)):
        assert sentence.heads.count(0) == 1
        assert [x == "root" for x in sentence.deprels] == [h == 0 for h in sentence.heads]


@pytest.mark.parametrize(
    ("name", "bad", "message"),
    [
        ("a.conllu", conllu("1 Red 2 amod", "2 kites 1 nsubj", "3 fly 0 root"), ":6: .*cycle"),
        ("a.conllu", conllu("1 Red 0 root", "2 kites 2 nsubj"), ":7: .*its own head"),
        ("a.conllu", conllu("1 Red 9 amod", "2 kites 0 root"), ":6: .*head 9"),
        ("a.conllu", conllu("1 Red -1 amod", "2 kites 0 root"), ":6: .*head -1"),
        ("a.conllu", conllu("1 Red 0 root", "2 kites 0 root"), ":6: .*2 roots"),
        ("a.mrg", "(TOP (S (NN a) (NN b))))\n", r":2: one '\)' too many"),
        ("a.mrg", "(TOP (S (NN a) (NN b))\n", r":2: .*not closed"),
    ],
    ids=["cycle", "own head", "head 9", "head -1", "two roots", "extra )", "missing )"],
)
def test_a_broken_training_tree(route, caplog, name, bad, message):
    good = DOGS if name == "a.conllu" else "(TOP (S (NN Dogs) (VB bark)))\n"
    path = route.file(name, good + bad + good)
    with pytest.raises(srcy.SrcyError, match=name + message):
        route.train("fast", path, **BRIEF)
    parser = route.train("fast", path, on_error="skip", **BRIEF)
    assert set(parser._model.vocabulary.forms) == {"Dogs", "bark"}
    assert f"skipped {path}:" in caplog.text


@pytest.mark.parametrize(("preset", "last_head"), [("fast", 2), ("kuncoro-cube", 3)])
def test_crossing_arcs(route, caplog, preset, last_head):
    crossing = conllu(
        *("1 A 2 det", "2 parcel 3 nsubj", "3 came 0 root"),
        *("4 today 3 obl", "5 from 6 case", "6 Oslo 2 nmod"),
    )
    path = route.file("a.conllu", crossing * 2 + DOGS)
    parser = route.train(preset, path, **BRIEF | {"epochs": 20})
    assert parser.parse(next(srcy.read(path))).heads == [2, 3, 0, 3, 6, last_head]
    assert ("a.conllu: changed 2 of 3 trees" in caplog.text) == (preset != "fast")


SAVED = {
    "BOM": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "more blank lines": lambda text: "\n" + text.replace("\n\n", "\n\n \t\n\n"),
    "no final blank line": lambda text: text.rstrip("\n"),
    "spaces at line ends": lambda text: text.replace("_\n", "_ \t\n").replace(")\n", ") \n"),
    "joined files": lambda text: text.replace("\n\n", "\n\n\ufeff"),
}


@pytest.mark.parametrize(
    ("name", "clean"),
    [
        ("a.conllu", DOGS + conllu("1 Café 0 root")),
        ("a.mrg", "( (S (NN Dogs)\n  (VB bark)))\n\n( (NN Café))\n\n"),
        ("a.tok", "Dogs bark\n\nCafé\n"),
    ],
    ids=["conllu", "brackets", "tokens"],
)
def test_files_as_windows_saves_them(route, name, clean):
    expected = route.treebank(route.file(name, clean))
    for change, saved in SAVED.items():
        found = route.treebank(route.file(name.upper(), saved(clean)))
        assert found.replace(name.upper(), name) == expected, change
    for encoding in ("cp1252", "utf-16-le"):
        path = route.file(name, clean.encode(encoding))
        with pytest.raises(srcy.SrcyError, match=f"{name}:.*--encoding"):
            route.treebank(path)
        assert route.treebank(path, encoding=encoding) == expected


def test_running_text_as_windows_saves_it(route):
    clean = "Dogs\nbark.\n\nThe café shut\n"
    expected = route.text(clean, model="fast")
    for change, saved in SAVED.items():
        assert route.text(saved(clean), model="fast") == expected, change


def test_columns_separated_by_spaces(route):
    with pytest.raises(srcy.SrcyError, match=r"a\.conllu:3: the columns are separated by spaces"):
        route.treebank(route.file("a.conllu", DOGS.replace("\t", "   ")))


def test_the_outer_bracket(route):
    trees = ["(S (NP (NNS Dogs)) (VP (VBP bark)))", "(S (NP (NN Tea)) (VP (VBZ cools)) (. .))"]
    gold, models = route.file("gold.mrg", "\n".join(trees)), []
    for wrapper, between in (
        ("{}", " "),
        ("( {} )", "\n"),
        ("(ROOT {})", ""),
        ("(TOP {})", "\n\n"),
    ):
        text = between.join(map(wrapper.format, trees))
        path = route.file("a.mrg", text.replace(" (V", "\n    (V") if "\n" in between else text)
        assert {route.score(gold, path)[key] for key in ("f1", "exact", "xpos")} == {100}
        models.append(pickle.dumps(route.train("zhou-flat", path, **BRIEF)))
    assert len(set(models)) == 1


def test_one_word_trees_and_unary_chains(route):
    trees = "(TOP (SYM *))\n(TOP (SBAR (S (VP (VP (VB Run))))))\n(TOP (NN a) (NP (NN b)))\n"
    parser = route.train("zhou-hierarchical", route.file("a.mrg", trees * 2), jackknife=0)
    assert route.words([["*"], ["Run"], ["a", "b"]], "brackets", parser) == trees
    (other,) = route.read(route.words([["Run", "*", "new"] * 9], "brackets", parser), "brackets")
    labels = {node.label for node in other.tree.walk() if node.children}
    assert labels <= {"TOP", "SBAR", "S", "VP", "NP"}


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_workers(trained, cli, model, tmp_path, method):
    if method not in multiprocessing.get_all_start_methods():
        pytest.skip(f"this system cannot {method}")
    parser, batch = trained("accurate"), mixed(40)
    expected = [parser.parse(words) for words in batch]
    command = ["parse", str(CONLLU), "--model", str(model("accurate"))]
    output = cli(*command).out
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map_async(parser.parse, batch, 10).get(PATIENCE) == expected
        assert pool.apply_async(main, [[*command, "-o", str(tmp_path / "a")]]).get(PATIENCE) == 0
    assert (tmp_path / "a").read_text("utf-8") == output


def test_pickling(trained, english):
    copy = pickle.loads(pickle.dumps(srcy.Parser(trained("fast")._model, ["tags"])))
    assert copy.layers == ("tags",)
    assert copy("Dogs bark.")[0].upos == ["NOUN", "VERB", "PUNCT"]
    among_many = [
        english("Tea cools.")[0],
        english("Tea cools.\n\n" * 500)[250],
        list(english.parse_many([["Tea", "cools", "."]] * 500))[250],
    ]
    for sentence in among_many:
        assert pickle.loads(data := pickle.dumps(sentence)) == sentence
        assert len(data) < 3000


@pytest.mark.parametrize("source", ["python", "text", "lines", "conllu", "brackets"])
def test_endless_new_words(trained, model, monkeypatch, source):
    forms = {"conllu": conllu("1 {} 0 root"), "brackets": "(X {})\n"}
    stream = NewWords(forms.get(source, "{}\n\n"))
    if source == "python":
        assert all(trained("fast").pipe(stream))
    else:
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(stream)))
        # A second thread's workspace is made once, and may come at any time.
        options = ["--from", source, "--threads", "1", "-o", os.devnull]
        assert main(["parse", "--model", str(model()), *options]) == 0
    objects, size = stream.growth()
    assert objects < 0.1
    assert size < 8


def test_the_measure_sees_words_that_are_kept():
    stream = NewWords("{}")
    assert len(list(stream)) > 1000
    assert stream.growth()[0] > 0.5 or not sys.getallocatedblocks()


@pytest.mark.parametrize("model", ["fast", "accurate", "kuncoro-lstm"])
def test_batch_and_order(trained, model):
    parser, batch = trained(model), mixed(200)
    expected = [parser.parse(words) for words in batch]
    assert list(parser.parse_many(batch)) == expected
    assert list(parser.parse_many(batch, batch_size=7)) == expected
    assert list(parser.parse_many(batch, batch_size=7, threads=2)) == expected
    assert list(parser.parse_many(batch[::-1])) == expected[::-1]


def test_order_and_threads(route):
    batch = mixed(600)
    expected = route.words(batch, "brackets")
    assert route.words(batch, "brackets", threads=2) == expected
    assert route.words(batch[::-1], "brackets").splitlines()[::-1] == expected.splitlines()


def test_given_tokens(route):
    lines = ["fine thanks where is gate nine", "Go home . Don't stop! U.S.-based a,b"]
    batch = [line.split() for line in lines]
    parsed = route.read(route.words(batch, model=EN_SMALL))
    assert [s.words for s in parsed] == [s.tree.words for s in parsed] == batch
    assert [s.heads.count(0) for s in parsed] == [1, 1]
