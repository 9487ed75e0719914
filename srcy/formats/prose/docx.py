"""Word files, by python-docx."""

import io
import re
import zipfile
from typing import Any

from srcy.errors import InputError, require
from srcy.formats.limits import MAX_DOCUMENT_BYTES, MAX_MARKUP

# Word's own styles for code and contents, and pandoc's and LibreOffice's.
_NO_PROSE = re.compile(r"toc ?\d|html preformatted|preformatted text|(source )?code|macro", re.I)
_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "softHyphen": "\xad"}
# Text that tracked changes have moved away, a picture's second form, and ruby's readings.
_LEFT_OUT = ("moveFrom", "del", "Fallback", "rt", "pPr")
_ENCRYPTED = b"\xd0\xcf\x11\xe0"


def paragraphs(data: bytes) -> list[str]:
    docx = require("docx", "documents")
    if data.startswith(_ENCRYPTED):
        raise InputError("it has a password, or is an old .doc file: save a plain .docx copy")
    try:
        _check_size(zipfile.ZipFile(io.BytesIO(data)))
        document = docx.Document(io.BytesIO(data))
        skipped = {s.style_id for s in document.styles if _NO_PROSE.fullmatch(s.name or "")}
        found: list[list[str]] = []
        _collect(document.element.body, [], found, skipped)
    except InputError:
        raise
    except Exception as error:  # zipfile, zlib, lxml and python-docx each have their own
        raise InputError(f"it is not a whole Word file ({error})") from None
    return ["".join(parts) for parts in found]


def _check_size(archive: zipfile.ZipFile) -> None:
    """No member is unpacked past the size that it states."""
    members = archive.infolist()
    markup = [member for member in members if member.filename.endswith((".xml", ".rels"))]
    for what, some, limit in ("it", members, MAX_DOCUMENT_BYTES), ("its XML", markup, MAX_MARKUP):
        if sum(member.file_size for member in some) > limit:
            raise InputError(f"unpacked, {what} is past the limit of {limit:,} bytes: split it")


def _collect(element: Any, parts: list[str], found: list[list[str]], skipped: set[str]) -> None:
    """`Paragraph.text` would leave out tracked insertions, content controls and text boxes."""
    for child in element:
        name = str(child.tag).rpartition("}")[2]
        if name == "t":
            parts.append(child.text or "")
        elif name in _CHARACTERS:
            parts.append(_CHARACTERS[name])
        elif name == "p" and getattr(child, "style", None) not in skipped:
            found.append([])
            _collect(child, found[-1], found, skipped)
        elif name != "p" and name not in _LEFT_OUT:
            _collect(child, parts, found, skipped)
