"""From brackets to trees. Callers pass the node class, as `node.py` imports this module."""

import re
from collections.abc import Callable
from itertools import accumulate, islice
from operator import length_hint
from typing import Any, NamedTuple

from srcy.errors import InputError, excerpt
from srcy.tree.interning import intern
from srcy.tree.notation import TOP, WRAPPERS, escape, unescaped, unwrapped

# Ten levels for each word of the longest sentence that a parser takes.
MAX_DEPTH = 1_000_000

# A preterminal (label and word), an opening bracket (label), closing brackets, or a stray word.
# Only ASCII white space separates: treebank words hold no-break and thin spaces.
_ITEM = re.compile(r"\(\s*+([^\s()]*+)(?:\s++([^\s()]++)\s*+\))?|(\)++)|([^\s()]++)", re.ASCII)
_UNWRITABLE = re.compile(r"[\x1c-\x1f\x85\u2028\u2029\ud800-\udfff]|\\$")
_NO_LABEL = "a bracket inside a tree has no label: add one, or remove the pair"

# The Penn historical corpora have no -NONE-: an empty element is known by its word.
_HISTORICAL = re.compile(r"\s*+\(\s*+\((?:CODE\s|.*\)\s*+\(ID\s[^()]++\)\s*+\)\s*+\Z)", re.DOTALL)
_EMPTY_ELEMENT = re.compile(r"\*(?:[A-Za-z]+\*)?(?:-[0-9]+)*|0")
_NOT_TEXT = ("CODE", "ID", "METADATA")


class Bracketed(NamedTuple):
    line: int
    tree: Any  # None if it has no words
    words: list[str]
    tags: list[str]
    spellings: dict[int, str]  # by position, where `escape` would not give a word back as it came
    id: str | None


def one_tree(text: str, node: Callable[..., Any]) -> Any:
    """The tree in `text`, or InputError."""
    found = trees_in(text, node, historical=looks_historical(text))
    if len(found) != 1 or found[0].tree is None:
        cause = "a tree with no words" if len(found) == 1 else f"{len(found)} trees"
        raise InputError(f"the text has {cause}: give one tree, or use srcy.read for many")
    return found[0].tree


def looks_historical(text: str) -> bool:
    return ("(ID" in text or "(CODE" in text) and bool(_HISTORICAL.match(text))


def trees_in(
    text: str,
    node: Callable[..., Any],
    source: str | None = None,
    line: int = 1,
    *,
    traces: bool = False,
    historical: bool = False,
) -> list[Bracketed]:
    """All the trees in `text`, which starts on `line`, or InputError."""
    if len(text) > MAX_DEPTH and max(depths(text), default=0) > MAX_DEPTH:
        cause = f"the tree is nested past the limit of {MAX_DEPTH:,} brackets: flatten or remove it"
        raise InputError(cause, source, line)
    items = _ITEM.findall(text)
    remaining = iter(items)

    def fault(cause: str) -> InputError:
        index = len(items) - length_hint(remaining) - 1
        position = next(islice(_ITEM.finditer(text), index, None)).start()
        return InputError(cause, source, line + text.count("\n", 0, position))

    found: list[Bracketed] = []  # for now, `line` is the number of the tree's first item
    stack: list[tuple[str, list[Any], int]] = []  # label, left siblings, first word
    children: list[Any] = []
    words: list[str] = []
    tags: list[str] = []
    spellings: dict[int, str] = {}
    size = first_item = 0
    just_opened, name = False, None
    for label, word, closing, stray in remaining:
        if word:
            just_opened = False
            if historical and (label in _NOT_TEXT or (stack[1:2] and stack[1][0] in _NOT_TEXT)):
                name = word if label == "ID" else name
            elif traces or not (label == "-NONE-" or (historical and _is_empty(label, word))):
                if "B-" in word or "\\" in word or not word.isascii():
                    original, word = word, unescaped(word)
                    if escape(word) != original and not _UNWRITABLE.search(original):
                        spellings[size] = original
                label, word = intern(label), intern(word)
                children.append(node(label, (), size, size + 1, word))
                words.append(word)
                tags.append(label)
                size += 1
        elif closing:
            if len(closing) > len(stack):
                raise fault(f"one ')' too many in the tree that starts on line {line}: remove it")
            if just_opened:
                raise fault(f"the bracket ({stack[-1][0]}) has no word: write (TAG word)")
            for _ in closing:
                label, siblings, start = stack.pop()
                if children:  # or else it held only traces
                    siblings.append(node(label, tuple(children), start, size))
                children = siblings
        elif stray:
            raise fault(
                f"the word {excerpt(stray)} has no bracket of its own: write (TAG word)"
                if stack
                else f"{excerpt(stray)} is outside any tree: remove it, or add the missing '('"
            )
        else:
            # The one unlabelled bracket that may stand inside another is a doubled wrapper.
            if not label and stack and (len(stack) > 1 or children or stack[0][0] not in WRAPPERS):
                raise fault(_NO_LABEL)
            stack.append((intern(label), children, size))
            children = []
            just_opened = True
        if not stack:
            tree = unwrapped(children[0]) if children else None
            if tree and tree.label == TOP and tree.children and not tree.children[0].label:
                raise fault(_NO_LABEL)
            found.append(Bracketed(first_item, tree, words, tags, spellings, name))
            children, words, tags, spellings, size, name = [], [], [], {}, 0, None
            first_item = len(items) - length_hint(remaining)
    if stack:
        raise InputError(
            f"the tree is not closed: add the {len(stack)} missing ')'"
            + (", or indent its later lines" if stack[0][0] not in WRAPPERS else ""),
            source,
            line,
        )
    return _with_lines(found, text, line)


def depths(text: str) -> "accumulate[int]":
    """How many brackets are open after each one. `(` becomes the signed byte 1, and `)` -1."""
    others = bytes(set(range(128)) - set(b"()"))
    steps = text.encode("ascii", "ignore").translate(bytes.maketrans(b"()", b"\x01\xff"), others)
    return accumulate(memoryview(steps).cast("b"))


def _is_empty(label: str, word: str) -> bool:
    return bool(_EMPTY_ELEMENT.fullmatch(word)) and not label.startswith(("NUM", "LS"))


def _with_lines(found: list[Bracketed], text: str, line: int) -> list[Bracketed]:
    starts = [match.start() for match in _ITEM.finditer(text)] if len(found) > 1 else [0]
    position = 0
    for index, (first_item, *rest) in enumerate(found):
        line += text.count("\n", position, starts[first_item])
        position = starts[first_item]
        found[index] = Bracketed._make([line, *rest])
    return found
