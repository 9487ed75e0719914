"""The sentences of a corpus that match, with where they are."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from srcy._core.batch.batch import Batch
from srcy.errors import InputError
from srcy.formats.document import Document
from srcy.formats.policy import Handler
from srcy.query import Match, Pattern
from srcy.query.match import first_place
from srcy.query.pattern import counts_in
from srcy.sentence import Sentence
from srcy.sentence._from_batch import sentence_in


class Hit(NamedTuple):
    """A match with its place. `sent_id` is the sentence's id, or else its number in its
    document."""

    document: Document
    sentence: Sentence
    sent_id: str
    matches: list[Match]

    @property
    def place(self) -> str:
        doc_id = self.sentence.doc_id
        return self.sent_id if doc_id is None else f"{doc_id}:{self.sent_id}"


class Search:
    """Stops reading after `limit` matches. `found` counts those so far."""

    def __init__(self, pattern: Pattern, limit: int, handle: Handler) -> None:
        self._pattern, self._limit, self._handle = pattern, limit, handle
        self.found = 0

    def count(self, batches: Iterable[Batch]) -> int:
        for document, batch, row, _, count in self._candidates(batches):
            try:
                self.found += count or self._pattern.count(sentence_in(batch, row, document))
            except InputError as error:
                self._handle(error)
            if self.found >= self._limit:
                return self._limit
        return self.found

    def _candidates(
        self, batches: Iterable[Batch]
    ) -> Iterator[tuple[Document, Batch, int, int, int | None]]:
        """Each row that may match, its number in its document, and its count if that is known."""
        before = 0  # the document's sentences in earlier batches
        for batch in batches:
            counts, start = counts_in(self._pattern, batch), 0
            for document, end, closes in batch.runs:
                for row in range(start, end):
                    if counts[row] != 0:
                        yield document, batch, row, before + row - start + 1, counts[row]
                before, start = 0 if closes else before + end - start, end

    def hits(self, batches: Iterable[Batch], by_node: bool = False) -> Iterator[Hit]:
        """With `by_node`, each node gives one match, even if its names can be bound in several
        ways."""
        for document, batch, row, number, _ in self._candidates(batches):
            sentence = sentence_in(batch, row, document)
            try:
                matches = list(self._pattern.finditer(sentence))
            except InputError as error:
                self._handle(error)
                continue
            if matches:
                if by_node:
                    matches = list({first_place(match): match for match in matches}.values())
                del matches[self._limit - self.found :]
                self.found += len(matches)
                yield Hit(document, sentence, sentence.sent_id or str(number), matches)
                if self.found == self._limit:
                    return
