"""What UDPipe reads and writes beyond plain CoNLL-U."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise

from srcy.formats.policy import stop
from srcy.formats.spacing import restored_text
from srcy.parser.inputs import copied_sentences
from srcy.sentence import Sentence
from srcy.sentence.conllu_cells import encodable, with_note
from srcy.sentence.fields import fitting_surface, set_layout
from srcy.server.reading import as_in_a_file

WRITERS = ("horizontal", "vertical", "plaintext")
_NO_BREAK = "\xa0"  # stands for a space inside a word
_HORIZONTAL_WORD = re.compile(r"[^ \t\n]+")
_SPACE = re.compile(r"\s")


def given_words(data: str, format: str) -> Iterator[Sentence]:
    """Horizontal has a sentence a line. Vertical has a word a line, in its first column.

    A blank line more than the format needs opens a paragraph.
    """
    if format == "horizontal":
        found = map(_HORIZONTAL_WORD.findall, as_in_a_file(data))
        rows = [[word.replace(_NO_BREAK, " ") for word in row] for row in found]
    else:
        rows = [[]]
        for cell in (line.partition("\t")[0].rstrip("\n") for line in as_in_a_file(data)):
            rows[-1].append(cell) if cell.strip() else rows.append([])
    opens = (not before for before, row in pairwise([[""], *rows]) if row)
    for sentence, is_new in zip(copied_sentences(filter(None, rows), stop), opens, strict=True):
        set_layout(sentence, new_paragraph=is_new)
        yield sentence


def presegmented(data: str, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """The sentence of each line, with offsets into all of `data` and not into the line."""
    starts = [0, *accumulate(map(len, io.StringIO(data, newline="")))]
    for sentence in sentences:
        if (surface := fitting_surface(sentence)) and (place := sentence._origin):
            text, offset, spans = surface
            sentence._surface = text, starts[place[1] - 1] + offset, spans
        yield sentence


def with_ranges(block: str, sentence: Sentence) -> str:
    """A sentence's CoNLL-U, with `TokenRange` on the first row of each token."""
    rows = block.split("\n")
    at = next(number for number, row in enumerate(rows) if not row.startswith("#"))
    for token in sentence.tokens:
        cells, _, notes = rows[at].rpartition("\t")
        rows[at] = f"{cells}\t{with_note(notes, 'TokenRange', f'{token.start}:{token.end}')}"
        at += len(token.words) + (len(token.words) > 1)
    return "\n".join(rows)


def blocks(conllu: str) -> list[str]:
    return re.findall(r".*?\n\n", conllu, re.DOTALL)


def converted(conllu: str, format: str, options: set[str], is_first: bool) -> str:
    """`is_first` says whether these sentences open the output."""
    pieces = []
    for block in blocks(conllu):
        rows = [line.split("\t") for line in block.split("\n") if line[:1].isdigit()]
        rows = [row for row in rows if "." not in row[0]]
        marks_paragraphs = (
            "normalized_spaces" if format == "plaintext" else "paragraphs"
        ) in options
        if marks_paragraphs and not is_first and re.search("^# new(par|doc)", block, re.MULTILINE):
            pieces.append("\n")
        is_first, words = False, [row[1] for row in rows if "-" not in row[0]]
        if format == "horizontal":
            pieces += " ".join(_SPACE.sub(_NO_BREAK, word) for word in words), "\n"
        elif format == "vertical":
            pieces += [*(_SPACE.sub(" ", word) + "\n" for word in words), "\n"]
        elif marks_paragraphs:
            pieces += restored_text(rows, exact=False).removesuffix(" "), "\n"
        else:
            pieces.append(restored_text(rows, exact=True))
    return encodable("".join(pieces))
