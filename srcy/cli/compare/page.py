"""A comparison as one HTML page: its tables, then each tree with an error beside the gold one."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from srcy.cli.compare.tables import Table
from srcy.draw.glyphs import visible
from srcy.draw.svg import svg
from srcy.errors import InputError
from srcy.metrics.comparison import System
from srcy.sentence import Sentence
from srcy.sentence.figure import figure_of

_OPENING = """\
<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Comparison of parses</title>
<style>
:root { color-scheme: light dark; font-family: Helvetica, Arial, sans-serif }
body { margin: 1.5em }
table { display: inline-table; margin: 0 3em 1.5em 0; border-collapse: collapse }
caption { font-weight: bold; padding-bottom: 0.4em; text-align: left; white-space: nowrap }
th, td { padding: 0.15em 1.2em 0.15em 0; text-align: left }
.number { font-variant-numeric: tabular-nums; text-align: right }
/* A page can have thousands of trees, so only those on the screen are laid out. */
article { border-top: 1px solid gray; content-visibility: auto; contain-intrinsic-size: auto 40em }
h3 { font-size: 1em; margin-bottom: 0.3em }
article > p { margin: 0; max-height: 7em; overflow: auto; text-align: left }
article > div { overflow-x: auto }
figure { margin: 0.8em 0; width: max-content }
figcaption { margin-bottom: 0.2em }
</style>
</head>
<body>
<h1>Comparison of parses</h1>
"""
_ALONE = "Trees with errors"
_A_WINS, _B_WINS = "A has fewer errors", "B has fewer errors"
_TIED, _SAME = "As many errors, in different trees", "The same wrong tree in A and B"


def page(
    shown: Iterable[Table], gold: Sequence[Sentence], systems: Sequence[System]
) -> Iterator[str]:
    """Yield the page in pieces."""
    sections: dict[str, list[tuple[int, str]]] = {
        title: [] for title in (_B_WINS, _A_WINS, _TIED, _SAME, _ALONE)
    }
    for index in range(len(gold)):
        for kind in ("constituents", "dependencies"):
            if title := _section(systems, index, kind):
                sections[title].append((index, kind))
    sections = {title: trees for title, trees in sections.items() if trees}

    yield _OPENING
    yield from map(_table, shown)
    if not sections:
        yield "<p>No tree differs from the gold.</p>\n"
    else:
        yield "<p>A parse has its wrong arcs or brackets marked, and the gold those that were "
        yield "missed.</p>\n<ul>\n"
        for number, (title, trees) in enumerate(sections.items()):
            yield f'<li><a href="#section-{number}">{title}</a>: {len(trees):,}</li>\n'
        yield "</ul>\n"
    for number, (title, trees) in enumerate(sections.items()):
        yield f'<h2 id="section-{number}">{title}</h2>\n'
        for index, kind in trees:
            yield _article(gold[index], systems, index, kind)
    yield "</body>\n</html>\n"


def _section(systems: Sequence[System], index: int, kind: str) -> str | None:
    errors = [system.errors[index][kind] for system in systems if kind in system.errors[index]]
    counts = [len(found.wrong) + len(found.missed) for found in errors]
    if not any(counts):
        return None
    if len(counts) == 1:
        return _ALONE
    if counts[0] != counts[1]:
        return _A_WINS if counts[0] < counts[1] else _B_WINS
    return _SAME if _alike(systems, index, kind) else _TIED


def _alike(systems: Sequence[System], index: int, kind: str) -> bool:
    a, b = (system.sentences[index] for system in systems)
    if kind == "dependencies":
        return (a.heads, a.deprels) == (b.heads, b.deprels)
    assert a.tree and b.tree
    spans = [[(p.label, p.start, p.end) for p in tree.constituents()] for tree in (a.tree, b.tree)]
    return spans[0] == spans[1]


def _article(gold: Sentence, systems: Sequence[System], index: int, kind: str) -> str:
    parses = {
        name: (system.sentences[index], system.errors[index][kind])
        for name, system in zip("AB", systems, strict=False)
        if kind in system.errors[index]
    }
    missed = {item for _, errors in parses.values() for item in errors.missed}
    if len(parses) == 2 and _alike(systems, index, kind):
        parses = {"A and B": parses["A"]}

    figures = [_figure("Gold", gold, kind, missed)]
    for name, (sentence, errors) in parses.items():
        if not errors.wrong and not errors.missed:
            figures.append(f"<figure><figcaption>{name}: no errors</figcaption></figure>\n")
            continue
        counts = f"{len(errors.wrong)} wrong"
        if kind == "constituents":
            counts += f", {len(errors.missed)} missed"
        figures.append(_figure(f"{name}: {counts}", sentence, kind, errors.wrong))
    source, line = gold._origin or ("", 0)
    place = f"{gold.sent_id} ({source}:{line})" if gold.sent_id else f"{source}:{line}"
    return (
        f"<article>\n<h3>{_safe(place)}, {kind}</h3>\n"
        f'<p dir="auto">{_safe(gold.text or " ".join(gold.words))}</p>\n'
        f"<div>\n{''.join(figures)}</div>\n</article>\n"
    )


def _figure(caption: str, sentence: Sentence, kind: str, marked: Iterable[int]) -> str:
    try:
        if kind == "dependencies":
            figure = figure_of(sentence, [kind], arcs=list(marked))
        else:
            assert sentence.tree
            phrases = sentence.tree.constituents()
            figure = figure_of(sentence, [kind], nodes=[phrases[i] for i in marked])
        picture = svg([figure])
    except InputError as error:  # one sentence that is too long must not cost the whole page
        picture = f"Not drawn: {_safe(str(error))}"
    return f"<figure>\n<figcaption>{caption}</figcaption>\n{picture}</figure>\n"


def _table(table: Table) -> str:
    def line(tag: str, cells: list[str]) -> str:
        kinds = [""] * table.labels + [' class="number"'] * (len(cells) - table.labels)
        inner = (f"<{tag}{k}>{escape(cell)}</{tag}>" for k, cell in zip(kinds, cells, strict=False))
        return f"<tr>{''.join(inner)}</tr>\n" if cells else ""

    rows = line("th", table.header) + "".join(line("td", row) for row in table.rows)
    return f"<table>\n<caption>{escape(table.title)}</caption>\n{rows}</table>\n"


def _safe(text: str) -> str:
    return escape(visible(text))
