"""Tregex, the language of patterns over constituency trees."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import ClassVar

from lark import Token, Tree

from srcy.grammar.labels import base_label, function_tags
from srcy.query._graph import OUTER, Move
from srcy.query.conditions import (
    ANYTHING,
    CHAIN,
    LABEL,
    Condition,
    Label,
    Link,
    Name,
    Not,
    Step,
    every,
)
from srcy.query.regexes import Regex, initial
from srcy.query.syntax import REGEX, Reader, bounded
from srcy.tree.notation import TOP

_LETTER = r"[^\s()\/|@!#%&=?\[\]><~.,$:{};]"
_ONE_LABEL = rf"(?:{REGEX}|(?:__|_ROOT_)(?!{_LETTER})|(?!_){_LETTER}+)"
_ROOT = "ROOT"
_PENN_FUNCTIONS = {
    *("ADV", "BNF", "CLF", "CLR", "DIR", "DTV", "ETC", "EXT", "FRM", "HLN", "IMP", "LGS", "LOC"),
    *("MNR", "NOM", "PRD", "PRP", "PUT", "SBJ", "SEZ", "TMP", "TPC", "TTL", "UNF", "VOC"),
}
_ANNOTATION = re.compile(r"(?<=.)[#^~_[].*")  # where CoreNLP cuts a label, besides - = and |


def _step(move: Move, times: tuple[int, int] = (1, 1), nth: int = 0) -> Step:
    return Step(move, ANYTHING, times, nth=nth)


# Each key lists the ways to write one relation.
_STEPS = {
    "<": _step(Move.CHILD),
    ">": _step(Move.PARENT),
    "<< <<<": _step(Move.CHILD, CHAIN),
    ">>": _step(Move.PARENT, CHAIN),
    "<,": _step(Move.NTH_CHILD, nth=1),
    ">,": _step(Move.PARENT_OF_NTH, nth=1),
    "<- <`": _step(Move.NTH_CHILD, nth=-1),
    ">- >`": _step(Move.PARENT_OF_NTH, nth=-1),
    "<<,": _step(Move.NTH_CHILD, CHAIN, 1),
    ">>,": _step(Move.PARENT_OF_NTH, CHAIN, 1),
    "<<- <<`": _step(Move.NTH_CHILD, CHAIN, -1),
    ">>- >>`": _step(Move.PARENT_OF_NTH, CHAIN, -1),
    "<:": _step(Move.ONLY_CHILD),
    ">:": _step(Move.PARENT_OF_ONLY),
    "<<:": _step(Move.ONLY_CHILD, CHAIN),
    ">>:": _step(Move.PARENT_OF_ONLY, CHAIN),
    "<#": _step(Move.HEAD_CHILD),
    ">#": _step(Move.PARENT_OF_HEAD),
    "<<#": _step(Move.HEAD_CHILD, CHAIN),
    ">>#": _step(Move.PARENT_OF_HEAD, CHAIN),
    "$": _step(Move.SISTER),
    "$+ $.": _step(Move.NEXT_SISTER),
    "$- $,": _step(Move.PREVIOUS_SISTER),
    "$++ $..": _step(Move.NEXT_SISTER, CHAIN),
    "$-- $,,": _step(Move.PREVIOUS_SISTER, CHAIN),
    ".": _step(Move.NEXT),
    ",": _step(Move.PREVIOUS),
    "..": _step(Move.LATER),
    ",,": _step(Move.EARLIER),
    ":": _step(Move.ANYWHERE),
    "<=": _step(Move.CHILD, (0, 1)),
    "==": _step(Move.CHILD, (0, 0)),
}
_RELATIONS = {symbol: step for symbols, step in _STEPS.items() for symbol in symbols.split()}
_NUMBERED = {"<": Move.NTH_CHILD, ">": Move.PARENT_OF_NTH, "<<<": Move.NTH_LEAF}
_SYMBOLS = "|".join(map(re.escape, sorted(_RELATIONS, key=len, reverse=True)))


class TregexReader(Reader):
    LANGUAGE = "Tregex"
    GRAMMAR = rf"""
        ?start: node | node (ELSE node)+ -> patterns
        ?node: target either? -> both
        ?target: description | "(" node ")"
        description: [NOT] [AT] LABELS GROUP* [NAME]
            | [NOT] [AT] LINK [NAME] -> link
            | [NOT] NAME -> reference
        ?group: "[" either "]" | "(" either ")"
        relation: SYMBOL target
            | VIA "(" [NOT] [AT] LABELS ")" target -> chain
            | VIA [NOT] [AT] LABELS target -> chain
            | _CHILDREN "{{" node (";" node)* "}}" -> children

        NOT: "!"
        AT: "@"
        LABELS: /{_ONE_LABEL}(?:\|{_ONE_LABEL})*/
        NAME: /=\s*{_LETTER}+/
        LINK: /~\s*{_LETTER}+/
        SYMBOL: /(?:<<<|<|>)-?[0-9]+|{_SYMBOLS}/
        VIA.2: /[<>.,]\+/
        _CHILDREN.2: "<..."
        _OR.2: /\|(?=[\s(!?\[]*(?:[<>$.,:]|==))/
        ELSE: "|"
    """
    EXPECTED: ClassVar = {
        "LABELS": "a label",
        "SYMBOL": "a relation",
        "RPAR": "')'",
        "RSQB": "']'",
        "SEMICOLON": "';'",
        "RBRACE": "'}'",
        "LBRACE": "'{'",
        "LPAR": "'('",
        "$END": "the end",
    }
    HINTS: ClassVar = {
        r"/(?:\\.|[^/\\])*$": "the regular expression is not closed: add a '/'",
        r"(?:(?<=\w\$)|(?<=\w\$ ))(?:$|[<>)|])": r"$ is a relation: write PRP$ as /^PRP\$$/",
        r"%": "% is not a relation: sisters are $",
        r"^\{": "this looks like Semgrex, not Tregex",
    }
    needs_functions = False  # known once the pattern is read

    def patterns(self, *parts: Tree[Token] | Token) -> Condition:
        for bar in parts:
            if isinstance(bar, Token) and (at := bar.start_pos):
                before, after = self.text[at - 1], self.text[at + 1]
                if before.isspace() != after.isspace():
                    cause = "write A|B for either label, or A | B for either whole pattern"
                    raise self.error(cause, bar)
        return self.either(*[part for part in parts if isinstance(part, Tree)])

    def relation(self, symbol: Token, node: Tree[Token]) -> Condition:
        target = self.visit(node)
        if symbol == "<<<":
            target = every(target, Not(Step(Move.CHILD, ANYTHING)))
        if symbol in _RELATIONS:
            return replace(_RELATIONS[symbol], target=target)
        sign = symbol.rstrip("-0123456789")
        if not (nth := bounded(symbol[len(sign) :])):
            raise self.error("children and leaves count from 1, or from -1 for the last", symbol)
        return Step(_NUMBERED[sign], target, nth=nth)

    def chain(
        self, symbol: Token, no: Token | None, at: Token | None, labels: Token, node: Tree[Token]
    ) -> Condition:
        self.needs_functions |= _names_function(labels)
        via = self._labels(labels, bool(no), bool(at))
        return replace(_RELATIONS[symbol[0]], target=self.visit(node), times=CHAIN, via=via)

    def children(self, *nodes: Tree[Token]) -> Condition:
        steps = [Step(Move.NTH_CHILD, self.visit(node), nth=i) for i, node in enumerate(nodes, 1)]
        return every(Not(Step(Move.NTH_CHILD, ANYTHING, nth=len(nodes) + 1)), *steps)

    def reference(self, no: Token | None, name: Token) -> Condition:
        condition = Name(self._known(name), declares=False)
        return Not(condition) if no else condition

    def link(
        self, no: Token | None, at: Token | None, other: Token, name: Token | None
    ) -> Condition:
        link = Link(self._known(other), Label(LABEL, partial(_spelling, basic=bool(at))))
        return every(Not(link) if no else link, self._named(name))

    def description(
        self, no: Token | None, at: Token | None, labels: Token, *rest: Token
    ) -> Condition:
        *groups, name = rest
        self.needs_functions |= _names_function(labels)
        if groups:
            return every(*self._variables(labels, bool(no), bool(at), groups), self._named(name))
        if labels == "__" and not no:
            return self._named(name)
        return every(self._labels(labels, bool(no), bool(at)), self._named(name))

    def _named(self, name: Token | None) -> Condition:
        if name and name[1:].strip() in self.declared:
            raise self.error(f"the name is taken: write {name} alone for the same node", name)
        return self.declare(name) if name else ANYTHING

    def _known(self, token: Token) -> str:
        if (name := token[1:].strip()) not in self.declared:
            raise self.error(f"no earlier node is named {name}", token)
        return name

    def _labels(self, token: Token, negated: bool, basic: bool) -> Label:
        literals: set[str] = set()
        searches = []
        for item in re.finditer(_ONE_LABEL, token):
            if item[0][0] == "/" or item[0] == "__":
                source = "//" if item[0] == "__" else item[0]
                regex = self.regex(source, (token.start_pos or 0) + item.start())
                searches.append(_searcher(regex, basic))
            else:
                literals.add(item[0])
        if literals & {TOP, _ROOT, "_ROOT_"}:
            literals.add(OUTER)

        hit, miss = (None, "") if negated else ("", None)

        def read(label: str) -> str | None:
            as_it_is = label.isalnum() or label == OUTER
            if (label if as_it_is else _spelling(label, basic)) in literals:
                return hit
            for search in searches:
                if search(label):
                    return hit
            return miss

        firsts = [
            initial(item[2:-1]) if item.startswith("/^") else item[0]
            for item in re.findall(_ONE_LABEL, token)
        ]
        known = not negated and all(map(str.isalnum, firsts))
        return Label(LABEL, read, initials="".join({*firsts}) if known else None)

    def _variables(
        self, token: Token, negated: bool, basic: bool, groups: list[Token]
    ) -> list[Condition]:
        if negated or not re.fullmatch(REGEX, token):
            cause = "a variable group needs one regular expression before it, with no '!'"
            raise self.error(cause, groups[0])
        regex = self.regex(token, token)
        search = _searcher(regex, basic)

        def read(number: int, label: str) -> str | None:
            return (match := search(label)) and (match[number] or "")

        return [
            Label(LABEL, partial(read, n), name) for n, name in self.groups(groups, regex.groups)
        ]


def _spelling(label: str, basic: bool) -> str:
    label = TOP if label == OUTER else "_".join(label.split())
    return _ANNOTATION.sub("", base_label(label)) if basic else label


def _searcher(regex: Regex, basic: bool) -> Callable[[str], re.Match[str] | None]:
    """ROOT counts only where it is spelled out, or /^R/ would find roots."""
    outer = _ROOT if _ROOT in regex.pattern and TOP not in regex.pattern else TOP
    return lambda label: regex.search(outer if label == OUTER else _spelling(label, basic))


def _names_function(labels: str) -> bool:
    """Whether a description such as `NP-SBJ` or `/-(TMP|LOC)/` has a Penn Treebank function tag."""
    for item in re.findall(_ONE_LABEL, labels):
        found = set(re.findall("[A-Z]+", item) if item[0] == "/" else function_tags(item))
        # PRP is also the tag of a pronoun.
        if (found & _PENN_FUNCTIONS) - ({"PRP"} if "-" not in item else set()):
            return True
    return False
