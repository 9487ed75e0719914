"""The sentences that a caller gives: copied, checked, and held to the limits."""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from srcy._core.batch.layers import ANNOTATION
from srcy.errors import InputError
from srcy.parser._batcher import longest, plain_copy
from srcy.sentence import Sentence
from srcy.sentence.arguments import as_list, as_string
from srcy.sentence.building import shallow_copy, unchecked
from srcy.sentence.checks import error_in

MAX_WORDS = 100_000
MAX_TOKEN_BYTES = 1 << 20

_KINDS: dict[str, Callable[[Any], Any]]
_KINDS = {"string": as_string, "int64": operator.index, "double": float}
_LAYERS = {column.name: _KINDS[column.kind] for column in ANNOTATION}


def check_length(sentence: Sentence) -> None:
    if len(sentence.words) > MAX_WORDS:
        raise error_in(
            sentence,
            f"the sentence has {len(sentence.words):,} words, and the limit is {MAX_WORDS:,}: "
            "split it, or parse it as running text",
        )
    if 4 * longest(sentence.words) > MAX_TOKEN_BYTES:  # a character has at most four
        for number, word in enumerate(sentence.words, 1):
            if (size := len(word.encode(errors="surrogatepass"))) > MAX_TOKEN_BYTES:
                raise error_in(
                    sentence,
                    f"word {number} has {size:,} bytes, and the limit is {MAX_TOKEN_BYTES:,}: "
                    "split it, or parse it as running text",
                )


def within_limit(
    sentences: Iterable[Sentence], handle: Callable[[InputError], object]
) -> Iterator[Sentence]:
    """Each sentence that is not too long."""
    for sentence in sentences:
        try:
            check_length(sentence)
        except InputError as error:
            handle(error)
        else:
            yield sentence


def copied_sentence(words: Sequence[str] | Sentence) -> Sentence:
    """A copy of the sentence that shares no list with the caller. Raises if it is past a limit."""
    if (copy := plain_copy(words, MAX_TOKEN_BYTES // 4)) is not None and len(copy) <= MAX_WORDS:
        return unchecked(copy)
    sentence = _converted(words)
    check_length(sentence)
    return sentence


def _converted(words: Sequence[str] | Sentence) -> Sentence:
    if isinstance(words, str):
        raise TypeError(
            'a sentence is a list of words, such as ["Dogs", "bark"]: call parser(text) for '
            "running text, or parser.pipe(texts) for many texts"
        )
    if not isinstance(words, Sentence):
        return Sentence(words)
    # Check the copy, as the caller may have put anything in the attributes.
    sentence = shallow_copy(words)
    for name, convert in {"words": as_string, "comments": as_string, **_LAYERS}.items():
        if (values := getattr(sentence, name)) is not None:
            copy = plain_copy(values) if convert is as_string else None
            setattr(sentence, name, copy or as_list(name, values, convert))
            if name in _LAYERS and len(getattr(sentence, name)) != len(sentence.words):
                raise error_in(
                    sentence,
                    f"{name} has {len(getattr(sentence, name))} values for {len(sentence.words)} "
                    "words: give one a word, or parse the words alone",
                )
    return sentence


def copied_sentences(
    items: Iterable[Sequence[str] | Sentence], handle: Callable[[InputError], object]
) -> Iterator[Sentence]:
    """`copied_sentence` of each item that is a sentence within the limits."""
    for number, item in enumerate(items, 1):
        try:
            sentence = copied_sentence(item)
        except InputError as error:
            handle(error)
        except TypeError as error:
            if isinstance(item, str):
                raise  # the call is wrong, and not one item
            handle(InputError(str(error), f"sentence {number}"))
        else:
            yield sentence
