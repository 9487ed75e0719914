"""What both languages are translated into: conditions on a node."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from srcy.query._graph import FAR, Move

Read = Callable[[str], str | None]
"""Takes a label. Gives None if it is not wanted, and otherwise the value that a variable gets."""

LABEL = "tree"
"""The column of a constituency tree's labels. Other columns are attributes of `Sentence`."""


@dataclass(frozen=True, slots=True)
class Label:
    """`read` accepts the node's label in `column`. Every use of a `variable` gets one value.

    If only labels with certain `initials` can be accepted, the others need no looking up.
    """

    column: str
    read: Read
    variable: str | None = None
    initials: str | None = None


@dataclass(frozen=True, slots=True)
class Name:
    """The node must be the one with that name. With `declares`, it takes the name if that is
    unbound."""

    name: str
    declares: bool = True


@dataclass(frozen=True, slots=True)
class Link:
    """The node must give the same value under `label` as the node with that name."""

    name: str
    label: Label


@dataclass(frozen=True, slots=True)
class Step:
    """Some node that `move` leads to meets `target`.

    Attributes:
        times: The fewest and the most moves in a row.
        via: What the nodes between two moves must match.
        nth: Which child or leaf: from 1, or from -1 for the last.
        offsets: The least and the most that the target's index may be past the node's.
    """

    move: Move
    target: Condition
    times: tuple[int, int] = (1, 1)
    via: Label | None = None
    nth: int = 0
    offsets: tuple[int, int] = (-FAR, FAR)


@dataclass(frozen=True, slots=True)
class And:
    parts: tuple[Condition, ...]


@dataclass(frozen=True, slots=True)
class Or:
    parts: tuple[Condition, ...]


@dataclass(frozen=True, slots=True)
class Not:
    part: Condition


@dataclass(frozen=True, slots=True)
class Maybe:
    """Always true. If `part` is true too, its names are bound."""

    part: Condition


Condition = Label | Name | Link | Step | And | Or | Not | Maybe
ANYTHING = And(())
CHAIN = (1, FAR)


def every(*parts: Condition) -> And:
    """A flattened conjunction, so that the compiler sees which part comes first."""
    return And(tuple(p for part in parts for p in (part.parts if type(part) is And else [part])))


def within(condition: Condition) -> Iterator[Condition]:
    """Yield the condition and all its parts, in the order in which they are tried."""
    stack = [condition]
    while stack:
        yield (condition := stack.pop())
        match condition:
            case And(parts) | Or(parts):
                stack += parts[::-1]
            case Not(part) | Maybe(part) | Step(target=part):
                stack.append(part)


def name_in(condition: Condition) -> str | None:
    """The name or variable that this condition itself mentions."""
    match condition:
        case Name(name) | Link(name):
            return name
        case Label(variable=variable):
            return variable
    return None
