"""Score a model on a treebank."""

import argparse
import itertools

from srcy.cli.options import add_model, add_reading, counted_skips
from srcy.cli.score import add_scoring, report
from srcy.errors import SettingError
from srcy.formats.document import Document
from srcy.formats.paths import source_name
from srcy.formats.policy import stop
from srcy.formats.raw_text import running_text
from srcy.formats.reader import read
from srcy.jobs.language import ModelChoice, opening, text_of
from srcy.jobs.overwrite import check_output
from srcy.jobs.processors import usable_processors
from srcy.parser import load, model_of, with_layers
from srcy.parser.inputs import within_limit

EXAMPLE = "srcy evaluate test.conllu --model en-fast --by length"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="a CoNLL-U or bracket file, or a folder")
    add_model(parser)
    parser.add_argument(
        "--raw", action="store_true", help="start from the text, not from the gold words"
    )
    add_scoring(parser)
    add_reading(parser)


def run(options: argparse.Namespace) -> None:
    check_output("-", [], model=options.model)
    with counted_skips(options) as handle:
        sentences = read(options.gold, None, options.encoding, handle)
        text, sentences = opening(within_limit(sentences, handle), text_of)
        choice = ModelChoice(options.model, stop, lambda _: None)
        name = choice.judge(Document(source_name(options.gold), "conllu"), text)
        parser = load(name, precision=options.precision, beam=options.beam)
        parser = with_layers(parser, model_of(parser).scored_layers)
        if options.raw and model_of(parser).tokenizer is None:
            raise SettingError("this model has no tokenizer: leave out --raw")
        gold, inputs = itertools.tee(sentences)
        if options.raw:
            # A treebank's ">" is a word even where it opens a paragraph, as in quoted mail.
            text = f"\n{running_text(inputs)}".replace("\n>", "\n\u200b>")
            (found,) = parser.pipe([text], threads=usable_processors())
            report(gold, found, options, raw=True)
        else:
            words = (sentence.words for sentence in inputs)
            report(gold, parser.parse_many(words, threads=usable_processors()), options)
