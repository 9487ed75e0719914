"""Cases 36 to 40: files survive EVALB, the UD validator, and other treebanks' conventions."""

import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest

import srcy
from tests.reliability.files import make
from tests.reliability.routes import conllu, rows

GOLD = (
    "( (S (-LRB- -LSB-) (-LRB- -LCB-) (CD 1\\/8) (CD 12\u00a0500) (X [) (X 1/8) (-RRB- -RRB-)))\n"
)


def leaves(brackets):
    return re.findall(r" ([^ ()]+)\)", brackets)


def test_words_go_back_to_brackets_as_they_came(parse_here):
    make({"gold.mrg": GOLD})
    (sentence,) = srcy.read("gold.mrg")
    assert sentence.words == ["[", "{", "1/8", "12\u00a0500", "[", "1/8", ")"]
    srcy.write([pickle.loads(pickle.dumps(sentence))], "copy.mrg", root_label="")
    assert Path("copy.mrg").read_bytes() == GOLD.encode()
    for way in ("b.mrg", "b.conllu", "b.jsonl"):
        assert parse_here("gold.mrg", "-o", way).code == 0
        parsed = parse_here(way, "--to", "brackets", "--root-label", "").out
        assert (parsed[:3], leaves(parsed)) == ("( (", leaves(GOLD))
    sentence.tree.children[0].word = "]"
    assert leaves(sentence.to_brackets())[:2] == ["]", "-LCB-"]


@pytest.mark.parametrize("target", ["brackets", "conllu", "jsonl", "tsv"])
def test_the_root_label_is_in_every_format(parse_here, target):
    out = parse_here("--to", target, "--root-label", "ROOT", stdin="Dogs bark.").out
    assert (out.count("(ROOT"), "TOP" in out) == (1, False)
    assert parse_here("--to", target, "--root-label", "A B", stdin="Run").code == 2


@pytest.mark.parametrize("between", ["\n", " "])
def test_an_inner_bracket_with_no_label_is_one_error(tmp_path, between):
    inner = "( (S (NP (PRP it)) (VP (VBZ works))))"
    bad = f"( (S (NP (PRP We)) (VP (VBP see) (SBAR (IN that) {inner}))))"
    (tmp_path / "a.mrg").write_text(between.join(["( (X a))", bad, "( (X b))"]))
    errors = []
    assert [s.words for s in srcy.read(tmp_path / "a.mrg", on_error=errors.append)] == [
        ["a"],
        ["b"],
    ]
    assert ["has no label" in str(error) for error in errors] == [True]


HISTORICAL = """( (CODE <B_TEXT>))

( (IP-MAT (NP-SBJ *pro*) (CODE <P_1>) (VBD rained) (. .)) (ID TEXT,1.1))

( (METADATA (AUTHOR X:MALE))
  (CP-REL (WNP-1 0) (C 0)
          (IP-SUB (NP-SBJ *T*-1) (NP *) (NUM 0)))
  (ID TEXT,1.2))

( (CODE <P_2>))
"""


@pytest.mark.parametrize("name", ["a.psd", "a.mrg"])
def test_the_penn_historical_corpora(tmp_path, caplog, name):
    (tmp_path / name).write_text(HISTORICAL)
    assert [(s.sent_id, str(s.tree)) for s in srcy.read(tmp_path)] == [
        ("TEXT,1.1", "(IP-MAT (VBD rained) (. .))"),
        ("TEXT,1.2", "(CP-REL (IP-SUB (NUM 0)))"),
    ]
    assert f"{name}:1: left out a tree of only CODE or traces, and 1 more" in caplog.text
    assert next(srcy.read(tmp_path, traces=True)).words == ["*pro*", "rained", "."]


def test_elsewhere_those_words_and_tags_are_ordinary(tmp_path):
    (tmp_path / "a.mrg").write_text("( (S (CD 0) (SYM *) (CODE x) (NP (-NONE- *T*-1)) (ID y)))")
    assert next(srcy.read(tmp_path)).words == ["0", "*", "x", "y"]
    assert next(srcy.read(tmp_path, traces=True)).xpos[3] == "-NONE-"


def test_valid_conllu_is_valid_when_it_is_parsed_again(parse_here):
    pytest.importorskip("udtools")
    given = (
        "# sent_id = a\n# text = We can't stay\n"
        "1\tWe\twe\tPRON\t_\t_\t4\tnsubj\t4:nsubj\t_\n2-3\tcan't\t_\t_\t_\t_\t_\t_\t_\t_\n"
        "2\tca\tcan\tAUX\t_\t_\t4\taux\t4:aux\t_\n3\tn't\tnot\tPART\t_\t_\t4\tadvmod\t4:advmod\t_\n"
        "4\tstay\tstay\tVERB\t_\t_\t0\troot\t0:root\t_\n4.1\tstay\tstay\tVERB\t_\t_\t_\t_\t4:conj\t_\n\n"
    )
    make({"a.conllu": given, "b.jsonl": '{"text": " We can\'t\\n stay"}\n{"text": "Run!"}'})
    assert parse_here("a.conllu", "b.jsonl", "--keep-spaces", "-o", "c.conllu").code == 0
    code = "import sys; from udtools.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", code, "--lang", "en", "--level", "2", "c.conllu"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert (run.returncode, "PASSED" in run.stderr) == (0, True), run.stderr


TEN = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"


@pytest.mark.parametrize(
    "columns",
    [
        "ID FORM",
        "FORM",
        "ID FORM UPOS LEMMA XPOS FEATS DEPREL HEAD MISC DEPS",
        f"{TEN} PARSEME:MWE",
        "ID PARSEME:MWE FORM NE MISC",
    ],
)
@pytest.mark.parametrize("way", ["b.conllu", "b.jsonl"])
def test_columns_are_read_by_name_and_others_pass_through(parse_here, columns, way):
    cells = {"ID": "1", "FORM": "Run", "LEMMA": "L", "MISC": "M=1", "PARSEME:MWE": "1:V", "NE": "O"}
    row = "\t".join(cells.get(name, "_") for name in columns.split())
    make({"a.conllup": f"# global.columns = {columns}\n{row}\n\n{row}\n"})
    assert parse_here("a.conllup", "--layers", "dependencies", "-o", way).code == 0
    srcy.write(list(srcy.read(way))[1:], "c.conllu")
    names = [*TEN.split(), *(name for name in columns.split() if name not in TEN.split())]
    written = Path("c.conllu").read_text()
    assert len(names) == 10 or written.startswith(f"# global.columns = {' '.join(names)}\n")
    expected = {name: cells[name] for name in columns.split() if name in cells}
    expected |= {"ID": "1", "HEAD": "0", "DEPREL": "root"}
    assert rows(written) == [[expected.get(name, "_") for name in names]]


def test_files_with_other_columns_are_not_joined(parse_here):
    plus = "# global.columns = FORM NE\nRun\tO\n"
    make({"in/a.conllu": conllu("1 Run 0 root"), "in/b.conllup": plus})
    assert "b.conllup:1: the sentence has other columns" in parse_here("in").err
    assert parse_here("in", "-o", "out/") == (0, "", "")
    assert Path("out/b.conllup").read_text().startswith(f"# global.columns = {TEN} NE\n")
