"""Repeats the experiments of Kuncoro et al.: Tables 1 to 4 and Figures 2 to 4.

    python -m benchmarks.kuncoro --train train.conllu --dev dev.conllu --test test.conllu \\
        --shift-train other/train.conllu --shift-dev other/dev.conllu

Files may be CoNLL-U or CoNLL-X. A test sentence's domain is the start of its sent_id if that is
one of the five web domains, and otherwise its file's name.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import srcy
from benchmarks import kuncoro_paper as paper
from benchmarks import lab
from benchmarks.report import plot, publish, table
from srcy.model.presets import find_preset
from tools.labeller import sources

SAMPLE_WORDS = 80_000
SHIFT_EPOCHS = 32
SCORERS = ("tanh", "cube", "lstm")
NO_DROPOUT = {"input_dropout": 0, "hidden_dropout": 0}
NONE_AT_ALL = {**NO_DROPOUT, "word_dropout": 0}
# Table 4 and Figure 4 try one regulariser at a time. Large tables would take longer to fill after
# each epoch than they save on a dev set.
BARE = {**NO_DROPOUT, "l2": 0, "table_megabytes": 16, "epochs": 500}
# These rows decide Table 4's findings: none, our best L2 on dev, and the paper's best E-H on test.
FIRST = [("L2", 0.0), ("L2", 1e-3), ("E-H", 0.4)]
PLACES = {"L2": ["l2"], "E-H": ["input_dropout"], "H-O": ["hidden_dropout"], "both": [*NO_DROPOUT]}
# What the control for Table 4 takes from `kuncoro-lstm`, in place of Adadelta on one sentence.
ADAMW = ("optimizer", "loss", "clip", "batch_size", "batch_unit", "epochs")
ADAMW_ROWS = [("L2", 0.0), ("E-H", 0.4)]
# Runs that are still improving at their preset's last epoch get half as many again.
LONGER = {"main-lstm-seed1": {"epochs": 36}, "equal-cube-none-seed1": {"epochs": 24}}
EQUAL_SIZE = {
    "cube": ("equal-cube-none", "main-cube"),
    "lstm": ("equal-lstm-none", "equal-lstm-dropout"),
}


def sample(paths: list[Path]) -> list[srcy.Sentence]:
    """Random sentences, and so from every domain, in their own order."""
    sentences = (sentence for path in paths for sentence in srcy.read(path))
    passages = (sources.Passage(i, sentence) for i, sentence in enumerate(sentences))
    return [passage.sentence for passage in sources.sample(passages, SAMPLE_WORDS)]


def plan(options: argparse.Namespace) -> list[lab.Run]:
    """In the order of how much each run settles."""
    part = lab.Split("sample", sample(options.train), options.dev)

    def small(name: str, hidden: int, fields: dict[str, float]) -> lab.Run:
        return lab.Run(name, "kuncoro-paper", part, {**BARE, "hidden": hidden, **fields})

    table_4 = [
        small(f"sample-{kind}-{value:g}", 60, dict.fromkeys(PLACES[kind], value))
        for kind, value in dict.fromkeys([*FIRST, *paper.TABLE_4])
    ]
    figure_4 = [
        small(name, size, dict.fromkeys(NO_DROPOUT, rate))
        for size in paper.FIGURE_4_SIZES
        for rate in (0, 0.5)
        if (name := _size_run(size, rate)).startswith("size")
    ]
    adamw = {key: getattr(find_preset("kuncoro-lstm"), key) for key in ADAMW}
    control = [
        small(f"adamw-{kind}-{value:g}", 60, adamw | dict.fromkeys(PLACES[kind], value))
        for kind, value in ADAMW_ROWS
    ]
    whole = lab.Split("train", options.train, options.dev)
    close = [lab.Run(f"main-{scorer}", f"kuncoro-{scorer}", whole) for scorer in SCORERS]
    close += [
        lab.Run("equal-cube-none", "kuncoro-cube", whole, NONE_AT_ALL),
        lab.Run("equal-lstm-none", "kuncoro-lstm", whole, {"hidden": 50, **NONE_AT_ALL}),
        lab.Run("equal-lstm-dropout", "kuncoro-lstm", whole, {"hidden": 50}),
    ]
    if options.shift_train:
        other = lab.Split("shift", options.shift_train, options.shift_dev)
        cap = {"epochs": SHIFT_EPOCHS}
        close += [lab.Run(f"shift-{name}", f"kuncoro-{name}", other, cap) for name in SCORERS]
    first, rest = table_4[: len(FIRST)], table_4[len(FIRST) :]
    seeds = [run.with_seed(seed) for seed in lab.SEEDS[1:] for run in (*close, *first)]
    seeds = [replace(run, fields={**run.fields, **LONGER.get(run.name, {})}) for run in seeds]
    return [*first, *figure_4, *rest, *control, *close, *seeds]


def _size_run(size: int, rate: float) -> str:
    return "sample-L2-0" if (size, rate) == (60, 0) else f"size-{size}-dropout-{rate:g}"


def tester(paths: list[Path]) -> lab.Test:
    gold: list[srcy.Sentence] = []
    domains: dict[str, list[int]] = defaultdict(list)
    for path in paths:
        for sentence in srcy.read(path):
            prefix = (sentence.sent_id or "").partition("-")[0]
            domains[prefix if prefix in paper.TABLE_1 else path.name].append(len(gold))
            gold.append(sentence)

    def test(parser: srcy.Parser) -> dict[str, Any]:
        parses = list(parser.parse_many(sentence.words for sentence in gold))
        scores = srcy.score(gold, parses, by="length")
        lengths = scores["by_length"]["dependencies"]
        figures = {"uas": scores["uas"], "las": scores["las"]}
        for domain, rows in sorted(domains.items()):
            pairs = ([side[i] for i in rows] for side in (gold, parses))
            figures[f"las {domain}"] = srcy.score(*pairs)["las"]
        for measure in paper.TABLE_2:
            figures |= {f"{measure} {n}": lengths.get(n, {}).get(measure, 0) for n in paper.LENGTHS}
        return {name: round(value, 3) for name, value in figures.items()}

    return test


class Report:
    """Table 4 and Figure 4 show what there is. The other tables wait for all of their runs."""

    def __init__(self, results: lab.Results, page: Path) -> None:
        self.results, self.page = results, page

    def sections(self) -> dict[str, str]:
        have, found = self.results.have, {}
        if have(f"main-{scorer}" for scorer in SCORERS):
            found |= {"table 1": self.table_1("main"), "table 2": self.table_2()}
        if have(f"shift-{scorer}" for scorer in SCORERS):
            found["table 1, shifted"] = self.table_1("shift")
        if have(run for runs in EQUAL_SIZE.values() for run in runs):
            found["table 3"] = self.table_3()
        found |= {"table 4": self.table_4(), "figure 4": self.figure_4()}
        return {f"kuncoro {name}": text for name, text in found.items()}

    def score(self, run: str, figure: str) -> float:
        return self.results.mean(run, lambda outcome: outcome.test[figure])

    def cell(self, run: str, figure: str) -> str:
        return self.results.cell(run, lambda outcome: outcome.test[figure])

    def table_1(self, group: str) -> str:
        runs = [f"{group}-{scorer}" for scorer in SCORERS]
        figures = self.results.finished(runs[0])[0].test
        names = {name: name[4:] for name in figures if name.startswith("las ")}
        published = SCORERS if group == "main" else ()
        rows = [
            (
                title,
                *(self.cell(run, name) for run in runs),
                *paper.TABLE_1.get(title, [""] * 3)[: len(published)],
            )
            for name, title in (names | {"las": "all, LAS", "uas": "all, UAS"}).items()
        ]
        return table(("Test LAS", *SCORERS, *(f"paper, {s}" for s in published)), rows)

    def table_2(self) -> str:
        rows, plots = [], []
        for figure, (measure, theirs) in enumerate(paper.TABLE_2.items(), 2):
            for i, length in enumerate(paper.LENGTHS):
                cells = (self.cell(f"main-{s}", f"{measure} {length}") for s in SCORERS)
                rows.append((measure, length, *cells, *(theirs[s][i] for s in SCORERS)))
            lines = {
                s: [self.score(f"main-{s}", f"{measure} {n}") for n in paper.LENGTHS]
                for s in SCORERS
            }
            panels = {"srcy": lines, "Kuncoro et al.": theirs}
            labels = "arc length", f"labelled {measure}"
            plots.append(plot(self.page, f"kuncoro-figure-{figure}", labels, paper.LENGTHS, panels))
        header = ("", "Length", *SCORERS, *(f"paper, {s}" for s in SCORERS))
        return "\n\n".join([table(header, rows), *plots])

    def table_3(self) -> str:
        rows = []
        for scorer, (before, after) in paper.TABLE_3.items():
            runs = EQUAL_SIZE[scorer]
            gain = self.score(runs[1], "uas") - self.score(runs[0], "uas")
            cells = (self.cell(run, "uas") for run in runs)
            rows.append((scorer, *cells, f"{gain:+.1f}", before, after, f"{after - before:+.1f}"))
        columns = ("no dropout", "dropout", "gain")
        return table(("Test UAS", *columns, *(f"paper, {name}" for name in columns)), rows)

    def table_4(self) -> str:
        rows = []
        for (kind, value), theirs in paper.TABLE_4.items():
            run = f"sample-{kind}-{value:g}"
            ours = self.results.progress(run, "uas")
            rows.append((f"{kind} {value:g}", *ours[:2], *theirs[:2]))
        for kind, value in ADAMW_ROWS:
            ours = self.results.progress(f"adamw-{kind}-{value:g}", "uas")
            rows.append((f"{kind} {value:g}, AdamW", *ours[:2], "", ""))
        columns = ("dev", "test")
        return table(("UAS", *columns, *(f"paper, {name}" for name in columns)), rows)

    def figure_4(self) -> str:
        sizes = paper.FIGURE_4_SIZES
        runs = {f"dropout {rate:g}": [_size_run(size, rate) for size in sizes] for rate in (0, 0.5)}
        rows = [(name, *(self.cell(run, "uas") for run in series)) for name, series in runs.items()]
        text = table(("Test UAS, by hidden size", *sizes), rows)
        if not all(map(self.results.have, runs.values())):
            return text
        lines = {
            label: [self.score(run, "uas") for run in series] for label, series in runs.items()
        }
        labels = "hidden size", "test UAS"
        return f"{text}\n\n{plot(self.page, 'kuncoro-figure-4', labels, sizes, {'srcy': lines})}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("train", "dev", "test", "shift-train", "shift-dev"):
        required = "shift" not in name
        parser.add_argument(f"--{name}", type=Path, nargs="+", metavar="PATH", required=required)
    lab.add_arguments(parser, "kuncoro")
    options = parser.parse_args()
    if bool(options.shift_train) != bool(options.shift_dev):
        parser.error("give --shift-train and --shift-dev together")
    results = lab.train_all(plan(options), tester(options.test), options)
    publish(options.report, Report(results, options.report).sections())


if __name__ == "__main__":
    main()
