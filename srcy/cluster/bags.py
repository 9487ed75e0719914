"""Parsing a Dask bag of texts."""

# mypy: allow-untyped-calls

from collections.abc import Iterable
from sys import getsizeof
from typing import cast

from dask.bag import Bag
from dask.sizeof import sizeof

from srcy.cluster.parsers import Shipped, unpacked
from srcy.parser import Parser
from srcy.sentence import Sentence
from srcy.sentence.memory import bytes_held

# Otherwise Dask would underestimate a sentence's size, and run out of memory before it spills.
sizeof.register(Sentence, bytes_held)


def parse_bag(texts: Bag, parser: Parser) -> Bag:
    """`Parser.pipe` for a Dask bag. Each worker process loads the model once.

    Args:
        texts: A bag of strings.
        parser: It travels with the graph, so workers need no model file.

    Returns:
        A lazy bag with one list of sentences for each text.

    Raises:
        SrcyError: The model has no tokenizer.

    Examples:
        >>> import dask.bag, srcy.cluster
        >>> texts = dask.bag.from_sequence(["Dogs bark. Cats sleep.", "It rained."])
        >>> srcy.cluster.parse_bag(texts, parser).map(len).compute(scheduler="threads")
        [2, 1]
    """
    if not isinstance(texts, Bag):
        raise TypeError("write parse_bag(dask.bag.from_sequence(texts), srcy.load())")
    shipped = Shipped(parser)
    return cast(Bag, texts.map_partitions(_parse, shipped.data, shipped.key))


class _Partition(list[list[Sentence]]):
    """A list of results. Dask would estimate the size of a plain list from only ten of its
    items."""


@sizeof.register(_Partition)  # type: ignore[untyped-decorator]
def _partition_size(partition: _Partition) -> int:
    return sum(
        getsizeof(parsed) + sum(map(bytes_held, parsed)) for parsed in partition
    ) + getsizeof(partition)


def _parse(texts: Iterable[str], data: bytes, key: str) -> list[list[Sentence]]:
    return _Partition(unpacked(data, key).pipe(texts))
