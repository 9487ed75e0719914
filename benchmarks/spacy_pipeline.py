"""Times a spaCy pipeline with srcy in it against one with spaCy's own tagger and parser.

    python -m benchmarks.spacy_pipeline TEXT

Each goes from paragraphs of raw text to Docs through `nlp.pipe`, on one thread, with spaCy's
tokenizer included. spaCy gets the batch size that was fastest for it on a sample. The pipelines
take turns on each block of paragraphs, and none sees a paragraph twice on the clock.
"""

import argparse
import gc
import random
import time
from collections.abc import Sequence
from pathlib import Path

import spacy
from spacy.language import Language
from thinc.api import NumpyOps, set_current_ops
from threadpoolctl import threadpool_limits

from benchmarks.report import publish, table
from srcy.formats.lines import read_lines

BATCH_SIZES = (16, 32, 64, 128, 256, 512)
OWN = "spaCy's tok2vec, tagger and parser"
# A whole number of batches, whichever size wins.
BLOCK = max(BATCH_SIZES)


def with_srcy(**config: object) -> Language:
    nlp = spacy.blank("en")
    nlp.add_pipe("srcy", config={"model": "en-fast", **config})
    return nlp


def timed(nlp: Language, texts: Sequence[str]) -> float:
    start = time.perf_counter()
    for _ in nlp.pipe(texts):
        pass
    return time.perf_counter() - start


def tune(nlp: Language, sample: Sequence[str]) -> None:
    seconds = {}
    for size in BATCH_SIZES:
        nlp.batch_size = size
        seconds[size] = timed(nlp, sample)
    nlp.batch_size = min(seconds, key=seconds.__getitem__)


def summary(text: Path, model: str, blocks: int) -> str:
    paragraphs = [" ".join(p.split()) for p in "".join(read_lines(text)).split("\n\n") if p.strip()]
    random.Random(0).shuffle(paragraphs)
    sample, *parts = (paragraphs[n * BLOCK : (n + 1) * BLOCK] for n in range(blocks + 1))
    if not parts[-1]:
        raise SystemExit(f"{text} has too few paragraphs for {blocks} blocks of {BLOCK}")
    # spaCy's default, BLIS, is no quicker, and half as quick on a processor that it does not know.
    set_current_ops(NumpyOps(use_blis=False))
    native = spacy.load(model, enable=["tok2vec", "tagger", "parser"])
    pipelines = {
        OWN: native,
        "`en-fast`: tags and dependencies": with_srcy(layers=["tags", "dependencies"]),
        "`en-fast`: every layer": with_srcy(),
    }
    for nlp in pipelines.values():
        timed(nlp, sample)
    tune(native, sample)

    gc.freeze()  # or a turn may be charged for a sweep of the other pipelines' objects
    seconds = dict.fromkeys(pipelines, 0.0)
    for part in parts:
        for name, nlp in pipelines.items():
            seconds[name] += timed(nlp, part)
    gc.unfreeze()

    ratios = {name: seconds[OWN] / taken for name, taken in seconds.items()}
    rows = [(name, f"{ratios[name]:.1f}") for name in pipelines]
    return (
        f"{table(('Pipeline', 'Relative speed'), rows)}\n\n"
        "From raw paragraphs to Docs on one thread, spaCy's tokenizer included. spaCy ran "
        f"`{Path(model).name}` in batches of {native.batch_size}, the fastest of {BATCH_SIZES[0]} "
        f"to {BATCH_SIZES[-1]} (`python -m benchmarks.spacy_pipeline TEXT`)."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="running text, with blank lines between paragraphs")
    parser.add_argument("--spacy-model", default="en_core_web_sm")
    parser.add_argument("--blocks", type=int, default=8, help=f"of {BLOCK} paragraphs, to time")
    parser.add_argument("--report", type=Path, default=Path("docs/speed.md"))
    options = parser.parse_args()
    with threadpool_limits(1):
        body = summary(options.text, options.spacy_model, options.blocks)
    publish(options.report, {"spacy-pipeline": body})


if __name__ == "__main__":
    main()
