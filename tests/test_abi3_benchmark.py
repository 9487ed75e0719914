"""The comparison of two builds. Its timings mean nothing here, and none is checked."""

import shutil
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import pytest

import srcy
from benchmarks import abi3


def copy_of_the_package(folder, suffix, log):
    """The modules only change their names, and the copy says when it is imported."""
    skipped = shutil.ignore_patterns("__pycache__", "en-accurate.srcy")
    package = shutil.copytree(Path(srcy.__file__).parent, folder / "srcy", ignore=skipped)
    for module in list(package.rglob("*.so")):
        module.rename(module.with_name(module.name.partition(".")[0] + suffix))
    with (package / "__init__.py").open("a") as source:
        source.write(f"with open({str(log)!r}, 'a') as _log: _log.write('{folder.name} ')\n")
    return folder


def test_each_build_is_timed_in_turn_and_the_page_gets_the_result(tmp_path, monkeypatch):
    log, page, text = tmp_path / "log", tmp_path / "speed.md", tmp_path / "prose.txt"
    text.write_text("Dogs chase red kites.\n\n" * 5)
    ordinary = copy_of_the_package(tmp_path / "ordinary", EXTENSION_SUFFIXES[0], log)
    stable = copy_of_the_package(tmp_path / "stable", ".abi3.so", log)
    wheel = shutil.make_archive(stable, "zip", stable)
    monkeypatch.setattr(abi3, "RUNS", {"fast file": abi3.RUNS["fast file"]})
    abi3.main([*map(str, [text, ordinary, wheel, "--report", page]), "--rounds", "2"])
    assert log.read_text().split() == ["ordinary", "stable", "stable", "ordinary"]
    assert "2 interleaved rounds in fresh processes, on the 25 words" in page.read_text()
    with pytest.raises(SystemExit, match="zip is not an ordinary build"):
        abi3.main([str(text), wheel, str(ordinary)])
    with pytest.raises(SystemExit, match="absent is not a build for the stable ABI"):
        abi3.main([str(text), str(ordinary), str(tmp_path / "absent")])


@pytest.mark.parametrize(
    ("seconds", "verdict"), [(2.04, "+2.0%, which is under"), (2.1, "+5.0%, which is not under")]
)
def test_the_verdict_is_on_the_worst_median(seconds, verdict):
    def rounds(*times):
        return [{"words": 1000, "seconds": time} for time in times]

    timed = {f"{work}, {k}": rounds(2, 2, 2) for work in abi3.RUNS for k in ("ordinary", "stable")}
    timed["fast trees, stable"] = rounds(1, seconds, 3)
    section = abi3.section(timed, Path("prose.txt"))
    assert verdict in section
    assert "(-50.0% to +50.0%)" in section
