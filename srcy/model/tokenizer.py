"""What a trained tokenizer knows, and the checks that make it safe for compiled code."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from srcy._core.tokenizer.affixes import LONGEST_AFFIX
from srcy._core.tokenizer.sentences import LAYOUT
from srcy._core.tokenizer.tokenizer import MOST_WORDS
from srcy._core.tokenizer.unspaced import POSITION_COUNT
from srcy.errors import SrcyError

MAX_VOCABULARY = 2**16
MAX_RULES = 2**18
MAX_FORM_LENGTH = 100
NEWLINES = ("auto", "space", "sentence")

_HASHED = ("joins", "multiwords", "gate")
_TYPES: dict[str, type] = {
    "joinable": np.uint8,
    "breakable": np.uint8,
    "vocabulary": np.int64,
} | dict.fromkeys((*_HASHED, "embeddings", "hidden", "biases", "output"), np.float32)
_SEGMENTER_TYPES: dict[str, type] = {"positions": np.uint8, "tokens": np.int32, "listed": np.int32}
_AFFIX_TYPES: dict[str, type] = {"readings": np.float32, "stems": np.int32}


@dataclass(frozen=True, eq=False)
class TokenizerModel:
    """The weights and tables of a tokenizer and sentence splitter.

    Arrays:
        joinable: (2, kinds, kinds), the gaps between units at which `joins` is asked.
        breakable: the same, for the gaps between tokens and `gate`.
        joins, multiwords, gate: hashed weights of the linear models, a power of two each.
        vocabulary: (words,) keys of the tokens that have an embedding.
        embeddings, hidden, biases, output: the sentence network.

    Arrays of a word segmenter, which takes the place of `joins` in a script without spaces:
        positions: (a power of two, 4) hashed weights, as the bytes of int8 values.
        tokens, listed: dictionaries of the training tokens and of a word list.

    Arrays that go with `affixes`:
        readings: hashed weights that rank a token's readings, a power of two.
        stems: a dictionary of the training words.

    Settings:
        split_caseless: whether a token can end between two letters that have no case.
        forms: for a folded token, its `words`, and whether they are `separate` tokens and the
            token is `ambiguous`.
        suffixes: for the folded end of any other token, how many characters to `cut` off, and
            whether they are a `separate` token.
        affixes: optional. `prefixes` and `suffixes` are rules, each of which pairs the folded end
            of a token with what it stands for: clitics and the near end of the stem, with spaces
            between them. `drops_accents` says whether a stem may lose its acute accent.
        revised: optional. Whether it was trained with the second set of rules and features.
        exceptions: optional. For a token that a user has named, its words.
        newlines: optional. When one line break ends a sentence: one of `NEWLINES`.
    """

    arrays: dict[str, NDArray[Any]]
    settings: dict[str, Any]

    def __post_init__(self) -> None:
        _check_settings(self.settings)
        _check_arrays(self.arrays, "affixes" in self.settings)
        # Compiled code reads these in place, so nobody else may hold a writable view.
        arrays = {name: np.array(array, order="C") for name, array in self.arrays.items()}
        for array in arrays.values():
            array.flags.writeable = False
        object.__setattr__(self, "arrays", arrays)

    def __reduce__(self) -> tuple[Any, ...]:
        return TokenizerModel, (self.arrays, self.settings)


def is_word(word: object) -> bool:
    """Whether the tables can hold this as a form or a word."""
    return (
        isinstance(word, str)
        and 0 < len(word) <= MAX_FORM_LENGTH
        and word.isprintable()
        and " " not in word
    )


def is_exception(token: object, words: object) -> bool:
    fits = isinstance(words, list) and 1 <= len(words) <= MOST_WORDS and all(map(is_word, words))
    return fits and is_word(token)


def is_affix_rule(rule: object) -> bool:
    return (
        isinstance(rule, list)
        and len(rule) == 2
        and all(isinstance(side, str) and len(side) <= LONGEST_AFFIX for side in rule)
        and is_word(rule[0])
        and is_word(rule[1].replace(" ", ""))
        and " " in rule[1]
        and "  " not in rule[1]
    )


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise SrcyError(f"the model's tokenizer is damaged ({fault}): get or train the model again")


def _check_arrays(arrays: dict[str, NDArray[Any]], has_affixes: bool) -> None:
    _require(isinstance(arrays, dict), "it has the wrong arrays")
    types = _TYPES | (_SEGMENTER_TYPES if "positions" in arrays else {})
    types |= _AFFIX_TYPES if has_affixes else {}
    _require(set(arrays) == set(types), "it has the wrong arrays")
    for name, array in arrays.items():
        _require(
            isinstance(array, np.ndarray) and array.dtype == types[name],
            f"{name} has the wrong type",
        )
        _require(np.isfinite(array).all(), f"{name} has a value that is not finite")
    kinds, width, hidden = LAYOUT["kinds"], LAYOUT["width"], LAYOUT["hidden"]
    words = min(arrays["vocabulary"].size, MAX_VOCABULARY)
    buckets = max((arrays["embeddings"].size // width - 1 - words) // 2 - kinds, 1)
    shapes = {
        "joinable": (2, kinds, kinds),
        "breakable": (2, kinds, kinds),
        "vocabulary": (words,),
        "embeddings": (1 + words + 2 * min(buckets, MAX_VOCABULARY) + 2 * kinds, width),
        "hidden": (LAYOUT["slots"] * width, hidden),
        "biases": (2 * LAYOUT["lengths"], hidden),
        "output": (hidden,),
    }
    for name, array in arrays.items():
        if name in (*_HASHED, "readings"):
            shapes[name] = (_power_of_two(array.size),)
        elif name == "positions":
            rows = max(_power_of_two(array.size // POSITION_COUNT), POSITION_COUNT)
            shapes[name] = (rows, POSITION_COUNT)
        elif name not in shapes:
            shapes[name] = (array.size,)
    for name, shape in shapes.items():
        _require(arrays[name].shape == shape, f"{name} has the shape {arrays[name].shape}")
    for name in ("joinable", "breakable"):
        _require(arrays[name].max() <= 1, f"{name} is out of range")


def _power_of_two(size: int) -> int:
    return 1 << (size // 2).bit_length()


def _check_affixes(affixes: Any) -> None:
    _require(
        _has_fields(affixes, prefixes=list, suffixes=list, drops_accents=bool),
        "it has the wrong settings",
    )
    _require(len(affixes["prefixes"]) + len(affixes["suffixes"]) <= MAX_RULES, "too many rules")
    # A space at the outer end would make an empty word.
    for rules, outer in ((affixes["prefixes"], 0), (affixes["suffixes"], -1)):
        for rule in rules:
            _require(is_affix_rule(rule) and rule[1][outer] != " ", "an affix rule is malformed")


def _has_fields(value: object, **types: type) -> bool:
    return isinstance(value, dict) and {name: type(v) for name, v in value.items()} == types


def _check_settings(settings: dict[str, Any]) -> None:
    _require(isinstance(settings, dict), "it has the wrong settings")
    settings = {"revised": False, "exceptions": {}, **settings}
    if "affixes" in settings:
        _check_affixes(settings.pop("affixes"))
    newlines = settings.pop("newlines", "auto")
    _require(
        newlines in NEWLINES
        and _has_fields(
            settings, split_caseless=bool, forms=dict, suffixes=dict, revised=bool, exceptions=dict
        ),
        "it has the wrong settings",
    )
    _require(len(settings["exceptions"]) <= MAX_RULES, "too many exceptions")
    for token, words in settings["exceptions"].items():
        _require(is_exception(token, words), "an exception is malformed")
    _require(len(settings["forms"]) + len(settings["suffixes"]) <= MAX_RULES, "too many rules")
    for form, rule in settings["forms"].items():
        _require(
            is_word(form)
            and _has_fields(rule, words=list, separate=bool, ambiguous=bool)
            and 1 <= len(rule["words"]) <= MOST_WORDS
            and all(map(is_word, rule["words"]))
            # Tokens of their own must be slices of the text.
            and (not rule["separate"] or "".join(rule["words"]) == form),
            "a multiword token is malformed",
        )
    for suffix, rule in settings["suffixes"].items():
        _require(
            is_word(suffix)
            and _has_fields(rule, cut=int, separate=bool)
            and 0 <= rule["cut"] <= len(suffix),
            "a suffix rule is malformed",
        )
