"""Turns the result of a run into the sections of docs/speed.md."""

import itertools
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from benchmarks import report
from benchmarks.speed import stages
from benchmarks.speed.plan import BY_LENGTH, STREAMS, raw_batch_size
from benchmarks.speed.ratios import WORK, Spread, Timed, costs, speed_up
from benchmarks.speed.srcy_runs import LENGTHS

Result = dict[str, Any]
NOT_MEASURED = "Not measured in this run."
_PEERS = {"spacy": "spaCy", "udpipe": "UDPipe"}
_PEERS_WORK = {
    "arcs": "given tokens",
    "file": "raw text",
    "single": "one sentence a call",
    "start-up": "start-up",
}


def sections(result: Result, page: Path) -> dict[str, str]:
    """Always all of them, so that a page never mixes two runs."""
    return {
        "accuracy": _accuracy(result, page),
        "figures": _figures(result),
        "threads": _threads(result["timed"]),
        "memory": _memory(result["untimed"]),
        "lengths": _lengths(result["timed"]),
        "stages": stages.section(result["stages"]) if result["stages"] else NOT_MEASURED,
        "setup": _setup(result),
    }


def _table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    rows = list(rows)
    return report.table(header, rows) if rows else NOT_MEASURED


def _digits(value: float) -> str:
    """Three significant digits."""
    places = 2 - math.floor(math.log10(value))
    return f"{round(value, places):,.{max(places, 0)}f}"


def _shown(spread: Spread, unit: str = "") -> str:
    median, low, high = map(_digits, spread)
    return f"{median}{unit}" + f" ({low}–{high})" * (low != high)


def _threads(timed: Timed) -> str:
    rows = []
    for name in ("fast", "accurate"):
        one, two = f"{name} one thread", f"{name} two threads"
        if ratio := speed_up(timed, two, one):
            rows.append([f"`en-{name}`", _shown(ratio)])
    return _table(("Model", "Two threads against one"), rows)


def _memory(untimed: Result) -> str:
    rows = []
    for job in ("fast all", "fast arcs"):
        if f"{job} long stream" in untimed:
            peaks = (untimed[f"{job} {stream} stream"]["megabytes"] for stream in STREAMS)
            work = WORK[job][0].removesuffix(", given tokens")
            rows.append([work, *(f"{peak:.0f} MB" for peak in peaks)])
    return _table(("Peak memory", *(f"{n:,} words" for n in STREAMS.values())), rows)


def _pace(timed: Timed, job: str) -> Spread:
    return Spread.of(1 / cost for cost in costs(timed, job))


def _figure(timed: Timed, job: str) -> str:
    if "words" in timed[job][0]:
        return _shown(_pace(timed, job))
    return _shown(Spread.of(cost * 1e3 for cost in costs(timed, job)), " ms")


def _figures(result: Result) -> str:
    timed = result["timed"]
    peers = [peer for peer in _PEERS if any(job.startswith(peer) for job in timed)]
    rows = []
    for job in (job for job in WORK if job in timed):
        work, kind = WORK[job]
        row = [work, _figure(timed, job)]
        for peer in peers:
            ratio = speed_up(timed, job, f"{peer} {kind}")
            row += [_shown(ratio) if ratio else ""]
        rows.append(row)
    for peer, (kind, work) in itertools.product(peers, _PEERS_WORK.items()):
        if f"{peer} {kind}" in timed:
            rows.append(
                [f"{_PEERS[peer]}, {work}", _figure(timed, f"{peer} {kind}"), *[""] * len(peers)]
            )
    return _table(["Work", "Words a second, or time", *(f"× {_PEERS[p]}" for p in peers)], rows)


def _lengths(timed: Timed) -> str:
    rows = []
    for name in (name for name in BY_LENGTH if f"{name} {LENGTHS[0]}" in timed):
        jobs = [f"{name} {length}" for length in LENGTHS]
        ratios = (_shown(speed_up(timed, jobs[0], job)) for job in jobs[1:])
        rows.append([WORK[name][0].removesuffix(", given tokens"), *ratios])
    header = (f"Time a word, against {LENGTHS[0]} words", *(f"{n:,}" for n in LENGTHS[1:]))
    return _table(header, rows)


def _accuracy(result: Result, page: Path) -> str:
    timed, untimed = result["timed"], result["untimed"]
    names = {
        "fast": "en-fast",
        "accurate": "en-accurate",
        "large": "en-large",
        "udpipe": "UDPipe 1, after one pass of training",
    }
    points = {
        name: (_pace(timed, f"{key} arcs").median, scores["las"])
        for key, name in names.items()
        if (scores := untimed.get(f"{key} accuracy"))
    }
    if not points or "matplotlib" not in result["versions"]:
        return NOT_MEASURED
    lines = {}
    if "spacy arcs" in timed:
        lines["spaCy: speed only, its trees are not UD"] = _pace(timed, "spacy arcs").median
    labels = ("Words a second, on one thread", f"LAS on {result['test']}")
    return report.scatter(page, "speed", labels, points, lines)


def _setup(result: Result) -> str:
    machine, text, timed = result["machine"], result["text"], result["timed"]
    facts = {
        "Machine": f"{machine['processor']}, {machine['cores']} cores, {machine['system']}",
        "Arithmetic": f"{machine['kernels']} kernels; {machine['blas']}",
        "Versions": ", ".join(f"{name} {version}" for name, version in result["versions"].items()),
        "Environment": " ".join(f"`{k}={v}`" for k, v in result["environment"].items()),
        "Text": f"`{text['name']}`: {text['words']:,} words in {text['sentences']:,} sentences",
        "Samples": "; ".join(
            f"{work}: {timed[job][0]['words']:,} words"
            for job, work in (
                ("spacy file", "spaCy from raw text"),
                ("udpipe arcs", "UDPipe"),
                ("udpipe file", "UDPipe from raw text"),
                ("accurate all", "`en-large`, and `en-accurate` with all layers or in float32"),
            )
            if job in timed and timed[job][0]["words"] < text["words"]
        ),
        "Rounds": result["rounds"],
        "Single sentences": timed["fast single"][0]["calls"] if "fast single" in timed else "",
    }
    facts["spaCy's builds, the one used first"] = "; ".join(
        f"{build['name']} with {build['blas']}: {_digits(build['words_per_second'])} words a second"
        for build in result["spacy_builds"]
    )
    if search := result["spacy_search"]:
        best, speeds = search[0]["setting"], [trial["words_per_second"] for trial in search]
        facts["spaCy's setting"] = (
            f"A Doc for each {best['unit']}, "
            f"in batches of {best['batch_size']}, "
            f"{'with' if best['boundaries'] else 'without'} given sentence starts; raw paragraphs "
            f"in batches of {raw_batch_size(search)}. The {len(search)} settings tried ran at "
            f"{_digits(min(speeds))} to {_digits(max(speeds))} words a second"
        )
    facts["Skipped"] = " ".join(result["skipped"])
    return "\n".join(f"- **{name}:** {value}" for name, value in facts.items() if value)
