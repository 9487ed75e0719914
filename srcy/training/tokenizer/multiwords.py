"""Learns which tokens stand for several words."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from srcy._core.tokenizer.examples import KINDS, folded_word, multiword_examples
from srcy._core.tokenizer.tokenizer import MOST_WORDS
from srcy.model.tokenizer import TokenizerModel, is_word
from srcy.training import linear
from srcy.training.tokenizer.affixes import TokenExample, find_rules, train_ranker
from srcy.training.tokenizer.dictionary import folds_of
from srcy.training.tokenizer.joins import Joiner
from srcy.training.tokenizer.recipes import Recipes
from srcy.training.tokenizer.text import GoldText, Line, lay_out

_WEIGHTS = 2**14
_CONTEXT = 2  # characters before a clitic that a suffix rule can look at
_LEAST_MISSED = 8  # forms
_MISSED_SHARE = 0.4

_Rules = dict[str, dict[str, Any]]


class _Reading(NamedTuple):
    words: tuple[str, ...]
    separate: bool = False


def train_multiwords(
    lines: Sequence[Line],
    tags: Sequence[Sequence[str]],
    joiner: Joiner,
    recipes: Recipes,
    word_list: Sequence[tuple[str, str]],
    random: np.random.Generator,
    init: TokenizerModel | None,
) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """Return the settings and arrays. `tags` has the UPOS of each token's words."""
    text = lay_out(lines)
    tokens = joiner.true_tokens(text)
    examples, separate = _examples(lines, tags, text, tokens, joiner.revised)
    counts: dict[str, Counter[_Reading]] = defaultdict(Counter)
    for example in examples:
        counts[example.form][_Reading(example.words, example.place in separate)] += 1
    usual = {form: readings.most_common(1)[0][0] for form, readings in counts.items()}
    suffixes, shares = _suffix_rules(usual)
    forms: _Rules = {}
    weights = np.zeros(_WEIGHTS, np.float32)
    if init is not None:
        suffixes |= init.settings["suffixes"]
        forms |= init.settings["forms"]
        weights = init.arrays["multiwords"].copy()
    settings: dict[str, Any] = {"forms": forms}
    arrays: dict[str, NDArray[Any]] = {"multiwords": weights}

    if "affixes" in init.settings if init else word_list or _outgrows_suffixes(counts, suffixes):
        settings["affixes"] = find_rules([e for e in examples if e.place not in separate], init)
        ranker, beyond = train_ranker(
            settings["affixes"], examples, text.data, tokens, word_list, random, init
        )
        arrays |= ranker
        # The table and the suffix rules keep only what the ranker cannot do.
        suffixes = {suffix: rule for suffix, rule in suffixes.items() if rule["separate"]}
        counts = {
            form: readings
            for form, readings in counts.items()
            if form in forms or usual[form].separate or (form, usual[form].words) in beyond
        }
    settings["suffixes"] = suffixes
    for form, readings in counts.items():
        known = forms.get(form)
        if known and (known["ambiguous"] or readings.total() < 3):
            continue
        reading, ambiguous = _choose(form, readings, suffixes, shares, recipes.misspells_clitics)
        forms.pop(form, None)
        if ambiguous or reading.words != _cut(form, suffixes):
            words = list(reading.words)
            forms[form] = {"words": words, "separate": reading.separate, "ambiguous": ambiguous}

    unclear = [example for example in examples if forms.get(example.form, {}).get("ambiguous")]
    answers = np.array([len(example.words) > 1 for example in unclear], bool)
    hashes = multiword_examples(tokens, np.array([e.place for e in unclear], np.int64))
    linear.fit(weights, hashes, answers, random, epochs=6, rate=0.2, dropout=0.2)
    # Where the split reading is the rare one, it is then mostly a misspelling ("its" for "it's").
    # Careful text has fewer of those than a web treebank, so ask for strong evidence.
    for form_hash in np.unique(hashes[:, 0]) if recipes.misspells_clitics and init is None else ():
        if answers[hashes[:, 0] == form_hash].mean() < 0.25:
            weights[form_hash % len(weights)] -= 2
    return settings, arrays


def _examples(
    lines: Sequence[Line],
    tags: Sequence[Sequence[str]],
    text: GoldText,
    tokens: NDArray[Any],
    revised: bool,
) -> tuple[list[TokenExample], set[int]]:
    """Return an example for each token, and the places of those whose words are separate tokens.

    Where the treebank cuts inside a unit, as in `did|n't`, the token holds several of its tokens.
    """
    folded = cache(partial(folded_word, revised=revised))
    forms = [folded(form) for line in lines for form in line.forms]
    multiwords = [line.multiwords.get(i) for line in lines for i in range(len(line.forms))]
    folds = folds_of(lines).tolist()
    places = np.flatnonzero((tokens["kind"] != KINDS["edge"]) & (tokens["kind"] < KINDS["address"]))
    firsts = np.searchsorted(text.token_starts, tokens["start"][places])
    ends = np.searchsorted(text.token_starts, tokens["end"][places])
    examples, separate = [], set()
    for place, first, end in zip(places.tolist(), firsts.tolist(), ends.tolist(), strict=True):
        form = "".join(forms[first:end])
        if end - first == 1:
            words, word_tags = tuple(map(folded, multiwords[first] or [form])), tags[first]
        else:
            words, word_tags = tuple(forms[first:end]), [each[0] for each in tags[first:end]]
            separate.add(place)
        if len(words) <= MOST_WORDS and all(map(is_word, (form, *words))):
            examples.append(TokenExample(place, folds[first], form, words, word_tags))
    return examples, separate


def _outgrows_suffixes(counts: dict[str, Counter[_Reading]], suffixes: _Rules) -> bool:
    """Whether the faster suffix rules would fail on many unseen multiword tokens. Forms that were
    seen once serve as the estimate."""
    rare = [
        (form, reading.words)
        for form, readings in counts.items()
        for reading in readings
        if readings.total() == 1 and len(reading.words) > 1 and not reading.separate
    ]
    missed = sum(_cut(form, suffixes) != words for form, words in rare)
    return missed >= max(_LEAST_MISSED, _MISSED_SHARE * len(rare))


def _suffix_rules(usual: dict[str, _Reading]) -> tuple[_Rules, dict[str, float]]:
    """Return the rules, and for each clitic the share of forms ending so that it is cut from."""
    clitics = {
        form: reading.words[-1]
        for form, reading in usual.items()
        if len(reading.words) > 1 and "".join(reading.words) == form
    }
    candidates = {
        (form[-len(clitic) - context :], clitic)
        for form, clitic in clitics.items()
        for context in range(_CONTEXT + 1)
    }
    matches: dict[str, list[str]] = {suffix: [] for suffix, _ in candidates}
    for form in usual:
        for start in range(1, len(form)):
            if form[start:] in matches:
                matches[form[start:]].append(form)
    rules: _Rules = {}
    shares = {}
    for suffix, clitic in sorted(candidates, key=lambda pair: (len(pair[0]), pair)):
        hits = [form for form in matches[suffix] if clitics.get(form) == clitic]
        share = len(hits) / max(len(matches[suffix]), 1)
        if suffix == clitic:
            shares[clitic] = share
        # Letters alone end many words by chance. An apostrophe is evidence in itself.
        marked = "'" in clitic[:-1]
        proven = share > 0.6 if marked else share > 0.8 and len(hits) >= 4
        if proven and _cut("_" + suffix, rules)[-1] != clitic:
            rules[suffix] = {"cut": len(clitic), "separate": usual[hits[0]].separate}
    return rules, shares


def _cut(form: str, suffixes: _Rules) -> tuple[str, ...]:
    """Return the words that the suffix rules make of a form."""
    for start in range(1, len(form)):
        if rule := suffixes.get(form[start:]):
            end = len(form) - rule["cut"]
            return (*_cut(form[:end], suffixes), form[end:]) if rule["cut"] else (form,)
    return (form,)


def _choose(
    form: str,
    readings: Counter[_Reading],
    suffixes: _Rules,
    shares: dict[str, float],
    misspells_clitics: bool,
) -> tuple[_Reading, bool]:
    """Return the reading to store, and whether the context must decide."""
    whole = _Reading((form,))
    by_rule = _Reading(_cut(form, suffixes))
    split = next((reading for reading, _ in readings.most_common() if reading != whole), None)
    if split is None:
        # A few annotation errors must not overrule a suffix rule, but a form such as "80's" is no
        # error.
        needed = 5 if form.replace("'", "").isalpha() else 2
        return (whole if readings[whole] >= needed else by_rule), False
    count = readings[split]
    share = count / (count + readings[whole])
    if not split.separate and min(count, readings[whole]) >= 5 and 0.05 < share < 0.95:
        return split, True
    # The table folds digits to 0, so words that differ from their token could not be restored.
    if share < 0.5 or ("0" in form and "".join(split.words) != form):
        return whole, False
    if not (misspells_clitics or split.separate):
        return split, False
    # Slips such as "the bakers shop" must not split every "bakers". The rarer it is for the
    # ending to be a word, the more often the form must have been seen.
    ending = shares.get(split.words[-1], 1) if "".join(split.words) == form else 1
    needed = 1 if ending > 0.1 else 2 if ending > 0.02 or len(split.words[-1]) > 1 else 5
    return (split if count >= needed + 2 * split.separate else by_rule), False
