"""Measures beams and restrictions, for docs/decoding.md.

    python -m benchmarks.decoding DATA [--zhou MODEL]

DATA holds the folders ewt, masc, craft and bench. MODEL is `zhou-hierarchical`, trained on CRAFT.
"""

import argparse
import dataclasses
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

import srcy
from benchmarks.report import plot, publish, table
from srcy.formats.lines import read_lines
from srcy.model.file import BUNDLED, load_model
from srcy.model.restrictions import Restrictions

WIDTHS = (1, 2, 4, 8, 16)
ROUNDS = 3
SCORE = {"dependencies": "las", "constituents": "f1"}
ENGLISH = (
    ("EWT LAS", "dependencies", "ewt/{}.conllu.gz"),
    ("MASC F1", "constituents", "masc/{}.mrg.gz"),
)
# Evenly spaced samples keep the whole run to a few minutes.
ORACLE_SENTENCES, VALIDATED_PARAGRAPHS = 600, 1500


def closeness(gold: srcy.Sentence, found: srcy.Sentence, layer: str) -> float:
    """Picks the best of a k-best list, so it need only rank as the scorer does."""
    if layer == "dependencies":
        arcs = zip(gold.heads, found.heads, gold.deprels, found.deprels, strict=True)
        return sum(a == b and x.partition(":")[0] == y.partition(":")[0] for a, b, x, y in arcs)
    return srcy.score([gold], [found]).get("f1", 0)


def beam_rows(model: str, layer: str, path: Path) -> dict[str, list[float]]:
    gold = list(srcy.read(path))
    gold = gold[:: max(1, round(len(gold) / (2500 if model in BUNDLED else ORACLE_SENTENCES)))]
    words = [sentence.words for sentence in gold]
    parsers = [srcy.load(model, layers=["tags", layer], beam=width) for width in WIDTHS]
    accuracy = [srcy.score(gold, parser.parse_many(words))[SCORE[layer]] for parser in parsers]
    seconds: list[list[float]] = [[] for _ in WIDTHS]
    for _ in range(ROUNDS):
        for parser, times in zip(parsers, seconds, strict=True):
            start = time.process_time()
            sum(1 for _ in parser.parse_many(words))
            times.append(time.process_time() - start)

    sample = gold[:: max(1, round(len(gold) / ORACLE_SENTENCES))]
    lists = [[s for s, _ in parsers[0].k_best(one.words, max(WIDTHS), layer)] for one in sample]
    ranked = [
        [(closeness(one, s, layer), s) for s in k_best]
        for one, k_best in zip(sample, lists, strict=True)
    ]
    best = ([max(k_best[:k], key=lambda pair: pair[0])[1] for k_best in ranked] for k in WIDTHS)
    return {
        "accuracy": accuracy,
        "oracle": [srcy.score(sample, chosen)[SCORE[layer]] for chosen in best],
        "cost": [statistics.median(times) / statistics.median(seconds[0]) for times in seconds],
    }


def beam_section(data: Path, zhou: Path | None, page: Path) -> str:
    runs = {
        f"{model}, {title}": beam_rows(model, layer, data / path.format("test"))
        for model in BUNDLED
        for title, layer, path in ENGLISH
    }
    if zhou:
        runs["zhou-hierarchical, CRAFT F1"] = beam_rows(
            str(zhou), "constituents", data / "craft/test.mrg.gz"
        )
    rows = [
        [name, *(f"{a:.2f} (×{c:.1f})" for a, c in zip(run["accuracy"], run["cost"], strict=True))]
        for name, run in runs.items()
    ]
    panels = {
        title: {name: run[key] for name, run in runs.items()}
        for title, key in (
            ("Accuracy", "accuracy"),
            ("Best of k", "oracle"),
            ("Time, against greedy", "cost"),
        )
    }
    picture = plot(page, "beam", ("Width, or k", "Score, or times"), WIDTHS, panels)
    return f"{picture}\n\n{table(('Score (time) by width', *WIDTHS), rows)}"


def faults(sentences: list[srcy.Sentence], language: str = "en") -> tuple[int, Counter[str]]:
    """The number of sentences in which the UD validator finds an error, and the errors' names."""
    for number, sentence in enumerate(sentences):
        sentence.sent_id = f"s{number}"
    with tempfile.TemporaryDirectory() as folder:
        srcy.write(sentences, path := Path(folder, "parsed.conllu"))
        command = [Path(sys.executable).with_name("udvalidate"), "--lang", language, "--level", "5"]
        done = subprocess.run([*command, "--max-err", "0", path], capture_output=True, text=True)
    if not re.search("PASSED|FAILED", done.stderr):
        raise SystemExit(done.stderr)
    errors = re.findall(r"Sent (\S+?)(?: Node \S+)?\]: \[L\d (?!WARNING)\w+ ([^]]+)\]", done.stderr)
    return len({sentence for sentence, _ in errors}), Counter(name for _, name in errors)


def validity_section(data: Path) -> str:
    paragraphs = "".join(read_lines(data / "bench/english.txt.gz")).split("\n\n")
    text = "\n\n".join(paragraphs[:: max(1, len(paragraphs) // VALIDATED_PARAGRAPHS)])
    gold, rows = list(srcy.read(data / "ewt/test.conllu.gz")), []
    for name in BUNDLED:
        model = load_model(name)
        for title, chosen in (
            ("No restrictions", dataclasses.replace(model, restrictions=Restrictions())),
            ("As bundled", model),
            ("With a beam of 4", dataclasses.replace(model, beam=4)),
        ):
            parser = srcy.Parser(chosen, ["tags", "morphology", "lemmas", "dependencies"])
            count, errors = faults(sentences := parser(text))
            las = srcy.score(gold, parser.parse_many(s.words for s in gold))["las"]
            commonest = "".join(f"`{error}`" for error, _ in errors.most_common(1))
            rows.append(
                [f"`{name}`", title, f"{count / len(sentences):.2%}", commonest, f"{las:.2f}"]
            )
    header = ("Model", "Decoding", "Invalid sentences", "Commonest error", "EWT test LAS")
    return (
        f"{table(header, rows)}\n\nInvalid sentences are those with an error by `udvalidate` at "
        f"level 5, among {len(sentences):,} from the raw text of the [benchmark](speed.md#method)."
    )


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("--zhou", type=Path, metavar="MODEL")
    arguments.add_argument("--only", choices=("beam", "validity"))
    arguments.add_argument("--report", type=Path, default=Path("docs/decoding.md"))
    options = arguments.parse_args()
    sections = {
        "beam": partial(beam_section, zhou=options.zhou, page=options.report),
        "validity": validity_section,
    }
    for name in [options.only] if options.only else sections:
        publish(options.report, {name: sections[name](options.data)})


if __name__ == "__main__":
    main()
