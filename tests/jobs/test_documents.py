import json
import re
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import srcy
from tests.reliability.files import MODEL, make, records
from tests.reliability.routes import conllu, rows


@pytest.mark.parametrize("output", ["o.conllu", "o.jsonl", "o.csv", "o.tsv.gz", "o.parquet"])
def test_every_sentence_knows_its_document_and_reading_gives_it_back(parse_here, output):
    if output.endswith("parquet"):
        pytest.importorskip("pyarrow")
    run = conllu("1 Run 0 root")
    texts = [{"id": 7.0, "text": "Run\n\nRun"}, {"text": None}, {"id": None, "text": "Run"}]
    make(
        {
            "in/x/a.txt": "Run\n\nRun",
            "in/y/b.jsonl": records(*texts, {"id": "=a b", "text": "Run"}),
            "in/y/c.conllu": f"{run}# newdoc id = own\n{run}{run}# newdoc\n{run}",
            "in/y/d.mrg": "(X Run)",
        }
    )
    assert parse_here("in/x", *sorted(Path("in/y").iterdir()), "-o", output) == (0, "", "")
    back = list(srcy.read(output))
    assert [s.doc_id for s in back] == [
        *("x/a.txt", "x/a.txt", "7", "7", "y/b.jsonl#3", "=a b"),
        *("y/c.conllu", "own", "own", "y/c.conllu#2", "y/d.mrg"),
    ]
    assert [s.sent_id for s in back] == [f"srcy-{n}" for n in range(1, 12)]
    assert output != "o.conllu" or Path(output).read_text().count("# newdoc id = ") == 8


def test_colour_codes_leave_no_trace_in_conllu():
    parser = srcy.load(MODEL)
    (coloured,), (plain,) = map(parser, ["\x1b[1mdo\x1b[0mn't \x1b[31mbark\x1b[0m.", "don't bark."])
    assert coloured.to_conllu() == plain.to_conllu()


def test_writing_opens_a_document_wherever_the_id_changes(tmp_path):
    ids = [None, "a", "a", "b\nc", None, "a"]
    srcy.write([srcy.Sentence(["Run"], doc_id=doc_id) for doc_id in ids], tmp_path / "a.conllu")
    back = list(srcy.read(tmp_path / "a.conllu"))
    assert [s.doc_id for s in back] == [None, "a", "a", "b c", None, "a"]
    back[1].doc_id = "new"
    srcy.write(back[1:3], tmp_path / "b.conllu")
    assert re.findall("# newdoc id = (.*)", (tmp_path / "b.conllu").read_text()) == ["new", "a"]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_a_json_array_reads_as_its_lines_do(parse_here, name, indent):
    objects = [{"n": n, "body": f"Run {'é😀]' * n}\n", "x": [1.5, {}]} for n in range(0, 200, 40)]
    objects += [{"n": "pad", "body": "", "x": "\\" * 100_000}, *objects]
    make({name: json.dumps(objects, indent=indent), "b.jsonl": records(*objects)})
    options = ("--text-field", "body", "--id-field", "n", "--to", "jsonl")
    found, expected = (parse_here(path, *options).out.splitlines() for path in (name, "b.jsonl"))
    assert list(map(json.loads, found)) == list(map(json.loads, expected))
    assert json.loads(found[1])["sentences"][0]["doc_id"] == "40"


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ('[{"text": "a"},\n{"text": "b"', [], "a.json:2: this is not JSON (Expecting"),
        ('[{"text": "a"},\n', [], "a.json:1: this is not JSON (Expecting"),
        ('[\n{"text": a}, {"text": "Run along now"}]', [], "a.json:2: this is not JSON (Expecting"),
        ('{\n "data": [], "n": 1}', [], "name one of 'data', 'n' with --text-field"),
        ('{"text": "a"}', ["--id-field", "url"], "name one of 'text' with --id-field"),
        ('{"text": 3}', [], "is not a string"),
    ],
)
def test_bad_json_names_its_cause(parse_here, text, options, cause):
    make({"a.json": text})
    result = parse_here("a.json", *options)
    assert (result.code, cause in result.err) == (1, True), result.err


def test_a_table_in_a_pipe_is_not_taken_for_prose(parse_here):
    code, out, err = parse_here("--text-field", "body", stdin="n,body\n1,Run\n")
    assert (code, out, "--from" in err) == (2, "", True)


def restored(output):
    def spaces(value):
        plain = {"s": " ", "t": "\t", "r": "\r", "n": "\n", "p": "|", "\\": "\\"}
        return re.sub(r"\\(u....|.)", lambda m: plain.get(m[1]) or chr(int(m[1][1:], 16)), value)

    text, inside = "", 0
    for id, form, *_, misc in rows(output):
        if inside:
            inside -= 1
            continue
        if "-" in id:
            inside = 1 - eval(id)
        notes = dict(note.split("=", 1) for note in misc.split("|") if note != "_")
        text += spaces(notes.get("SpacesBefore", ""))
        text += spaces(notes["SpacesInToken"]) if "SpacesInToken" in notes else form
        text += spaces(notes.get("SpacesAfter", "" if "SpaceAfter" in notes else " "))
    return text


PIECES = ["Dogs", "can't", ".", "|", "\\s", " ", "  ", "\n", "\n\n", "\t", "\r\n", "\xa0", "\u200b"]
PIECES += ["\x1b[1m"]


@settings(max_examples=15, suppress_health_check=list(HealthCheck))
@given(st.lists(st.lists(st.sampled_from(PIECES)).map("".join), min_size=10, max_size=10))
def test_a_text_can_be_restored_from_its_conllu(parse_here, texts):
    texts = [f"{text}Run{text[::-1]}{text}" for text in texts]
    stdin = records(*({"text": text} for text in texts))
    out = parse_here("--from", "jsonl", "--keep-spaces", "--layers", "tags", stdin=stdin).out
    assert list(map(restored, re.split("# newdoc.*\n", out)[1:])) == texts


@pytest.mark.parametrize("source", ["text", "lines"])
def test_so_can_a_long_file(parse_here, source):
    text = "\n We can't  stay.\tDogs bark at them, and at it.\n\n" * 1500
    make({"a.txt": text})
    assert restored(parse_here("a.txt", "--from", source, "--keep-spaces").out) == text
