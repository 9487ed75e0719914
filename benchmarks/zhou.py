"""Repeats the experiments of Zhou et al.: Table 3, and the accuracy and speed of Table 4.

python -m benchmarks.zhou --train train.mrg --dev dev.mrg --test test.mrg
python -m benchmarks.zhou --wsj parsed/mrg/wsj
"""

import argparse
from pathlib import Path

import srcy
from benchmarks import lab, output_layers
from benchmarks.report import plot, publish, table

OUTPUTS = ("flat", "hierarchical")
SIZES = (200, 500, 800)
PAPER_TABLE_3 = {"flat": (85.38, 86.91, 87.28), "hierarchical": (84.70, 86.82, 87.23)}
PAPER_TABLE_4 = {"flat": 89.13, "hierarchical": 89.06}


def plan(split: lab.Split) -> list[lab.Run]:
    """In the order of how much each run settles."""
    sizes = [
        lab.Run(f"{output}-{size}", "zhou-paper", split, {"hidden": size, "output": output})
        for size in (800, 200, 500)
        for output in reversed(OUTPUTS)
    ]
    adamw = [
        lab.Run(f"adamw-{output}-{size}", f"zhou-{output}", split, {"hidden": size})
        for size in SIZES
        for output in OUTPUTS
    ]
    # The paper compares the two output layers at 800 units.
    compared = [run for run in sizes if run.fields["hidden"] == 800]
    seeds = [run.with_seed(seed) for seed in lab.SEEDS[1:] for run in compared]
    return [*sizes, *adamw, *seeds]


def recipe_report(results: lab.Results) -> dict[str, str]:
    runs = [
        (output, size, *results.progress(f"{output}-{size}", "f1"), PAPER_TABLE_3[output][i])
        for i, size in enumerate(SIZES)
        for output in OUTPUTS
    ]
    header = ("Output", "Hidden size", "Dev F1", "Test F1", "Best epoch", "Paper's dev F1")
    return {"zhou recipe": table(header, runs)}


def adamw_report(results: lab.Results, page: Path) -> dict[str, str]:
    runs = {output: [f"adamw-{output}-{size}" for size in SIZES] for output in OUTPUTS}
    if not all(map(results.have, runs.values())):
        return {}
    table_3, table_4, lines = [], [], {}
    for output, names in runs.items():
        table_3.append((f"srcy, {output}", *(results.cell(n, lambda o: o.dev) for n in names)))
        table_3.append((f"paper, {output}", *PAPER_TABLE_3[output]))
        lines[output] = [results[name].dev for name in names]
        f1, tags = (
            results.cell(names[-1], lambda o, key=key: o.test[key]) for key in ("f1", "xpos")
        )
        table_4.append((output, f1, tags, PAPER_TABLE_4[output]))
    panels = {"srcy": lines, "Zhou et al.": PAPER_TABLE_3}
    return {
        "zhou table 3": table(("Dev F1", *SIZES), table_3),
        "zhou plot": plot(page, "zhou-hidden", ("hidden size", "dev F1"), SIZES, panels),
        "zhou table 4": table(("Output", "F1", "Tags", "Paper's F1"), table_4),
    }


def splits(parser: argparse.ArgumentParser, options: argparse.Namespace) -> list[list[Path]]:
    if options.wsj:
        sections = (range(2, 22), [24], [23])
        return [[options.wsj / f"{number:02}" for number in part] for part in sections]
    if not (options.train and options.dev and options.test):
        parser.error("give --wsj, or --train, --dev and --test")
    return [options.train, options.dev, options.test]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wsj", type=Path, help="the Penn Treebank's folder of sections 00 to 24")
    for name in ("train", "dev", "test"):
        parser.add_argument(f"--{name}", type=Path, nargs="+", metavar="PATH")
    lab.add_arguments(parser, "zhou")
    options = parser.parse_args()
    train, dev, test = splits(parser, options)

    gold = [sentence for path in test for sentence in srcy.read(path)]

    def scores(model: srcy.Parser) -> dict[str, float]:
        found = srcy.score(gold, model.parse_many(sentence.words for sentence in gold))
        return {name: round(found[name], 3) for name in ("f1", "xpos")}

    results = lab.train_all(plan(lab.Split("train", train, dev)), scores, options)
    sections = recipe_report(results) | adamw_report(results, options.report)
    models = [options.runs / f"adamw-{output}-800.srcy" for output in OUTPUTS]
    if options.only is None and all(model.exists() for model in models):
        sections["zhou speed"] = output_layers.summary(models[0], models[1], gold)
    publish(options.report, sections)


if __name__ == "__main__":
    main()
