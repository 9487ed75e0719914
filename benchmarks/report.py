"""Writes results into a Markdown page, between `<!-- name -->` and `<!-- end -->`."""

import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

# What `srcy.load` takes for each English model, in a clone where no package is installed.
ENGLISH_MODELS = {
    "en-fast": "en-fast",
    "en-accurate": "en-accurate",
    "en-large": str(Path(__file__).parents[1] / "models" / "en-large" / "en-large.srcy"),
}


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def publish(page: Path, sections: Mapping[str, str]) -> None:
    """A section that the page lacks is added at its end."""
    text = page.read_text(encoding="utf-8") if page.exists() else ""
    for name, body in sections.items():
        block = f"<!-- {name} -->\n{body}\n<!-- end -->"
        old = re.search(f"<!-- {re.escape(name)} -->.*?<!-- end -->", text, re.DOTALL)
        text = text[: old.start()] + block + text[old.end() :] if old else f"{text}\n{block}\n"
        print(f"{name}\n{body}\n")
    page.parent.mkdir(parents=True, exist_ok=True)
    page.write_text(text, encoding="utf-8")


def plot(
    page: Path,
    name: str,
    labels: tuple[str, str],
    ticks: Sequence[object],
    panels: Mapping[str, Mapping[str, Sequence[float]]],
) -> str:
    """Draws panels of named lines beside the page, and returns the Markdown that shows them."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(4.2 * len(panels), 3.2), layout="constrained")
    for axes, (title, lines) in zip(
        figure.subplots(1, len(panels), squeeze=False)[0], panels.items(), strict=True
    ):
        for line, values in lines.items():
            axes.plot(values, marker="o", label=line)
        axes.set(title=title, xlabel=labels[0], ylabel=labels[1])
        axes.set_xticks(range(len(ticks)), [str(tick) for tick in ticks])
        axes.grid(alpha=0.3)
    # Every panel has the same lines.
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=len(lines))
    return _saved(figure, page, name, labels)


def scatter(
    page: Path,
    name: str,
    labels: tuple[str, str],
    points: Mapping[str, tuple[float, float]],
    lines: Mapping[str, float],
) -> str:
    """As `plot`, for named percentages over a logarithmic x. `lines` have an x and no y."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    axes.set(xscale="log", xlabel=labels[0], ylabel=labels[1])
    above = {"xytext": (0, 8), "textcoords": "offset points", "ha": "center"}
    for point, place in points.items():
        axes.plot(*place, "o", markersize=8)
        axes.annotate(textwrap.fill(point, 20), place, **above)
    for line, x in lines.items():
        axes.axvline(x, color="grey", linestyle="--", label=line)
    if lines:
        axes.legend(loc="lower right")
    axes.margins(0.2)
    axes.set_ylim(top=min(axes.get_ylim()[1], 100))
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.grid(alpha=0.3)
    return _saved(figure, page, name, labels)


def _saved(figure: Any, page: Path, name: str, labels: tuple[str, str]) -> str:
    path = page.parent / "plots" / f"{name}.png"
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=100, metadata={"Software": None})
    return f"![{labels[1]} by {labels[0]}](plots/{path.name})"
