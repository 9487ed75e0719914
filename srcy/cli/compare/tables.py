"""A comparison's figures as tables of text, for the terminal and the page alike."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from srcy.draw.glyphs import visible
from srcy.metrics.resampling import CONFIDENCE, SAMPLES

_COMMONEST = 10


class Table(NamedTuple):
    """The first `labels` columns hold words, and the rest numbers."""

    title: str
    header: list[str]
    rows: list[list[str]]
    labels: int


def tables(figures: dict[str, Any], names: Sequence[str]) -> list[Table]:
    """`names` are those of the gold and of each system."""
    keys = "ab"[: len(names) - 1]
    files = [[role, visible(name)] for role, name in zip(("gold", "A", "B"), names, strict=False)]
    found = [Table(f"Sentences: {figures['sentences']:,}", [], files, 2), _scores(figures, keys)]
    for layer, confusions in figures["confusions"].items():
        rows = [
            [visible(row["gold"]), visible(row["predicted"]), *(str(row.get(k, "")) for k in keys)]
            for row in confusions[:_COMMONEST]
        ]
        header = ["gold", "predicted", *keys.upper()]
        found.append(Table(f"Commonest confusions: {layer}", header, rows, 2))
    return found


def _scores(figures: dict[str, Any], keys: str) -> Table:
    paired = len(keys) == 2
    rows = []
    for name, row in figures["scores"].items():
        cells = [name, *(_estimate(row.get(key), "") for key in keys)]
        if paired:
            difference = row.get("difference")
            cells += [_estimate(difference, "+"), f"{difference['p']:.4f}" if difference else ""]
        rows.append(cells)
    title = f"Scores, with {CONFIDENCE}% intervals from {SAMPLES:,} bootstrap samples"
    header = ["", *keys.upper()]
    if paired:
        title, header = f"{title}; p is from a paired randomisation test", [*header, "B - A", "p"]
    return Table(title, header, rows, 1)


def _estimate(figure: dict[str, Any] | None, sign: str) -> str:
    if figure is None:
        return ""
    low, high = figure["interval"]
    return f"{figure['score']:{sign}.2f} [{low:{sign}5.2f}, {high:{sign}5.2f}]"


def text(shown: Iterable[Table]) -> str:
    blocks = []
    for title, header, body, labels in shown:
        rows = [header, *body] if header else body
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        signs = "<" * labels + ">" * (len(widths) - labels)
        layout = "".join(f"  {{:{sign}{width}}}" for sign, width in zip(signs, widths, strict=True))
        blocks.append("\n".join([title, *(layout.format(*row).rstrip() for row in rows)]))
    return "\n\n".join(blocks)
