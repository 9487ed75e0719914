"""From input files, through a parser, to one output."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

from srcy._core.batch.batch import Batch
from srcy.errors import SettingError, SrcyError
from srcy.formats.document import Document, Item, Need
from srcy.formats.paths import STANDARD_STREAM
from srcy.formats.policy import Handler
from srcy.formats.streams import atomic_file, is_regular
from srcy.formats.writer import Writer, writing
from srcy.jobs.inputs import given_heads, read_items
from srcy.jobs.language import ModelChoice
from srcy.jobs.pauses import between_pauses
from srcy.jobs.run import run
from srcy.jobs.settings import Settings
from srcy.jobs.sources import Input
from srcy.model.file import checksum
from srcy.parser import Parser, annotator_of, model_of, segmenter_of
from srcy.parser._batcher import Batcher
from srcy.parser.segmenter import Segmenter
from srcy.sentence._from_batch import sentences_of
from srcy.sentence.conllu_cells import encodable

# A callback that gets each batch once it has been written.
Progress = Callable[[Batch], object]


@dataclass(frozen=True)
class Job:
    """What to do with any input. `target` is the output's format.

    `parser` is that of the settings' first model. `layers` are those that the user named, if any.
    """

    parser: Parser
    target: str
    settings: Settings
    threads: int = 1
    layers: Sequence[str] | None = None
    _others: dict[str, Parser] = field(default_factory=dict)
    _warned: set[str] = field(default_factory=set)
    _checksums: dict[str | None, str] = field(default_factory=dict)

    def parser_of(self, model: str | None) -> Parser:
        if model is None or model == self.settings.first_model:
            return self.parser
        if model not in self._others:
            self._others[model] = Parser(self.settings.load_model(model), self.layers)
        return self._others[model]

    def checksum(self, model: str | None = None) -> str:
        """That model's checksum, or "" if it can no longer be loaded."""
        if model not in self._checksums:
            with suppress(SrcyError):
                self._checksums[model] = checksum(model_of(self.parser_of(model)))
        return self._checksums.get(model, "")

    def run(
        self,
        inputs: Sequence[Input],
        output: str,
        handle: Handler,
        progress: Progress,
        approve: Callable[[Path], None] | None = None,
    ) -> set[str]:
        """Parse the `inputs` into `output`, which is replaced whole or not at all.

        Returns the models that it used besides the first.
        """
        # One CoNLL-U file that becomes another needs no `# newdoc` of ours.
        keep_ids = len(inputs) == 1 and self.target == "conllu"
        need: Need = "fields" if self.target == "jsonl" else "text"
        choice, used = ModelChoice(self.settings.model, handle, self.parser_of, self._warned), set()

        def segmenter(document: Document, opening: str) -> Segmenter:
            return segmenter_of(self.parser_of(choice.judge(document, opening)))

        items = read_items(inputs, self.settings, need, segmenter, handle, keep_ids)
        if self.target == "text":
            with atomic_file(output, approve=approve) as stream:
                stream.writelines(_texts(items))
            return set()
        batcher = cache(lambda model: Batcher(lambda: segmenter_of(self.parser_of(model))))
        with writing(output, self.target, self.settings.root_label, approve) as writer:

            def plan(batch: Batch, model: str | None) -> Callable[[], tuple[Batch, bytes | Batch]]:
                used.add(model)
                parser = self.parser_of(model)
                return partial(self._parsed, parser, batch, writer, writer.plan(batch))

            def write(some: Iterable[Item]) -> None:
                for batch, output in run(choice.items(some), batcher, plan, self.threads):
                    writer.emit(output)
                    progress(batch)
                writer.flush()

            piped = any(input.path == STANDARD_STREAM for input in inputs)
            if output == STANDARD_STREAM and piped and not is_regular(sys.stdin):
                between_pauses(items, write)
            else:
                write(items)
        return {model for model in used if model and model != self.settings.first_model}

    def _parsed(
        self, parser: Parser, batch: Batch, writer: Writer, ending: str
    ) -> tuple[Batch, bytes | Batch]:
        annotator, keep_tags = annotator_of(parser), self.settings.keep_tags
        if self.settings.keep_heads:
            sentences = sentences_of(batch)
            annotator.annotate(sentences, keep_tags, list(map(given_heads, sentences)))
        else:
            annotator.run(batch, keep_tags=keep_tags)
        return batch, writer.serialize(batch, ending)


def _texts(items: Iterable[Item]) -> Iterator[bytes]:
    """The text that offsets refer to. Each document's ends with a blank line."""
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
