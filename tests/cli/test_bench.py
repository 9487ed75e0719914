import gzip
import json
import statistics
from collections import Counter

import pytest

import srcy
from srcy._core.linalg.int8 import INSTRUCTIONS
from srcy.cli.bench import command as bench
from srcy.cli.bench import text as bench_text
from srcy.cli.bench import timing as bench_timing
from srcy.model import file
from srcy.model.presets import PRESETS
from tests.small import BRACKETS, CONLLU, EN_SMALL, small_corpus, untrained

TWENTY = " ".join(["figs", "and"] * 9 + ["café", "."])


@pytest.fixture(autouse=True)
def whole_short_passes(monkeypatch):
    monkeypatch.setattr(bench, "_WORDS", 2000)
    monkeypatch.setattr(bench, "_ROW_SECONDS", 3600)
    monkeypatch.setattr(bench.os, "cpu_count", lambda: 2)


@pytest.fixture(scope="module")
def no_tokenizer(tmp_path_factory):
    path = tmp_path_factory.mktemp("bench") / "words.srcy"
    srcy.Parser(untrained(small_corpus("fast"))).save(path)
    return path


def figures(cli, *arguments, **options):
    result = cli("bench", "--json", *arguments, **options)
    assert result.code == 0, result.err
    return json.loads(result.out)


def words_timed(cli, *arguments, **options):
    return {row["words"] for row in figures(cli, *arguments, **options)["passes"]}


def test_each_use_of_a_model_is_timed_on_all_the_words_of_a_text(cli):
    result = figures(cli, "-", "--model", EN_SMALL, stdin="Dogs don't bark.\n\nCats purr.\n")
    arcs = ["tags", "dependencies"]
    assert [(r["from"], r["layers"], r["threads"], r["words"]) for r in result["passes"]] == [
        ("tokens", arcs, 1, 8),
        ("tokens", arcs, 2, 8),
        ("tokens", ["tags", "constituents"], 1, 8),
        (
            "tokens",
            ["tags", "morphology", "lemmas", "dependencies", "constituents", "entities"],
            1,
            8,
        ),
        ("text", arcs, 1, 8),
    ]
    assert (result["text"], result["single_sentence"]) == ("<stdin>", None)


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_is_timed_on_synthetic_text(cli, tmp_path, preset):
    data = [BRACKETS if preset.startswith("zhou") else CONLLU]
    parser = srcy.Parser(untrained(small_corpus(preset, data)))
    parser.save(tmp_path / "m.srcy")
    result = figures(cli, "--model", tmp_path / "m.srcy")
    assert result["text"] is None
    assert tuple(result["passes"][-1]["layers"]) == parser.layers
    assert all(row["words"] >= 2000 and row["words_per_second"] > 0 for row in result["passes"])
    assert result["single_sentence"]["calls"] > 0


def test_the_table_says_that_its_text_is_synthetic_and_names_the_machine_as_info_does(
    cli, no_tokenizer
):
    table, info = cli("bench", "--model", no_tokenizer).out, cli("info", no_tokenizer).out
    assert "synthetic" in table
    table, info = (dict(line.partition(" ")[::2] for line in x.splitlines()) for x in (table, info))
    assert table["kernels"].strip() == INSTRUCTIONS
    for name in ("processor", "kernels", "blas"):
        assert table[name].strip() == info[name].strip() != ""


@pytest.mark.parametrize("path", [CONLLU, BRACKETS])
def test_a_treebank_is_timed_on_its_own_words(cli, no_tokenizer, path):
    n_words = sum(len(sentence.words) for sentence in srcy.read(path))
    assert words_timed(cli, path, "--model", no_tokenizer) == {n_words}


def test_without_a_tokenizer_each_line_is_a_sentence(cli, no_tokenizer, tmp_path):
    path = tmp_path / "a.txt.gz"
    path.write_bytes(gzip.compress(f"{TWENTY}\r\n{TWENTY}\r\nGo.".encode("cp1252")))
    refused = cli("bench", path, "--model", no_tokenizer)
    assert (refused.code, "--encoding" in refused.err) == (1, True)
    result = cli("bench", path, "--model", no_tokenizer, "--encoding", "cp1252", "--json")
    assert "split at spaces" in result.err
    assert "figures are rough" in result.err
    assert json.loads(result.out)["passes"][0]["words"] == 41
    assert json.loads(result.out)["single_sentence"]["calls"] == 1


def test_a_bad_record_stops_the_run_or_is_skipped_and_counted(cli, no_tokenizer, tmp_path):
    path = tmp_path / "a.jsonl"
    path.write_text('{"text": "a b c"}\n{broken\n{"text": "d e"}\n')
    stopped = cli("bench", path, "--model", no_tokenizer)
    assert (stopped.code, f"{path}:2" in stopped.err) == (1, True)
    skipped = cli("bench", path, "--model", no_tokenizer, "--on-error", "skip", "--json")
    assert "skipped 1 item" in skipped.err
    assert json.loads(skipped.out)["passes"][0]["words"] == 5


def test_a_file_with_no_words_is_refused(cli, no_tokenizer):
    result = cli("bench", "-", "--model", no_tokenizer, stdin=" \n")
    assert (result.code, result.out, "no words" in result.err) == (1, "", True)


def test_only_the_start_of_a_long_file_is_timed(cli, no_tokenizer):
    assert words_timed(cli, "-", "--model", no_tokenizer, stdin=f"{TWENTY}\n" * 500) == {2000}


def test_a_pass_ends_when_its_time_is_up(cli, no_tokenizer, monkeypatch):
    monkeypatch.setattr(bench, "_ROW_SECONDS", -1)
    assert words_timed(cli, "-", "--model", no_tokenizer, stdin=f"{TWENTY}\n" * 9) == {20}


def test_synthetic_text_is_as_varied_as_prose():
    forms = file.load_model(EN_SMALL).vocabulary.forms
    sentences = bench_text.synthetic(forms, 50_000)
    counts = Counter(word for sentence in sentences for word in sentence.words[1:])
    known = set(forms)
    assert 0.05 < sum(n for word, n in counts.items() if word not in known) / counts.total() < 0.1
    assert len(counts) > 8000
    assert counts["the"] > 20 * counts[forms[500]]
    assert 19 < statistics.mean(len(sentence.words) for sentence in sentences) < 22
    assert len({sentence.text for sentence in sentences}) > 0.99 * len(sentences)


def test_a_text_without_blank_lines_is_cut_into_paragraphs_and_loses_nothing():
    sentences = [srcy.Sentence([f"w{number}"] * 1000) for number in range(9)]
    texts, tokens = zip(*bench_text.paragraphs(sentences), strict=True)
    assert [len(paragraph) for paragraph in tokens] == [4, 4, 1]
    assert " ".join(texts).split() == [word for sentence in sentences for word in sentence.words]


def test_every_column_and_every_node_of_a_result_is_read():
    seen = Counter()

    class Spy:
        def __getattr__(self, name):
            seen[name] += 1
            return {"tree": self, "walk": lambda: [self] * 3}.get(name, [1, 2])

    assert bench_timing.result_reader(["tags", "dependencies", "constituents"])(Spy()) == 2
    assert [seen[name] for name in ("upos", "xpos", "heads", "deprels", "lemmas")] == [1] * 4 + [0]
    assert [seen[name] for name in ("label", "start", "end")] == [3] * 3
