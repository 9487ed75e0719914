"""Chooses a model's words, tags and labels from a corpus."""

import dataclasses
import functools
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from srcy._core.text.lexicon import word_key
from srcy.errors import SettingError
from srcy.grammar.actions import Action, ArcStandard, ShiftReduce
from srcy.model.lemmas import UNCHANGED, find_rule
from srcy.model.vocabulary import NO_TAG, Classes, Vocabulary, entity_classes, tag_key
from srcy.training.contractions import learn_contractions
from srcy.training.corpus import Corpus
from srcy.training.lexicon import build_lexicon, read_lexicon

# A tag or FEATS value rarer than this is left out. In a treebank of usual size, none is.
_RARE = 1 / 250_000
_RARE_ALONE = 1 / 5000
# Rarer lemma rules serve only their own words, which the dictionary holds.
_MIN_RULE_COUNT = 3
_MAX_FORMS = 20_000

_ARCS = ArcStandard.LEFT_ARC, ArcStandard.RIGHT_ARC
_JOINS = ShiftReduce.LEFT, ShiftReduce.RIGHT
_NONE = Classes((), 0)
_EMPTY = Vocabulary([], [], [], _NONE, _NONE, _NONE, _NONE, _NONE)


def build_vocabulary(
    corpus: Corpus, base: Vocabulary | None = None, encoding: str = "utf-8"
) -> Vocabulary:
    """The corpus's vocabulary. With `base`, all of that is kept and only what is new is added."""
    base = base or _EMPTY
    forms = counts(corpus, "forms")
    tag_pairs = _tag_pairs(counts(corpus, "tags"), base.tag_pairs)
    upos = sorted({pair[0] for pair in tag_pairs})

    def by_upos(pairs: Iterable[tuple[str, str]], old: Classes, default: str) -> Classes:
        """Every UPOS gets at least one label."""
        every = {*pairs, *((base.upos[kind], label) for kind, label in old.pairs)}
        covered = {name for name, _ in every}
        every |= {(name, default) for name in upos if every and name not in covered}
        return Classes([(upos.index(name), x) for name, x in every if name in upos], len(upos))

    rules, lemmas = _lemmas(counts(corpus, "lemmas"), tag_pairs, corpus.config.lemma_edits)
    by_frequency = [form for form, _ in forms.most_common()]
    arcs = {*corpus.dependencies, *base.dependencies.pairs}
    phrases = {*corpus.constituents, *base.constituents.pairs}
    flat = corpus.config.output == "flat"  # has both arcs for every label, as in the paper
    vocabulary = Vocabulary(
        forms=list(dict.fromkeys([*base.forms, *by_frequency]))[:_MAX_FORMS],
        words=base.words + _new_words(forms, base.words, corpus.config.vocabulary),
        upos=upos,
        tags=by_upos(tag_pairs, _NONE, NO_TAG),
        feats=by_upos(_common(counts(corpus, "feats")), base.feats, "_"),
        lemma_rules=by_upos(rules, base.lemma_rules, UNCHANGED),
        dependencies=Classes(_completed(arcs, _ARCS, "dep", flat), len(ArcStandard)),
        constituents=Classes(_completed(phrases, _JOINS, "X", False), len(ShiftReduce)),
        lemmas={
            key: base.lemmas.get(key, {}) | lemmas.get(key, {})
            for key in sorted({*base.lemmas, *lemmas})
        },
        head_rules=corpus.head_rules.text if corpus.config.constituent_features else "",
        lexicon=base.lexicon,
        lemma_exceptions=base.lemma_exceptions,
        entities=entity_classes(
            base.entity_labels | {tag[2:] for tag in corpus.entities if tag.startswith("B-")}
        ),
    )
    return with_lexicon(vocabulary, corpus, encoding)


def with_lexicon(vocabulary: Vocabulary, corpus: Corpus, encoding: str = "utf-8") -> Vocabulary:
    """Adds to the lexicon its own lemmas, the corpus's contractions and the setting's file."""
    path = corpus.config.lexicon
    if not vocabulary.lemma_rules:
        if path:
            raise SettingError(
                "lexicon is of no use to a model that learns no lemmas: that needs a treebank "
                "with lemmas, and the preset fast or accurate"
            )
        return vocabulary
    entries = read_lexicon(path, vocabulary.upos, encoding) if path else []
    # Fine-tuning data seldom has enough of a contraction to improve on what was learned.
    old = vocabulary.lexicon.contractions if vocabulary.lexicon else []
    taken = {(entry["upos"], form) for entry in old for form in entry["forms"]}
    seen = counts(corpus, "lemmas")
    unlearned = Counter({item: n for item, n in seen.items() if (item[0], item[2]) not in taken})
    contractions = old + learn_contractions(corpus, unlearned, vocabulary)
    lexicon = build_lexicon(vocabulary, entries, contractions, corpus.config.lemma_edits)
    return dataclasses.replace(vocabulary, lexicon=lexicon)


def counts(corpus: Corpus, column: str) -> Counter[Any]:
    numbering = getattr(corpus, column)
    totals = np.bincount(corpus.joined(column), minlength=len(numbering)).tolist()
    return +Counter(dict(zip(numbering, totals, strict=True)))


def _common(values: Counter[Any]) -> list[Any]:
    floor = _RARE * values.total()
    return [value for value, count in values.items() if count >= floor]


def _new_words(forms: Counter[str], known: list[str], limit: int) -> list[str]:
    """The commonest spelling of each word seen twice. The rest teach the unknown word."""
    totals: Counter[int] = Counter()
    spelling: dict[int, str] = {}
    for form, count in forms.most_common():
        key = word_key(form)
        totals[key] += count
        spelling.setdefault(key, form)
    old = set(map(word_key, known))
    return [spelling[key] for key, n in totals.most_common(limit) if n > 1 and key not in old]


def _tag_pairs(seen: Counter[tuple[str, str]], old: list[tuple[str, str]]) -> set[tuple[str, str]]:
    """The common pairs of UPOS and XPOS, and enough others that every tag seen is in one."""
    pairs = {pair for pair in _common(seen) if NO_TAG not in pair} | set(old)
    for (upos, xpos), _ in seen.most_common():
        if NO_TAG not in (upos, xpos) and not all(
            any(pair[side] == tag for pair in pairs) for side, tag in enumerate((upos, xpos))
        ):
            pairs.add((upos, xpos))
    # No sentence shows which tags of the other kind these go with, so all combinations become
    # classes. A rare tag is not worth that many, and is paired with one placeholder.
    known = [{pair[side] for pair in (*pairs, *seen)} - {NO_TAG} for side in (0, 1)]
    covered = [{pair[side] for pair in pairs} for side in (0, 1)]
    stand_ins = "X" if known[0] else NO_TAG, NO_TAG
    for pair, count in seen.items():
        for side, other in ((0, 1), (1, 0)):
            if pair[side] != NO_TAG and pair[side] not in covered[side]:
                common = known[other] and count >= _RARE_ALONE * seen.total()
                for partner in known[other] if common else [stand_ins[other]]:
                    pairs.add((partner, pair[1]) if side else (pair[0], partner))
    return pairs or {(NO_TAG, NO_TAG)}


def _lemmas(
    seen: Counter[tuple[str, str, str, str]], tag_pairs: set[tuple[str, str]], edits: bool
) -> tuple[list[tuple[str, str]], dict[str, dict[str, str]]]:
    """The rules of each UPOS, and the commonest lemma of each form with each tag."""

    @functools.cache
    def keys(upos: str, xpos: str) -> list[str]:
        """A word with only one of its tags stands for every pair that has that one."""
        return [tag_key(u, x) for u, x in tag_pairs if upos in (u, NO_TAG) and xpos in (x, NO_TAG)]

    rules: Counter[tuple[str, str]] = Counter()
    dictionary: dict[str, dict[str, str]] = defaultdict(dict)
    for (upos, xpos, form, lemma), count in seen.most_common():
        if has_lemma(form, lemma):
            rules[upos, find_rule(form, lemma, edits)] += count
            for key in keys(upos, xpos):
                dictionary[key].setdefault(form, lemma)
    return [rule for rule, n in rules.items() if n >= _MIN_RULE_COUNT] or [*rules], dictionary


def has_lemma(form: str, lemma: str) -> bool:
    return lemma != "_" or form == "_"


def _completed(
    actions: set[Action], joins: Sequence[int], default: str, whole: bool
) -> set[Action]:
    """Adds actions: a reduce type that was never seen (with `whole`, every one) gets every reduce
    label."""
    labels = {label for kind, label in actions if kind in joins} or {default}
    seen = {kind for kind, _ in actions}
    lacking = [kind for kind in joins if actions and (whole or kind not in seen)]
    return actions.union(itertools.product(lacking, labels))
