"""UDPipe's measurements. It goes from a string to a string in C++, with no Python between."""

import itertools
from collections.abc import Callable, Iterable
from pathlib import Path

import srcy
from benchmarks.speed import text
from benchmarks.speed.processes import stopwatch

# Greedy, as the other parsers are. Its default is a beam, which is slower.
PARSER = "beam_search=1"
START_UP = f"""
from ufal.udpipe import Model, Pipeline
model = Model.load({{model!r}})
assert Pipeline(model, "tokenize", Pipeline.DEFAULT, {PARSER!r}, "conllu").process({{sentence!r}})
"""


def load(path: str, source: str) -> Callable[[str], str]:
    """A function from "vertical" tokens, or from text to "tokenize", to CoNLL-U."""
    from ufal import udpipe

    if (model := udpipe.Model.load(path)) is None:
        raise SystemExit(f"UDPipe cannot load {path}: delete it, and it will be trained again")
    pipeline = udpipe.Pipeline(model, source, udpipe.Pipeline.DEFAULT, PARSER, "conllu")
    error = udpipe.ProcessingError()

    # The pipeline does not keep its model alive.
    def process(text: str, _model: object = model) -> str:
        conllu = pipeline.process(text, error)
        if error.occurred():
            raise SystemExit(f"UDPipe: {error.message}")
        return conllu

    return process


def vertical(sentences: Iterable[text.Words]) -> str:
    return "".join("\n".join(words) + "\n\n" for words in sentences)


def given_tokens(folder: str, model: str, every: int) -> dict[str, float]:
    process, sentences = load(model, "vertical"), text.sentences(folder, every)
    with stopwatch() as measurement:
        process(vertical(sentences))
    return measurement | {"words": sum(map(len, sentences))}


def file_to_file(folder: str, model: str, every: int) -> dict[str, float]:
    process = load(model, "tokenize")
    with stopwatch() as measurement:
        sample = "\n\n".join(itertools.islice(text.raw_paragraphs(folder), 0, None, every))
        Path(folder, "udpipe.conllu").write_text(process(sample), encoding="utf-8")
    return measurement | {"words": text.n_words(folder, every)}


def one_at_a_time(folder: str, model: str) -> dict[str, float]:
    process = load(model, "vertical")
    return text.time_calls(folder, lambda words: process(vertical([words])))


def accuracy(folder: str, test: str, model: str) -> dict[str, float]:
    gold, path = list(srcy.read(test)), Path(folder, "udpipe-test.conllu")
    parsed = load(model, "vertical")(vertical(sentence.words for sentence in gold))
    path.write_text(parsed, encoding="utf-8")
    return dict(srcy.score(gold, srcy.read(path)))
