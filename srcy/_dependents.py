"""Walking down a dependency tree. Heads count from 1, and the positions that come back from 0."""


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
