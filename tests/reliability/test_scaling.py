"""The scaling benchmark runs. Its figures mean nothing at this size."""

import sys

from benchmarks import scaling
from tests.systems import linux


@linux
def test_the_benchmark_publishes_a_row_for_each_kind(tmp_path, monkeypatch):
    page = tmp_path / "page.md"
    kinds = [kind for kind in scaling.KINDS if kind.command.startswith("score")]
    monkeypatch.setattr(scaling, "KINDS", kinds)
    monkeypatch.setattr(sys, "argv", ["", "--scale", "0.01", "--report", str(page)])
    scaling.main()
    assert page.read_text("utf-8").count("| Scoring") == len(kinds) > 0
