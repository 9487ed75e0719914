"""Measure the speed of a model on this machine."""

import argparse
import itertools
import json
import logging
import os
import statistics
import time
from collections.abc import Iterable, Iterator
from typing import Any

import srcy
from srcy.cli.bench import text as bench_text
from srcy.cli.bench.timing import (
    CALL_WORDS,
    call_seconds,
    for_at_most,
    result_reader,
    single_sentences,
)
from srcy.cli.machine import describe_machine
from srcy.cli.options import MODEL_HELP, add_model, add_reading, counted_skips, settings_of
from srcy.formats.paths import source_name
from srcy.jobs.overwrite import check_output
from srcy.model.model import Model
from srcy.parser import Parser
from srcy.parser.segmenter import Segmenter
from srcy.sentence import Sentence

EXAMPLE = "srcy bench --model en-fast"

# A row ends with the text or with its time, whichever comes first.
_WORDS = 200_000
_ROW_SECONDS = 0.6
_FEW_WORDS = 10_000
_MAX_THREADS = 4

_Layers = tuple[str, ...]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path", nargs="?", metavar="PATH", help="text or a treebank (default: synthetic text)"
    )
    add_model(parser, MODEL_HELP)
    add_reading(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(options: argparse.Namespace) -> None:
    check_output("-", [], model=options.model)
    start = time.perf_counter()
    model = (settings := settings_of(options)).load_model()
    default = Parser(model).layers
    load_seconds = time.perf_counter() - start
    uses = _uses(default)

    sentences = _sentences(options, model)
    result = {
        "srcy": srcy.__version__,
        **describe_machine(),
        "model": settings.first_model,
        "text": None if options.path is None else source_name(options.path),
        "load_seconds": load_seconds,
        "passes": list(_passes(model, uses, sentences)),
        "single_sentence": _single_sentence(model, uses[0], sentences),
    }
    print(json.dumps(result) if options.json else "\n".join(_lines(result)))


def _sentences(options: argparse.Namespace, model: Model) -> list[Sentence]:
    if options.path is None:
        return bench_text.synthetic(model.vocabulary.forms, _WORDS)
    segmenter = Segmenter(model.tokenizer, model.lexicon) if model.tokenizer else None
    with counted_skips(options) as handle:
        sentences = bench_text.opening(options.path, _WORDS, segmenter, options.encoding, handle)
    if sum(len(sentence.words) for sentence in sentences) < _FEW_WORDS:
        logging.getLogger("srcy").warning(
            "%s has under %s words, so the figures are rough: give more text, or no PATH",
            source_name(options.path),
            f"{_FEW_WORDS:,}",
        )
    return sentences


def _uses(default: _Layers) -> list[_Layers]:
    """Tags with each kind of tree, and then all that a parser computes by default."""
    trees = [kind for kind in ("dependencies", "constituents") if kind in default]
    pairs = [tuple(layer for layer in default if layer in ("tags", kind)) for kind in trees]
    return list(dict.fromkeys([*pairs, default]))


def _passes(
    model: Model, uses: list[_Layers], sentences: list[Sentence]
) -> Iterator[dict[str, Any]]:
    """Each pass has a new parser, which has seen none of the text."""
    plans = [("tokens", layers, 1) for layers in uses]
    if (threads := min(os.cpu_count() or 1, _MAX_THREADS)) > 1:
        plans.insert(1, ("tokens", uses[0], threads))
    texts = []
    if model.tokenizer:
        plans.append(("text", uses[0], 1))
        texts = [text for text, _ in bench_text.paragraphs(sentences)]
    tokens = [sentence.words for sentence in sentences]

    for source, layers, threads in plans:
        parser, read = Parser(model, layers), result_reader(layers)
        start = time.perf_counter()
        results: Iterable[Sentence]
        if source == "text":
            results = itertools.chain.from_iterable(parser.pipe(for_at_most(_ROW_SECONDS, texts)))
        else:
            results = parser.parse_many(for_at_most(_ROW_SECONDS, tokens), threads=threads)
        n_words = sum(map(read, results))
        yield {
            "from": source,
            "layers": layers,
            "threads": threads,
            "words": n_words,
            "words_per_second": n_words / (time.perf_counter() - start),
        }


def _single_sentence(
    model: Model, layers: _Layers, sentences: list[Sentence]
) -> dict[str, Any] | None:
    if not (singles := single_sentences(sentence.words for sentence in sentences)):
        return None
    parser, read = Parser(model, layers), result_reader(layers)
    seconds = call_seconds(
        lambda words: read(parser.parse(words)), for_at_most(_ROW_SECONDS, singles)
    )
    return {"layers": layers, "calls": len(seconds), "seconds": statistics.median(seconds)}


def _lines(result: dict[str, Any]) -> Iterator[str]:
    facts = {name: result[name] for name in ("srcy", "processor", "kernels", "blas", "model")}
    facts["text"] = result["text"] or "synthetic, from the model's vocabulary"
    facts["loading"] = f"{result['load_seconds']:.2f} s"
    yield from (f"{name:<11}{value}" for name, value in facts.items())
    yield ""
    yield f"{'from':<8}{'threads':>7}{'words':>10}{'words a second':>16}  layers"
    for row in result["passes"]:
        yield (
            f"{row['from']:<8}{row['threads']:>7}{row['words']:>10,}"
            f"{row['words_per_second']:>16,.0f}  {','.join(row['layers'])}"
        )
    if single := result["single_sentence"]:
        yield ""
        yield (
            f"One {CALL_WORDS}-word sentence a call ({','.join(single['layers'])}): "
            f"{single['seconds'] * 1e3:.3f} ms, the median of {single['calls']:,}"
        )
