"""What each stage costs on the way from text to CoNLL-U."""

import io
import time
from collections import Counter
from pathlib import Path

import srcy
from benchmarks.report import table
from srcy._core.workspace import Stage
from srcy.formats.lines import read_text
from srcy.formats.writer import Writer
from srcy.model.file import BUNDLED
from srcy.parser import annotator_of, segmenter_of
from srcy.parser._batcher import Batcher

STAGES = {
    "tokenizer": "Tokenizer",
    "lexicon": "Lexicon",
    "encoder": "Encoder",
    "products": "Rows of words outside the tables",
    "tagger": "Tagger",
    "moves": "Transitions and features",
    "sums": "Row sums",
    "heads": "Heads",
    "columns": "Output: the batch's columns",
    "conllu": "Output: CoNLL-U",
}
_OF_STEP = {Stage.EMBEDDED: "lexicon", Stage.ENCODED: "encoder", Stage.PROJECTED: "products"}
_OF_PARSER_STEP = {Stage.SUMMED: "sums", Stage.CHOSEN: "heads"}
_MOST_WORDS = {"en-fast": 10**6, "en-accurate": 10**5}


class _Clock:
    """Gives the time since the last lap to a stage. The engine calls it after each step."""

    def __init__(self) -> None:
        self.seconds: Counter[str] = Counter()
        self.tagging = True
        self.last = time.perf_counter()

    def lap(self, stage: str) -> None:
        self.seconds[stage] += time.perf_counter() - self.last
        self.last = time.perf_counter()

    def __call__(self, step: int, rows: int) -> None:
        in_parser = _OF_PARSER_STEP.get(step, "moves")
        self.lap(_OF_STEP.get(step) or ("tagger" if self.tagging else in_parser))
        if step in (Stage.TAGGED, Stage.PARSED):
            self.tagging = step == Stage.PARSED


def _model_stages(name: str, text: Path) -> dict[str, float]:
    parser = srcy.load(name, layers=["tags", "dependencies"])
    annotator, writer = annotator_of(parser), Writer(io.BytesIO(), "conllu")
    pieces = [*((None, piece) for piece in read_text(text)), (None, None)]
    clock, worker, words = _Clock(), annotator.worker(), 0
    worker.work.observer = clock
    annotator._idle.append(worker)
    for batch in Batcher(segmenter_of(parser)).batches(pieces):
        clock.lap("tokenizer")
        annotator.run(batch)
        clock.lap("columns")
        writer.serialize(batch, writer.plan(batch))
        clock.lap("conllu")
        if (words := words + batch.n_words) >= _MOST_WORDS[name]:
            break
        clock.lap("bookkeeping")
    return {stage: clock.seconds[stage] / words for stage in STAGES}


def measure(text_path: Path) -> dict[str, dict[str, float]]:
    """Seconds a word, by model and stage."""
    return {name: _model_stages(name, text_path) for name in BUNDLED}


def section(models: dict[str, dict[str, float]]) -> str:
    def cells(stages: list[str]) -> list[str]:
        sums = (sum(model[stage] for stage in stages) for model in models.values())
        return [f"{1e6 * seconds:.2f}" if seconds else "" for seconds in sums]

    rows = [[title, *cells([stage])] for stage, title in STAGES.items()]
    header = ["µs a word", *(f"`{name}`" for name in models)]
    return table(header, [*rows, ["All", *cells(list(STAGES))]])
