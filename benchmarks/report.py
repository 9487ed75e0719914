"""Writes results into a Markdown page, between `<!-- name -->` and `<!-- end -->`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path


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
        axes.legend()
    path = page.parent / "plots" / f"{name}.png"
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=100, metadata={"Software": None})
    return f"![{labels[1]} by {labels[0]}](plots/{path.name})"
