"""Draw trees in the terminal, or as SVG, HTML or LaTeX. Input without trees is parsed first."""

import argparse
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, compress
from typing import TypeVar

from srcy.cli.options import add_corpus, opened_corpus
from srcy.draw import latex
from srcy.draw.figure import KINDS, Figure
from srcy.draw.page import page
from srcy.draw.svg import svg
from srcy.draw.terminal import text
from srcy.errors import InputError, SettingError
from srcy.formats.paths import STANDARD_STREAM, extension_of
from srcy.formats.streams import atomic_file
from srcy.jobs.corpus import ParsedFiles
from srcy.sentence.figure import figure_of

EXAMPLE = 'echo "Dogs chase red kites." | srcy draw -o tree.svg'

_Drawn = TypeVar("_Drawn")
_TARGETS = {
    "": "text",
    ".txt": "text",
    ".svg": "svg",
    ".html": "html",
    ".htm": "html",
    ".tex": "latex",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus(parser)
    parser.add_argument("--tree", choices=KINDS, help="default: each kind that a sentence has")
    parser.add_argument("--lemmas", action="store_true", help="show each word's lemma")
    parser.add_argument("--feats", action="store_true", help="show its morphological features")
    parser.add_argument(
        "--to",
        dest="target",
        choices=("text", "svg", "html", "latex"),
        help="default: by extension, or else text",
    )
    parser.add_argument(
        "-o", "--output", default="-", metavar="PATH", help="default: standard output"
    )


def run(options: argparse.Namespace) -> None:
    target = options.target or _named_target(options.output)
    with opened_corpus(options) as corpus, atomic_file(options.output) as stream:
        pieces: Iterable[str]
        if target == "text":
            pieces = _drawn(corpus, options, text)
        elif target == "latex":
            pieces = chain(
                [latex.OPENING], _drawn(corpus, options, latex.environments), [latex.CLOSING]
            )
        else:
            figures = _drawn(corpus, options, lambda figure: figure)
            pieces = page(figures) if target == "html" else [svg(figures)]
        for piece in pieces:
            stream.write(piece.encode())
            if options.output == STANDARD_STREAM:
                stream.flush()


def _named_target(output: str) -> str:
    suffix = extension_of(output)
    if suffix not in _TARGETS:
        raise SettingError(
            f"cannot draw a {suffix} file: end its name in .svg, .html, .tex or .txt, or give --to"
        )
    return _TARGETS[suffix]


def _drawn(
    corpus: ParsedFiles, options: argparse.Namespace, draw: Callable[[Figure], _Drawn]
) -> Iterator[_Drawn]:
    kinds = [options.tree] if options.tree else KINDS
    details = compress(["lemmas", "morphology"], [options.lemmas, options.feats])
    found = corpus.sentences(["tags", *details, *kinds], any_tree=True, also=["entities"])
    for _, sentence in found:
        try:
            yield draw(figure_of(sentence, kinds, lemmas=options.lemmas, feats=options.feats))
        except InputError as error:
            corpus.handle(error)
