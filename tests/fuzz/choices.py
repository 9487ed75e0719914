"""Reads a fuzzer's bytes as changes to JSON, which random bytes would only make malformed."""

import json
import math
from collections.abc import Iterator, Sequence
from typing import Any

_NUMBERS = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 17, 33, 64, 255, 257, 4096, 1 << 22, 1 << 31, 1 << 64, -1]
_OTHERS = [None, True, False, 0.5, -1e30, 1e308, math.nan, math.inf, 10**400, [], {}, [[]], [0, ""]]


class Choices:
    """Takes each choice from the next byte, or from 0 when there is none left."""

    def __init__(self, data: bytes, strings: Sequence[str]) -> None:
        self.strings = strings
        self._bytes: Iterator[int] = iter(data)

    def byte(self) -> int:
        return next(self._bytes, 0)

    def of(self, options: Sequence[Any]) -> Any:
        number = self.byte() if len(options) <= 256 else self.byte() << 8 | self.byte()
        return options[number % len(options)]

    def like(self, old: Any) -> Any:
        """Mostly a value of the same type, which gets past the first checks."""
        if self.byte() < 224:
            if isinstance(old, bool):
                return not old
            if isinstance(old, int | str):
                return self.of(_NUMBERS if isinstance(old, int) else self.strings)
        return json.loads(json.dumps(self.of(self.of([_OTHERS, _NUMBERS, self.strings]))))


def change_json(node: Any, choices: Choices) -> None:
    """Walk down to a value, and replace, remove, repeat or rename it."""
    while node and isinstance(node, dict | list):
        key = choices.of(list(node) if isinstance(node, dict) else range(len(node)))
        value, change = node[key], choices.byte()
        if value and isinstance(value, dict | list) and change < 192:
            node = value
            continue
        if change % 8 < 5:
            node[key] = type(value)() if change % 8 == 4 else choices.like(value)
        elif change % 8 == 5:
            del node[key]
        elif isinstance(node, dict):
            node[choices.of(choices.strings)] = node.pop(key)
        elif isinstance(value, list) and len(value) == 2:  # a new class, if this is one
            node.append([choices.of(_NUMBERS), choices.of(choices.strings)])
            node.sort(key=repr)
        else:
            node.insert(key, value)
        return
