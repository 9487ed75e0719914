"""Named entities with a word a line: the word, and then its tag, such as `B-PER`."""

import re
from collections.abc import Iterable, Iterator

from srcy.errors import InputError, excerpt
from srcy.formats.conllu import numbered_blocks
from srcy.formats.lines import check_decoded
from srcy.formats.policy import Handler
from srcy.grammar.entities import entities_in
from srcy.sentence import Sentence
from srcy.sentence.building import unchecked
from srcy.sentence.conllu_cells import comment_field
from srcy.sentence.entities import set_entities
from srcy.sentence.fields import set_origin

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
    """Universal NER numbers its rows and has more columns after the tag. CoNLL-2003 has it last."""
    sentence, tags = unchecked([]), list[str]()
    for number, row in enumerate(map(str.strip, block), line):
        cells = [cell.strip() for cell in row.split("\t")] if "\t" in row else row.split()
        if len(cells) > 2 and cells[0] == str(len(tags) + 1) and _TAG.fullmatch(cells[2]):
            cells = cells[1:3]
        if len(cells) > 1 and _TAG.fullmatch(cells[-1]) and not row.startswith("# text"):
            if cells[0] != "-DOCSTART-":
                sentence.words.append(cells[0])
                tags.append(cells[-1])
        elif row.startswith("#") and not tags:
            sentence.comments.append(row)
        else:
            cause = f"the row {excerpt(row)} is not a word and its tag, such as O or B-PER"
            raise InputError(cause, source, number)
    fields = dict(filter(None, map(comment_field, sentence.comments)))
    sentence.sent_id, sentence.text = fields.get("sent_id"), fields.get("text")
    set_entities(sentence, entities_in(tags))
    set_origin(sentence, source, line)
    return sentence
