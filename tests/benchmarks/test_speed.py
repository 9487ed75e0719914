"""The speed benchmark's plumbing. Its timings mean nothing here, and none is checked."""

import itertools
import json
import re
from pathlib import Path

import pytest

pytest.importorskip("resource", reason="the benchmark needs Linux or macOS")

import srcy
from benchmarks.speed import __main__ as command
from benchmarks.speed import (
    page,
    plan,
    processes,
    ratios,
    spacy_runs,
    srcy_runs,
    text,
    udpipe_model,
    udpipe_runs,
)
from benchmarks.speed.prepare import prepare
from tests.small import CONLLU

LONG = (
    "The old ferry left the small harbour before the storm arrived, and nobody saw it for {} days."
)
PROSE = "".join(f"Dogs don't bark at\ncafé {n}. {LONG.format(n // 2)}\r\n\r\n" for n in range(80))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("speed")
    (folder / "prose.txt").write_bytes(PROSE.encode("utf-8-sig"))
    sizes = prepare(folder / "prose.txt", folder)
    assert sizes == {"paragraphs": 80, "sentences": 160, "words": 2240, "single_sentences": 40}
    return folder


def test_raw_text_and_tokens_spell_the_same_paragraphs(folder):
    raw = list(text.raw_paragraphs(folder))
    assert raw == [" ".join(paragraph.split()) for paragraph in PROSE.split("\r\n\r\n")[:-1]]
    spelled = ["".join(itertools.chain(*paragraph)) for paragraph in text.paragraphs(folder)]
    assert spelled == [paragraph.replace(" ", "") for paragraph in raw]


def test_a_sample_is_evenly_spaced_and_a_short_text_is_whole(folder):
    sample = text.sentences(folder, text.stride(2240, 600))
    assert [words[6] for words in sample[::2]] == [str(n) for n in range(0, 80, 4)]
    assert text.stride(2240, 20_000) == 1


def test_each_length_of_sentence_has_the_same_words(folder):
    words = list(itertools.chain(*text.sentences(folder)))[:2000]
    for length in srcy_runs.LENGTHS:
        sentences = text.recut(folder, length, 2000, 1)
        assert {len(sentence) for sentence in sentences} == {length}
        assert list(itertools.chain(*sentences)) == words


def test_no_single_sentence_comes_twice(folder):
    calls = []
    assert text.time_calls(folder, calls.append)["calls"] == 40
    assert len(set(map(tuple, calls))) == len(calls) == 40
    assert {len(words) for words in calls} == {20}


def test_new_words_keep_arriving_in_the_stream(folder):
    seen = set()
    for paragraph in itertools.islice(srcy_runs.endless_text(folder), 400):
        assert set(paragraph.split()) - seen
        seen.update(paragraph.split())


def test_a_run_writes_its_page_and_json_and_says_how_to_get_what_it_skips(
    folder, tmp_path, monkeypatch, caplog
):
    versions = {k: v for k, v in command.installed().items() if k != "en_core_web_sm"}
    monkeypatch.setattr(command, "installed", lambda: versions)
    (tmp_path / "speed.md").write_text("prose\n<!-- lengths -->\nstale\n<!-- end -->\n")
    rows = [
        "--only",
        "file",
        "dependencies",
        "start-up",
        "stages",
        "--peers",
        "spacy",
        "--rounds",
        "1",
    ]
    command.main([str(folder / "prose.txt"), *rows, "--runs", str(tmp_path)])

    assert "python -m spacy download en_core_web_sm" in caplog.text
    timed = json.loads((tmp_path / "speed.json").read_text())["timed"]
    assert {job: [done.get("words") for done in rounds] for job, rounds in timed.items()} == {
        "fast arcs": [2240],
        "fast file": [2240],
        "fast default file": [2240],
        "accurate default file": [2240],
        "fast start-up": [None],
    }
    written = (tmp_path / "speed.md").read_text(encoding="utf-8")
    assert written.startswith(f"prose\n<!-- lengths -->\n{page.NOT_MEASURED}\n")
    assert f"| {ratios.WORK['fast file'][0]} |" in written
    assert re.search(r"\| Row sums \|( \d+\.\d+ \|){2}", written)
    assert "2,240 words in 160 sentences" in written


def test_peak_memory_is_the_childs_own(folder):
    ballast = b"x" * 400_000_000
    what = {"model": "en-fast", "layers": ["tags"], "n_words": 5000}
    done = processes.fresh("srcy_runs.peak_memory", folder=folder, **what)
    assert 5000 <= done["words"] < 5100
    assert 20 < done["megabytes"] < len(ballast) / 1e6


def test_a_failed_measurement_stops_the_run_with_its_cause(folder):
    with pytest.raises(SystemExit, match="there is no model"):
        processes.fresh("srcy_runs.given_tokens", folder=folder, model="none", layers=None)


def test_rounds_interleave_and_every_other_one_runs_backwards():
    order = []
    jobs = [plan.Job(n, [], lambda n=n: order.append(n) or {"seconds": len(order)}) for n in "abc"]
    taken = plan.take_in_rounds(jobs, 3)
    assert "".join(order) == "abccbaabc"
    assert [done["seconds"] for done in taken["a"]] == [1, 6, 7]


def test_a_ratio_is_the_median_of_each_rounds_own_and_counts_words():
    timed = {
        "fast arcs": [{"words": 1000, "seconds": seconds} for seconds in (1, 2, 4)],
        "spacy arcs": [{"words": 100, "seconds": seconds} for seconds in (3, 2, 24)],
    }
    assert ratios.speed_up(timed, "fast arcs", "spacy arcs") == pytest.approx((30, 10, 60))


@pytest.mark.parametrize("avx2", [False, True])
def test_a_machines_blas_settings_reach_no_process_unless_both_sides_are_held(monkeypatch, avx2):
    monkeypatch.setattr("os.environ", {"OPENBLAS_CORETYPE": "Core2", "OPENBLAS_L2_SIZE": "1"})
    processes.choose_instructions(avx2)
    for side in ("srcy_runs", "spacy_runs"):
        found = processes.environment(side)
        held = found.get("OPENBLAS_CORETYPE"), found.get("SRCY_KERNELS")
        assert held == (("Haswell", "avx2") if avx2 else (None, None))
        assert "OPENBLAS_L2_SIZE" not in found


def test_the_page_shows_every_row_of_a_whole_run(folder, tmp_path, monkeypatch):
    pytest.importorskip("matplotlib")
    setting = {"unit": "paragraph", "batch_size": 64, "boundaries": False}

    def fresh(function, python=None, **arguments):
        name, build = function.partition(".")[2], (python, arguments.get("blas"))
        if name == "try_build":
            speed = 30 if build == ("other", "NumPy") else 10
            return {"name": python, "blas": build[1], "words_per_second": speed}
        assert function[:4] != "spac" or build == ("other", "NumPy")
        cost = {"srcy": 1, "spac": 16, "udpi": 100}[function[:4]] / arguments.get("threads", 1)
        return {
            "search": [{"setting": setting, "words_per_second": 9}],
            "peak_memory": {"megabytes": 160},
            "accuracy": {"upos": 96, "uas": 88, "las": 85},
            "one_at_a_time": {"seconds": cost / 1000, "calls": 40},
        }.get(name, {"seconds": cost, "words": 2000})

    monkeypatch.setattr(plan, "fresh", fresh)
    monkeypatch.setattr(plan, "start_up", lambda module, *python, **_: {"seconds": len(module) - 8})
    monkeypatch.setattr(udpipe_model, "trained", lambda *_: tmp_path)
    versions = command.installed() | {"spacy": "3", "en_core_web_sm": "3", "ufal.udpipe": "1"}
    monkeypatch.setattr(command, "installed", lambda: versions)
    path = tmp_path / "speed.md"
    path.write_bytes((processes.ROOT / "docs" / "speed.md").read_bytes())
    blocks = re.findall("<!-- .* -->", path.read_text(encoding="utf-8"))
    rows = [row for row in plan.ROWS if row != "stages"]
    files = [folder / "prose.txt", "--train", CONLLU, "--test", CONLLU, "--report", path]
    command.main([*map(str, files), "--spacy", "other", "--only", *rows])

    written = path.read_text(encoding="utf-8")
    assert re.findall("<!-- .* -->", written) == blocks
    for job, cells in {
        "fast arcs": "2,000 | 16.0 | 100",
        "accurate default file": "2,000 | 16.0 | 100",
        "large arcs": "2,000 | 16.0 | 100",
        "fast single": "1.00 ms | 16.0 | 100",
        "fast start-up": "1,000 ms | 2.00 | 3.00",
    }.items():
        assert f"| {ratios.WORK[job][0]} | {cells} |" in written
    assert "| `en-fast` | 2.00 |" in written
    assert "| 160 MB | 160 MB |" in written
    assert "the one used first:** other with NumPy: 30.0 words a second" in written
    assert "| `en-fast`, tags and dependencies | 1.00 | 1.00 |" in written
    assert "| spaCy, given tokens | 125 |" in written
    assert (tmp_path / "plots" / "speed.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("unit", spacy_runs.BATCH_SIZES)
def test_spacy_gets_exactly_the_same_tokens_and_sentences(folder, unit):
    vocab = pytest.importorskip("spacy").vocab.Vocab()
    docs = spacy_runs.documents(vocab, text.paragraphs(folder), unit, True)
    assert [[t.text for t in span] for doc in docs for span in doc.sents] == text.sentences(folder)


def test_spacy_parses_the_sample_that_it_is_credited_with(folder, monkeypatch):
    nlp, parsed = pytest.importorskip("spacy").blank("xx"), []
    nlp._components.append(("note", lambda doc: parsed.append(doc.text) or doc))
    monkeypatch.setattr(spacy_runs, "load", lambda blas: nlp)
    assert spacy_runs.raw_text(folder, "BLIS", 8, every=4)["words"] == 560
    assert parsed == list(text.raw_paragraphs(folder))[::4]
    assert "79" in nlp.vocab.strings or "79." in nlp.vocab.strings

    trials = spacy_runs.search(folder, "BLIS", every=40)
    speeds = [trial["words_per_second"] for trial in trials]
    assert (len(speeds), speeds) == (11, sorted(speeds, reverse=True))
    assert spacy_runs.given_tokens(folder, "BLIS", trials[0]["setting"])["words"] == 2240


def test_udpipe_is_trained_once_and_parses_exactly_the_given_tokens(folder, tmp_path, monkeypatch):
    udpipe = pytest.importorskip("ufal.udpipe")
    monkeypatch.setattr(udpipe_model, "TOKENIZER", "none")
    model = udpipe_model.trained(CONLLU, tmp_path)
    monkeypatch.setattr(udpipe, "Trainer", None)
    assert udpipe_model.trained(CONLLU, tmp_path) == model

    sentences = [["We", "sold", "12 500", "mugs"], ["#", "Go", ".", "Stop", "."]]
    path = Path(tmp_path, "parsed.conllu")
    path.write_text(udpipe_runs.load(str(model), "vertical")(udpipe_runs.vertical(sentences)))
    parsed = list(srcy.read(path))
    assert [sentence.words for sentence in parsed] == sentences
    assert all(sentence.heads.count(0) == 1 for sentence in parsed)
    assert udpipe_runs.accuracy(tmp_path, str(CONLLU), str(model))["upos"] > 50
