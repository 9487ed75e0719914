"""The experiments, end to end on the fixtures. Their figures mean nothing here."""

import sys

import pytest

from benchmarks import kuncoro, lab, zhou
from srcy.model.presets import PRESETS
from tests.small import BRACKETS, CONLLU

QUICK = {"word_width": 4, "feature_width": 4, "jackknife": 2, "tagger_epochs": 1}


def run(module, monkeypatch, folder, *arguments):
    page = folder / "page.md"
    common = ["--epochs", "1", "--runs", folder / "runs", "--report", page]
    common += ["--results", folder / "results"]
    monkeypatch.setattr(lab, "SEEDS", (0,))
    for name, preset in PRESETS.items():
        if preset.jackknife:
            monkeypatch.setitem(PRESETS, name, preset.with_fields(QUICK))
    monkeypatch.setattr(sys, "argv", ["", *map(str, [*arguments, *common])])
    module.main()
    return page.read_text(encoding="utf-8")


def test_zhou_reads_the_penn_treebanks_sections_and_trains_each_run_once(monkeypatch, tmp_path):
    pytest.importorskip("matplotlib")
    for section in range(25):
        (tmp_path / f"{section:02}").mkdir()
        (tmp_path / f"{section:02}" / "a.mrg").write_text(
            "broken )" if section in (0, 1, 22) else BRACKETS.read_text().splitlines()[section % 8]
        )
    (tmp_path / "page.md").write_text("before\n<!-- zhou speed -->\nstale\n<!-- end -->\nafter\n")
    first = run(zhou, monkeypatch, tmp_path, "--wsj", tmp_path)
    assert "stale" not in first
    assert first.index("before") < first.index("One sentence a call") < first.index("after")
    monkeypatch.setattr(lab, "fit", None)
    again = run(zhou, monkeypatch, tmp_path, "--wsj", tmp_path)
    assert again.partition("after")[2] == first.partition("after")[2]


def test_kuncoro_writes_every_table_and_figure_from_conll_x(monkeypatch, tmp_path):
    pytest.importorskip("matplotlib")
    path = tmp_path / "wsj.conll"
    lines = CONLLU.read_text().splitlines(keepends=True)
    path.write_text("".join(line for line in lines if not line.startswith(("#", "2-3"))))
    options = ("train", "dev", "test", "shift-train", "shift-dev")
    page = run(
        kuncoro, monkeypatch, tmp_path, *(x for name in options for x in (f"--{name}", path))
    )
    assert page.count("<!-- end -->") == 6
    assert "| wsj.conll |" in page
    assert len(list((tmp_path / "plots").iterdir())) == 3


@pytest.mark.parametrize(
    ("scores", "improving"),
    [([70, 80, 80.05, 79], False), ([70, 80, 80.2, 79], True), ([70], True)],
)
def test_a_run_that_gains_at_its_cap_is_inconclusive(scores, improving):
    assert lab.Outcome("", scores, test={}).inconclusive == improving


def test_a_cell_averages_the_finished_seeds_and_an_unfinished_run_is_a_lower_bound(tmp_path):
    for name, best, test in (
        ("a", 80, {"f1": 0}),
        ("a-seed1", 82, {"f1": 0}),
        ("a-seed2", 9, None),
        ("b", 7, None),
    ):
        lab.Outcome("", [best, 0, 0], test=test).save(tmp_path / f"{name}.json")
    assert [lab.Results(tmp_path).progress(name, "f1")[0] for name in "abc"] == [
        "81.0±1.4",
        "≥ 7.0",
        "–",
    ]
