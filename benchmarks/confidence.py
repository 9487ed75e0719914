"""How well the bundled models know when they are right, for docs/models.md.

    python -m benchmarks.confidence DATA

DATA has the folders ewt, gum and masc, with test files.
"""

import argparse
from pathlib import Path

import numpy as np

import srcy
from benchmarks.report import publish, table
from srcy._core.pipeline.confidence import probabilities
from srcy.model.file import BUNDLED, load_model
from srcy.training.calibration import outcomes

TESTS = (
    ("EWT arcs", "dependencies", "ewt/test.conllu.gz"),
    ("GUM arcs", "dependencies", "gum/test.conllu.gz"),
    ("MASC brackets", "constituents", "masc/test.mrg.gz"),
)
BINS = 15


def calibration_error(confidences: np.ndarray, right: np.ndarray) -> float:
    """The mean gap between confidence and accuracy, over bins that hold equally many items."""
    bins = np.array_split(np.argsort(confidences, kind="stable"), BINS)
    return sum(abs(confidences[items].sum() - right[items].sum()) for items in bins) / len(right)


def accuracy_of_surest(confidences: np.ndarray, right: np.ndarray, share: float) -> float:
    return right[np.argsort(-confidences, kind="stable")[: round(share * len(right))]].mean()


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("--report", type=Path, default=Path("docs/models.md"))
    options = arguments.parse_args()
    rows = []
    for name in BUNDLED:
        model = load_model(name)
        for title, layer, path in TESTS:
            doubts, right = outcomes(model, layer, list(srcy.read(options.data / path)))
            fitted, raw = (probabilities(doubts, w) for w in (model.calibration[layer], None))
            surest = accuracy_of_surest(fitted, right, 0.8)
            shares = surest, calibration_error(fitted, right), calibration_error(raw, right)
            rows.append((f"`{name}`", title, *(f"{100 * share:.1f}" for share in shares)))
    header = ("Model", "Test", "Surest 80% right", "Calibration error", "Raw")
    publish(options.report, {"confidence": table(header, rows)})


if __name__ == "__main__":
    main()
