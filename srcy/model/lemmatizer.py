"""Puts the compiled lemmatizer together from a model's vocabulary."""

import dataclasses
import re
import reprlib
from collections.abc import Mapping
from unicodedata import normalize
from weakref import WeakKeyDictionary

from srcy._core.pipeline.contractions import Contexts, Contractions
from srcy._core.pipeline.known_lemmas import KnownLemmas
from srcy._core.pipeline.lemmatizer import Lemmatizer
from srcy._core.text.casing import straightened
from srcy.errors import SettingError
from srcy.model.lemmas import Change, split_rule
from srcy.model.model import Model
from srcy.model.vocabulary import tag_key

NAME_UPOS = "PROPN"
_COMMON_TAGS = 12
# What a cell of CoNLL-U can hold.
_CELL = re.compile(r"(?!\s)[^\t\n\r\ud800-\udfff]+(?<!\s)")
_made: WeakKeyDictionary[Model, Lemmatizer] = WeakKeyDictionary()


def lemmatizer_of(model: Model) -> Lemmatizer:
    """The model's one lemmatizer, which does not depend on its weights."""
    if model not in _made:
        _made[model] = _assembled(model)
    return _made[model]


def with_lemma_exceptions(model: Model, exceptions: Mapping[str, str] | None) -> Model:
    """The model with a user's lemmas for these forms, on top of any that it has."""
    if exceptions is None:
        return model
    if not isinstance(exceptions, Mapping):
        raise TypeError('lemma_exceptions maps forms to lemmas, as in {"data": "data"}')
    if exceptions and "lemmas" not in model.layers:
        raise SettingError("this model has no layer 'lemmas': leave out lemma_exceptions")
    every = dict(model.vocabulary.lemma_exceptions)
    for form, lemma in exceptions.items():
        entry = f"the lemma exception {reprlib.repr(form)}: {reprlib.repr(lemma)}"
        if not (isinstance(form, str) and isinstance(lemma, str)):
            raise TypeError(f"{entry} should be two strings")
        if not (_CELL.fullmatch(form) and _CELL.fullmatch(lemma)):
            raise SettingError(
                f"{entry} has a part that is empty, starts or ends with a space, or holds a tab, "
                "a line break or a lone surrogate: correct it"
            )
        every[straightened(normalize("NFC", form))] = normalize("NFC", lemma)
    vocabulary = dataclasses.replace(model.vocabulary, lemma_exceptions=every)
    return dataclasses.replace(model, vocabulary=vocabulary)


def _straight(change: Change) -> Change:
    """Normalises the rule's apostrophes, as those of input words are."""
    old = range(1, len(change), 3) if len(change) > 2 else [0]
    return tuple(straightened(part) if i in old else part for i, part in enumerate(change))


def _assembled(model: Model) -> Lemmatizer:
    vocabulary, lexicon = model.vocabulary, model.vocabulary.lexicon
    keys = [tag_key(*pair) for pair in vocabulary.tag_pairs]
    dictionary = [vocabulary.lemmas.get(key, {}) for key in keys]
    rules = [split_rule(rule) for rule in vocabulary.lemma_rules.labels]
    if lexicon is None:
        return Lemmatizer(dictionary, rules, vocabulary.lemma_exceptions)

    upos = [name for name, _ in vocabulary.tag_pairs]
    inflected = set(lexicon.inflected)
    paradigms = [
        (kind, key in inflected, lexicon.endings.get(key, []))
        for kind, key in zip(vocabulary.tags.types.tolist(), keys, strict=True)
    ]
    common = [tag for tag, name in enumerate(upos) if name != NAME_UPOS]
    return Lemmatizer(
        dictionary,
        [(case, _straight(change)) for case, change in rules],
        vocabulary.lemma_exceptions,
        known=KnownLemmas(
            [lexicon.lemmas.get(name, "") for name in vocabulary.upos],
            [lexicon.irregular.get(name, "") for name in vocabulary.upos],
            paradigms,
        ),
        contractions=Contractions(
            Contexts(vocabulary.tag_pairs), [entry["weights"] for entry in lexicon.contractions]
        ),
        contracted=[
            (
                [t for t, name in enumerate(upos) if name == entry["upos"]],
                entry["forms"],
                entry["lemmas"],
            )
            for entry in lexicon.contractions
        ],
        forms=model.lexicon,
        name_upos=vocabulary.upos.index(NAME_UPOS) if NAME_UPOS in upos else -1,
        common_tags=sorted(common, key=lambda tag: -len(dictionary[tag]))[:_COMMON_TAGS],
    )
