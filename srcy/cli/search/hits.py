"""The sentences of a corpus that match, with where they are."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from srcy.errors import InputError
from srcy.formats.document import Document, Item
from srcy.formats.policy import Handler
from srcy.query import Match, Pattern
from srcy.query.match import first_place
from srcy.sentence import Sentence


class Hit(NamedTuple):
    """`sent_id` is the sentence's own, or else its number in its document."""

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

    def count(self, sentences: Iterable[Sentence]) -> int:
        for sentence in sentences:
            try:
                self.found += self._pattern.count(sentence)
            except InputError as error:
                self._handle(error)
            if self.found >= self._limit:
                return self._limit
        return self.found

    def hits(self, items: Iterable[Item], by_node: bool = False) -> Iterator[Hit]:
        """With `by_node`, a node has one match, however its names can be filled."""
        number = 0
        for document, sentence in items:
            if sentence is None:
                number = 0
                continue
            number += 1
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
