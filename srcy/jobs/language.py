"""Which model parses a document, when the command names none."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain, groupby
from operator import itemgetter
from typing import TypeVar
from unicodedata import normalize

from srcy.errors import InputError, SrcyError
from srcy.formats.document import Document, Item
from srcy.formats.policy import Handler
from srcy.model import packages
from srcy.model.file import BUNDLED, DEFAULT_MODEL, load_model
from srcy.model.languages import NAMES
from srcy.sentence import Sentence

_Part = TypeVar("_Part")

OPENING = 8000  # characters, by which a document is judged
# Common in English, and rare in the languages that are written like it.
_ENGLISH = frozenset(
    "the and that with you this are have not but from they were would which their there what "  # noqa: SIM905
    "about been when if it be she his your our my can should these those".split()
)
_ENGLISH_GAP = 120  # characters. English has one of those words in about every 35.
_ADDRESS = re.compile(r"(?<![!-~])[!-~]*[@#/_=][!-~]*")
_LETTERS = re.compile(r"[^\W\d_]+")
_LEAST_BYTES, _MOST_WORDS = 50, 250
# Prior log-odds. A short text says little, so English and the languages with a model are favoured.
_LEADS = dict.fromkeys(NAMES, 20) | {"en": 35}


def language_of(text: str) -> str:
    """The text's language, as an ISO 639-1 code. A text that is too short to judge counts as
    English."""
    if sum(map(_ENGLISH.__contains__, text.lower().split())) * _ENGLISH_GAP > len(text):
        return "en"
    words = _LETTERS.findall(_ADDRESS.sub(" ", normalize("NFC", text).lower()))
    sample = " ".join(words[:: len(words) // _MOST_WORDS + 1])[: 8 * _MOST_WORDS]
    if len(sample.encode()) < _LEAST_BYTES:
        return "en"
    from py3langid import rank

    return str(max(rank(sample), key=lambda pair: pair[1] + _LEADS.get(pair[0], 0))[0])


def model_for(language: str) -> str:
    """The installed model that has the language's code as its name, or else any other for it."""
    if language == "en":
        return DEFAULT_MODEL
    installed = packages.installed()
    if language in installed:
        return language
    for name in installed:
        if name not in packages.OFFERED and load_model(name).config.language == language:
            return name
    if language in packages.OFFERED:
        raise SrcyError(f"its model is not installed: {packages.install_advice(language)}")
    raise SrcyError("srcy has no model for that: train one, or name another with --model")


def described(language: str) -> str:
    return NAMES[language][0] if language in NAMES else f"the language {language!r}"


def opening(
    parts: Iterable[_Part], text_of: Callable[[_Part], str | None], size: int = OPENING
) -> tuple[str, Iterator[_Part]]:
    """Returns about `size` characters from the first parts that have text, and an iterator over all
    parts."""
    rest, taken, texts = iter(parts), [], []
    try:
        for part in rest:
            taken.append(part)
            if (text := text_of(part)) is None:
                break
            texts.append(text := text.strip())
            if (size := size - len(text)) <= 0:
                break
    except SrcyError as error:  # what came before it is still parsed
        rest = _failing(error)
    return " ".join(texts)[:OPENING], chain(taken, rest)


def _failing(error: SrcyError) -> Iterator[_Part]:
    yield from ()
    raise error


def text_of(part: Sentence | str | tuple[int, str] | None) -> str | None:
    if isinstance(part, Sentence):
        return " ".join(part.words)
    return part[1] if isinstance(part, tuple) else part


class ModelChoice:
    """Sets each document's `model`: the one that is `named`, or else one for its language.

    `check` is given any other model than the default, and raises SrcyError if that will not do.
    `warned` gets each language of which a bundled model has warned, so that it does so once.
    """

    def __init__(
        self,
        named: str | None,
        handle: Handler,
        check: Callable[[str], object],
        warned: set[str] | None = None,
    ) -> None:
        self._named, self._handle, self._check = named, handle, check
        self._model_for = cache(model_for)
        self._warned = set[str]() if warned is None else warned

    def judge(self, document: Document, text: str, needed: bool = True) -> str:
        """Chooses the document's model. With none, it is `refused` if one is `needed`, or else gets
        ""."""
        if document.model is not None:
            return document.model
        document.model = self._named or DEFAULT_MODEL
        if self._named and not (self._named in BUNDLED and (document.number or 1) == 1):
            return document.model
        if (language := language_of(text)) != "en" and self._named:
            if language not in self._warned:
                self._warned.add(language)
                logging.getLogger("srcy").warning(
                    "some input looks like %s, and %s is for English: leave out --model",
                    *(described(language), self._named),
                )
        elif language != "en":
            try:
                self._check(name := self._model_for(language))
                document.model = name
            except SrcyError as error:
                document.model, document.refused = document.model if needed else "", needed
                place = f"record {document.number}" if document.number else "this"
                cause = f"{place} looks like {described(language)}, and {error}"
                if needed:
                    self._handle(InputError(cause, document.source))
        return document.model

    def items(
        self, items: Iterable[Item], needs: Callable[[Item], bool | None] = lambda _: True
    ) -> Iterator[Item]:
        """The items of the documents that are not refused. `needs` says of an item whether it needs
        a model, and returns None if the item is no reason to choose one."""
        for document, group in groupby(items, itemgetter(0)):
            for item in group:
                if document.model is None and (needed := needs(item)) is not None:
                    text, rest = opening(chain([item], group), lambda item: text_of(item[1]))  # noqa: B031
                    self.judge(document, text, needed)
                    yield from (item for item in rest if not document.refused)
                elif not document.refused:
                    yield item
