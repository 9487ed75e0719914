"""The options of `srcy search`, and which output they ask for."""

import argparse
import os
import shutil
import sys
from collections.abc import Iterable, Iterator

from srcy.cli.options import add_corpus, count, opened_corpus
from srcy.cli.rows import ROW_FORMATS, format_named, lines_of_rows
from srcy.cli.search.concordance import aligned_lines, whole_lines
from srcy.cli.search.hits import Hit, Search
from srcy.cli.search.tables import csv_lines, frequency_rows, json_lines
from srcy.draw.figure import Figure
from srcy.errors import InputError, SettingError
from srcy.formats.policy import Handler
from srcy.formats.spreadsheet import DELIMITERS
from srcy.formats.streams import atomic_file
from srcy.formats.writer import output_format, writing
from srcy.query import Pattern, semgrex, tregex
from srcy.query.match import first_place
from srcy.sentence.figure import figure_of
from srcy.tree import Tree

EXAMPLE = 'echo "The fox was seen." | srcy search --semgrex "{} >aux:pass {}"'
# As grep: 1 says only that nothing matched.
BAD_INPUT, _NOTHING_FOUND = 2, 1

_TREEBANKS = ("conllu", "brackets")
_IN_ROWS = ("tags", "lemmas", "dependencies", "entities")  # for a word's lemma, tag and phrase
_TARGETS = ("text", *ROW_FORMATS, "html", *_TREEBANKS)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    language = parser.add_mutually_exclusive_group(required=True)
    language.add_argument("--tregex", metavar="PATTERN", help="search constituency trees")
    language.add_argument("--semgrex", metavar="PATTERN", help="search dependency trees")
    parser.add_argument(
        "--enhanced", action="store_true", help="with --semgrex, follow enhanced dependencies"
    )
    add_corpus(parser)
    parser.add_argument("--traces", action="store_true", help="keep a treebank's empty elements")
    summary = parser.add_mutually_exclusive_group()
    summary.add_argument("--count", action="store_true", help="print how many nodes match")
    summary.add_argument(
        "--frequencies", metavar="NAMES", help="count the words of these named nodes: verb,object"
    )
    parser.add_argument("--lemmas", action="store_true", help="with --frequencies, count lemmas")
    parser.add_argument(
        "--limit", type=count, default=sys.maxsize, metavar="N", help="stop after N matches"
    )
    parser.add_argument(
        "--to", dest="target", choices=_TARGETS, help="default: by extension, or else text"
    )
    parser.add_argument(
        "-o", "--output", default="-", metavar="PATH", help="default: standard output"
    )


def run(options: argparse.Namespace) -> int:
    by_phrases = options.tregex is not None
    if by_phrases and options.enhanced:
        raise SettingError("--enhanced is a kind of dependencies, so it goes with --semgrex")
    pattern = (
        tregex(options.tregex)
        if by_phrases
        else semgrex(options.semgrex, enhanced=options.enhanced)
    )
    kind = "constituents" if by_phrases else "dependencies"
    target = options.target or format_named(options.output, _TARGETS) or "text"
    names = _counted_names(options, pattern, target)
    layers = [*pattern.layers, *(["lemmas"] if options.lemmas else [])]
    if target in ("html", "conllu") and not by_phrases:
        layers += ["tags", "dependencies"]
    elif target == "brackets":
        layers.append("constituents")

    with opened_corpus(options) as corpus:
        search = Search(pattern, options.limit, corpus.handle)
        of_words = target in ROW_FORMATS and not (by_phrases or names)
        batches = corpus.batches(list(dict.fromkeys(layers)), also=_IN_ROWS if of_words else ())
        hits = search.hits(batches, by_node=target == "text" and not names)
        if target in _TREEBANKS:
            with writing(options.output, output_format(options.output, target) or target) as writer:
                for hit in hits:
                    writer.write(hit.sentence, hit.document)
            return 0 if search.found else _NOTHING_FOUND
        with atomic_file(options.output) as stream:
            on_screen = stream.isatty()
            pieces: Iterable[str]
            if options.count:
                pieces = [f"{search.count(batches)}\n"]
            elif names:
                rows = frequency_rows(hits, names, options.lemmas)
                pieces = lines_of_rows(rows, target)
            elif target == "html":
                from srcy.draw.page import page  # loads NumPy

                pieces = page(_figures(hits, pattern, kind, corpus.handle))
            elif target == "jsonl":
                pieces = json_lines(hits, pattern.names, of_words)
            elif target in DELIMITERS:
                pieces = csv_lines(hits, pattern.names, of_words, DELIMITERS[target])
            elif on_screen:
                colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
                pieces = aligned_lines(hits, shutil.get_terminal_size().columns, colour)
            else:
                pieces = whole_lines(hits)
            for piece in pieces:
                stream.write(piece.encode(errors="backslashreplace"))
                if on_screen:
                    stream.flush()
    return 0 if search.found else _NOTHING_FOUND


def _counted_names(options: argparse.Namespace, pattern: Pattern, target: str) -> list[str]:
    """The names for `--frequencies`. It also checks that the options can be combined."""
    if options.count and target != "text":
        raise SettingError(f"--count prints one number, not {target}: leave out one of them")
    if options.frequencies is None:
        if options.lemmas:
            raise SettingError("--lemmas goes with --frequencies NAMES")
        return []
    if target not in ("text", *ROW_FORMATS):
        raise SettingError(f"--frequencies makes a table, not {target}: use csv, tsv or jsonl")
    names = list(dict.fromkeys(name.strip() for name in options.frequencies.split(",")))
    for name in names:
        if name not in pattern.names:
            known = f"it has {', '.join(pattern.names)}" if pattern.names else "add =name to a node"
            raise SettingError(f"the pattern has no name {name!r}: {known}")
    return names


def _figures(hits: Iterable[Hit], pattern: Pattern, kind: str, handle: Handler) -> Iterator[Figure]:
    """A figure for each match, with its named nodes marked too."""
    for hit in hits:
        text = hit.sentence.span(0, len(hit.sentence.words)).text
        try:
            for match in hit.matches:
                nodes, first = [match[name] for name in pattern.names], first_place(match)
                words = {node for node in nodes if isinstance(node, int)}
                words.update(range(first.start, first.end))
                heads = enumerate(hit.sentence.heads or ())
                yield figure_of(
                    hit.sentence,
                    [kind],
                    words=words,
                    arcs=[word for word, head in heads if {word, head - 1} <= words],
                    nodes=[node for node in [match.node, *nodes] if isinstance(node, Tree)],
                    caption=f"{hit.place}: {text}",
                )
        except InputError as error:
            handle(error)
