"""From input files, through a parser, to one output."""

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from srcy.formats import Writer, format_of
from srcy.formats.paths import STANDARD_STREAM
from srcy.formats.policy import Handler
from srcy.formats.streams import is_regular
from srcy.jobs.inputs import Reader, given_heads
from srcy.jobs.pauses import between_pauses
from srcy.jobs.settings import Settings
from srcy.jobs.sources import Input
from srcy.parser import Parser, annotator_of, segmenter_of
from srcy.parser.batching import BATCH_SIZE, in_order, sentence_batches
from srcy.sentence import Sentence

# Is given the sentences of each batch that has been written, and their number of words.
Progress = Callable[[list[Sentence], int], object]


@dataclass(frozen=True)
class Job:
    """What to do with any input. `target` is the output's format."""

    parser: Parser
    target: str
    settings: Settings
    threads: int = 1

    def run(
        self, inputs: Sequence[Input], output: str, handle: Handler, progress: Progress
    ) -> None:
        """Parse the `inputs` into `output`, which is replaced whole or not at all."""
        formats = [self.settings.source or format_of(input.path) for input in inputs]
        if formats == [self.target] == ["conllu"]:
            # The output is the same documents as the input, so it needs no `# newdoc` of ours.
            inputs = [inputs[0]._replace(name="")]
        segmenter = partial(segmenter_of, self.parser)
        items = Reader(self.settings, segmenter, fields=self.target == "jsonl").read(inputs, handle)
        root_label = self.settings.root_label
        with Writer(output, self.target, complete=True, root_label=root_label) as writer:

            def write(run: Iterable[Any]) -> None:
                batches = sentence_batches(run, BATCH_SIZE)
                for batch, sentences, n_words in in_order(self._parsed, batches, self.threads):
                    writer.write(*batch)
                    progress(sentences, n_words)
                writer.flush()

            piped = any(input.path == STANDARD_STREAM for input in inputs)
            if output == STANDARD_STREAM and piped and not is_regular(sys.stdin):
                between_pauses(items, write)
            else:
                write(items)

    def _parsed(self, batch: list[Any]) -> tuple[list[Any], list[Sentence], int]:
        sentences = batch
        if self.target == "jsonl":
            sentences = [item for item in batch if isinstance(item, Sentence)]
        given = list(map(given_heads, sentences)) if self.settings.keep_heads else None
        annotator_of(self.parser).annotate(sentences, self.settings.keep_tags, given)
        return batch, sentences, sum([len(sentence.words) for sentence in sentences])
