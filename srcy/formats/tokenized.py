"""One sentence a line, with its words between spaces."""

import re
from collections.abc import Iterable, Iterator

from srcy.formats.lines import decoded_lines
from srcy.formats.policy import Handler
from srcy.sentence import Sentence
from srcy.sentence.building import unchecked
from srcy.sentence.conllu_cells import encodable

# A lone no-break or thin space stays inside its word, as in "12 500". At an edge it is no part.
_WORD = re.compile(r"\S++(?:[^\S \t-\r]\S++)*+")
_UNSAFE = re.compile(r"[ \t-\r\x1c-\x1e\x85\u2028\u2029]|(?<!\S)\s|\s(?!\S)")


def read_tokens(lines: Iterable[str], source: str, handle: Handler) -> Iterator[Sentence]:
    """Yield a sentence for each line that is not blank."""
    for number, line in enumerate(decoded_lines(lines, source, handle), 1):
        if words := _WORD.findall(line):
            sentence = unchecked(words)
            sentence._origin = source, number
            yield sentence


def tokens_line(sentence: Sentence) -> str:
    """Return the words between spaces, with `_` for whatever would split one."""
    words = [_UNSAFE.sub("_", word) or "_" for word in sentence.words]
    return encodable(" ".join(words))
