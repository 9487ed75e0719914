"""From input files, through a parser, to one output."""

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from srcy.formats.document import Item, Need
from srcy.formats.paths import STANDARD_STREAM
from srcy.formats.policy import Handler
from srcy.formats.streams import is_regular
from srcy.formats.writer import writing
from srcy.jobs.inputs import given_heads, read_items, size_of
from srcy.jobs.pauses import between_pauses
from srcy.jobs.settings import Settings
from srcy.jobs.sources import Input
from srcy.parser import Parser, annotator_of, segmenter_of
from srcy.parser.batching import in_order, sized_batches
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
        self,
        inputs: Sequence[Input],
        output: str,
        handle: Handler,
        progress: Progress,
        approve: Callable[[Path], None] | None = None,
    ) -> None:
        """Parse the `inputs` into `output`, which is replaced whole or not at all."""
        # One CoNLL-U file that becomes another needs no `# newdoc` of ours.
        keep_ids = len(inputs) == 1 and self.target == "conllu"
        need: Need = "fields" if self.target == "jsonl" else "text"
        segmenter = partial(segmenter_of, self.parser)
        items = read_items(inputs, self.settings, need, segmenter, handle, keep_ids)
        with writing(output, self.target, self.settings.root_label, approve) as writer:

            def write(run: Iterable[Item]) -> None:
                for batch, sentences in in_order(
                    self._parsed, sized_batches(run, size_of), self.threads
                ):
                    writer.write_items(batch)
                    progress(sentences, sum([len(sentence.words) for sentence in sentences]))
                writer.flush()

            piped = any(input.path == STANDARD_STREAM for input in inputs)
            if output == STANDARD_STREAM and piped and not is_regular(sys.stdin):
                between_pauses(items, write)
            else:
                write(items)

    def _parsed(self, batch: list[Item]) -> tuple[list[Item], list[Sentence]]:
        sentences = [sentence for _, sentence in batch if sentence]
        given = list(map(given_heads, sentences)) if self.settings.keep_heads else None
        annotator_of(self.parser).annotate(sentences, self.settings.keep_tags, given)
        return batch, sentences
