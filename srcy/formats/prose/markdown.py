"""Markdown, by markdown-it-py."""

import html
import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
# YAML or TOML. A rule and then a paragraph are no front matter.
_FRONT_MATTER = re.compile(
    r"\A\s*+(---|\+\+\+)[ \t]*\n(?=[\w\"'-]+[ \t]*[:=]|[#\[]).*?\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)",
    re.DOTALL,
)
# CommonMark has no footnotes or task lists, and would read their marks as text or links.
_NOTE = re.compile(r"^\[\^[^\]\s]{1,50}\]:[ \t]*", re.MULTILINE)
_MARKS = re.compile(r"\[\^[^\]\s]{1,50}\]|^\[[ xX]\] ")
_NO_PROSE = re.compile(r"\s*<(?:!|\?|(?:script|style|pre|textarea|svg)\b)", re.IGNORECASE)
_BLOCK_TAG = re.compile(r"</?(?:p|div|h\d|li|t[dh]|br|summary|dt|dd)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*>")


def paragraphs(text: str) -> Iterator[str]:
    for block in _PARSER.parse(_NOTE.sub("\n", _FRONT_MATTER.sub("", text))):
        if block.type == "inline":
            yield "".join(map(_inline, block.children or ()))
        elif block.type == "html_block" and not _NO_PROSE.match(block.content):
            for part in _BLOCK_TAG.split(block.content):
                yield html.unescape(_TAG.sub("", part))


def _inline(token: Token) -> str:
    """Code inside a sentence is one of its words, so it stays."""
    if token.type in ("softbreak", "hardbreak") or _BLOCK_TAG.fullmatch(token.content):
        return "\n"
    if token.type == "text":
        return _MARKS.sub("", token.content)
    return token.content if token.type == "code_inline" else ""
