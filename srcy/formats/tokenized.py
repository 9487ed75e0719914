"""One sentence a line, with its words between spaces."""

import re
from collections.abc import Iterable, Iterator

from srcy.formats.policy import Handler
from srcy.sentence import Sentence

# A no-break or thin space stays inside its word, as in "12 500".
_WORD = re.compile(r"\S+", re.ASCII)
_UNSAFE = re.compile(r"[ \t-\r\x1c-\x1e\x85\u2028\u2029]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def read_tokens(lines: Iterable[str], source: str, handle: Handler) -> Iterator[Sentence]:
    """Yield a sentence for each line that is not blank. No line can be wrong."""
    for number, line in enumerate(lines, 1):
        if words := [word for word in _WORD.findall(line) if not word.isspace()]:
            sentence = Sentence._unchecked(words)
            sentence._origin = (source, number)
            yield sentence


def tokens_line(sentence: Sentence) -> str:
    """Return the words between spaces, with `_` for whatever would split one."""
    words = [_UNSAFE.sub("_", word) if word.strip() else "_" for word in sentence.words]
    return _SURROGATE.sub("\ufffd", " ".join(words))
