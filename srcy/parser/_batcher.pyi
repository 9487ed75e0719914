from collections.abc import Iterable, Iterator

from srcy._core.batch.batch import Batch

class Batcher:
    def __init__(
        self, segmenter: object, most_items: int | None = None, most_words: int | None = None
    ) -> None: ...
    def batches(self, items: Iterable[tuple[object, object]]) -> Iterator[Batch]: ...
