"""Learns which lemma a contraction such as `'s` has, from its context.

A treebank has few `'s` that mean `have`, but each `has` and `is` stands where one could. So the
full forms are examples too, even in text that has tags and no lemmas.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
import scipy.sparse

from srcy._core.pipeline.contractions import Contexts
from srcy._core.text.casing import straightened
from srcy.model.lemma_lexicon import Contraction
from srcy.model.vocabulary import Vocabulary, tag_key
from srcy.training.corpus import Corpus
from srcy.training.linear import softmax_regression

_LEAST_COUNT = 4  # of each lemma of a contraction
_LEAST_FEATURE_COUNT = 2
# The weights of an example: the contraction itself, a full form after a word that the contraction
# follows too, and any other full form.
_CONTRACTED, _ALIKE, _OTHER = 5.0, 1.0, 0.3
_UNITS = 16  # of a stored weight, in one of log-odds
_LEAST_WEIGHT = 3

Seen = Counter[tuple[str, str, str, str]]  # UPOS, XPOS, form, lemma


def learn_contractions(corpus: Corpus, seen: Seen, vocabulary: Vocabulary) -> list[Contraction]:
    """One for each form that has an apostrophe and a letter, and several lemmas in one UPOS."""
    groups: dict[tuple[str, str], Seen] = defaultdict(Counter)
    for item, count in seen.items():
        plain = straightened(item[2]).lower()
        if item[0] in vocabulary.upos and item[3] != "_" and any(map(str.isalpha, plain)):
            # People leave the apostrophe out.
            groups[item[0], plain.replace("'", "")][item] = count
    contractions = []
    for (upos, _), group in sorted(groups.items()):
        totals: Counter[str] = Counter()
        for (_, _, form, lemma), count in group.items():
            totals[lemma] += count * ("'" in straightened(form))
        lemmas = [lemma for lemma, count in totals.most_common() if count >= _LEAST_COUNT]
        if len(set(map(str.lower, lemmas))) > 1:
            uses = [item for item in group if item[3] in lemmas]
            forms = {form for _, _, form, _ in uses}
            forms |= {straightened(form).lower() for form in forms}
            keys = {tag_key(upos, xpos) for _, xpos, _, _ in uses}
            examples = list(_examples(corpus, vocabulary, keys, forms, lemmas))
            weights = _fitted(examples, len(lemmas))
            contractions.append(
                Contraction(upos=upos, forms=sorted(forms), lemmas=lemmas, weights=weights)
            )
    return contractions


def _examples(
    corpus: Corpus, vocabulary: Vocabulary, keys: set[str], forms: set[str], lemmas: list[str]
) -> Iterator[tuple[list[int], int, float]]:
    """The features, lemma and weight of each word that has one of these tags and lemmas."""
    spellings, tags, gold = corpus.forms.in_order, corpus.tags.in_order, corpus.lemmas.in_order
    numbers = {pair: number for number, pair in enumerate(vocabulary.tag_pairs, 1)}
    model_tags = np.array([numbers.get(pair, 0) for pair in tags], np.int32)
    wanted = np.array([tag_key(*pair) in keys for pair in tags])
    contexts = Contexts(vocabulary.tag_pairs)
    found = []
    for example in corpus.examples:
        for place in wanted[example.tags].nonzero()[0].tolist():
            form = spellings[example.forms[place]]
            if example.lemmas is not None:
                lemma = gold[example.lemmas[place]][3]
            else:
                known = vocabulary.lemmas.get(tag_key(*tags[example.tags[place]]), {})
                lemma = "" if form in forms else known.get(form, "")
            if lemma in lemmas:
                words = [spellings[number] for number in example.forms.tolist()]
                features = contexts.features(words, model_tags[example.tags], place)
                before = words[place - 1].lower() if place else ""
                found.append((features, lemmas.index(lemma), form in forms, before))
    hosts = {before for _, _, contracted, before in found if contracted}
    for features, choice, contracted, before in found:
        yield features, choice, _CONTRACTED if contracted else _ALIKE if before in hosts else _OTHER


def _fitted(examples: list[tuple[list[int], int, float]], n_lemmas: int) -> list[list[int]]:
    """A softmax regression in which the first lemma scores 0, as a Contraction holds it."""
    features, choices, weights = map(np.array, zip(*examples, strict=True))
    names, columns, counts = np.unique(features.ravel(), return_inverse=True, return_counts=True)
    rows = np.repeat(np.arange(len(examples)), features.shape[1])
    kept = counts >= _LEAST_FEATURE_COUNT
    inputs = scipy.sparse.csr_array((np.ones(len(rows)), (rows, columns)))[:, kept]
    best = softmax_regression(inputs, choices, n_lemmas, weights)
    stored: list[list[int]] = [[]]
    for row in np.rint(best * _UNITS).astype(np.int64):
        large = abs(row) >= _LEAST_WEIGHT
        stored.append(np.column_stack([names[kept][large], row[large]]).ravel().tolist())
    return stored
