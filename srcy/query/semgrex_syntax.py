"""Semgrex, the language of patterns over dependency trees."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import ClassVar

from lark import Token, Tree

from srcy.query._graph import FAR, Move
from srcy.query.conditions import ANYTHING, CHAIN, Condition, Label, Name, Not, Or, Step, every
from srcy.query.regexes import Regex, initial
from srcy.query.syntax import REGEX, Reader, bounded

_Test = Callable[[str], re.Match[str] | None]

_COLUMNS = {
    **dict.fromkeys(("word", "form", "text", "value"), "words"),
    "lemma": "lemmas",
    **dict.fromkeys(("tag", "pos", "xpos"), "xpos"),
    **dict.fromkeys(("cpos", "upos"), "upos"),
    **dict.fromkeys(("morphofeatures", "feats"), "feats"),
    "deprel": "deprels",
    "idx": "id",
    "misc": "misc",
    "ner": "_ner",
}
_LEFT, _RIGHT, _EITHER_SIDE = (-FAR, -1), (1, FAR), (-FAR, FAR)
# Where the other word is in the sentence.
_ARCS = {
    ">": _EITHER_SIDE,
    ">++": _RIGHT,
    ">--": _LEFT,
    "<": _EITHER_SIDE,
    "<++": _RIGHT,
    "<--": _LEFT,
}
_WITHOUT_ARC = {
    "==": (Move.ANYWHERE, (0, 0)),
    ".": (Move.ANYWHERE, (1, 1)),
    "-": (Move.ANYWHERE, (-1, -1)),
    "..": (Move.ANYWHERE, _RIGHT),
    "--": (Move.ANYWHERE, _LEFT),
    "$+": (Move.SISTER, (1, 1)),
    "$-": (Move.SISTER, (-1, -1)),
    "$++": (Move.SISTER, _RIGHT),
    "$--": (Move.SISTER, _LEFT),
}
_SYMBOLS = sorted([*_ARCS, *_WITHOUT_ARC, "<<", ">>", "<>"], key=len, reverse=True)


class SemgrexReader(Reader):
    LANGUAGE = "Semgrex"
    GRAMMAR = rf"""
        start: node (_PART node)*
        ?node: target either? -> both
        ?target: description | "(" node ")"
        description: [NOT] words [NAME]
        ?words: "{{" (attribute (";" attribute)*)? "}}" -> both | "[" any_of "]"
        ?any_of: all_of (_OR all_of)* -> either
        ?all_of: description ("&" description)* -> both
        attribute: KEY IS (VALUE | REGEX) GROUP*
            | KEY IS "{{" feature (";" feature)* "}}" -> features
            | "$" -> root
        feature: (KEY | REGEX) IS (VALUE | REGEX) GROUP*
        ?group: "[" either "]"
        relation: [DISTANCES] SYMBOL [TYPE | REGEX] [TYPE_NAME] [NAME] target

        NOT: "!"
        IS: /!?:/
        KEY: /\w+(?:\[\w+\])?/
        VALUE: /[^\s;{{}}\/#|.*?()\[\],=!<>~@&]+/
        REGEX: /{REGEX}/
        NAME: /=\s*\w+/
        TYPE_NAME: /~\w+/
        TYPE: /%|\w[\w:-]*/
        DISTANCES: /[0-9]+(?:\s*,\s*[0-9]+)?/
        SYMBOL: /{"|".join(map(re.escape, _SYMBOLS))}/
        _OR: "|"
        _PART: /:(?!:)/
    """
    EXPECTED: ClassVar = {
        "KEY": "an attribute",
        "IS": "':'",
        "VALUE": "a value",
        "LBRACE": "a word in braces, such as {}",
        "SYMBOL": "a relation",
        "SEMICOLON": "';'",
        "RBRACE": "'}'",
        "RPAR": "')'",
        "RSQB": "']'",
        "$END": "the end",
    }
    HINTS: ClassVar = {
        r"/(?:\\.|[^/\\])*$": "the regular expression is not closed: add a '/'",
        r"::": "operations after '::', such as uniq and sort, are not supported",
        r"@\s*\{": "the alignment relation @ is not supported",
        r"#\s*\}": "the empty node {#} is not supported",
        r"(?<=[<>])[+-]": "this relation is not supported: use >++, >--, <++ or <--",
        r"\$[\s{]": "the relation $ is not supported: use $+, $-, $++ or $--",
        r"(?<=[\w:])[.*|?,!][^{}\s]*\}": "write such a value as a regular expression: /.../",
    }

    def __init__(self, text: str, enhanced: bool = False) -> None:
        super().__init__(text)
        self._enhanced = enhanced
        self._kinds: dict[str, set[str]] = {}

    def start(self, first: Tree[Token], *others: Tree[Token]) -> Condition:
        return every(self.visit(first), *[Step(Move.ANYWHERE, self.visit(o)) for o in others])

    def description(self, no: Token | None, words: Tree[Token], name: Token | None) -> Condition:
        if no and name and (known := name[1:].strip()) in self.declared:
            if words.children:
                raise self.error(f"a negated {known} takes no attribute: write !{{}}={known}", name)
            return Not(Name(known, declares=False))
        return every(self.no(words) if no else self.visit(words), self._named(name, arc=False))

    def root(self) -> Condition:
        has_no_head = Not(Step(Move.PARENT, ANYTHING))
        return Step(Move.INCOMING, has_no_head) if self._enhanced else has_no_head

    def attribute(self, key: Token, sign: Token, value: Token, *groups: Token) -> Condition:
        column, test = self._column(key), self._test(value)
        if key == "ner":
            test = partial(_of_entity, test)
        if groups:
            return self._variables(column, test, sign, value, groups)
        label = self._label(column, value)
        if key == "ner":
            label = Label(column, partial(_read, test, None))
        return label if sign == ":" else Not(label)

    def features(self, key: Token, sign: Token, *features: Tree[Token]) -> Condition:
        if (column := self._column(key)) not in ("feats", "misc"):
            raise self.error(f"{key} has no features: morphofeatures and misc do", key)
        if sign != ":":
            raise self.error("negate a feature inside the braces: {Tense!:Past}", sign)
        return every(*[self._feature(column, *feature.children) for feature in features])  # type: ignore[arg-type]

    def relation(
        self,
        distances: Token | None,
        symbol: Token,
        deprel: Token | None,
        deprel_name: Token | None,
        arc_name: Token | None,
        node: Tree[Token],
    ) -> Condition:
        chained = symbol in ("<<", ">>")
        if distances and not chained:
            raise self.error("only << and >> take distances", distances)
        if symbol in _WITHOUT_ARC:
            if extra := deprel or deprel_name or arc_name:
                raise self.error(f"{symbol} follows no arc, so expected a word in braces", extra)
            move, offsets = _WITHOUT_ARC[symbol]
            move = Move.CO_DEPENDENT if self._enhanced and move == Move.SISTER else move
            return Step(move, self.visit(node), offsets=offsets)
        if arc_name and chained:
            raise self.error(f"{symbol} follows several arcs, so it cannot name one", arc_name)

        # In a tree, an arc's label and name are conditions on its dependent. In an enhanced graph,
        # the arc is a node of its own.
        arc: Condition = self._named(arc_name, arc=True)
        if deprel_name:
            self._claim(deprel_name, deprel_name[1:], "label")
            arc = every(Label("deprels", str, self.variable(str(deprel_name))), arc)
        if deprel and deprel != "%":
            arc = every(self._label("deprels", deprel), arc)
        target = self.visit(node)
        offsets = _ARCS.get(symbol, _EITHER_SIDE)
        dependent = Step(Move.DEPENDENT, target) if self._enhanced else target
        down = Step(Move.CHILD, every(arc, dependent), offsets=offsets)
        up: Condition = every(arc, Step(Move.PARENT, target, offsets=offsets))
        if self._enhanced:
            up = Step(Move.INCOMING, up)
        if not chained:
            return Or((down, up)) if symbol == "<>" else down if symbol[0] == ">" else up
        # In a chain, the label is that of the last arc on the way.
        fewest, most = self._distances(distances) if distances else CHAIN
        if symbol == "<<":
            return Step(Move.ABOVE if self._enhanced else Move.PARENT, up, (fewest - 1, most - 1))
        if self._enhanced:
            return Step(Move.BELOW, down, (fewest - 1, most - 1))
        return replace(down, times=(fewest, most))

    def _distances(self, token: Token) -> tuple[int, int]:
        numbers = [bounded(digits.strip()) for digits in token.split(",")]
        if numbers[-1] < (fewest := max(1, numbers[0])):
            raise self.error("write distances as the least and the most, from 1", token)
        return fewest, numbers[-1]

    def _named(self, token: Token | None, arc: bool) -> Condition:
        if token is None:
            return ANYTHING
        self._claim(token, token[1:].strip(), "arc" if arc else "word")
        return self.declare(token)

    def _claim(self, token: Token, name: str, kind: str) -> None:
        """In CoreNLP, an arc's name also names its label."""
        kinds = self._kinds.setdefault(name, set())
        kinds.add(kind)
        if "arc" in kinds and len(kinds) > 1:
            other = min(kinds - {"arc"})
            raise self.error(f"one name for both a {other} and an arc is not supported", token)

    def _column(self, key: Token) -> str:
        if key not in _COLUMNS:
            raise self.error(
                f"the attribute {key} is not supported: use {', '.join(_COLUMNS)}", key
            )
        return _COLUMNS[key]

    def _regex(self, value: Token) -> Regex:
        if value.type == "REGEX":
            return self.regex(value, value)
        return Regex("(?s)(.*)" if value == "__" else re.escape(value))

    def _test(self, value: Token) -> _Test:
        return self._regex(value).fullmatch

    def _feature(
        self, column: str, key: Token, sign: Token, value: Token, *groups: Token
    ) -> Condition:
        is_key, is_value = self._test(key), self._test(value)

        def test(cell: str) -> re.Match[str] | None:
            pairs = (pair.partition("=") for pair in cell.split("|") if pair != "_")
            return next(filter(None, (is_value(v) for k, _, v in pairs if is_key(k))), None)

        if groups:
            return self._variables(column, test, sign, value, groups)
        label = Label(column, partial(_read, test, None))
        return label if sign == ":" else Not(label)

    def _label(self, column: str, value: Token) -> Label:
        first = initial(value[1:-1] if value.type == "REGEX" else value)
        return Label(column, partial(_read, self._test(value), None), initials=first or None)

    def _variables(
        self, column: str, test: _Test, sign: Token, value: Token, groups: tuple[Token, ...]
    ) -> Condition:
        if sign != ":":
            raise self.error("a negated attribute cannot set a variable", groups[0])
        numbered = self.groups(groups, self._regex(value).groups)
        return every(*[Label(column, partial(_read, test, n), name) for n, name in numbered])


def _of_entity(test: _Test, tag: str) -> re.Match[str] | None:
    """The value is the label, without `B-` or `I-`, and outside any entity `O`."""
    return test(tag[2:] or tag)


def _read(test: _Test, group: int | None, label: str) -> str | None:
    return (match := test(label)) and ("" if group is None else match[group] or "")
