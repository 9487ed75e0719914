"""Trees in LaTeX: constituents for `forest`, and dependencies for `tikz-dependency`."""

import re
from collections.abc import Iterator

from srcy.draw.figure import Figure
from srcy.draw.glyphs import ems
from srcy.draw.levels import arc_levels

OPENING = r"""\documentclass[multi={forest,dependency},border=8pt]{standalone}
\usepackage{iftex}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  % pdfLaTeX knows the Latin script only, and shows any other character as a boxed question mark.
  \makeatletter
  \def\UTFviii@undefined@err#1{\fbox{?}\@latex@warning{Use LuaLaTeX for \string#1}}
  \makeatother
\else
  \usepackage{fontspec} % with \setmainfont{...} for another script
\fi
\usepackage[linguistics]{forest}
\usepackage{tikz-dependency}
\begin{document}
"""
CLOSING = "\n\\end{document}\n"

_ESCAPES = {
    **{character: "\\" + character for character in "#$%_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    '"': r"\textquotedbl{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    "|": r"\textbar{}",  # a bar may open a cell's options
    "&": r"\symbol{38}",  # in deptext, \& ends a cell
    "[": "{[}",
    "]": "{]}",
}
# Fonts would join two hyphens or two commas into one other sign.
_SPECIAL = re.compile(rf"[{re.escape(''.join(_ESCAPES))}]|([-,])(?=\1)")

# Lengths, in ems of 10 points. TeX has none over 1,638 of them, and widths here are estimates.
_MAX_EMS = 1200
_GAP = 1.5
_LABEL_SCALE = 0.7
_LEVEL = 1.5  # from an arc to the one around it
_TREE_LEVEL = 3.5


def environments(figure: Figure) -> str:
    """An environment for each tree, to go between OPENING and CLOSING or into a paper."""
    lines = ["", f"% {figure.caption[:200]}"]
    if figure.nodes:
        lines += [r"\begin{forest}", *_constituents(figure), r"\end{forest}"]
    if figure.arcs:
        lines += [r"\begin{dependency}", *_dependencies(figure), r"\end{dependency}"]
    return "".join(line + "\n" for line in lines)


def _escaped(text: str) -> str:
    return _SPECIAL.sub(lambda match: _ESCAPES.get(match[0], match[0] + r"\kern0pt"), text)


def _small(text: str) -> str:
    return rf"{{\scriptsize {_escaped(text)}}}" if text else ""


def _constituents(figure: Figure) -> Iterator[str]:
    """A line for each node. The braces keep commas and equals signs from forest's option parser."""
    nodes = figure.nodes
    depths = [1] * len(nodes)
    for index, node in enumerate(nodes):
        for child in node.children:
            depths[child] = depths[index] + 1
    widths, details = _widths(figure), _details(figure)
    for node in nodes:
        widths[node.first] = max(widths[node.first], ems(node.label) + _GAP)
    _check_size(figure, sum(widths), max(depths) * _TREE_LEVEL)
    for node, depth, next_depth in zip(nodes, depths, [*depths[1:], 1], strict=True):
        line = f"{'  ' * depth}[{{{_escaped(node.label)}}}"
        if not node.children:
            rows = [_escaped(figure.words[node.first]), *map(_small, details[node.first])]
            line += " [{" + r"\\".join(rows) + "}]" + "]" * (1 + depth - next_depth)
        yield line


def _dependencies(figure: Figure) -> Iterator[str]:
    levels = arc_levels(figure)
    widths = _widths(figure)
    # An arc between neighbours must have room for its label.
    gaps = [_GAP / 3] * len(widths)
    for word, (head, label, _) in enumerate(figure.arcs):
        if head is not None and abs(head - word) == 1:
            between = (ems(figure.words[word]) + ems(figure.words[head])) / 2.4
            room = _LABEL_SCALE * ems(label) + _GAP / 2 - between
            gaps[min(word, head)] = max(gaps[min(word, head)], room)
    longest = max(ems(arc.label) for arc in figure.arcs)
    _check_size(figure, sum(widths) + sum(gaps) + longest, max(levels) * _LEVEL)

    yield r"  \begin{deptext}"
    words = list(map(_escaped, figure.words))
    cells = [rf"{word} \&[{gap:.1f}em]" for word, gap in zip(words[:-1], gaps, strict=False)]
    yield from (f"    {cell}" for cell in [*cells, rf"{words[-1]} \\"])
    pairs, is_tagged = zip(figure.tags, _details(figure), strict=True), any(figure.tags)
    below = [[tag, *details] if is_tagged else details for tag, details in pairs]
    for row in range(max(map(len, below))):
        yield (
            "    "
            + " \\&\n    ".join(_small("".join(lines[row : row + 1])) for lines in below)
            + r" \\"
        )
    yield r"  \end{deptext}"
    for word, ((head, label, _), level) in enumerate(zip(figure.arcs, levels, strict=True), 1):
        # The root's height is counted from its word's middle, and an arc's from the top.
        height = f"[edge height={(level + (head is None) / 2) * _LEVEL:g}em]"
        start = rf"\deproot{height}" if head is None else rf"\depedge{height}{{{head + 1}}}"
        yield f"  {start}{{{word}}}{{{_escaped(label)}}}"


def _details(figure: Figure) -> list[list[str]]:
    """The lines under each word."""
    entities = figure.entity_tags()
    return [entities[word : word + 1] + figure.details(word) for word in range(len(figure.words))]


def _widths(figure: Figure) -> list[float]:
    rows = zip(figure.words, figure.tags, _details(figure), strict=True)
    return [max(map(ems, [word, tag, *details])) + _GAP for word, tag, details in rows]


def _check_size(figure: Figure, width: float, height: float) -> None:
    if max(width, height) > _MAX_EMS:
        raise figure.error(
            "the tree is too large for TeX: draw it with -o FILE.svg or -o FILE.html"
        )
