import os
import threading
from pathlib import Path

import pytest

from srcy.cli import options
from srcy.jobs.processors import usable_processors
from srcy.parser.annotator import Annotator


@pytest.mark.parametrize(
    ("groups", "files", "expected"),
    [
        ("", {}, 16),
        ("0::/\n", {"cpu.max": "max 100000\n"}, 16),
        ("0::/\n", {"cpu.max": "250000 100000\n"}, 3),
        ("0::/a/b\n", {"a/b/cpu.max": "800000 100000\n", "a/cpu.max": "50000 100000\n"}, 1),
        ("0::/\n", {"cpu.max": "6400000 100000\n"}, 16),
        # In a container, the path is the host's and the files are at the top.
        ("4:cpu,cpuacct:/docker/1\n", {"cpu,cpuacct/cpu.cfs_quota_us": "400000\n"}, 4),
        ("4:cpu,cpuacct:/\n", {"cpu,cpuacct/cpu.cfs_quota_us": "-1\n"}, 16),
    ],
)
def test_the_processors_are_within_the_mask_and_every_quota(
    tmp_path, monkeypatch, groups, files, expected
):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16), raising=False)
    files = files | {"cpu,cpuacct/cpu.cfs_period_us": "100000\n"}
    named = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (named | {"proc/self/cgroup": groups}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert usable_processors(tmp_path) == expected


@pytest.fixture
def threads(monkeypatch):
    """Those that have parsed, on a machine of three processors."""
    seen, run = set(), Annotator.run

    def noted(*arguments, **named):
        seen.add(threading.current_thread())
        run(*arguments, **named)

    monkeypatch.setattr(Annotator, "run", noted)
    monkeypatch.setattr(options, "usable_processors", lambda: 3)
    return seen


@pytest.mark.parametrize("ending", ["conllu", "jsonl", "mrg", "csv", "parquet"])
def test_a_large_input_is_shared_out_and_gives_one_threads_output(parse_here, threads, ending):
    Path("a.txt").write_text("".join(f"Dogs bark {n} times. We left.\n\n" for n in range(1500)))
    assert parse_here("a.txt", "-o", f"one.{ending}", "--threads", "1").code == 0
    assert threads == {threading.current_thread()}
    threads.clear()
    assert parse_here("a.txt", "-o", f"all.{ending}").code == 0
    assert threads and threading.current_thread() not in threads
    assert Path(f"all.{ending}").read_bytes() == Path(f"one.{ending}").read_bytes()


def test_a_small_input_starts_no_thread(parse_here, threads):
    Path("a.txt").write_text("Dogs bark. We left.")
    assert parse_here("a.txt", "-o", "a.conllu").code == 0
    assert threads == {threading.current_thread()}


def test_a_folders_small_files_are_shared_out(parse_here, threads):
    Path("in").mkdir()
    for number in range(9):
        Path(f"in/{number}.txt").write_text(f"Dogs bark {number} times.")
    assert parse_here("in", "-o", "out/").code == 0
    assert threads and threading.current_thread() not in threads
    assert all(f"bark {n} times" in Path(f"out/{n}.conllu").read_text() for n in range(9))
