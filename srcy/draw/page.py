"""Trees in HTML: a page that needs no other file, and a notebook's cell."""

from collections.abc import Callable, Iterable, Iterator
from html import escape

from srcy.draw.figure import Figure
from srcy.draw.svg import svg
from srcy.errors import InputError

_OPENING = """\
<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Trees</title>
<style>
:root { color-scheme: light dark; font-family: Helvetica, Arial, sans-serif }
figure { margin: 2em 1em }
figcaption { margin-bottom: 0.5em; max-height: 7em; overflow: auto; text-align: left }
[dir=rtl] > figcaption { text-align: right }
svg { direction: ltr }
</style>
</head>
<body>
"""


def page(figures: Iterable[Figure]) -> Iterator[str]:
    """Yield the page in pieces."""
    yield _OPENING
    for figure in figures:
        caption = f'<figcaption dir="auto">{escape(figure.caption)}</figcaption>'
        # So that a picture which is too wide opens at the start of its sentence.
        side = ' dir="rtl"' if figure.runs_leftwards() else ""
        yield f"<figure{side}>\n{caption}\n{_scrolling(svg([figure]))}</figure>\n"
    yield "</body>\n</html>\n"


def notebook_bundle(draw: Callable[[], str]) -> dict[str, str]:
    """The MIME bundle for a notebook. If it is empty, the notebook shows the `repr`."""
    try:
        image = draw()
    except InputError:
        return {}
    return {"text/html": _scrolling(image), "image/svg+xml": image}


def _scrolling(image: str) -> str:
    # Notebooks shrink an image to the cell's width, which makes a long sentence unreadable.
    return f'<div style="overflow-x: auto"><div style="width: max-content">{image}</div></div>\n'
