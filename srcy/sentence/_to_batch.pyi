from collections.abc import Iterable

from srcy._core.batch.batch import Batch
from srcy.sentence.fields import Fields

def batch_of(sentences: Iterable[Fields], document: object = None) -> Batch: ...
def add_tags(batch: Batch) -> None: ...
