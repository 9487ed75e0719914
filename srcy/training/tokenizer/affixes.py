"""Learns the rules that cut clitics off any token, and the weights that choose among them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from srcy._core.tokenizer.affixes import Affixes, unaccented
from srcy._core.tokenizer.dictionary import Dictionary
from srcy._core.tokenizer.examples import folded_word, reading_examples, word_keys
from srcy.model.tokenizer import TokenizerModel, is_affix_rule
from srcy.training import linear
from srcy.training.tokenizer import dictionary

_WEIGHTS = 2**17
_LEAST_FORMS = 2  # that show a rule
_MOST_EXAMPLES = 12  # of a form with one reading

_Rule = tuple[str, str]
_NO_RULE = ("", "")


class TokenExample(NamedTuple):
    place: int  # among the tokens
    fold: int
    form: str  # folded, as the words are
    words: tuple[str, ...]
    tags: Sequence[str]


class _Analysis(NamedTuple):
    prefix: _Rule
    suffix: _Rule
    drops_accent: bool


def find_rules(examples: Sequence[TokenExample], init: TokenizerModel | None) -> dict[str, Any]:
    """Return the setting `affixes`."""
    counts = Counter(word for example in examples for word in example.words)
    splits = {(example.form, example.words) for example in examples if len(example.words) > 1}
    analyses = [found for split in splits if (found := _analysis(*split, counts))]
    rules: dict[str, Any] = {
        "prefixes": _productive(Counter(found.prefix for found in analyses)),
        "suffixes": _productive(Counter(found.suffix for found in analyses)),
    }
    old = init.settings["affixes"] if init else {}
    for name, learned in rules.items():
        rules[name] = [list(rule) for rule in sorted(learned | set(map(tuple, old.get(name, []))))]
    drops_accents = sum(found.drops_accent for found in analyses) >= _LEAST_FORMS
    return rules | {"drops_accents": drops_accents or old.get("drops_accents", False)}


def _analysis(form: str, words: tuple[str, ...], counts: Mapping[str, int]) -> _Analysis | None:
    """Take the rarest word for the stem, and return the rules that account for the rest."""
    at = min(range(len(words)), key=lambda i: (counts[words[i]], -len(words[i])))
    stem = words[at]
    if "".join(words) == form:
        start, inside, size, drops_accent = len("".join(words[:at])), 0, len(stem), False
    else:
        plain, bare = (
            SequenceMatcher(None, written, stem).find_longest_match()
            for written in (form, unaccented(form))
        )
        drops_accent = bare.size > plain.size
        start, inside, size = bare if drops_accent else plain
    prefix = form[:start], " ".join([*words[:at], stem[:inside]])
    suffix = form[start + size :], " ".join([stem[inside + size :], *words[at + 1 :]])
    if size and all(rule == _NO_RULE or is_affix_rule(list(rule)) for rule in (prefix, suffix)):
        return _Analysis(prefix, suffix, drops_accent)
    return None


def _productive(forms: Counter[_Rule]) -> set[_Rule]:
    """Return the rules that several forms show, and any that only concatenate their clitics."""
    del forms[_NO_RULE]
    proven = {rule for rule, count in forms.items() if count >= _LEAST_FORMS}
    clitics = {clitic for _, words in proven for clitic in words.split()}
    return proven | {
        (written, words)
        for written, words in forms
        if words.replace(" ", "") == written and clitics.issuperset(words.split())
    }


def train_ranker(
    rules: dict[str, Any],
    examples: Sequence[TokenExample],
    data: bytes,
    tokens: NDArray[Any],
    word_list: Sequence[tuple[str, str]],
    random: np.random.Generator,
    init: TokenizerModel | None,
) -> tuple[dict[str, NDArray[Any]], set[tuple[str, tuple[str, ...]]]]:
    """Return the arrays, and the forms and words that no rule connects."""
    weights = init.arrays["readings"].copy() if init else np.zeros(_WEIGHTS, np.float32)
    known = init.arrays["stems"] if init else None
    keys = word_keys(word for example in examples for word in example.words)
    found = dictionary.entries(keys, (tag for example in examples for tag in example.tags))
    folds = np.array([example.fold for example in examples for _ in example.words])
    listed = dictionary.entries(word_keys(w for w, _ in word_list), (t for _, t in word_list))
    # The listed words are known in every fold, as they will be in new text.
    found, folds = np.concatenate([found, listed]), np.append(folds, [-1] * len(listed))
    sample = _sample(examples, random)
    hashes, sizes, answers, beyond = [], [], [], set()
    for fold in range(dictionary.FOLDS):
        affixes = Affixes(rules, weights, Dictionary(dictionary.usual(found[folds != fold], known)))
        held_out = [example for example in sample if example.fold == fold]
        places = np.array([example.place for example in held_out], np.int64)
        features, found_readings = reading_examples(affixes, data, tokens, places)
        usable = []
        for example, readings in zip(held_out, found_readings, strict=True):
            right = [folded_word(words, True) == " ".join(example.words) for words in readings]
            usable += [any(right)] * len(right)
            if any(right):
                sizes.append(len(right))
                answers += right
            elif len(example.words) > 1:
                beyond.add((example.form, example.words))
        hashes.append(features[np.array(usable, bool)])
    choices = np.concatenate(hashes), np.array(answers, bool)
    rate, n_options = 0.05 if init else 0.1, np.array(sizes, np.int64)
    linear.fit(weights, *choices, random, epochs=10, rate=rate, dropout=0.3, n_options=n_options)
    return {"readings": weights, "stems": dictionary.usual(found, known)}, beyond


def _sample(examples: Sequence[TokenExample], random: np.random.Generator) -> list[TokenExample]:
    """Thin out the common forms that leave nothing to decide."""
    by_form = defaultdict(list)
    for i in random.permutation(len(examples)):
        by_form[examples[i].form].append(examples[i])
    sample = []
    for uses in by_form.values():
        sample += uses if len({example.words for example in uses}) > 1 else uses[:_MOST_EXAMPLES]
    return sample
