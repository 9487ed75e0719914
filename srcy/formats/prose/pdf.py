"""PDF, by pypdfium2. A PDF has only lines, so its paragraphs are told by their layout."""

import ctypes
import re
import threading
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise
from math import hypot
from statistics import median
from typing import Any, NamedTuple

from srcy.errors import InputError, require
from srcy.formats.limits import MAX_MARKUP, MAX_PAGES

# PDFium serves one thread at a time.
_LOCK = threading.Lock()
# PDFium gives a hyphen at a line's end as one of these characters, with no line break after it.
_LINE = re.compile(r"[^\s\2\ufffe][^\r\n\2\ufffe]*[\2\ufffe]?")
_FIXED_PITCH = re.compile(rb"mono(?!t)|courier|cmtt|sftt|txtt|consol|menlo|typewriter", re.I)
_NUMBERS = re.compile(r"\d+|\b[ivx]+\b")
# Digits that are a footnote mark if they are raised. Those in "km2" and "103" never are.
_MARK = re.compile(r"(?:(?<=[^\W\d]{3})|(?<=\D[.,;:!?)”’]))\d{1,3}\b")
_CONTENTS = re.compile(r"(?:\. ?){5}\s*\w+$")
_AT_A_SLASH = re.compile(r"(?<=\S)/\n")
# What cannot be split at a line's end. Chinese and Japanese can be split anywhere.
_WORD = re.compile(r"[^\s\u3000-\u9fff]+")
_ENDS = re.compile(r"[.!?:…。！？][\"'”’»)\]」』]*$")


class Line(NamedTuple):
    text: str
    left: float
    right: float
    base: float  # from the bottom of the page
    size: float  # of its type
    is_fixed_pitch: bool


def paragraphs(data: bytes) -> Iterator[str]:
    with _LOCK:
        pages = _pages(data)
    if not any(pages):
        raise InputError("the PDF has no text layer: run OCR on it first")
    lines = _body(pages)
    # The usual distance between two lines, over the size of their type.
    steps = [(a.base - b.base) / b.size for a, b in pairwise(lines) if _runs_on(a, b)]
    step = median(steps) if steps else 1.2
    parts: list[str] = []
    for i, line in enumerate(lines):
        parts.append(line.text)
        if i + 1 == len(lines) or _is_last(line, lines[i + 1], lines[max(i - 8, 0) : i + 9], step):
            yield _AT_A_SLASH.sub("/", "\n".join(parts))
            parts = []


def _pages(data: bytes) -> list[list[Line]]:
    pdfium, pages, size = require("pypdfium2", "documents"), [], 0
    try:
        document = pdfium.PdfDocument(data)
        try:
            if len(document) > MAX_PAGES:
                raise InputError(f"the PDF is past the limit of {MAX_PAGES:,} pages: split it")
            for page in document:
                text = page.get_textpage()
                if (size := size + text.count_chars()) > MAX_MARKUP:
                    raise InputError(f"the PDF has over {MAX_MARKUP:,} characters: split it")
                pages.append(list(_lines(pdfium.raw, text)))
                page.close()
        finally:
            document.close()
    except pdfium.PdfiumError as error:
        if "password" in str(error):
            raise InputError("the PDF has a password: save a copy without it") from None
        raise InputError(f"it is not a whole PDF ({str(error).rstrip('.')})") from None
    return pages


def _lines(raw: Any, page: Any) -> Iterator[Line]:
    # By character, so that a place in the text is also that of its box.
    codes = (raw.FPDFText_GetUnicode(page.raw, i) for i in range(page.count_chars()))
    text = "".join([chr(code) if 0 < code < 0x110000 else " " for code in codes])
    name, x, y = ctypes.create_string_buffer(200), ctypes.c_double(), ctypes.c_double()
    matrix = raw.FS_MATRIX()
    for found in _LINE.finditer(text):
        places = [i for i in range(*found.span()) if not text[i].isspace()]
        # A line may start or end with a mark of a note, or a word of code.
        samples, fixed, bases, sizes = places[:: len(places) // 5 + 1], [], [], []
        for i in samples:
            raw.FPDFText_GetFontInfo(page.raw, i, name, len(name), None)
            raw.FPDFText_GetCharOrigin(page.raw, i, x, y)
            raw.FPDFText_GetMatrix(page.raw, i, matrix)
            fixed.append(bool(_FIXED_PITCH.search(name.value)))
            bases.append(y.value)
            sizes.append(max(raw.FPDFText_GetFontSize(page.raw, i) * hypot(matrix.c, matrix.d), 1))
        edges = [edge for i in (places[0], places[-1]) for edge in page.get_charbox(i, True)[::2]]
        words = found[0].rstrip()
        for mark in reversed(list(_MARK.finditer(words))):
            raw.FPDFText_GetCharOrigin(page.raw, found.start() + mark.start(), x, y)
            if y.value > median(bases) + median(sizes) / 5:
                words = words[: mark.start()] + words[mark.end() :]
        words = re.sub("[\2\ufffe]", "-", words)
        words = words.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        yield Line(words, min(edges), max(edges), median(bases), median(sizes), all(fixed))


def _body(pages: list[list[Line]]) -> list[Line]:
    """Without running heads and feet, page numbers, tables of contents, and code.

    Footnotes come last, so that a sentence runs on to the next page.
    """

    def key(line: Line) -> tuple[str, int]:
        return _NUMBERS.sub("0", line.text), round(line.base)

    margins = [_margins(page) for page in pages]
    counts = Counter(key(line) for lines in margins for line in lines)
    # A running head may change with the section, so it is also known by a height that many pages
    # share.
    heights = Counter(height for (_, height), n in counts.items() for _ in range(n) if n > 1)
    furniture = {
        line
        for lines in margins
        for line in lines
        if key(line)[0] == "0" or counts[key(line)] > 1 or 4 * heights[key(line)[1]] > len(pages)
    }
    sizes = Counter[float]()
    for line in chain(*pages):
        sizes[round(line.size, 1)] += len(line.text)
    small, lines, notes = 0.9 * sizes.most_common(1)[0][0], list[Line](), list[Line]()
    for page in pages:
        kept = [
            line
            for line in page
            if not (line in furniture or _CONTENTS.search(line.text))
            and not (line.text.isdigit() and line.size < small)
        ]
        end = max((i + 1 for i, line in enumerate(kept) if line.size >= small), default=len(kept))
        lines += kept[:end]
        notes += kept[end:]
    lines += notes
    is_typed = 2 * sum(line.is_fixed_pitch for line in lines) > len(lines)
    return [b for a, b in pairwise([*lines[:1], *lines]) if is_typed or not _is_code(a, b)]


def _is_code(before: Line, line: Line) -> bool:
    """A sentence may also end with a line that is only a file's name."""
    goes_on = _runs_on(before, line) and not (before.is_fixed_pitch or _ENDS.search(before.text))
    return line.is_fixed_pitch and not goes_on


def _margins(page: list[Line]) -> list[Line]:
    """The highest and the lowest lines, if a gap sets them apart from the rest."""
    found = []
    for sign in 1, -1:
        edge = max((sign * line.base for line in page), default=0)
        outer = [line for line in page if edge - sign * line.base < line.size]
        inner = [edge - sign * line.base for line in page if line not in outer]
        if inner and min(inner) > 2 * outer[0].size:
            found += outer
    return found


def _runs_on(line: Line, following: Line) -> bool:
    """Whether the two lines could be consecutive in one paragraph."""
    is_below = 0.5 < (line.base - following.base) / following.size < 3
    return is_below and abs(line.size / following.size - 1) < 0.08 and len(line.text) > 30


def _is_last(line: Line, following: Line, near: list[Line], step: float) -> bool:
    """Whether the line ends its paragraph. `near` has those around it."""
    ends, drop = bool(_ENDS.search(line.text)), (line.base - following.base) / following.size
    if line.text.endswith("-") or abs(drop) < 0.5:
        return False
    if following.text[0].islower() and not ends and drop < 1.3 * step:
        return False
    # Where a page or a column ends, the next line is higher.
    if abs(line.size / following.size - 1) > 0.08 or drop > 1.25 * step:
        return True
    right = max(other.right for other in near if other.left <= line.right)
    word = _WORD.match(following.text)
    needed = (
        (following.right - following.left)
        * (len(word[0] if word else "") + 2)
        / len(following.text)
    )
    is_indented = drop > 0 and following.left > line.left + following.size / 2
    is_short = line.right + needed + (0 if ends else 4 * line.size) < right
    return is_short or (ends and is_indented)
