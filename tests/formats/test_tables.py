import csv
import datetime
import io
import json
import sys
from pathlib import Path

import pytest

import srcy
from srcy.formats import word_table
from srcy.sentence._csv_cells import csv_row
from tests.reliability.files import MODEL, make
from tests.small import CONLLU

DOCUMENTS = [("a", 'Dogs, "cats"; tea.\r\nRun!'), ("b", ""), ("c", "Run")]
FIRST_COLUMNS = "doc_id sent_id id form lemma upos xpos feats head deprel start end"


@pytest.fixture
def arrow():
    pytest.importorskip("pyarrow.parquet")
    return sys.modules["pyarrow"]


def saved(header=("id", "text"), rows=DOCUMENTS, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows([header, *rows])
    return text.getvalue()


def documents(parse, *arguments):
    result = parse(*arguments, "--to", "jsonl")
    assert result.code == 0, result.err
    lines = map(json.loads, result.out.splitlines())
    return [
        [(s["doc_id"], s["text"], s["tokens"]) for s in record["sentences"]] for record in lines
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", saved()),
        ("a.csv", "\ufeff" + saved(delimiter=";")),
        ("a.CSV", "sep=;\r\n" + saved(delimiter=";", quoting=csv.QUOTE_ALL)),
        ("a.csv", saved((" ID", "Text ", "", ""), lineterminator="\n")),
        ("a.csv", ",\n\n" + saved(rows=[DOCUMENTS[0], ("", ""), (), *DOCUMENTS[1:], ("", " ")])),
        (
            "a.csv",
            saved(rows=[DOCUMENTS[0], ("id", "text"), *DOCUMENTS[1:]], lineterminator="\r\n"),
        ),
        ("a.csv", saved(delimiter="\t")),
        ("a.tsv", saved(delimiter="\t")),
    ],
    ids=range(8),
)
def test_a_spreadsheet_reads_as_the_same_records_in_json(parse_here, name, text):
    make({name: text, "b.json": json.dumps([{"id": id, "text": body} for id, body in DOCUMENTS])})
    assert documents(parse_here, name) == documents(parse_here, "b.json")


def test_plain_tsv_keeps_its_quotes(parse_here):
    texts = ['"Run," we said.', '"Run', "Dogs", 'the "end']
    make({"a.tsv": "n\ttext\n" + "".join(f"1\t{text}\n" for text in texts)})
    out = parse_here("a.tsv", "--to", "jsonl").out
    assert [json.loads(line)["text"] for line in out.splitlines()] == texts


@pytest.mark.parametrize(
    ("row", "cause"),
    [("2,Dogs, cats", "3 cells"), ("2", "1 of the header's 2"), ('2,"Run"x', "quotes do not fit")],
)
def test_a_bad_row_is_named_and_costs_only_itself(parse_here, row, cause):
    make({"a.csv": f'n,text\n1,"Run\nnow"\n{row}\n3,Dogs\n4,Tea\n'})
    assert parse_here("a.csv").code == 1
    code, out, err = parse_here("a.csv", "--on-error", "skip")
    assert (code, "a.csv:4: " in err, cause in err) == (0, True, True)
    assert [x[-1] for x in out.splitlines() if "newdoc" in x] == ["1", "3", "4"]


def test_a_quote_that_swallows_rows_is_never_skipped(parse_here):
    make({"a.csv": 'n,text\n1,"Run\n2,Dogs\n3,Tea\n'})
    code, _, err = parse_here("a.csv", "--on-error", "skip")
    assert (code, "a.csv:2: the row's quotes do not fit" in err) == (1, True)
    assert parse_here("a.csv", "--quotes", "none").out.count("newdoc") == 3


def test_a_folders_tables_are_read_if_they_are_asked_for_or_are_all_that_it_has(parse_here):
    make({"in/a.csv": "text\nRun", "in/README.md": "Dogs"})
    assert parse_here("in").out.count("newdoc") == 1
    make({"in/b.txt": "Tea"})
    assert "a.csv#1" in parse_here("in", "--text-field", "text").out


def test_parquet_reads_as_the_same_records_in_json(parse_here, arrow):
    ids, texts = zip(*DOCUMENTS, strict=True)
    columns = {"key": ids, "Body": [text or None for text in texts], "x": [float("nan")] * 3}
    table = arrow.table(columns | {"day": [datetime.date(2020, 1, 2)] * 3})
    arrow.parquet.write_table(table, "a.parquet", row_group_size=2)
    make({"b.csv": saved(), "bad.parquet": Path("a.parquet").read_bytes()[:-9]})
    options = ("a.parquet", "--text-field", "body", "--id-field", "key")
    assert documents(parse_here, *options) == documents(parse_here, "b.csv")
    first = json.loads(parse_here(*options, "--to", "jsonl").out.splitlines()[0])
    assert (first["x"], first["day"]) == (None, "2020-01-02")
    assert "'key', 'Body', 'x', 'day' with --text-field" in parse_here("a.parquet").err
    assert "holds float, not text" in parse_here("a.parquet", "--text-field", "x").err
    assert "not a whole Parquet file" in parse_here("bad.parquet").err


def test_a_table_has_every_layer_and_each_words_place(arrow):
    text = "😀 Dogs bark.\n\nWe don't sell kites."
    parser = srcy.load(MODEL, layers=[*srcy.load(MODEL).layers, "confidence"])
    sentences = parser(text)
    table = srcy.table([[], sentences])
    table.validate(full=True)
    found = table.to_pydict()
    assert table.column_names[:12] == FIRST_COLUMNS.split()
    names = {"form": "words", "lemma": "lemmas", "head": "heads", "deprel": "deprels"}
    names |= {"upos": "upos", "xpos": "xpos", "feats": "feats", "confidence": "confidences"}
    for column, layer in names.items():
        assert found[column] == [value for s in sentences for value in getattr(s, layer)]
    assert [text[a:b] for a, b in zip(found["start"], found["end"], strict=True)] == found["form"]
    assert found["constituents"][-6:] == ["(TOP(S(NP*)", "(VP*", "*", "(VP*", "(NP*)))", "*))"]
    assert (set(found["doc_id"]), found["id"][-1]) == ({"2"}, 6)
    assert found["sent_id"][-1] == f"srcy-{len(sentences)}"
    assert set(found["misc"]) == {None}


def test_lacking_layers_are_null_and_unspelled_tokens_are_shared(arrow, monkeypatch):
    monkeypatch.setattr(word_table, "_GROUP_ROWS", 12)
    french = srcy.Sentence(["de", "le"], text="du", multiword_tokens=[("du", 0, 2)], heads=[0, 1])
    bare = srcy.Sentence(["", "\ud800", "a\0b"], doc_id="d")
    table = srcy.table([french, bare] * 9)
    table.validate(full=True)
    assert table["form"].num_chunks > 1
    assert [list(row.values()) for row in table.select([0, 3, 8, 10, 11]).to_pylist()] == [
        *([None, "de", 0, 0, 2], [None, "le", 1, 0, 2]),
        *(["d", word, None, None, None] for word in ("", "\ufffd", "a\0b")),
    ] * 9
    assert srcy.table([]).schema == table.schema
    bare.upos = ["X"]
    with pytest.raises(srcy.SrcyError, match="1 values for 3 words"):
        srcy.table([bare])


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.parquet"])
def test_a_table_of_words_reads_back(request, tmp_path, name):
    if name.endswith("parquet"):
        request.getfixturevalue("arrow")
    parser = srcy.load(MODEL)
    odd = ["=1", "'=1", "'s", "-", '"', "a,b;c", "a\tb\nc", "(", "*", "NA"]
    sentences = [*parser.parse_many([*srcy.read(CONLLU), odd])]
    srcy.write(sentences, tmp_path / name)
    for old, new in zip(sentences, srcy.read(tmp_path / name), strict=True):
        for layer in ("words", "lemmas", "upos", "xpos", "feats", "heads", "deprels", "tree"):
            assert getattr(new, layer) == getattr(old, layer)


FORMULAS = ["=1+1", "+A1", "-1+1", "@A1", "\t=1", "\r=1", " =1", "\n=1", "＝1", "\xa0=1"]


@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.tsv", "\t")])
def test_no_cell_runs_as_a_formula(tmp_path, name, delimiter):
    sentences = [srcy.Sentence([f], lemmas=[f], doc_id=f, sent_id=f) for f in FORMULAS]
    srcy.write(sentences, tmp_path / name)
    with (tmp_path / name).open(newline="", encoding="utf-8") as file:
        _, *rows = csv.reader(file, delimiter=delimiter)
    assert [{row[0], row[1], row[3], row[4]} for row in rows] == [{f"'{f}"} for f in FORMULAS]
    assert csv_row(["=1", -1, None, 'a"'], delimiter) == delimiter.join(
        ["'=1", "-1", "", '"a"""\n']
    )


def test_parquet_holds_the_exact_text(arrow, tmp_path):
    srcy.write([srcy.Sentence(FORMULAS)], tmp_path / "a.parquet")
    assert arrow.parquet.read_table(tmp_path / "a.parquet")["form"].to_pylist() == FORMULAS


def test_only_parquet_and_arrow_need_the_extra(parse_here, monkeypatch):
    for name in ("pyarrow", "pyarrow.parquet"):
        monkeypatch.setitem(sys.modules, name, None)
    make({"a.csv": saved()})
    assert parse_here("a.csv", "-o", "b.csv").code == 0
    result = parse_here("a.csv", "-o", "b.parquet")
    assert (result.code, '".[tables]"' in result.err, Path("b.parquet").exists()) == (
        1,
        True,
        False,
    )
