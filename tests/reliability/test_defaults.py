"""Cases 41 to 58: under default settings nothing is lost, and nothing is guessed."""

import bz2
import csv
import decimal
import gzip
import io
import json
import lzma
import os
import subprocess
import sys
from pathlib import Path

import pytest

import srcy
from srcy.formats.streams import zstd
from srcy.jobs.job import Job
from tests.reliability.files import MODEL, contents, make, records, texts
from tests.reliability.routes import conllu
from tests.small import EN_SMALL
from tests.systems import program

DOGS = conllu("1 Dogs 2 nsubj", "2 bark 0 root")
TREE = "(TOP (S (NP (NNS Dogs)) (VP (VBP bark))))\n"
COMMANDS = [["parse"], ["search", "--tregex", "__"], ["measure"], ["draw"]]


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda name, *rest, stdin="": cli(name, "--model", MODEL, *rest, stdin=stdin)


@pytest.fixture
def arrow():
    pytest.importorskip("pyarrow.parquet")
    return sys.modules["pyarrow"]


def objects(result):
    assert result.code == 0, result.err
    return list(map(json.loads, result.out.splitlines()))


def measured(result):
    return [(row["doc_id"], int(row["W"])) for row in csv.DictReader(io.StringIO(result.out))]


def validated(path):
    validator = program("udvalidate")
    done = subprocess.run([*validator, "--lang", "en", "--level", "2", path], capture_output=True)
    return done.stderr.decode() if done.returncode else "valid"


@pytest.mark.parametrize("change", ["option", "model", "input", "version"])
def test_a_corrected_output_survives_whatever_else_changes(run, monkeypatch, change):
    make({"in/a.txt": "Dogs bark.", "in/b.txt": "Run!"})
    run("parse", "in", "-o", "out/")
    # An edit that changes neither the size nor the time.
    before = Path("out/a.conllu").stat()
    make({"out/a.conllu": (edit := contents("out")["a.conllu"].replace(b"nsubj", b"csubj"))})
    os.utime("out/a.conllu", ns=(before.st_atime_ns, before.st_mtime_ns))
    other = Path("out/b.conllu").stat().st_ino
    if change == "input":
        make({"in/a.txt": "Cats", "in/b.txt": "Tea"})
    if change == "version":
        monkeypatch.setattr(srcy, "__version__", "9")
    more = {"option": ["--layers", "tags"], "model": ["--model", EN_SMALL]}.get(change, [])
    code, _, err = run("parse", "in", "-o", "out/", *more)
    assert (code, contents("out")["a.conllu"], "a.conllu was changed" in err) == (1, edit, True)
    assert Path("out/b.conllu").stat().st_ino != other


def test_an_output_that_is_corrected_during_a_run_survives(run, monkeypatch):
    def parse_while_editing(*arguments, parsed=Job._parsed):
        make({"out/a.conllu": "corrected"})
        return parsed(*arguments)

    make({"in/a.txt": "Dogs bark."})
    run("parse", "in", "-o", "out/")
    monkeypatch.setattr(Job, "_parsed", parse_while_editing)
    assert run("parse", "in", "-o", "out/", "--layers", "tags").code == 1
    assert contents("out") == {"a.conllu": b"corrected"}


def test_an_output_that_was_only_touched_is_not_taken_for_edited(run):
    make({"in/a.txt": "Dogs bark."})
    run("parse", "in", "-o", "out/")
    os.utime("out/a.conllu", (9, 9))
    assert run("parse", "in", "-o", "out/").err.startswith("skipped 1 of 1")
    assert run("parse", "in", "-o", "out/", "--layers", "tags") == (0, "", "")


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    ("files", "kinds"),
    [
        ({"a.txt": "Dogs", "b.txt": "Run", "a.conllu": DOGS}, "2 text, 1 conllu"),
        ({"a.txt": "Dogs", "parsed/all.mrg": TREE}, "1 text, 1 brackets"),
        ({"a.txt": "Dogs", "a.jsonl": records({"text": "Dogs"})}, "1 jsonl"),
        ({"a.txt": "Dogs"} | {f"{n}.csv": "text\nRun" for n in range(10)}, "10 csv, 1 text"),
    ],
)
def test_a_folder_of_several_kinds_gives_no_figure(run, command, files, kinds):
    make({f"in/{name}": text for name, text in files.items()})
    code, out, err = run(*command, "in")
    assert (code, out, kinds in err, "--from" in err) == (2, "", True, True)
    assert run(*command, "in", "--from", "text").code == 0


def test_a_treebanks_readme_and_licence_are_passed_over(run):
    make({"ud/README.md": "Dogs", "ud/LICENSE.txt": "Dogs", "ud/a.conllu": DOGS})
    assert run("search", "--semgrex", "{word:Dogs}", "--count", "ud") == (0, "1\n", "")


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    ("format", "text"),
    [("conllu", "# note\n" + DOGS), ("brackets", "\n" + TREE), ("jsonl", '{"text": "Dogs bark"}')],
)
def test_standard_input_is_read_as_what_it_is(run, command, format, text):
    result = run(*command, stdin=text)
    assert (result.code, result) == (0, run(*command, "--from", format, stdin=text))


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("opening", ["(250 words)", "# text mining", "(see (a) below)", "[1] Note"])
def test_a_first_line_does_not_overrule_the_extension(run, command, opening):
    make({"a.txt": (text := f"{opening}\n\nDogs bark.")})
    assert run(*command, "a.txt") == run(*command, "a.txt", "--from", "text")
    assert run(*command, stdin=text) == run(*command, "--from", "text", stdin=text)
    assert run(*command, "a.txt").code == 0


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("name", ["a.export", "a.dp", "a.tex", "a.fid.gz"])
def test_an_unknown_extension_needs_its_format_named(run, command, name):
    make({name: gzip.compress(b"Dogs bark.") if name.endswith("gz") else "Dogs bark."})
    code, out, err = run(*command, name)
    assert (code > 0, "Dogs" in out, "--from" in err) == (True, False, True)
    assert run(*command, name, "--from", "text").code == 0


def test_a_file_with_no_extension_is_text_and_text_has_no_fields(run):
    make({"a": "Dogs bark.", "b.txt": "id\ttext\n1\tRun\n", "c.txt": DOGS})
    assert texts(run("parse", "a").out) == ["Dogs bark."]
    code, out, err = run("parse", "b.txt", "--text-field", "text")
    assert (code, out, "--from tsv" in err) == (2, "", True)
    code, out, err = run("parse", "c.txt")
    assert (code, out, "--from conllu or --from text" in err) == (1, "", True)


@pytest.mark.parametrize("name", ["a.conllu", "a.mrg"])
def test_function_tags_that_a_parsed_file_lacks_are_added_or_named(run, name):
    make({"a.txt": "The dog barked last night. Yesterday she said that he had left the town."})
    run("parse", "a.txt", "--model", EN_SMALL, "-o", name)
    count = ("search", "--count", "--tregex", "NP-SBJ")
    assert run(*count, "a.txt", "--model", EN_SMALL).out == "3\n"
    assert run(*count, name, "--model", EN_SMALL).out == "3\n"
    code, out, err = run(*count, name)
    assert (code, out, "functions" in err) == (2, "", True)


def test_a_treebank_that_has_function_tags_gets_no_more(run):
    make({"a.mrg": TREE + TREE.replace("NP", "NP-SBJ")})
    assert run("search", "--count", "--tregex", "NP-SBJ", "a.mrg") == (0, "1\n", "")


@pytest.mark.parametrize(
    "tree",
    [
        "( (IP-MAT (NP-SBJ (PRO It)) (VBD rained) (. .)))",
        "(S (NP (ART Der) (NN Hund)) (VVFIN bellt) ($. .))",
    ],
)
def test_trees_with_other_labels_than_penns_are_not_measured(run, tree):
    result = run("measure", "--tree", "constituents", stdin=tree)
    assert (result.code, measured(result), "constituents" in result.err) == (1, [], True)


@pytest.mark.parametrize(
    "cells",
    [
        ['"I loved it', "It was bad.", 'So he said"'],
        ['"Run"', "Dogs", '"Tea"'],
        ['"Run, Dogs"', 'A 15" screen', '"a\\"b"'],
        ["Run"] * 1500 + ['"I loved it'] + ["Run"] * 1500 + ['So he said"'],
    ],
    ids=range(4),
)
def test_each_row_of_plain_tsv_is_a_document_with_its_quotes(run, cells):
    make({"a.tsv": "id\ttext\n" + "".join(f"{n}\t{cell}\n" for n, cell in enumerate(cells))})
    found = objects(run("parse", "a.tsv", "--to", "jsonl", "--layers", "tags"))
    assert [record["text"] for record in found] == cells


def test_quotes_that_never_close_are_read_once(run, monkeypatch):
    readers, reader = [], csv.reader
    monkeypatch.setattr(csv, "reader", lambda *a, **k: readers.append(1) or reader(*a, **k))
    make({"a.tsv": "size\ttext\n" + '15"\t"Good screen\n' * 2000})
    assert run("parse", "a.tsv", "--layers", "tags").out.count("# newdoc") == 2000
    assert len(readers) < 10


def test_the_sentences_of_ewt_as_plain_tsv_are_all_there(run, shared):
    cells = [s.text for s in srcy.read(shared / "data/ewt/dev.conllu.gz")]
    make({"a.tsv": "id\ttext\n" + "".join(f"{n}\t{cell}\n" for n, cell in enumerate(cells))})
    found = objects(run("parse", "a.tsv", "--to", "jsonl", "--layers", "tags"))
    assert [record["text"] for record in found] == cells


def test_quotes_that_could_be_read_both_ways_need_the_option(run):
    make({"a.tsv": 'id\ttext\n1\t"Run, Dogs"\n'})
    code, out, err = run("parse", "a.tsv")
    assert (code, out, "--quotes csv or --quotes none" in err) == (1, "", True)
    for quotes, text in ("csv", "Run, Dogs"), ("none", '"Run, Dogs"'):
        assert (
            objects(run("parse", "a.tsv", "--quotes", quotes, "--to", "jsonl"))[0]["text"] == text
        )


@pytest.mark.parametrize("title", ["Survey 2026;;\n;;\n", "Answer;;Person\n"])
def test_a_title_above_the_header_is_passed_over_in_one_line(run, title):
    make({"a.csv": f"{title}id;text;age\n1;Dogs bark.;30\n"})
    result = run("parse", "a.csv", "--to", "jsonl")
    assert [(r["id"], r["text"], r["age"]) for r in objects(result)] == [("1", "Dogs bark.", "30")]
    assert (result.err.count("\n"), "passed over" in result.err) == (1, True)


def test_a_cell_that_says_text_is_no_header(run):
    make({"a.csv": "n,kind,body\n1,text,Run\n2,mail,Dogs\n"})
    code, out, err = run("parse", "a.csv")
    assert (code, out, "'n', 'kind', 'body' with --text-field" in err) == (1, "", True)


@pytest.mark.parametrize("theirs", [[{"speaker": "A", "words": []}], [], ["Dogs bark."]])
def test_a_users_field_of_sentences_survives_rewriting(run, theirs):
    make({"a.jsonl": records({"text": "Dogs bark.", "sentences": theirs})})
    for _ in range(2):
        assert run("parse", "a.jsonl", "-o", "a.jsonl").code == 0
        record = json.loads(Path("a.jsonl").read_text())
        assert list(record) == ["text", "input_sentences", "sentences"]
        assert (record["input_sentences"], record["sentences"][0]["text"]) == (theirs, "Dogs bark.")


def test_what_a_user_added_to_our_sentences_survives_rewriting(run):
    (sentence,) = objects(run("parse", "--to", "jsonl", stdin="Run"))
    noted = sentence | {"speaker": "A"}
    make({"a.jsonl": records(noted, {"text": "Run", "sentences": [noted]})})
    assert run("parse", "a.jsonl", "-o", "a.jsonl").code == 0
    first, second = map(json.loads, Path("a.jsonl").read_text().splitlines())
    assert (first["speaker"], second["input_sentences"]) == ("A", [noted])


def test_the_text_is_parsed_and_not_a_users_field_of_words(run):
    make({"a.jsonl": records({"text": "Dogs bark loudly", "words": ["dog"], "title": "Run"})})
    assert measured(run("measure", "a.jsonl")) == [("a.jsonl#1", 3)]
    run("parse", "a.jsonl", "-o", "b.jsonl")
    assert measured(run("measure", "b.jsonl", "--text-field", "title")) == [("b.jsonl#1", 1)]


@pytest.mark.parametrize("name", ["1", "NA"])
@pytest.mark.parametrize("split", [False, True], ids=["one file", "two files"])
def test_records_with_one_id_stay_apart(run, name, split):
    rows = [f"{name},Dogs bark\n", f"{name},Run\n", f"{name},Run\n"]
    groups = [rows[:1], rows[1:]] if split else [rows]
    make({f"in/{n}.csv": "id,text\n" + "".join(group) for n, group in enumerate(groups)})
    result = run("measure", "in")
    assert measured(result) == [(name, 2), (name, 1), (name, 1)]
    assert (result.err.count("\n"), "comes again" in result.err) == (1, True)
    for output in "a.conllu", "a.jsonl":
        run("parse", "in", "-o", output)
        assert measured(run("measure", output)) == measured(result)


def test_bare_newdoc_comments_open_documents_on_standard_input(run):
    assert measured(run("measure", stdin=f"# newdoc\n{DOGS}" * 2)) == [("1", 2), ("2", 2)]


@pytest.mark.parametrize("value", ['{"$oid": "65a1"}', "1.10", "12345678901234567.25", "[1, 2]"])
def test_an_id_in_json_is_used_as_written(run, value):
    given = f'{{"_id": {value}, "text": "Run"}}'
    assert measured(run("measure", "--id-field", "_id", stdin=given)) == [(value, 1)]


def test_a_repeated_column_is_kept(run):
    make({"a.csv": "id,note,text,note\n1.10,a,Run,b\n"})
    result = run("parse", "a.csv", "--to", "jsonl")
    (record,) = objects(result)
    assert (record["id"], record["note"], record["note_"]) == ("1.10", "a", "b")
    assert '"note" comes again' in result.err


def test_an_index_or_a_decimal_in_parquet_is_an_id(run, arrow):
    pandas = pytest.importorskip("pandas")
    for ids in pandas.RangeIndex(5, 9, 2, name="id"), pandas.Index(["5", "7"], name="id"):
        pandas.DataFrame({"text": ["Run", "Dogs bark"]}, ids).to_parquet("a.parquet")
        assert measured(run("measure", "a.parquet")) == [("5", 1), ("7", 2)]
    table = arrow.table({"id": [decimal.Decimal("1.10")], "text": ["Run"]})
    arrow.parquet.write_table(table, "a.parquet")
    assert measured(run("measure", "a.parquet")) == [("1.10", 1)]


def test_a_parquet_data_set_is_read_as_pyarrow_reads_it(run, arrow):
    names = [f"year=2020/city=New%20York/part.{n}.parquet" for n in range(12)]
    make({"in/_SUCCESS": ""})
    for number, name in enumerate([*names, "_temporary/0/a.parquet", "_a.parquet", ".a.parquet"]):
        Path("in", name).parent.mkdir(parents=True, exist_ok=True)
        arrow.parquet.write_table(arrow.table({"n": [number], "text": ["Run"]}), f"in/{name}")
    result = run("parse", "in", "--to", "jsonl")
    found = [{k: v for k, v in r.items() if k != "sentences"} for r in objects(result)]
    expected = arrow.parquet.read_table("in").to_pylist()
    assert found == sorted(expected, key=lambda row: row["n"])


@pytest.mark.parametrize("without", [None, "pandas", "zoneinfo"])
@pytest.mark.parametrize("kind", ["nanoseconds", "utc", "year 0", "twice", "bad byte"])
def test_a_sound_parquet_file_parses_or_its_column_is_named(run, arrow, kind, without):
    column = {
        "nanoseconds": arrow.array([1], arrow.timestamp("ns")),
        "utc": arrow.array([1], arrow.timestamp("us", "UTC")),
        "year 0": arrow.array([-719_528], arrow.date32()),
        "twice": arrow.array([1]),
        "bad byte": arrow.array([b"caf\xe9"]).view(arrow.string()),
    }[kind]
    columns = [arrow.array(["Run"]), *[column] * (1 + (kind == "twice"))]
    table = arrow.Table.from_arrays(columns, ["text", "odd", "odd"][: len(columns)])
    arrow.parquet.write_table(table, "a.parquet")
    call = ["parse", "a.parquet", "--to", "jsonl", "--model", str(MODEL)]
    if without and kind in ("nanoseconds", "utc"):  # PyArrow remembers what it could import
        make({f"absent/{without}.py": "raise ImportError"})
        code = f"import sys, srcy.cli.main as m; sys.path.insert(0, 'absent'); m.main({call})"
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        done = subprocess.run([sys.executable, "-c", code], capture_output=True, env=environment)
        out, err = done.stdout.decode(), done.stderr.decode()
    else:
        _, out, err = run(*call)
    assert json.loads(out)["odd"] if out else '"odd"' in err
    assert "Traceback" not in err and "not a whole" not in err
    assert texts(run("parse", "a.parquet").out) == ["Run"]


@pytest.mark.parametrize("kept", [1, 2, 4, 8])
def test_a_short_row_in_a_table_of_words_is_named(run, kept):
    header, first, *rest = run("parse", "--to", "csv", stdin="Dogs bark.").out.splitlines()
    make({"a.csv": "\n".join([header, "d," + ",".join(first.split(",")[1:kept]), *rest])})
    with pytest.raises(srcy.SrcyError, match=r"a\.csv:\d"):
        list(srcy.read("a.csv"))


@pytest.mark.parametrize("module", [gzip, lzma, bz2, zstd], ids=lambda module: module.__name__)
def test_joined_streams_are_all_read_and_a_damaged_later_one_is_an_error(run, module):
    name = "a.txt" + {gzip: ".gz", lzma: ".xz", bz2: ".bz2", zstd: ".zst"}[module]
    first, second = module.compress(b"Dogs" + b"\n" * 200_000), module.compress(b"Run")
    make({f"in/{name}": first + second, "in/b.txt": "Run"})
    assert texts(run("parse", f"in/{name}").out) == ["Dogs", "Run"]
    for damaged in bytes([second[0] ^ 1]) + second[1:], second[:-3]:
        make({f"in/{name}": first + damaged})
        result = run("parse", f"in/{name}")
        assert (result.code, "not a whole" in result.err) == (1, True)
        result = run("measure", "in")
        assert (result.code, measured(result)) == (1, [("b.txt", 1)])


def test_zstandard_is_written_and_long_windows_are_read(run):
    assert run("parse", "-o", "a.conllu.zst", stdin="Run").code == 0
    assert texts(zstd.decompress(Path("a.conllu.zst").read_bytes()).decode()) == ["Run"]
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 28})
    make({"b.txt.zst": packer.compress(b"Run") + packer.flush()})
    assert texts(run("parse", "b.txt.zst").out) == ["Run"]


@pytest.mark.parametrize("padding", [0, 100_000])
def test_a_text_with_a_bad_byte_is_skipped_whole(run, padding):
    bad = b"Dogs bark.\n" + b"\n" * padding + b"She said \x93hi\x94.\n\nIt rained."
    make({"in/a.txt": bad, "in/b.txt": "Run"})
    result = run("measure", "in", "--on-error", "skip")
    assert (result.code, measured(result)) == (0, [("b.txt", 1)])
    assert ("a.txt" in result.err, "cp1252" in result.err, "latin" in result.err) == (
        True,
        True,
        False,
    )
    assert texts(run("parse", "in", "--on-error", "skip").out) == ["Run"]
    result = run("measure", "in/a.txt", "--on-error", "skip")
    assert (result.code, measured(result)) == (1, [])


def test_no_row_counts_part_of_a_treebanks_document(run):
    bad = conllu("1 Loop 1 dep")
    given = f"# newdoc id = a\n{DOGS}# newdoc id = b\n{bad}{DOGS}# newdoc id = c\n{DOGS}"
    result = run("measure", "--on-error", "skip", stdin=given)
    assert (measured(result), "b has no row" in result.err) == ([("a", 2), ("c", 2)], True)


@pytest.mark.parametrize("named", ["utf-8", "cp1252"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_wins(run, encoding, named):
    make({"a.txt": (data := "\ufeffZoë\r\n".encode(encoding))})
    assert texts(run("parse", "a.txt", "--encoding", named).out) == ["Zoë"]
    assert texts(run("parse", "--encoding", named, stdin=data).out) == ["Zoë"]


def test_other_wide_text_needs_its_encoding_named(run):
    for encoding in "utf-16-le", "utf-32":
        make({"a.txt": "Dogs".encode(encoding)})
        assert "--encoding" in run("parse", "a.txt").err
        assert texts(run("parse", "a.txt", "--encoding", encoding).out) == ["Dogs"]


def test_a_comment_between_trees_does_not_spread_a_fault(run):
    make({"a.mrg": "#1\n(S (NN a))\n#2\n(S (NN b)\n#3\n(S (NN c))\n"})
    errors = []
    assert [s.words for s in srcy.read("a.mrg", on_error=errors.append)] == [["a"], ["c"]]
    assert [(error.line, "')'" in error.cause) for error in errors] == [(4, True)]


def test_what_python_writes_is_valid_ud_in_nfc(run):
    text = "Cafe\u0301 dogs bark. Run!"
    sentences = srcy.load(EN_SMALL)(text)
    srcy.write(sentences, "a.conllu")
    assert validated("a.conllu") == "valid"
    assert next(srcy.read("a.conllu")).words[0] == "Café"
    assert sentences[0].to_dict()["tokens"][0] == {
        "text": text[:5],
        "start": 0,
        "end": 5,
        "words": [text[:5]],
    }
    assert srcy.score(sentences, srcy.read("a.conllu"))["las"] == 100
    assert srcy.score(sentences, srcy.read("a.conllu"), raw=True)["words"] == 100


def test_a_table_whose_deps_name_an_empty_node_gives_valid_ud(run):
    columns = {"upos": ["NOUN", "VERB", "NOUN"], "heads": [2, 0, 2]}
    columns |= {"deprels": ["nsubj", "root", "conj"], "deps": ["2:nsubj", "0:root", "2.1:nsubj"]}
    srcy.write([srcy.Sentence(["Dogs", "bark", "cats"], **columns)], "a.csv")
    srcy.write(srcy.read("a.csv"), "a.conllu")
    assert validated("a.conllu") == "valid"


def test_numbers_and_lone_signs_are_no_formulas_and_a_table_reads_back(run):
    words = ["-", "+", "-5", "+1.5", "'-", "-1+1", "a\0b", "end"]
    srcy.write([parsed := srcy.load(MODEL).parse(words)], "a.csv")
    with Path("a.csv").open(newline="") as file:
        forms = [row["form"] for row in csv.DictReader(file)]
    assert forms == ["-", "+", "-5", "+1.5", "''-", "'-1+1", "a\0b", "end"]
    (back,) = srcy.read("a.csv")
    assert (back.words, back.tree) == (words, parsed.tree)
