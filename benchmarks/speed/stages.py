"""What each stage costs on the way from text to CoNLL-U."""

import time
from collections import Counter
from pathlib import Path

import srcy
from benchmarks.report import table
from srcy._core.workspace import Stage, Workspace
from srcy.formats.lines import read_lines
from srcy.model.file import BUNDLED
from srcy.parser import annotator_of, segmenter_of
from srcy.parser.batching import BATCH_SIZE, sentence_batches

STAGES = {
    "tokenizer": "Tokenizer",
    "lexicon": "Lexicon",
    "encoder": "Encoder",
    "products": "Rows of words outside the tables",
    "tagger": "Tagger",
    "moves": "Transitions and features",
    "sums": "Row sums",
    "heads": "Heads",
    "objects": "Output: Python objects",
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
    annotator, lines = annotator_of(parser), list(read_lines(text))
    clock, workspace, words = _Clock(), Workspace(), 0
    workspace.observer = clock
    annotator._idle.append((workspace, annotator.readout()))
    for batch in sentence_batches(segmenter_of(parser).stream(lines), BATCH_SIZE):
        clock.lap("tokenizer")
        annotator.annotate(batch)
        clock.lap("objects")
        "".join([sentence.to_conllu() for sentence in batch])
        clock.lap("conllu")
        if (words := words + sum(len(sentence.words) for sentence in batch)) >= _MOST_WORDS[name]:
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
