"""From input files, through a parser, to one output."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from srcy._core.batch.batch import Batch
from srcy.errors import SettingError
from srcy.formats.document import Item, Need
from srcy.formats.paths import STANDARD_STREAM
from srcy.formats.policy import Handler
from srcy.formats.streams import atomic_file, is_regular
from srcy.formats.writer import Writer, writing
from srcy.jobs.inputs import given_heads, read_items
from srcy.jobs.pauses import between_pauses
from srcy.jobs.run import run
from srcy.jobs.settings import Settings
from srcy.jobs.sources import Input
from srcy.parser import Parser, annotator_of, segmenter_of
from srcy.parser._batcher import Batcher
from srcy.sentence._from_batch import sentences_of
from srcy.sentence.conllu_cells import encodable

# Is given each batch that has been written.
Progress = Callable[[Batch], object]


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
        if self.target == "text":
            with atomic_file(output, approve=approve) as stream:
                stream.writelines(_texts(items))
            return
        batcher = Batcher(segmenter)
        with writing(output, self.target, self.settings.root_label, approve) as writer:

            def plan(batch: Batch) -> Callable[[], tuple[Batch, bytes | Batch]]:
                return partial(self._parsed, batch, writer, writer.plan(batch))

            def write(some: Iterable[Item]) -> None:
                for batch, output in run(some, batcher, plan, self.threads):
                    writer.emit(output)
                    progress(batch)
                writer.flush()

            piped = any(input.path == STANDARD_STREAM for input in inputs)
            if output == STANDARD_STREAM and piped and not is_regular(sys.stdin):
                between_pauses(items, write)
            else:
                write(items)

    def _parsed(self, batch: Batch, writer: Writer, ending: str) -> tuple[Batch, bytes | Batch]:
        annotator, keep_tags = annotator_of(self.parser), self.settings.keep_tags
        if self.settings.keep_heads:
            sentences = sentences_of(batch)
            annotator.annotate(sentences, keep_tags, list(map(given_heads, sentences)))
        else:
            annotator.run(batch, keep_tags=keep_tags)
        return batch, writer.serialize(batch, ending)


def _texts(items: Iterable[Item]) -> Iterator[bytes]:
    """What the offsets count into. Each document's text ends with a blank line."""
    ending = "\n\n"
    for document, part in items:
        if isinstance(part, str):
            ending = (ending + part)[-2:]
            yield encodable(part).encode()
        elif part is None:
            yield b"\n" * (2 - len(ending) + len(ending.rstrip("\n")))
            ending = "\n\n"
        else:
            cause = "--to text gives running text as it is read, and this is read as sentences"
            raise SettingError(f"{document.source}: {cause}: use --to lines")
