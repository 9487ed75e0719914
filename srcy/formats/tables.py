"""Tables coming in: documents from a column of text, or sentences from srcy's table of words."""

import json
from collections.abc import Iterator
from typing import Any

from srcy.formats.document import Document, Source
from srcy.formats.records import ID_FIELD, free_name, id_of, missing_field, passed_through
from srcy.formats.word_rows import is_word_table, sentences_in_rows
from srcy.sentence.conllu_cells import encodable

Rows = Iterator[tuple[list[Any], int, int]]  # cells, the first line, and the number among the rows


def table_documents(
    header: list[str], header_line: int | None, rows: Rows, source: Source
) -> Iterator[Document]:
    if has_words(header, source):
        yield from source.grouped(sentences_in_rows(header, rows, source.name, source.handle))
        return
    if source.need == "sentences":
        raise source.error("this table holds texts, which have no words yet: parse it")
    (text_at, id_at), names = columns_in(header, source, header_line), list[str]()
    for name in header:
        names.append(free_name(name, names))
        if source.need == "fields" and names[-1] != name:
            source.warn(f'the field "{name}" comes again, and then becomes "{names[-1]}"')
    for row, line, number in rows:
        if len(row) <= max(text_at, id_at or 0):
            cause = f"the row has {len(row)} of the header's {len(header)} cells"
            source.handle(source.error(f"{cause}: quote any cell that holds a line break", line))
        elif not isinstance(text := row[text_at], str | None):
            cause = f'the field "{header[text_at]}" holds {type(text).__name__}, not text'
            raise source.unreadable(f"{cause}: name another with --text-field")
        elif text and text != encodable(text):
            source.handle(source.error(f'"{header[text_at]}" is not UTF-8 in this row', line))
        else:
            doc_id = None if id_at is None else id_of(row[id_at])
            document = source.document(id=doc_id and doc_id.strip(), number=number, text=text or "")
            if source.need == "fields":
                fields = dict(zip(names, [*row, *[""] * len(names)], strict=False))
                as_json = json.dumps(fields, ensure_ascii=False, default=id_of)  # dates, as text
                document.fields = passed_through(as_json, bool(text), source)
            yield document


def has_words(header: list[str], source: Source) -> bool:
    return source.reading.text_field is None and is_word_table(header)


def places_of(name: str, header: list[str]) -> list[int]:
    """Finds columns by name. Letter case and outer spaces matter only if two names differ in
    nothing else."""
    return [at for at, cell in enumerate(header) if cell == name] or [
        at for at, cell in enumerate(header) if cell.strip(' "').casefold() == name.casefold()
    ]


def columns_in(header: list[str], source: Source, line: int | None) -> tuple[int, int | None]:
    """The indexes of the text's column and the id's."""
    text_name, id_name = source.text_field, source.reading.id_field or ID_FIELD
    texts, ids = places_of(text_name, header), places_of(id_name, header)
    for name, places, option in (text_name, texts, "--text-field"), (id_name, ids, "--id-field"):
        if len(places) > 1:
            raise source.unreadable(f'the table has the field "{name}" twice', line)
        if not places and (places is texts or source.reading.id_field):
            raise source.unreadable(missing_field(name, header, option), line)
    return texts[0], ids[0] if ids else None
