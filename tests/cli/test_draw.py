import gzip
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

import srcy
from tests.small import BRACKETS, CONLLU, EN_SMALL

SMALL = ("--model", EN_SMALL)
# Loading this would fail, so a call that works with it has parsed nothing.
NO_MODEL = ("--model", "missing.srcy")
BOTH = """\
They sleep.

S ┬ NP ── PRP  They
  ├ VP ── VBP  sleep
  └────── .    .

 ┌─ nsubj  PRON   They
─┼─ root   VERB   sleep
 └─ punct  PUNCT  .

"""
CAPTION, CONSTITUENTS, DEPENDENCIES = (f"{block}\n\n" for block in BOTH.split("\n\n")[:3])


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.texts = [], set(), []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= dict(attributes).keys()

    def handle_data(self, data):
        self.texts.append(data)


@pytest.mark.parametrize(
    ("options", "given"),
    [
        ((), "They sleep."),
        (("--from", "lines"), "\nThey sleep.\n"),
        ((), '{"text": "They sleep."}'),
    ],
)
def test_text_is_parsed_and_both_trees_are_drawn(cli, options, given):
    assert cli("draw", *SMALL, *options, stdin=given) == (0, BOTH, "")


@pytest.mark.parametrize("format", ["conllu", "jsonl", "brackets"])
def test_the_output_of_parse_is_recognised_in_a_pipe(cli, format):
    parsed = cli("parse", *SMALL, "--to", format, stdin="They sleep.").out
    expected = "They sleep .\n\n" + CONSTITUENTS if format == "brackets" else BOTH
    assert cli("draw", *NO_MODEL, stdin=parsed) == (0, expected, "")


@pytest.mark.parametrize(
    ("kind", "drawn"), [("constituents", CONSTITUENTS), ("dependencies", DEPENDENCIES)]
)
def test_one_kind_of_tree_can_be_chosen(cli, kind, drawn):
    parsed = cli("parse", *SMALL, stdin="They sleep.").out
    assert cli("draw", *SMALL, "--tree", kind, stdin="They sleep.").out == CAPTION + drawn
    assert cli("draw", *NO_MODEL, "--tree", kind, stdin=parsed).out == CAPTION + drawn


def test_lemmas_and_features_are_computed_when_they_are_to_be_shown(cli):
    out = cli(
        "draw", *SMALL, "--lemmas", "--feats", "--tree", "dependencies", stdin="Dogs bark."
    ).out
    assert out.splitlines()[2].split() == ["┌─", "nsubj", "NOUN", "Dogs", "dog", "Number=Plur"]


def test_conllu_without_heads_is_parsed(cli):
    given = srcy.Sentence(["They", "sleep", "."], text="They sleep.").to_conllu()
    assert cli("draw", *SMALL, stdin=given) == (0, BOTH, "")


def test_a_kind_that_a_treebank_lacks_comes_from_the_model_with_one_warning(cli):
    code, out, err = cli("draw", BRACKETS, *SMALL, "--tree", "dependencies")
    assert (code, out.count(" root ")) == (0, 8)
    assert err == f"the input lacks tags and dependencies: using those of the model {EN_SMALL}\n"


def test_a_model_draws_the_kind_that_it_has(cli, model):
    options = ("--model", model("kuncoro-tanh"), "--from", "tokens")
    assert " nsubj " in cli("draw", *options, stdin="Dogs bark .").out
    code, _, err = cli("draw", *options, "--tree", "constituents", stdin="Dogs bark .")
    assert code == 2 and "no layer 'constituents'" in err


def test_svg_holds_every_sentence_of_a_folder_one_under_another(cli, tmp_path):
    assert cli("draw", CONLLU.parent, "--from", "conllu", *NO_MODEL, "-o", tmp_path / "all.SVG.gz")[
        :2
    ] == (0, "")
    root = ElementTree.fromstring(gzip.decompress((tmp_path / "all.SVG.gz").read_bytes()))
    rows = [sorted(int(e.get("y")) for e in g.findall("{*}text")) for g in root.findall("{*}g")]
    assert len(rows) == len(list(srcy.read(CONLLU.parent, "conllu")))
    ys = [y for row in rows for y in row]
    assert ys == sorted(ys) and ys[-1] < int(root.get("height"))


def test_a_page_needs_no_other_file_and_its_words_stay_text(cli, tmp_path):
    hostile = '</svg></figcaption><script>alert("é")</script>'
    output = tmp_path / "trees.html"
    assert (
        cli("draw", "-o", output, stdin=srcy.Sentence([hostile], heads=[0]).to_conllu()).code == 0
    )
    page = Page(output.read_text(encoding="utf-8"))
    assert page.texts.count(hostile) == 3
    assert page.tags.count("svg") == 1 and "script" not in page.tags
    assert not page.attributes & {"src", "href"}


def test_to_overrules_the_name_and_other_extensions_are_refused(cli, tmp_path):
    (sentence,) = srcy.load(EN_SMALL)("They sleep.")
    assert cli("draw", *SMALL, "--to", "svg", stdin="They sleep.").out == sentence.to_svg()
    code, _, err = cli("draw", CONLLU, "-o", tmp_path / "tree.png")
    assert code == 2 and ".svg, .html, .tex or .txt" in err and not list(tmp_path.iterdir())


def test_a_windows_file_draws_as_the_clean_one(cli, tmp_path):
    saved = tmp_path / "trees.conllu"
    saved.write_text(CONLLU.read_text(encoding="utf-8"), encoding="utf-16", newline="\r\n")
    assert "--encoding" in cli("draw", stdin="They sleep.".encode("utf-16-le")).err
    assert cli("draw", saved, *NO_MODEL) == cli("draw", CONLLU)


@pytest.mark.parametrize("bad", ["(S (X a)))", "(S " * 3000 + "(X a)" + ")" * 3000], ids=len)
def test_a_bad_tree_leaves_the_old_output_or_is_skipped(cli, tmp_path, bad):
    given, output = f"(S (X one))\n{bad}\n(S (X two))\n", tmp_path / "old.txt"
    output.write_text("old")
    code, _, err = cli("draw", "-o", output, stdin=given)
    assert (code, "<stdin>:2: " in err, output.read_text()) == (1, True, "old")
    code, out, err = cli("draw", "--on-error", "skip", stdin=given)
    assert (code, out) == (0, "one\n\nS ── X  one\n\ntwo\n\nS ── X  two\n\n")
    assert "skipped 1 item in all" in err


def test_nothing_to_draw_gives_an_empty_picture(cli):
    assert cli("draw", *SMALL, stdin=" \n") == (0, "", "")
    assert len(ElementTree.fromstring(cli("draw", *SMALL, "--to", "svg").out)) == 1
