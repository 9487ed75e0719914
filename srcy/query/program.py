"""Compiles a condition into the instructions that `_matcher.pyx` runs.

A part of a pattern whose names matter nowhere else needs only one way to match. Backtracking never
goes back into it, and its result at each node is kept, so it takes polynomial time.
"""

from collections import Counter
from typing import NamedTuple

from srcy.query._graph import FAR, Move
from srcy.query._matcher import Op
from srcy.query.conditions import (
    And,
    Condition,
    Label,
    Link,
    Maybe,
    Name,
    Not,
    Or,
    Step,
    every,
    name_in,
    within,
)

_NONE = -1
# The matcher visits each node of a sentence with the first instruction, which is a STEP.
_FIRST_NODE, _STOP, _REPORT = range(3)
_NOT_FROM_A_WORD = {
    *(Move.CHILD, Move.NTH_CHILD, Move.ONLY_CHILD, Move.HEAD_CHILD, Move.NTH_LEAF),
    *(Move.SISTER, Move.NEXT_SISTER, Move.PREVIOUS_SISTER),
}


class Instruction(NamedTuple):
    """`source` is the STEP that holds the node to work on. From `move` on, as `Step`."""

    op: int
    next: int = _NONE
    body: int = _NONE
    source: int = _FIRST_NODE
    test: int = _NONE
    slot: int = _NONE
    scratch: int = _NONE
    skips_leaves: int = False
    move: int = 0
    nth: int = 0
    via: int = _NONE
    fewest: int = 1
    most: int = 1
    least_offset: int = -FAR
    most_offset: int = FAR


class Program:
    """With no `reported` names it only tells whether a node matches."""

    def __init__(self, condition: Condition, layer: str | None, reported: tuple[str, ...]) -> None:
        self.layer = layer
        self.reported = reported
        self.instructions = [Instruction(Op.STEP), Instruction(Op.STOP), Instruction(Op.REPORT)]
        self.columns: tuple[str, ...] = ()
        self.tests: list[tuple[int, Label]] = []
        self.n_rows = 0
        self._mentions = _mentions(condition) + Counter(self.reported)
        live = [name for name, count in self._mentions.items() if count > 1]
        self._slots = {name: i for i, name in enumerate(dict.fromkeys([*self.reported, *live]))}
        self.n_slots = len(self._slots)
        end = _REPORT if reported else _STOP
        self._step(_FIRST_NODE, Step(Move.ANYWHERE, condition), _FIRST_NODE, end)

    def _compile(self, condition: Condition, source: int, then: int) -> int:
        """Return where to start, so as to reach `then` for each way to meet the condition."""
        match condition:
            case And(parts):
                for part in reversed(parts):
                    then = self._compile(part, source, then)
                return then
            case Label(variable=name):
                slot = self._slots.get(name or "", _NONE)
                op = Op.TEST if slot == _NONE else Op.BIND
                return self._add(op, then, source=source, test=self._test(condition), slot=slot)
            case Name(name, declares):
                if name not in self._slots:
                    return then
                op = Op.BIND if declares else Op.REFER
                return self._add(op, then, source=source, slot=self._slots[name])
            case Link(name, label):
                test = self._test(label)
                return self._add(Op.LINK, then, source=source, test=test, slot=self._slots[name])
            case Not(part):
                return self._add(Op.NO, then, body=self._compile(part, source, _STOP))
        shared = {n for n, count in _mentions(condition).items() if count < self._mentions[n]}
        if any(name_in(part) in shared and _binds(part) for part in within(condition)):
            return self._branch(condition, source, then)
        if isinstance(condition, Maybe):
            return then
        body = self._branch(condition, source, _STOP)
        if source != _FIRST_NODE and not shared and _is_slow(condition):
            return self._add(Op.SOME, then, body=body, source=source, scratch=self._row())
        return body if then == _STOP else self._add(Op.SOME, then, body=body)

    def _branch(self, condition: Step | Or | Maybe, source: int, then: int) -> int:
        if isinstance(condition, Step):
            return self._step(self._add(Op.STEP, _NONE), condition, source, then)
        if isinstance(condition, Maybe):
            reached = self._add(Op.REACHED, then)
            body = self._compile(condition.part, source, reached)
            return self._add(Op.MAYBE, then, body=body, slot=reached)
        start = self._compile(condition.parts[-1], source, then)
        for part in reversed(condition.parts[:-1]):
            start = self._add(Op.EITHER, start, body=self._compile(part, source, then))
        return start

    def _step(self, at: int, step: Step, source: int, then: int) -> int:
        parts, test = every(step.target).parts, _NONE
        if parts and isinstance(parts[0], Label) and parts[0].variable is None:
            test, parts = self._test(parts[0]), parts[1:]
        # A sweep marks the words, and a search breadth first also keeps a queue of them.
        n_rows = 8 if step.move >= Move.BELOW else bool(step.via and step.move >= Move.NEXT)
        self.instructions[at] = Instruction(
            Op.STEP,
            self._compile(And(parts), at, then),
            source=source,
            test=test,
            scratch=self._row(n_rows) if n_rows else _NONE,
            skips_leaves=self.layer == "constituents" and not _may_be_a_word(step.target),
            move=step.move,
            nth=step.nth,
            via=_NONE if step.via is None else self._test(step.via),
            fewest=step.times[0],
            most=step.times[1],
            least_offset=step.offsets[0],
            most_offset=step.offsets[1],
        )
        return at

    def _add(self, op: Op, then: int, **fields: int) -> int:
        self.instructions.append(Instruction(op, then, **fields))
        return len(self.instructions) - 1

    def _test(self, label: Label) -> int:
        if label.column not in self.columns:
            self.columns += (label.column,)
        self.tests.append((self.columns.index(label.column), label))
        return len(self.tests) - 1

    def _row(self, count: int = 1) -> int:
        self.n_rows += count
        return self.n_rows - count


def _mentions(condition: Condition) -> Counter[str]:
    return Counter(filter(None, map(name_in, within(condition))))


def _binds(condition: Condition) -> bool:
    return isinstance(condition, Label) or (isinstance(condition, Name) and condition.declares)


def _may_be_a_word(condition: Condition) -> bool:
    """Whether a word could match. Words have no children or sisters, and are the costly labels to
    test."""
    match condition:
        case And(parts):
            return all(map(_may_be_a_word, parts))
        case Or(parts):
            return any(map(_may_be_a_word, parts))
        case Step(move=move, times=(fewest, _)):
            return fewest == 0 or move not in _NOT_FROM_A_WORD
    return True


def _is_slow(condition: Condition) -> bool:
    steps = [part for part in within(condition) if isinstance(part, Step)]
    return len(steps) > 1 or any(s.times[1] > 1 or s.move >= Move.LATER for s in steps)
