"""Rebuilds the bundled English models.

    python tools/build_models.py DATA [en-fast] [en-accurate]

DATA holds the folders ewt, gum, masc, craft and silver that docs/models.md describes. A run that
is stopped goes on from its checkpoint in runs/.
"""

import argparse
import logging
from pathlib import Path
from typing import Any

import srcy
from srcy.model.file import BUNDLED, locate

# Each file, and how many times an epoch its sentences come. The weights lean towards gold
# labels and everyday text, and away from biomedical articles and the encyclopedia.
GOLD = {
    "ewt/train.conllu.gz": 3,
    "gum/train.conllu.gz": 2,
    "masc/train.mrg.gz": 2,
    "craft/train-unwrapped.mrg.gz": 0.5,
}
# The other kind of tree for gold sentences. In the third of CRAFT that gains dependencies, the
# model-labelled tags replace the gold XPOS, whose conventions differ from EWT's.
COMPLEMENTS = ["ewt-train.mrg.gz", "gum-train.mrg.gz", "craft-train.conllu.gz"]
SILVER = {
    "dialogue": 0.7,
    "fiction": 1,
    "masc": 1,
    "news": 1,
    "questions": 1,
    "stackexchange": 1,
    "wikipedia": 0.7,
}
DEV = ["ewt/dev.conllu.gz", "gum/dev.conllu.gz", "masc/dev.mrg.gz"]

# With this much text, far less dropout is needed than the presets have.
SETTINGS: dict[str, dict[str, Any]] = {
    "en-fast": {
        "epochs": 8,
        "batch_size": 3000,
        "input_dropout": 0.06,
        "hidden_dropout": 0.04,
        # Larger tables parse a little faster, and take longer to fill at every start.
        "table_megabytes": 32,
    },
    "en-accurate": {"epochs": 7, "batch_size": 2500, "input_dropout": 0.1, "hidden_dropout": 0.08},
}


def treebanks(data: Path) -> list[tuple[Path, float]]:
    files = [(data / name, weight) for name, weight in GOLD.items()]
    # A merged sentence takes the greater weight, which is the gold file's.
    files += [(data / "silver" / name, min(GOLD.values())) for name in COMPLEMENTS]
    for name, weight in SILVER.items():
        files += [(data / "silver" / f"{name}.{kind}.gz", weight) for kind in ("conllu", "mrg")]
    return files


def main() -> None:
    arguments = argparse.ArgumentParser(description="Rebuild the bundled English models.")
    arguments.add_argument("data", type=Path)
    arguments.add_argument("models", nargs="*", metavar="model", help=" or ".join(BUNDLED))
    arguments.add_argument("--runs", type=Path, default=Path("runs"), help="for checkpoints")
    options = arguments.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    options.runs.mkdir(parents=True, exist_ok=True)
    for name in options.models or BUNDLED:
        checkpoint = options.runs / f"{name}.checkpoint"
        parser = srcy.train(
            name.removeprefix("en-"),
            treebanks(options.data),
            [options.data / path for path in DEV],
            checkpoint=checkpoint,
            resume=True,
            **SETTINGS[name],
        )
        parser.save(locate(name))
        checkpoint.unlink()


if __name__ == "__main__":
    main()
