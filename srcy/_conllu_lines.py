"""Lines of CoNLL-U from plain lists. No value can add a row or a column.

`Sentence.to_conllu` needs these and `formats` needs `Sentence`, so they live below both.
"""

import re
from collections.abc import Iterable, Sequence

from srcy.tokens import ExtraRow

# Besides \n: what ends a line for `str.splitlines`, and what UTF-8 cannot hold.
_BREAKS_A_LINE = re.compile(r"[\r\v\f\x1c-\x1e\x85\u2028\u2029\ud800-\udfff]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_FIELD = re.compile(r"#\s*(sent_id|text|constituency(?=\s*=\s*\())\s*=(.*)", re.DOTALL)


def comment_field(comment: str) -> tuple[str, str] | None:
    """Return the key and value of a comment that holds an id, a text or a bracketed tree."""
    match = _FIELD.match(comment)
    return (match[1], match[2].strip()) if match else None


def has_field(comments: Iterable[str], key: str) -> bool:
    """Return whether one of the comments holds the field `key`."""
    return any(field and field[0] == key for field in map(comment_field, comments))


def comment_lines(comments: Iterable[str], fields: dict[str, str | None]) -> list[str]:
    """Return the comments with `fields` brought up to date in place, or added at the end.

    A field whose value is None loses its comment. A key that is not in `fields` is left alone.
    """
    pending = dict(fields)
    lines = []
    for comment in comments:
        if not comment.startswith("#"):
            comment = f"# {comment}"
        field = comment_field(comment)
        if field and field[0] in pending:
            value = pending.pop(field[0])
            if value is None:
                continue
            if value != field[1]:
                comment = f"# {field[0]} = {_one_cell(value)}"
        lines.append(_one_line(comment))
    lines += [f"# {key} = {_one_cell(text)}" for key, text in pending.items() if text is not None]
    return lines


def word_lines(
    columns: Sequence[Sequence[str] | None], size: int, extra_rows: Sequence[ExtraRow]
) -> list[str]:
    """Return the rows for the nine columns from FORM to MISC, with the extra rows in place."""
    blank = ["_"] * size
    filled = [blank if column is None else _cells(column) for column in columns]
    lines = list(map("\t".join, zip(map(str, range(1, size + 1)), *filled, strict=True)))
    if not extra_rows:
        return lines
    merged = []
    done = 0
    for position, row in extra_rows:
        merged += lines[done:position]
        merged.append(_one_line(row))
        done = position
    return merged + lines[done:]


def surface_layout(
    text: str, spans: Sequence[int], words: list[str], misc: list[str] | None, space_after: bool
) -> tuple[str, list[str], list[str], list[ExtraRow]]:
    """Return `# text`, FORM, MISC and the multiword-token rows for a tokenizer's sentence.

    The text is put together from the forms, so the two agree whatever lay between the tokens.
    """
    forms = words if "".join(words).isprintable() else [_spaced(word) for word in words]
    if "  " in text:
        forms = [_spaced(form) for form in forms]
    notes = ["_"] * len(words) if misc is None else list(misc)
    rows = []
    parts = []
    first = 0
    for i in range(0, len(spans), 3):
        end, count = spans[i + 1], spans[i + 2]
        spaced = spans[i + 3] > end if i + 3 < len(spans) else space_after
        if count == 1:
            form = forms[first]
            if not spaced:
                notes[first] = with_note(notes[first], "SpaceAfter", "No")
        else:
            form = _spaced(text[spans[i] : end])
            note = "_" if spaced else "SpaceAfter=No"
            rows.append((first, multiword_row(first, count, form, note)))
        parts.append(form + " " if spaced else form)
        first += count
    return "".join(parts).rstrip(" "), forms, notes, rows


def multiword_row(first: int, count: int, form: str, note: str = "_") -> str:
    """Return the row of a token that stands for `count` words from index `first`."""
    return f"{first + 1}-{first + count}\t{_one_cell(form)}\t_\t_\t_\t_\t_\t_\t_\t{note}"


def with_note(misc: str, key: str, value: str) -> str:
    """Return a MISC cell with `key` set to `value`."""
    if misc == "_":
        return f"{key}={value}"
    others = [note for note in misc.split("|") if note.partition("=")[0] != key]
    return "|".join([*others, f"{key}={value}"])


def _cells(column: Sequence[str]) -> Sequence[str]:
    # Tabs, line breaks and surrogates are all unprintable, so one test clears most columns.
    if all(column) and "".join(column).isprintable():
        return column
    return [_one_cell(value) for value in column]


def _one_cell(value: str) -> str:
    return _one_line(value.replace("\t", " ")) or "_"


def _one_line(value: str) -> str:
    if "\n" not in value and not _BREAKS_A_LINE.search(value):
        return value
    return _SURROGATE.sub("\ufffd", " ".join(value.splitlines()))


def _spaced(form: str) -> str:
    """Make each run of white space one space, but keep a lone no-break or thin space."""
    return re.sub(r"\s{2,}", " ", _one_cell(form)).strip() or "_"
