"""Trees in SVG: the words in a row, constituents above them, and arcs on a side that is free.

A picture has its own background, so it reads the same on a dark page. It uses no ids and no style
sheet, which would clash between the pictures of one page.
"""

from collections.abc import Iterable
from html import escape
from typing import NamedTuple

from srcy.draw.figure import Figure
from srcy.draw.glyphs import direction, ems
from srcy.draw.levels import arc_levels


class _Style(NamedTuple):
    size: int
    colour: str


_WORD, _TAG = _Style(16, "#1f2328"), _Style(11, "#59636e")
_LEMMA = _Style(_TAG.size, _WORD.colour)
_PHRASE, _RELATION = _Style(14, "#0550ae"), _Style(12, "#a13d00")
_ENTITY, _ENTITY_FILL = _Style(11, "#116329"), "#dafbe1"
_PAPER = "#fff"
_MARK_FILL, _MARK_EDGE = "#fff2a8", "#7d4e00"

# Lengths, in pixels.
_MARGIN = 16
_WORD_GAP = 14
_ROW = 20  # the height of a line of text
_TREE_STEP = 34  # from a phrase to its highest child
_ARC_STEP = 22  # from an arc to the one around it
_DETAIL_ROW = 14
_CORNER = 6
_BESIDE = 7  # arcs leave a word this far from its middle, where one arrives
_LABEL_ROOM = 2 * _CORNER + _BESIDE + 8  # what an arc needs beyond its label's width


class _Canvas:
    """Collects shapes. A text's `x` and `y` are its middle."""

    def __init__(self, leftwards: bool) -> None:
        self.leftwards = leftwards
        self.lines: list[str] = []
        self.texts: list[str] = []  # painted last, over any line that crosses them

    def stroke(self, path: str, colour: str, marked: bool, fill: str = "none") -> None:
        thick = ' stroke-width="2.5"' if marked else ""
        self.lines.append(f'<path d="{path}" stroke="{colour}" fill="{fill}"{thick}/>')

    def write(
        self,
        text: str,
        x: int,
        y: int,
        style: _Style,
        marked: bool = False,
        *,
        backed: bool = False,
    ) -> None:
        if not text:
            return
        if marked:
            half, rise = _width(text, style) // 2 + 3, style.size // 2 + 2
            self.texts.append(
                f'<rect class="mark" x="{x - half}" y="{y - rise}" width="{2 * half}" '
                f'height="{2 * rise}" rx="3" fill="{_MARK_FILL}" stroke="{_MARK_EDGE}"/>'
            )
        elif backed:
            half = _width(text, style) // 2 + 2
            self.texts.append(
                f'<rect x="{x - half}" y="{y - 7}" width="{2 * half}" height="14" fill="{_PAPER}"/>'
            )
        # A lone sign takes the sentence's direction, which turns a bracket to face its words.
        heading = direction(text) or (-1 if self.leftwards and len(text) == 1 else 1)
        leftwards = ' direction="rtl"' if heading < 0 else ""
        self.texts.append(
            f'<text x="{x}" y="{y + style.size // 3}" font-size="{style.size}" '
            f'fill="{style.colour}"{leftwards}>{escape(text)}</text>'
        )


def svg(figures: Iterable[Figure]) -> str:
    """One image, with the figures one under another."""
    parts = []
    width, height = 2 * _MARGIN, _MARGIN
    for figure in figures:
        canvas = _Canvas(figure.runs_leftwards())
        middles, figure_width = _place_words(figure)
        height = _paint(canvas, figure, middles, height) + _MARGIN
        width = max(width, figure_width)
        parts += [f"<g><title>{escape(figure.caption)}</title>", *canvas.lines, *canvas.texts]
        parts.append("</g>")
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" '
            'text-anchor="middle">',
            f'<rect width="{width}" height="{height}" rx="6" fill="{_PAPER}"/>',
            *parts,
            "</svg>\n",
        ]
    )


def _width(text: str, style: _Style) -> int:
    return round(ems(text) * style.size)


def _place_words(figure: Figure) -> tuple[list[int], int]:
    """The middle of each word, far enough apart for every label, and the figure's width."""
    widths = [
        max([_width(word, _WORD), *(_width(line, _TAG) for line in figure.details(position))])
        for position, word in enumerate(figure.words)
    ]
    # A node lies between the middles of its outermost words, so it fits if it fits over both.
    for node in figure.nodes:
        needed = _width(node.label, _PHRASE if node.children else _TAG)
        for word in (node.first, node.last):
            widths[word] = max(widths[word], needed)
    for start, _, label in figure.entities:
        widths[start] = max(widths[start], _width(label, _ENTITY))
    # For each word: an earlier one, and the distance that the arc between them needs.
    spans: list[list[tuple[int, int]]] = [[] for _ in widths]
    for word, (head, label, _) in enumerate(figure.arcs):
        needed = _width(label, _RELATION)
        widths[word] = max(widths[word], _width(figure.tags[word], _TAG), needed * (head is None))
        if head is not None:
            spans[max(word, head)].append((min(word, head), needed + _LABEL_ROOM))
    middles: list[int] = []
    edge = _MARGIN - _WORD_GAP
    for width, gaps in zip(widths, spans, strict=True):
        nearest = edge + _WORD_GAP + width // 2
        middles.append(max([nearest, *(middles[other] + distance for other, distance in gaps)]))
        edge = middles[-1] + width // 2
    total = edge + _MARGIN
    if figure.runs_leftwards():
        middles = [total - middle for middle in middles]
    return middles, total


def _paint(canvas: _Canvas, figure: Figure, middles: list[int], y: int) -> int:
    """Paint the figure from `y` down, and return where it ends."""
    levels = arc_levels(figure)
    arcs_height = max(levels, default=0) * _ARC_STEP + _ROW // 2
    if figure.nodes:
        y = _paint_constituents(canvas, figure, middles, y)
    else:
        y += arcs_height
        _paint_arcs(canvas, figure, middles, levels, y, -1)
    for word, x in enumerate(middles):
        canvas.write(figure.words[word], x, y + _ROW // 2 + 2, _WORD, word in figure.marked_words)
    y += _ROW + 4
    if figure.entities:
        _paint_entities(canvas, figure, middles, y)
        y += _DETAIL_ROW + 2
    if figure.arcs and any(figure.tags):
        for tag, x in zip(figure.tags, middles, strict=True):
            canvas.write(tag, x, y + _ROW // 2 - 2, _TAG)
        y += _ROW - 2
    details = [figure.details(word) for word in range(len(middles))]
    for lines, x in zip(details, middles, strict=True):
        for row, line in enumerate(lines):
            style = _LEMMA if figure.lemmas and not row else _TAG
            canvas.write(line, x, y + row * _DETAIL_ROW + _DETAIL_ROW // 2 - 2, style)
    y += max(map(len, details)) * _DETAIL_ROW
    if figure.nodes and figure.arcs:
        _paint_arcs(canvas, figure, middles, levels, y, 1)
        y += arcs_height
    return y


def _paint_entities(canvas: _Canvas, figure: Figure, middles: list[int], top: int) -> None:
    """A band under each one's words, with its label."""
    for start, end, label in figure.entities:
        halves = {word: _width(figure.words[word], _WORD) // 2 for word in (start, end - 1)}
        left = min(middles[word] - half for word, half in halves.items())
        right = max(middles[word] + half for word, half in halves.items())
        middle, half = (left + right) // 2, max(right - left, _width(label, _ENTITY)) // 2 + 3
        canvas.lines.append(
            f'<rect class="entity" x="{middle - half}" y="{top - 1}" width="{2 * half}" '
            f'height="{_DETAIL_ROW}" rx="3" fill="{_ENTITY_FILL}"/>'
        )
        canvas.write(label, middle, top + _DETAIL_ROW // 2, _ENTITY)


def _paint_constituents(canvas: _Canvas, figure: Figure, middles: list[int], top: int) -> int:
    """Return the height at which the words go.

    Nodes sit as low as they can, and lines are square, since slanted ones merge in a wide phrase.
    """
    nodes, half = figure.nodes, _ROW // 2
    xs, heights = [middles[node.first] for node in nodes], [0] * len(nodes)
    for index in reversed(range(len(nodes))):
        if children := nodes[index].children:
            xs[index] = (xs[children[0]] + xs[children[-1]]) // 2
            heights[index] = max(heights[child] for child in children) + 1
    ys = [top + half + (heights[0] - height) * _TREE_STEP for height in heights]
    for node, x, y in zip(nodes, xs, ys, strict=True):
        canvas.write(node.label, x, y, _PHRASE if node.children else _TAG, node.marked)
        if children := node.children:
            bar = y + _TREE_STEP // 2
            path = f"M{x} {y + half - 1}V{bar}M{xs[children[0]]} {bar}H{xs[children[-1]]}"
            path += "".join(f"M{xs[child]} {bar}V{ys[child] - half + 1}" for child in children)
            canvas.stroke(path, _PHRASE.colour, node.marked)
    return max(ys) + half - 2


def _paint_arcs(
    canvas: _Canvas, figure: Figure, middles: list[int], levels: list[int], base: int, outwards: int
) -> None:
    """Paint arcs that stand on the line `base`. `outwards` is 1 for down, and -1 for up."""
    colour = _RELATION.colour
    for (head, label, marked), end, level in zip(figure.arcs, middles, levels, strict=True):
        y = base + outwards * level * _ARC_STEP
        start = end
        if head is None:
            canvas.stroke(f"M{end} {y}V{base}", colour, marked)
        else:
            side = 1 if end > middles[head] else -1
            start = middles[head] + side * _BESIDE
            across, out = side * _CORNER, outwards * _CORNER
            canvas.stroke(
                f"M{start} {base}V{y - out}q0 {out} {across} {out}"
                f"H{end - across}q{across} 0 {across} {-out}V{base}",
                colour,
                marked,
            )
        canvas.stroke(f"M{end} {base}l-2.5 {6 * outwards}h5z", colour, marked, fill=colour)
        canvas.write(label, (start + end) // 2, y, _RELATION, marked, backed=True)
