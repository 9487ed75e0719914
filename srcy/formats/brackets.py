"""Penn Treebank brackets.

A misplaced `)` can close a tree early and leave a well-formed but wrong one. So the file is first
cut into passages by its layout, and a passage gives its trees only if all of it is well-formed.
"""

import logging
import re
from collections.abc import Callable, Iterable, Iterator

from srcy.errors import InputError
from srcy.formats.limits import MAX_TREE_LINES
from srcy.formats.lines import check_decoded
from srcy.formats.paths import extension_of
from srcy.formats.policy import Handler
from srcy.formats.recognize import wrong_format
from srcy.sentence import Sentence
from srcy.sentence.building import unchecked
from srcy.tree import Tree
from srcy.tree.reading import Bracketed, depths, looks_historical, trees_in

_SPACE = " \t\n\r\f\v"
_WRAPPER = re.compile(r"\(\s*+(?:ROOT|TOP)?\s*+(?:\(|$)", re.ASCII)
_BEFORE_WRAPPER = re.compile(r"\)\s*+(?=\(\s*+(?:ROOT|TOP)?\s*+\()", re.ASCII)


def read_brackets(
    lines: Iterable[str], source: str, handle: Handler, traces: bool = False
) -> Iterator[Sentence]:
    """Yield a sentence with `words`, `xpos` and `tree` for each tree."""
    historical = extension_of(source) == ".psd"
    first_empty = n_empty = 0

    def trees(text: str, line: int) -> list[Bracketed]:
        check_decoded(text, source, line)
        return trees_in(text, Tree, source, line, traces=traces, historical=historical)

    for line, passage in _passages(lines, source):
        historical = historical or looks_historical(passage)
        try:
            found: Iterable[Bracketed] = trees(passage, line)
        except InputError:
            found = _salvaged(passage, line, trees, handle)
        for item in found:
            if item.tree is None:
                first_empty, n_empty = first_empty or item.line, n_empty + 1
                continue
            sentence = unchecked(item.words)
            sentence.xpos, sentence.tree, sentence.sent_id = item.tags, item.tree, item.id
            sentence._spellings = item.spellings or None
            sentence._origin = source, item.line
            yield sentence
    if n_empty:
        logging.getLogger("srcy").warning(
            "%s:%d: left out a tree of only %s%s",
            *(source, first_empty, "CODE or traces" if historical else "traces"),
            f", and {n_empty - 1} more" if n_empty > 1 else "",
        )


def attach_tree(sentence: Sentence, brackets: str, source: str, line: int) -> Tree:
    """Give the sentence the tree in `brackets`, but with its own words, which brackets may have
    escaped."""
    found, words = trees_in(brackets, Tree, source, line), sentence.words
    if len(found) != 1 or len(found[0].words) != len(words) or not words:
        leaves = " + ".join(str(len(item.words)) for item in found) or "0"
        raise InputError(
            f"the constituency tree has {leaves} words and its sentence has {len(words)}: "
            "mend the tree or remove it",
            source,
            line,
        )
    tree: Tree = found[0].tree
    for node in tree.walk():
        if node.word is not None:
            node.word = words[node.start]
    sentence.tree = tree
    sentence._spellings = found[0].spellings or None
    return tree


def _passages(lines: Iterable[str], source: str) -> Iterator[tuple[int, str]]:
    """Yield runs of lines that start where a tree must start, each after its line number."""
    held: list[str] = []
    first = margin = depth = 0
    wrapped = unindented = False
    previous = ""  # the last line that was not blank
    for number, line in enumerate(lines, 1):
        body = line.lstrip(_SPACE)
        # No word can follow a ")", so there too a line like this is a comment.
        between = depth <= 0 or previous.rstrip(_SPACE).endswith(")")
        if not body or (between and body.startswith(("*x*", "#"))):
            if held:
                held.append("\n")
            continue
        indent = len(line) - len(body)
        if not held:
            starts = True
        elif depth <= 0:
            starts = body[0] != ")" and (indent <= margin or bool(_WRAPPER.match(body)))
        elif body[0] == "(" and indent <= margin:
            # Either a `)` is missing, or this tree is laid out with no indentation.
            starts = previous.rstrip(_SPACE).endswith(")") and (
                bool(_WRAPPER.match(body))
                or (held[-1] == "\n" and not wrapped)
                or (not unindented and (depth == 1 or not wrapped))
            )
            unindented = True
        else:
            starts = False
        if starts:
            if held:
                yield first, "".join(held)
            held, first, margin, depth = [], number, indent, 0
            wrapped, unindented = bool(_WRAPPER.match(body)), False
        elif number - first >= MAX_TREE_LINES:
            cause = f"the tree is past the limit of {MAX_TREE_LINES:,} lines: add its missing ')'"
            raise InputError(cause, source, first)
        held.append(line)
        depth += line.count("(") - line.count(")")
        previous = line
    if held:
        yield first, "".join(held)


def _salvaged(
    passage: str, line: int, trees: Callable[[str, int], list[Bracketed]], handle: Handler
) -> Iterator[Bracketed]:
    """Read a bad passage again in pieces, cut at outer brackets, to lose only the bad trees."""
    cuts = [match.end() for match in _BEFORE_WRAPPER.finditer(passage)]
    # Where the brackets do balance, what looks like an outer one may be inside a tree.
    balanced = passage.count("(") == passage.count(")") and min(depths(passage), default=0) >= 0
    start = depth = 0
    for last_cut, end in zip([0, *cuts], [*cuts, len(passage)], strict=True):
        depth += passage.count("(", last_cut, end) - passage.count(")", last_cut, end)
        if balanced and depth:
            continue
        piece, start = passage[start:end], end
        try:
            found = trees(piece, line)
        except InputError as error:
            cause = wrong_format(piece.lstrip().partition("\n")[0], "brackets")
            handle(InputError(cause, error.source, error.line) if cause else error)
        else:
            yield from found
        line += piece.count("\n")
