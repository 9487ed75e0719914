"""Parse text, tokens or a treebank."""

import argparse
import sys
from collections import deque
from collections.abc import Iterator
from typing import Any

from tqdm import tqdm

from srcy.cli.options import add_model, add_reading, counted_skips
from srcy.errors import SettingError
from srcy.formats import Writer, files, format_of, read, read_lines, read_records, source_name
from srcy.formats.policy import Handler
from srcy.model.file import load_model
from srcy.model.model import LAYERS, Model
from srcy.parser import BATCH_SIZE, Parser, within_limit
from srcy.sentence import Sentence

EXAMPLE = 'echo "The quick fox didn\'t jump." | srcy parse'

_INPUTS = ("text", "lines", "tokens", "jsonl", "conllu", "brackets")
_OUTPUTS = ("conllu", "brackets", "jsonl")

# The fields of a jsonl record, or None, and the sentences that go with them.
_Item = tuple[dict[str, Any] | None, list[Sentence]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="files or folders (default: standard input)"
    )
    add_model(parser)
    parser.add_argument(
        "--from", dest="source", choices=_INPUTS, help="default: by extension, or else text"
    )
    parser.add_argument(
        "--to", dest="target", choices=_OUTPUTS, help="default: by extension, or else conllu"
    )
    parser.add_argument("--layers", metavar="LIST", help=f"some of {','.join(LAYERS)}")
    parser.add_argument("--keep-tags", action="store_true", help="use the input's own tags")
    parser.add_argument("--threads", type=int, default=1, metavar="N", help="default: 1")
    add_reading(parser)
    parser.add_argument(
        "-o", "--output", default="-", metavar="PATH", help="default: standard output"
    )


def run(options: argparse.Namespace) -> None:
    names = [name for path in options.paths or ["-"] for name in files(path, options.source)]
    model = load_model(options.model)
    target = options.target or _default_target(options.output, model)
    parser = Parser(model, _layers(options.layers, target, model))
    typing = names == ["-"] and sys.stdin.isatty()
    records: deque[dict[str, Any] | None] = deque()

    def groups(handle: Handler) -> Iterator[list[Sentence]]:
        for name in names:
            for fields, sentences in _items(name, parser, options, handle):
                records.append(fields)
                yield sentences

    # A bar would mix with results on the same terminal.
    hidden = True if options.output == "-" and sys.stdout.isatty() else None
    with (
        counted_skips(options) as handle,
        Writer(options.output, target, complete=True) as writer,
        tqdm(unit=" words", unit_scale=True, delay=2, leave=False, disable=hidden) as bar,
    ):
        size = 1 if typing else BATCH_SIZE
        for sentences in parser._run(groups(handle), options.threads, size, options.keep_tags):
            if (fields := records.popleft()) is None:
                writer.write(sentences[0])
            else:
                writer.write_record(fields, sentences)
            bar.update(sum(len(sentence.words) for sentence in sentences))
            if typing:
                writer.flush()


def _default_target(output: str, model: Model) -> str:
    if (named := format_of(output)) in _OUTPUTS:
        return named
    return "conllu" if "dependencies" in model.layers else "brackets"


def _layers(listed: str | None, target: str, model: Model) -> list[str] | None:
    layers = None if listed is None else listed.replace(",", " ").split()
    if target != "brackets":
        return layers
    if "constituents" not in (model.layers if layers is None else layers):
        raise SettingError("brackets need the layer constituents: add it, or use --to conllu")
    return layers or ["constituents"]


def _items(
    name: str, parser: Parser, options: argparse.Namespace, handle: Handler
) -> Iterator[_Item]:
    source, encoding = options.source or format_of(name) or "text", options.encoding
    if source == "jsonl":
        splitter = parser._splitter()
        return ((r, splitter.split(r["text"])) for r in read_records(name, encoding, handle))
    if source == "text":
        sentences = parser._splitter().stream(read_lines(name, encoding, longest=1 << 16))
    elif source == "lines":
        sentences = _lines(name, parser, encoding)
    else:
        sentences = read(name, source, encoding, handle)
    return ((None, group) for group in within_limit(sentences, handle))


def _lines(name: str, parser: Parser, encoding: str) -> Iterator[Sentence]:
    splitter = parser._splitter()
    for number, line in enumerate(read_lines(name, encoding), 1):
        if (sentence := splitter.sentence(line)) is not None:
            sentence._origin = source_name(name), number
            yield sentence
