from collections.abc import Iterable, Iterator
from typing import final

from srcy._core.batch.batch import Batch

@final
class Batcher:
    def __init__(
        self, segmenter: object, most_items: int | None = None, most_words: int | None = None
    ) -> None: ...
    def batches(self, items: Iterable[tuple[object, object]]) -> Iterator[Batch]: ...

def plain_copy(words: object, most_characters: int = ...) -> list[str] | None: ...
def longest(words: list[str]) -> int: ...
