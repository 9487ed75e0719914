"""What reading a pattern has in common in both languages: logic, names, limits and errors."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from typing import Any, ClassVar
from unicodedata import normalize

import regex
from lark import Lark, Token, Tree, UnexpectedInput

from srcy._core.text.plain import plain
from srcy.errors import SettingError
from srcy.query._graph import FAR
from srcy.query.conditions import Condition, Maybe, Name, Not, Or, every, within
from srcy.query.regexes import Regex

MAX_NESTING = 50
MAX_CONDITIONS = 2_000
MAX_LENGTH = 100_000

_SHARED_RULES = r"""
?either: both (_OR both)*
?both: modified ("&"? modified)*
?modified: relation | "!" modified_once -> no | "?" modified_once -> maybe | group
?modified_once: relation | group

GROUP: /#\d+%\w+/
%ignore /\s+/
"""
REGEX = r"\/(?:\\.|[^\/\\\n])*\/"
_SHOWN = 60  # characters on each side of a fault


class Reader:
    """Turns one pattern into a condition. Each rule of the grammar has a method of its name."""

    LANGUAGE: ClassVar[str]
    GRAMMAR: ClassVar[str]
    EXPECTED: ClassVar[dict[str, str]]
    """What to call the grammar's terminals in a message."""
    HINTS: ClassVar[dict[str, str]]
    """Advice for a fault whose place matches the expression, which can look behind."""

    def __init__(self, text: str) -> None:
        # Labels are plain. In a regular expression, a ligature spelled out would change the sense.
        parts = enumerate(re.split(f"({REGEX})", text) if len(text) <= MAX_LENGTH else [text])
        self.text = "".join(normalize("NFC", x) if n % 2 else plain(x) for n, x in parts)
        self.declared: set[str] = set()
        self.negations = 0
        # The names and variables that a match can have a value for, in order.
        self.names: dict[str, None] = {}

    def read(self) -> Condition:
        if len(self.text) > MAX_LENGTH:
            raise self.error(
                f"it is longer than the limit of {MAX_LENGTH:,} characters", MAX_LENGTH
            )
        condition = self.visit(self._parse())
        if any(islice(within(condition), MAX_CONDITIONS, None)):
            raise self.error(f"it has more than the limit of {MAX_CONDITIONS:,} conditions", 0)
        return condition

    def visit(self, tree: Tree[Token]) -> Condition:
        condition: Condition = getattr(self, tree.data)(*tree.children)
        return condition

    def either(self, *branches: Tree[Token]) -> Condition:
        before, after, parts = self.declared, set(), []
        for branch in branches:
            self.declared = set(before)
            parts.append(self.visit(branch))
            after |= self.declared
        self.declared = after
        return Or(tuple(parts))

    def both(self, *parts: Tree[Token]) -> Condition:
        return every(*map(self.visit, parts))

    def no(self, part: Tree[Token]) -> Condition:
        self.negations += 1
        condition = Not(self.visit(part))
        self.negations -= 1
        return condition

    def maybe(self, part: Tree[Token]) -> Condition:
        return Maybe(self.visit(part))

    def declare(self, token: Token) -> Name:
        name = token[1:].strip()
        if self.negations and name not in self.declared:
            raise self.error(f"{name} can never get a node under a '!': remove the name", token)
        self.declared.add(name)
        self.names[name] = None
        return Name(name)

    def variable(self, name: str) -> str:
        """`name` keeps its % or ~, which sets it apart from the name of a node."""
        if not self.negations:
            self.names[name] = None
        return name

    def regex(self, source: str, place: Token | int) -> Regex:
        try:
            return Regex(source[1:-1])
        except regex.error as error:
            cause = str(error).partition(" at position")[0]  # which is not in the user's spelling
            raise self.error(f"in the regular expression, {cause}", place) from None

    def groups(self, tokens: Iterable[Token], most: int) -> Iterator[tuple[int, str]]:
        """Yield the number and the variable of each `#1%name`."""
        for token in tokens:
            digits, _, name = token[1:].partition("%")
            if (number := bounded(digits)) > most:
                raise self.error(f"the regular expression has no group {digits}", token)
            yield number, self.variable(f"%{name}")

    def error(self, cause: str, place: Token | int) -> SettingError:
        at = place if isinstance(place, int) else place.start_pos or 0
        before = re.sub(r"\s", " ", self.text[max(0, at - _SHOWN) : at])
        after = re.sub(r"\s", " ", self.text[at : at + _SHOWN])
        return SettingError(
            f"{self.LANGUAGE} pattern, character {at + 1}: {cause}\n"
            f"  {before}{after}\n  {' ' * len(before)}^"
        )

    def _parse(self) -> Any:
        parser: Any = _parser(self.GRAMMAR).parse_interactive(self.text)
        depth = 0
        try:
            for token in parser.iter_parse():
                depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
                if depth > MAX_NESTING:
                    raise self.error(
                        f"it is nested past the limit of {MAX_NESTING} brackets", token
                    )
            return parser.feed_eof()
        except UnexpectedInput as fault:
            ended = getattr(getattr(fault, "token", None), "type", "") == "$END"
            at = len(self.text.rstrip()) if ended else fault.pos_in_stream or 0
            raise self.error(self._cause(at, parser.accepts()), at) from None

    def _cause(self, at: int, accepted: set[str]) -> str:
        for place, hint in self.HINTS.items():
            if re.compile(place).match(self.text, at):
                return hint
        *others, last = dict.fromkeys(v for k, v in self.EXPECTED.items() if k in accepted)
        return f"expected {', '.join(others)} or {last}" if others else f"expected {last}"


def bounded(digits: str) -> int:
    """Clamps a number to FAR. No tree is that large, and the matcher's integers have 32 bits."""
    return int(digits) if len(digits) < 9 else -FAR if digits[0] == "-" else FAR


@cache
def _parser(grammar: str) -> Lark:
    return Lark(grammar + _SHARED_RULES, parser="lalr", maybe_placeholders=True)
