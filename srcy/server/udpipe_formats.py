"""What UDPipe reads and writes beyond plain CoNLL-U."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, groupby

from srcy.formats.policy import stop
from srcy.parser.inputs import own_sentences
from srcy.sentence import Sentence
from srcy.sentence.conllu_cells import with_note
from srcy.sentence.fields import fitting_surface, origin, set_surface
from srcy.server.reading import as_in_a_file

_NO_BREAK = "\xa0"  # stands for a space inside a word
_HORIZONTAL_WORD = re.compile(r"[^ \t\n]+")
_SPACE = re.compile(r"\s")


def given_words(data: str, format: str) -> Iterator[Sentence]:
    """Horizontal has a sentence a line. Vertical has a word a line, in its first column."""
    if format == "horizontal":
        rows = map(_HORIZONTAL_WORD.findall, as_in_a_file(data))
        words = ([word.replace(_NO_BREAK, " ") for word in row] for row in rows if row)
    else:
        cells = (line.partition("\t")[0].rstrip("\n") for line in as_in_a_file(data))
        words = (list(run) for filled, run in groupby(cells, lambda c: bool(c.strip())) if filled)
    return own_sentences(words, stop)


def presegmented(data: str, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """The sentence of each line, with offsets into all of `data` and not into the line."""
    starts = [0, *accumulate(map(len, io.StringIO(data, newline="")))]
    for sentence in sentences:
        if (surface := fitting_surface(sentence)) and (place := origin(sentence)):
            text, offset, spans = surface
            set_surface(sentence, text, starts[place[1] - 1] + offset, spans)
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


WRITERS: dict[str, Callable[[Sentence], str]] = {
    "horizontal": lambda s: " ".join(_SPACE.sub(_NO_BREAK, word) for word in s.words) + "\n",
    "vertical": lambda s: "".join(_SPACE.sub(" ", word) + "\n" for word in s.words) + "\n",
}
