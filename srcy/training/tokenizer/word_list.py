"""Reads the file of the setting `word_list`."""

import os

from srcy.errors import InputError
from srcy.formats.lines import read_lines
from srcy.formats.paths import StrPath
from srcy.training.tokenizer.dictionary import CLASS_OF


def read_word_list(path: StrPath, encoding: str = "utf-8") -> list[tuple[str, str]]:
    """Return each word and its UPOS. A line is `WORD [UPOS]`, and X stands for a missing UPOS."""
    pairs = []
    for number, line in enumerate(read_lines(path, encoding), 1):
        match line.split():
            case []:
                pass
            case [word]:
                pairs.append((word, "X"))
            case [word, tag] if tag in CLASS_OF:
                pairs.append((word, tag))
            case _:
                cause = "expected one word, alone or with a UPOS such as NOUN after it"
                raise InputError(cause, os.fspath(path), number)
    if not pairs:
        raise InputError("it has no words", os.fspath(path))
    return pairs
