"""Cases 26, 28 to 32, 34 and 35: odd input is named, and costs only itself."""

import gzip
import io
import json
import os
import zipfile
from pathlib import Path

import pytest

import srcy
from srcy.formats.conllu import read_conllu
from srcy.formats.limits import MAX_ROWS
from srcy.formats.policy import error_handler
from srcy.formats.writer import Writer
from tests.reliability.files import contents, make, records, texts
from tests.reliability.routes import conllu
from tests.systems import any_name


def test_one_line_counts_the_files_that_are_left_out(parse_here):
    others = {"in/README": "Read", "in/d.json": "{}", "in/e.png": "x"}
    make({"in/a.txt": "Dogs", "in/b.md": "Tea"} | others)
    code, out, err = parse_here("in")
    assert (code, texts(out)) == (0, ["Dogs", "Tea"])
    assert err == f"left out 3 files in in, such as in{os.sep}README: name a file to have it read\n"


@pytest.mark.parametrize("output", ["out/", "all.conllu"])
def test_a_folder_or_file_that_cannot_be_read_costs_only_itself(parse_here, monkeypatch, output):
    def scandir(path, real=os.scandir):
        if str(path).endswith("locked"):  # a mode would not stop the superuser
            raise PermissionError(13, "Permission denied", path)
        return real(path)

    make({"in/a.txt": "Dogs", "in/locked/b.txt": "Tea", "in/p.txt": "\0\0\0", "in/z.txt": "Run"})
    Path("in/link.txt").symlink_to("nowhere")
    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", scandir)
        code, _, err = parse_here("in", "-o", output)
    assert (code, [s.text for s in srcy.read(output)]) == (1, ["Dogs", "Run"])
    assert all(f"{name}: " in err for name in ("locked", "link.txt", "p.txt"))


@any_name
def test_a_name_too_long_for_an_output_is_named(parse_here):
    long = "n" * 251 + ".txt"
    make({"in/a.txt": "Dogs", f"in/{long}": "Tea", "in/z.txt": "Run"})
    code, _, err = parse_here("in", "-o", "out/")
    assert (code, long in err, contents("out").keys()) == (1, True, {"a.conllu", "z.conllu"})


@pytest.mark.parametrize(
    ("source", "opening", "item", "closing", "line"),
    [
        ("jsonl", "", '{{"text": "{}"}}\n', "", 2501),
        ("jsonl", "[", '{{"text": "{}"}},\n', "]", 2501),
        ("lines", "", "{}\n", "", 2501),
        ("tokens", "", "{}\n", "", 2501),
        ("csv", "id,text\n", "1,{}\n", "", 2502),
        ("conllu", "", "# note\n" + conllu("1 {} 0 root"), "", 7502),
        ("brackets", "", "(X {})\n", "", 2501),
        ("brackets", "", "( (X {}) ) ", "", 1),
    ],
)
def test_a_bad_byte_costs_only_its_item(parse_here, source, opening, item, closing, line):
    items = [item.format("café").encode()] * 3001
    items[2500] = item.format("café").encode("latin-1")
    make({"a": b"".join([opening.encode(), *items, closing.encode()])})
    call = ("a", "--from", source, "--layers", "tags")
    code, out, err = parse_here(*call, "--on-error", "skip")
    assert (code, texts(out)) == (0, ["café"] * 3000)
    assert f"a:{line}: byte 0xe9" in err and "skipped 1 item in all" in err
    assert parse_here(*call).code == 1


def test_a_large_record_is_written_a_batch_at_a_time(parse_here, monkeypatch):
    sizes, plan = [], Writer.plan
    monkeypatch.setattr(Writer, "plan", lambda *a: sizes.append(a[1].n_rows) or plan(*a))
    make({"a.jsonl": records({"text": "Dogs bark loudly at them.\n\n" * 3000})})
    assert parse_here("a.jsonl", "-o", "b.jsonl", "--layers", "tags").code == 0
    assert len(json.loads(Path("b.jsonl").read_text())["sentences"]) == 3000
    assert max(sizes) <= 512


def test_large_fields_end_a_batch(parse_here, monkeypatch):
    sizes, plan = [], Writer.plan

    def measured(writer, batch):
        sizes.append(sum(len(document.fields) for document, *_ in batch.runs))
        return plan(writer, batch)

    monkeypatch.setattr(Writer, "plan", measured)
    make({"a.jsonl": records({"text": "Run", "vector": [123456789] * 30_000}) * 20})
    assert parse_here("a.jsonl", "-o", "b.jsonl").code == 0
    assert sum(sizes) > 6e6 and max(sizes) < 3e6


def test_a_json_array_has_a_limit(tmp_path, monkeypatch):
    (path := tmp_path / "a.json").write_text(json.dumps([{"words": ["a"]}] * 50, indent=1))
    assert len(list(srcy.read(path))) == 50
    monkeypatch.setattr("srcy.formats.records.MAX_DOCUMENT_LINE", 1000)
    with pytest.raises(srcy.SrcyError, match="limit of 1,000 characters: put one object on each"):
        next(srcy.read(path))


def test_an_endless_sentence_is_refused_at_the_limit():
    row = conllu("1 a 0 root")[:-1]
    lines = iter([row] * 3_000_000)
    with pytest.raises(srcy.SrcyError, match=r"a:1: .*limit of 200,000 rows"):
        next(read_conllu(lines, "a", error_handler("stop")))
    assert lines.__length_hint__() >= 3_000_000 - MAX_ROWS - 2
    errors, lines = [], [*[row] * (MAX_ROWS + 9), "\n", "bad\n", "\n", row]
    assert [len([*d.sentences]) for d in read_conllu(lines, "a", errors.append)] == [1]
    assert [error.line for error in errors] == [1, MAX_ROWS + 11]


def test_other_fields_come_back_as_written_in_valid_json(parse_here):
    numbers = '"x": 1e400, "t": 1700000000.123456789, "in": {"sentences": "NaN\u2028"}'
    given = f'{{"text": "Hi.", {numbers}, "sentences": 3, "gap": NaN}}\n'
    code, out, err = parse_here("--from", "jsonl", "--to", "jsonl", stdin=given * 2)
    first, _ = out.splitlines()
    assert code == 0 and numbers.replace("\u2028", "\\u2028") in first
    record = json.loads(first, parse_constant=pytest.fail)
    assert (record["input_sentences"], record["gap"], len(record["sentences"])) == (3, None, 1)
    assert err.count('"sentences" clashes') == err.count("NaN") == 1


def zipped():
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", "<w:t>Run</w:t>")
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "data", "named"),
    [
        ("a.pdf", b"%PDF-1.7\n%\xe2\xe3", "PDF"),
        ("a.docx", zipped(), "Word"),
        ("a.xlsx", zipped(), "Excel"),
        ("a.ods", zipped(), "OpenDocument"),
        ("a.xml", b"<p>Run</p>", "XML"),
        ("a.txt.zst", b"\x28\xb5\x2f\xfd", "not a whole .zst file"),
        ("a.txt.gz", b"", "not a whole .gz file"),
        ("a.csv", b"n,body\n1,Run\n", "'n', 'body' with --text-field"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("policy", ["stop", "skip"])
def test_input_that_srcy_cannot_read_is_named(parse_here, name, data, named, policy):
    make({name: data})
    code, out, err = parse_here(name, "--on-error", policy)
    assert (code, out, named in err, "--encoding" in err) == (1, "", True, False)
    with pytest.raises(srcy.SrcyError, match="holds texts" if name == "a.csv" else named):
        list(srcy.read(name, on_error=policy))


@pytest.mark.parametrize(
    "data", [zipped(), gzip.compress(b"x", mtime=0), b"%PDF-1.7\n%\xe2\xe3"], ids=len
)
def test_a_binary_file_under_the_name_of_a_text_is_not_parsed(parse_here, data):
    make({"a.txt": data})
    code, out, err = parse_here("a.txt", "--on-error", "skip")
    assert (code, out, "a.txt" in err, "is not" in err) == (1, "", True, True)


def test_naming_the_format_overrules_an_extension(parse_here):
    make({"a.html": "Run"})
    assert texts(parse_here("a.html", "--from", "text").out) == ["Run"]


@any_name
def test_escape_characters_are_shown_escaped(parse_here):
    repeated = conllu("# sent_id = \x1b[2J", "1 a 0 root") * 2
    make({"in/\x1b]0;x\a\n.conllu": repeated + conllu("1 \x9b\u202e 1 dep"), "in/\x1b.x": ""})
    err = parse_here("in", "--on-error", "skip").err
    assert all(line.isprintable() for line in err.split("\n"))
    assert all(x in err for x in (r"\x1b[2J", r"\x1b]0;x\x07\n.conllu", r"\x9b\u202e", r"\x1b.x"))
