"""Times the flat output layer against the hierarchical one, each with and without tables.

    python -m benchmarks.output_layers FLAT_MODEL HIERARCHICAL_MODEL TREEBANK

All four run on one thread, through the same decoder and batches, from words to Tree objects with
the tagger included. They take turns on each batch, and no sentence comes twice in a pass. A second
pass has one sentence a batch, which like the paper's decoder scores one state at a time.
"""

import argparse
import gc
import time
from collections.abc import Sequence
from pathlib import Path

import srcy
from benchmarks.report import table
from srcy.model.file import load_model
from srcy.parser.annotator import Annotator
from srcy.parser.batching import sized_batches

# Table 4 of Zhou et al.: sentences a second.
PAPER = {"flat": 133.6, "hierarchical": 320.2}


def measure(
    flat: Path, hierarchical: Path, gold: Sequence[srcy.Sentence], batched: bool
) -> dict[tuple[str, bool], float]:
    """Seconds for each output layer, without and with tables."""
    annotators = {
        (output, tables): Annotator(load_model(path), ["constituents"], tables=tables)
        for output, path in zip(PAPER, (flat, hierarchical), strict=True)
        for tables in (False, True)
    }
    for annotator in annotators.values():
        annotator.engine()
    gc.freeze()  # or a turn may be charged for a sweep of all the gold trees
    seconds = dict.fromkeys(annotators, 0.0)
    batches = sized_batches(gold, lambda sentence: len(sentence.words))
    for batch in batches if batched else ([sentence] for sentence in gold):
        for key, annotator in annotators.items():
            sentences = [srcy.Sentence(sentence.words) for sentence in batch]
            start = time.perf_counter()
            annotator.annotate(sentences)
            assert all(sentence.tree for sentence in sentences)  # reading builds the nodes
            seconds[key] += time.perf_counter() - start
    gc.unfreeze()
    return seconds


def summary(flat: Path, hierarchical: Path, gold: Sequence[srcy.Sentence]) -> str:
    n_words = sum(len(sentence.words) for sentence in gold)
    rows = []
    for calls, batched in ("In batches", True), ("One sentence a call", False):
        seconds = measure(flat, hierarchical, gold, batched)
        for tables in False, True:
            times = [seconds[output, tables] for output in PAPER]
            rates = [f"{n_words / taken:,.0f}" for taken in times]
            rows.append((calls, "yes" if tables else "no", *rates, f"{times[0] / times[1]:.2f}"))
    header = ("Words a second", "Tables", "Flat", "Hierarchical", "Ratio")
    ratio = PAPER["hierarchical"] / PAPER["flat"]
    return (
        f"{table(header, rows)}\n\nThe paper's ratio is {ratio:.1f}: "
        f"{PAPER['hierarchical']} against {PAPER['flat']} sentences a second."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("flat", "hierarchical", "treebank"):
        parser.add_argument(name, type=Path)
    options = parser.parse_args()
    print(summary(options.flat, options.hierarchical, list(srcy.read(options.treebank))))


if __name__ == "__main__":
    main()
