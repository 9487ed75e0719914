"""Comments and cells of CoNLL-U. No value can add a row or a column."""

import re
from collections.abc import Iterable

# Besides \n: what ends a line for `str.splitlines`, and what UTF-8 cannot hold.
_BREAKS_A_LINE = re.compile(r"[\r\v\f\x1c-\x1e\x85\u2028\u2029\ud800-\udfff]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_FIELD = re.compile(r"#\s*(sent_id|text|constituency(?=\s*=\s*\())\s*=(.*)", re.DOTALL)
_NEWDOC = re.compile(r"#\s*newdoc(?:\s+id\s*=(.*)|\s*)", re.DOTALL)
COLUMNS_COMMENT = re.compile(r"#\s*global\.columns\s*=(.*)")


def comment_field(comment: str) -> tuple[str, str] | None:
    """Return the key and value of a comment that holds an id, a text or a bracketed tree."""
    match = _FIELD.match(comment)
    return (match[1], match[2].strip()) if match else None


def document_in(comments: Iterable[str]) -> str | None:
    """The id of the document that these comments open, "" if it has none, or else None."""
    match = next(filter(None, map(_NEWDOC.fullmatch, comments)), None)
    return match and (match[1] or "").strip()


def with_document(comments: list[str], doc_id: str | None, opens: bool) -> list[str]:
    """The comments with `# newdoc` brought up to date, or added if the sentence `opens` one."""
    line = f"# newdoc id = {one_cell(doc_id)}" if doc_id else "# newdoc"
    named = document_in(comments)
    if named is None:
        at = int(bool(comments and COLUMNS_COMMENT.match(comments[0])))  # that one must be first
        return [*comments[:at], line, *comments[at:]] if opens else comments
    if not doc_id or named == doc_id:
        return comments
    return [line if _NEWDOC.fullmatch(comment) else comment for comment in comments]


def with_extra_columns(block: str, columns: dict[str, dict[str, str]]) -> str:
    """Add the cells of CoNLL-U Plus to a sentence's rows."""
    lines = block.split("\n")
    for number, line in enumerate(lines):
        if line[:1].isdigit():
            row = line.partition("\t")[0]
            lines[number] += "".join(f"\t{word_cell(c.get(row, '_'))}" for c in columns.values())
    return "\n".join(lines)


def updated_comments(
    comments: Iterable[str], fields: dict[str, str | None]
) -> tuple[list[str], dict[str, str | None]]:
    """Return the comments with `fields` brought up to date in place, and the other fields.

    A field whose value is None loses its comment. A key that is not in `fields` is left alone.
    """
    pending = dict(fields)
    lines = []
    for comment in comments:
        if not comment.startswith("#"):
            comment = f"# {comment}"
        field = comment_field(comment)
        if field and fields.get(field[0], "") is None:
            continue
        if field and (value := pending.pop(field[0], None)) is not None and value != field[1]:
            comment = f"# {field[0]} = {one_cell(value)}"
        lines.append(one_line(comment))
    return lines, pending


def multiword_row(first: int, count: int, form: str, note: str = "_") -> str:
    """Return the row of a token that stands for `count` words from index `first`."""
    return f"{first + 1}-{first + count}\t{word_cell(form)}\t_\t_\t_\t_\t_\t_\t_\t{note}"


def with_note(misc: str, key: str, value: str) -> str:
    """Return a MISC cell with `key` set to `value`."""
    others = misc if misc == "_" else without_note(misc, key)
    return f"{key}={value}" if others == "_" else f"{others}|{key}={value}"


def without_note(misc: str, key: str) -> str:
    """Return a MISC cell that has no `key`."""
    return "|".join([note for note in misc.split("|") if note.partition("=")[0] != key]) or "_"


def token_notes(misc: Iterable[str]) -> str:
    """The notes on spacing of a multiword token's words, which belong in its own row."""
    notes = "|".join(misc).split("|")
    return word_cell("|".join([note for note in notes if note.startswith("Spaces")]))


def without_spaces(misc: str) -> str:
    return "|".join([note for note in misc.split("|") if not note.startswith("Spaces")]) or "_"


def one_cell(value: str) -> str:
    return one_line(value.replace("\t", " ")) or "_"


def word_cell(value: str) -> str:
    """Some readers take two spaces for a tab, so a column never has two in a row."""
    if value.isprintable() and " " not in value:
        return value or "_"
    cell = one_cell(value)
    return "_" if cell.isspace() else re.sub("  +", " ", cell)


def one_line(value: str) -> str:
    if value.isprintable() or ("\n" not in value and not _BREAKS_A_LINE.search(value)):
        return value
    return encodable(" ".join(value.splitlines()))


def encodable(value: str) -> str:
    return value if value.isascii() else _SURROGATE.sub("\ufffd", value)


def spaced(form: str) -> str:
    """Make each run of white space one space, but keep a lone no-break or thin space."""
    return re.sub(r"\s{2,}", " ", one_cell(form)).strip() or "_"
