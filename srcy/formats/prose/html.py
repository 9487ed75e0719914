"""HTML, by selectolax."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import webencodings

from srcy.errors import require
from srcy.formats.streams import read_bytes

_NO_PROSE = (
    "script, style, pre, textarea, select, button, svg, math, iframe, object, canvas, noscript, "
    "audio, video, rt, rp, nav, [role=navigation], [hidden], [aria-hidden=true]"
)
# Any other element is a block, whose edges end a paragraph.
_INLINE = frozenset(
    re.findall(
        r"\S+",
        "a abbr acronym b bdi bdo big cite code data del dfn em font i img ins kbd label mark nobr "
        "o:p q ruby rb s samp small span strike strong sub sup time tt u var wbr -comment "
        "button math rp rt script select style svg",
    )
)
_CHARSET = re.compile(rb"<meta[^>]+charset\s*=\s*[\"']?([\w-]+)", re.IGNORECASE)


def encoding_of(path: str, named: str) -> str:
    """The page's `<meta>` encoding, or else the default. Only a regular file is checked: it is read
    twice."""
    found = (
        named == "utf-8" and Path(path).is_file() and _CHARSET.search(next(read_bytes(path), b""))
    )
    declared = found and webencodings.lookup(found[1].decode())
    # Had it been UTF-16, the pattern would not have matched.
    return (
        declared.codec_info.name if declared and not declared.name.startswith("utf-16") else named
    )


def paragraphs(text: str) -> Iterator[str]:
    page = require("selectolax.lexbor", "documents").LexborHTMLParser(text)
    left_out = {node.mem_id for node in page.css(_NO_PROSE)}
    # If the page has a `<main>`, the rest is navigation.
    todo: list[Any] = [None, page.css_first("main:not([hidden]), [role=main]") or page.body]
    parts: list[str] = []
    while todo:
        if (node := todo.pop()) is None:
            # Two line breaks in a row also end a paragraph.
            for part in re.split(r"\0\s*\0", "".join(parts)):
                yield part.replace("\0", "\n")
            parts = []
        elif node.tag == "-text":
            parts.append(node.text_content)
        elif node.tag == "br":
            parts.append("\0")
        else:
            edge = [] if node.tag in _INLINE else [None]
            children = [] if node.mem_id in left_out else [*node.iter(include_text=True)]
            todo += [*edge, *reversed(children), *edge]
