"""Trees in lines of text, one word to a line.

The word comes last on its line. So a long sentence grows down the screen, and neither a word's
width nor its direction can move anything else.
"""

from dataclasses import replace

from srcy.draw.figure import Figure
from srcy.draw.glyphs import columns, direction
from srcy.grammar.dependencies import dependents, downwards

# The output is as large as words times columns, so this also bounds time and memory.
MAX_COLUMNS = 500
# A tree that needs more columns is drawn without spaces, and words that still lie beyond this are
# not aligned. So one deep phrase does not make every line wrap.
_ROOMY_COLUMNS = 56


def text(figure: Figure) -> str:
    """The caption and each tree, with a blank line after each."""
    figure = _in_columns(figure)
    blocks = [[figure.caption]]
    if figure.nodes:
        blocks.append(_constituents(figure))
    if figure.arcs:
        blocks.append(_dependencies(figure))
    return "".join("\n".join(block) + "\n\n" for block in blocks)


def _in_columns(figure: Figure) -> Figure:
    """The figure with marks as «guillemets», and its details in columns after the words."""

    def shown(label: str, marked: bool) -> str:
        return f"«{label}»" if marked else label

    ends = [shown(word, at in figure.marked_words) for at, word in enumerate(figure.words)]
    feats = ["|".join(names) for names in figure.feats]
    for cells in filter(None, (figure.entity_tags(), figure.lemmas, feats)):
        pairs = zip(_padded(figure, ends, 0), cells, strict=True)
        ends = [_joined(start, cell) for start, cell in pairs]
    return replace(
        figure,
        words=ends,
        nodes=[replace(node, label=shown(node.label, node.marked)) for node in figure.nodes],
        arcs=[arc._replace(label=shown(arc.label, arc.marked)) for arc in figure.arcs],
    )


def _joined(start: str, cell: str) -> str:
    if not cell:
        return start.rstrip(" ")
    # Without a left-to-right mark, a terminal would swap a right-to-left word and its lemma.
    return f"{start}\u200e{cell}" if direction(start) < 0 else start + cell


def _constituents(figure: Figure) -> list[str]:
    """A phrase is on the line of its first word.

    S ┬ NP ┬─ DT   The
      │    └─ NNS  dogs
      └ VP ── VBP  bark
    """
    nodes = figure.nodes
    space = " " if _tree_columns(figure, " ") <= _ROOMY_COLUMNS else ""
    width = _tree_columns(figure, space)
    tags = _padded(figure, [node.label for node in nodes if not node.children], width)
    lines: list[str] = []
    # A node, what stands to its left on its first line, and what stands there on its later ones.
    stack = [(nodes[0], "", "")]
    while stack:
        node, first, later = stack.pop()
        if not node.children:
            rule = "─" * (1 + max(0, min(width, _ROOMY_COLUMNS) - columns(first)))
            lines.append(f"{first}{rule} {tags[node.first]}{figure.words[node.first]}")
            continue
        label = f"{space if first else ''}{node.label}{space}"
        first, later = first + label, later + " " * columns(label)
        last = len(node.children) - 1
        for index in range(last, -1, -1):
            if index:
                branch = later + ("└" if index == last else "├")
            else:
                branch = first + ("┬" if last else "─")
            below = later + (" " if index == last else "│")
            stack.append((nodes[node.children[index]], branch, below))
    return lines


def _tree_columns(figure: Figure, space: str) -> int:
    """The columns that the longest chain of phrases takes."""
    starts = [0] * len(figure.nodes)
    for index, node in enumerate(figure.nodes):
        for child in node.children:
            starts[child] = starts[index] + columns(node.label) + len(space) * (1 + bool(index)) + 1
    return max(starts)


def _dependencies(figure: Figure) -> list[str]:
    """A word's line runs through a bar of its own, from which its dependents' lines start.

       ┌─ det    The
     ┌─┴─ nsubj  dogs
    ─┴─── root   bark
    """
    heads = [0 if arc.head is None else arc.head + 1 for arc in figure.arcs]
    children = dependents(heads)
    roots = [word for word, head in enumerate(heads) if not head]

    # Lanes count from the right. A bar's lane is left of those of all the bars that it passes.
    bars: dict[int, tuple[int, int, int]] = {}  # lane, first row, last row
    taken = [0] * len(heads)
    for head in reversed(downwards(roots, children)):
        if children[head]:
            top, bottom = min(head, children[head][0]), max(head, children[head][-1])
            lane = max(taken[top : bottom + 1]) + 1
            _check_width(figure, 2 * lane)
            taken[top : bottom + 1] = [lane] * (bottom + 1 - top)
            bars[head] = lane, top, bottom

    width = 2 * max(taken) + 1
    rows = []
    for arc in figure.arcs:
        length = width if arc.head is None else 2 * bars[arc.head][0]
        rows.append([" "] * (width - length) + ["─"] * length)
    for head, (lane, top, bottom) in bars.items():
        column = width - 2 * lane
        for row in range(top, bottom + 1):
            joints = "┬┼┴" if row == head else "┌├└" if figure.arcs[row].head == head else "│││"
            rows[row][column] = joints[(row > top) + (row == bottom)]
    labels = _padded(figure, [arc.label for arc in figure.arcs], width)
    tags = _padded(figure, figure.tags, width)
    return [
        f"{''.join(row)} {label}{tag}{word}"
        for row, label, tag, word in zip(rows, labels, tags, figure.words, strict=True)
    ]


def _padded(figure: Figure, cells: list[str], indent: int) -> list[str]:
    """The cells at one width, with a gap after them unless all are blank."""
    width = max(map(columns, cells))
    _check_width(figure, indent + width)
    return [cell + " " * (width + 2 - columns(cell)) for cell in cells] if width else cells


def _check_width(figure: Figure, width: int) -> None:
    if width > MAX_COLUMNS:
        raise figure.error(
            f"as text, the tree would be over {MAX_COLUMNS} columns wide: "
            "draw it with -o FILE.svg or -o FILE.html"
        )
