"""The manual's pages, as a Markdown reader sees them."""

import re
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted([*ROOT.glob("docs/**/*.md"), *ROOT.glob("tools/**/*.md")])]


class Block(NamedTuple):
    """An indented or fenced block. `shown` is the text of a plain fence that follows at once."""

    language: str
    text: str
    line: int
    shown: str | None


def _tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def blocks(page):
    tokens = _tokens(page)
    for token, after in zip(tokens, [*tokens[1:], None], strict=True):
        if token.type in ("code_block", "fence"):
            plain = after is not None and after.type == "fence" and after.info in ("", "text")
            line = token.map[0] + (token.type == "fence")
            yield Block(token.info, token.content, line, after.content if plain else None)


def _parts(page):
    return (part for token in _tokens(page) for part in token.children or ())


def code_spans(page):
    return [part.content for part in _parts(page) if part.type == "code_inline"]


def links(page):
    """The target of each link and image."""
    parts = _parts(page)
    return re.findall(r'<img src="(.*?)"', page.read_text(encoding="utf-8")) + [
        p.attrs.get("href") or p.attrs["src"] for p in parts if p.type in ("link_open", "image")
    ]


def anchors(page):
    """The names that GitHub gives to the headings."""
    tokens = _tokens(page)
    titles = (tokens[i + 1] for i, token in enumerate(tokens) if token.type == "heading_open")
    texts = ("".join(part.content for part in title.children) for title in titles)
    return {re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-") for text in texts}
