"""Named entities with a word a line: the word, and then its tag, such as `B-PER`."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from srcy.errors import InputError, excerpt
from srcy.formats.conllu import numbered_blocks
from srcy.formats.lines import check_decoded
from srcy.formats.policy import Handler
from srcy.grammar.entities import entities_in
from srcy.sentence import Sentence
from srcy.sentence.building import unchecked
from srcy.sentence.conllu_cells import comment_field
from srcy.sentence.entities import set_entities

_TAG = re.compile(r"O|[BIESLU]-[^\s|=]+")


def read_iob2(lines: Iterable[str], source: str, handle: Handler) -> Iterator[Sentence]:
    for line, block in numbered_blocks(lines, source, handle):
        try:
            check_decoded("".join(block), source, line)
            sentence = _sentence(block, source, line)
        except InputError as error:
            handle(InputError(error.cause, source, error.line or line))
        else:
            if sentence.words:
                yield sentence


def _sentence(block: list[str], source: str, line: int) -> Sentence:
    """The tag is last, as in CoNLL-2003, unless the rows are numbered, as in Universal NER."""
    sentence, tags, lines = unchecked([]), list[str](), list(map(str.strip, block))
    sentence.comments = list(takewhile(_is_comment, lines))
    lines, line = lines[len(sentence.comments) :], line + len(sentence.comments)
    rows = [[c.strip() for c in row.split("\t")] if "\t" in row else row.split() for row in lines]
    if all(len(row) > 2 and row[0] == str(n) and "\t" in lines[0] for n, row in enumerate(rows, 1)):
        rows = [row[1:3] for row in rows]
    for number, (row, text) in enumerate(zip(rows, lines, strict=True), line):
        if len(row) < 2 or not _TAG.fullmatch(row[-1]):
            cause = f"the row {excerpt(text)} is not a word and its tag, such as O or B-PER"
            raise InputError(cause, source, number)
        if row[0] != "-DOCSTART-":
            sentence.words.append(row[0])
            tags.append(row[-1])
    fields = dict(filter(None, map(comment_field, sentence.comments)))
    sentence.sent_id, sentence.text = fields.get("sent_id"), fields.get("text")
    set_entities(sentence, entities_in(tags))
    sentence._origin = source, line
    return sentence


def _is_comment(line: str) -> bool:
    """A word may be `#` too, or a hashtag."""
    return line[0] == "#" and (" = " in line or not _TAG.fullmatch(line.split()[-1]))
