"""Dependency trees as lists of heads, which count from 1. Positions count from 0."""

from operator import itemgetter


def head_fault(heads: list[int], words: list[str]) -> tuple[int, str] | None:
    """Return the index of a word with an impossible head and the cause, or None if there is none.

    A root has head 0. Several roots are no fault.
    """
    size = len(heads)
    if not size:
        return None
    if min(heads) < 0 or max(heads) > size:
        index = next(i for i, head in enumerate(heads) if not 0 <= head <= size)
        return index, (
            f"word {index + 1} ({words[index]!r}) has head {heads[index]}, which is out of range: "
            f"a head must be 0 or the number of one of the sentence's {size} words"
        )
    # Each round doubles the distance to the ancestor, in C. Only a cycle keeps a word from 0.
    ancestors = (0, *heads)
    for _ in range(size.bit_length()):
        ancestors = itemgetter(*ancestors)(ancestors)
        if not any(ancestors):
            return None
    cycle = [next(filter(None, ancestors))]
    while (head := heads[cycle[-1] - 1]) != cycle[0]:
        cycle.append(head)
    lowest = cycle.index(min(cycle))
    cycle = cycle[lowest:] + cycle[:lowest]
    word = f"word {cycle[0]} ({words[cycle[0] - 1]!r})"
    if len(cycle) == 1:
        return cycle[0] - 1, f"{word} is its own head, a cycle: give it another word, or 0"
    path = " -> ".join(map(str, [*cycle[:8], "..." if len(cycle) > 8 else cycle[0]]))
    return cycle[0] - 1, f"{word} is on a cycle of heads ({path}): every word must lead to head 0"


def dependents(heads: list[int]) -> list[list[int]]:
    """Return each word's dependents, from left to right."""
    below: list[list[int]] = [[] for _ in heads]
    for word, head in enumerate(heads):
        if head:
            below[head - 1].append(word)
    return below


def downwards(tops: list[int], below: list[list[int]]) -> list[int]:
    """Return `tops` and every word under them, each after its head. There must be no cycle."""
    found = list(tops)
    for word in found:
        found += below[word]
    return found


def enhanced_arcs(cell: str) -> list[tuple[int, str]]:
    """The heads and labels in a cell of DEPS, but for those of empty nodes such as `8.1`."""
    arcs = (arc.partition(":") for arc in cell.split("|"))
    return [(int(head), label) for head, _, label in arcs if head.isdecimal() and len(head) < 10]
