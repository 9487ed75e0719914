"""Training sentences as compact examples. The `Sentence` objects are dropped as they are read."""

import json
import logging
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatch
from typing import TypeVar

import numpy as np

from srcy._core.transitions.arc_standard import SWAPS_PER_WORD
from srcy.errors import InputError
from srcy.grammar.actions import Action
from srcy.grammar.entities import OUTSIDE
from srcy.grammar.head_rules import HeadRules
from srcy.grammar.projective import projectivize
from srcy.model.arrays import Ids
from srcy.model.config import Config
from srcy.model.container import checksum
from srcy.model.model import Model
from srcy.model.vocabulary import NO_TAG
from srcy.parser.annotator import Annotator
from srcy.parser.batching import sized_batches
from srcy.parser.inputs import check_length
from srcy.sentence import Sentence
from srcy.sentence.building import unchecked
from srcy.sentence.checks import check_tree, error_in
from srcy.sentence.entities import entity_tags
from srcy.sentence.fields import detokenized
from srcy.training.cooccurrences import Cooccurrences
from srcy.training.enhancement import Graphs
from srcy.training.functions.sample import TaggedTreebank
from srcy.training.oracles import TooManySwapsError, arc_standard_oracle, shift_reduce_oracle
from srcy.training.text_sample import TextSample, holds_several
from srcy.training.tokenizer.text import has_text

_Key = TypeVar("_Key", bound=Hashable)

COLUMNS = ("forms", "tags", "feats", "lemmas", "dependencies", "constituents", "entities")
# In a treebank of tweets or paragraphs, over this share of the "sentences" hold several.
_SEVERAL = 0.15
_LAYER_COLUMNS = {"morphology" if name == "feats" else name: name for name in COLUMNS[1:]}


class Numbering(dict[_Key, int]):
    """Numbers values in the order in which they are first seen."""

    def __init__(self) -> None:
        self.in_order: list[_Key] = []

    def __missing__(self, key: _Key) -> int:
        self.in_order.append(key)
        number = self[key] = len(self)
        return number

    def ids(self, keys: Iterable[_Key]) -> Ids:
        return np.fromiter(map(self.__getitem__, keys), np.int32)


@dataclass(slots=True)
class Example:
    """A sentence as arrays of the corpus's ids: one for each word, or for a parser one for each
    action."""

    forms: Ids
    tags: Ids
    weight: float
    feats: Ids | None = None
    lemmas: Ids | None = None
    dependencies: Ids | None = None
    constituents: Ids | None = None
    entities: Ids | None = None
    predicted_tags: Ids | None = None  # the model's tag numbers, from jackknifing


@dataclass
class Corpus:
    config: Config
    head_rules: HeadRules
    examples: list[Example] = field(default_factory=list)
    forms: Numbering[str] = field(default_factory=Numbering)
    tags: Numbering[tuple[str, str]] = field(default_factory=Numbering)  # UPOS, XPOS
    feats: Numbering[tuple[str, str]] = field(default_factory=Numbering)  # UPOS, FEATS
    # UPOS, XPOS, form, lemma
    lemmas: Numbering[tuple[str, str, str, str]] = field(default_factory=Numbering)
    dependencies: Numbering[Action] = field(default_factory=Numbering)
    constituents: Numbering[Action] = field(default_factory=Numbering)
    # BIO tags. "O PER LOC" is outside any entity of a treebank that has only those labels.
    entities: Numbering[str] = field(default_factory=Numbering)
    graphs: Graphs = field(default_factory=Graphs)  # with `enhanced`
    # Sentences that show how running text is split, and the number whose text does not.
    text_sample: TextSample = field(default_factory=TextSample)
    n_misaligned: int = 0
    cooccurrences: Cooccurrences = field(default_factory=Cooccurrences)  # in the gold sentences
    tagged: list[TaggedTreebank] = field(default_factory=list)  # with `functions`
    # Examples that have one kind of tree, by that kind and their forms.
    _single: dict[tuple[bool, bytes], deque[Example]] = field(default_factory=dict)

    def add(
        self,
        name: str,
        sentences: Iterable[Sentence],
        weight: float,
        on_error: Callable[[InputError], object],
    ) -> None:
        """Add one treebank. A sentence that has come before with the other kind of tree
        merges into that example, which takes the greater weight."""
        examples, tagged = [], TaggedTreebank(weight)
        n_lifted = n_misaligned = n_several = 0
        n_sampled = self.text_sample.n_seen
        is_gold = not any(fnmatch(name, pattern) for pattern in self.config.model_labelled.split())
        for sentence in sentences:
            if not sentence.words:
                continue
            try:
                example, lifted = self._example(sentence, weight)
            except InputError as error:
                on_error(error)
                continue
            examples.append(example)
            n_lifted += lifted
            if self.config.functions and example.constituents is not None and sentence.tree:
                tagged.add(sentence.tree)
            if is_gold and self.config.restrictions and example.dependencies is not None:
                self.cooccurrences.add(sentence)
            if is_gold and self.config.enhanced and example.dependencies is not None:
                self.graphs.add(sentence)
            # A file of entities alone does not show its multiword tokens.
            has_tokens = example.entities is None or sentence.upos or sentence.heads
            if not (self.config.tokenizer and sentence.text and has_tokens):
                continue
            # Comparing with the text that the tokens make is quicker than aligning them, and
            # usually enough.
            if detokenized(sentence) == sentence.text or has_text(sentence):
                self.text_sample.add(sentence)
                n_several += holds_several(sentence)
            elif (n_misaligned := n_misaligned + 1) == 1:
                misaligned = error_in(sentence, "`# text` does not match the tokens")
        if n_several > _SEVERAL * (self.text_sample.n_seen - n_sampled):
            logging.getLogger("srcy").info(
                "%s: %d sentences hold several, as tweets do: the tokenizer leaves those out",
                *(name, n_several),
            )
            self.text_sample.drop_several(n_sampled)
        if n_misaligned:
            self.n_misaligned += n_misaligned
            logging.getLogger("srcy").warning(
                "%s, in %d of %d sentences from this one on: the tokenizer leaves them out",
                *(misaligned, n_misaligned, len(examples)),
            )
        if tagged.tags:
            self.tagged.append(tagged)
        self._fill_blank_feats(examples)
        self._settle_entities(examples)
        for example in examples:
            if self._merge(example):
                continue
            self.examples.append(example)
            if (example.dependencies is None) != (example.constituents is None):
                key = example.constituents is None, example.forms.tobytes()
                self._single.setdefault(key, deque()).append(example)
        if n_lifted:
            advice = "they cross too often" if self.config.swap else "set swap=true to keep them"
            logging.getLogger("srcy").warning(
                "%s: changed %d of %d trees by lifting their non-projective (crossing) arcs: %s",
                *(name, n_lifted, len(examples), advice),
            )

    def add_missing_layers(self, model: Model) -> list[str]:
        """Give every example the model's own analysis in each layer that none of them has.

        The layers share their vectors, so one that is not trained gets worse as the others learn.
        Returns those layers.
        """
        layers = [
            layer
            for layer, column in _LAYER_COLUMNS.items()
            if layer in model.layers and not getattr(self, column)
        ]
        forms, tags = self.forms.in_order, self.tags.in_order
        if _tag_columns(model.vocabulary.tag_pairs) - _tag_columns(tags):
            layers.insert(0, "tags")
        if not layers:
            return []
        logging.getLogger("srcy").info("the starting model supplies %s", ", ".join(layers))
        annotator = Annotator(model, ["tags", *layers])
        known = set(model.vocabulary.constituents.pairs)
        for batch in sized_batches(self.examples, lambda example: len(example.forms)):
            sentences = [unchecked([forms[i] for i in example.forms]) for example in batch]
            for example, sentence in zip(batch, sentences, strict=True):
                sentence.upos, sentence.xpos = ([tags[i][k] for i in example.tags] for k in (0, 1))
            annotator.annotate(sentences, keep_tags=True)
            for example, sentence in zip(batch, sentences, strict=True):
                # Binarised by the head rules, a tree may need an action that the model lacks.
                if sentence.tree and not known >= {
                    *shift_reduce_oracle(sentence.tree, self.head_rules)
                }:
                    sentence.tree = None
                supplied, _ = self._example(sentence, example.weight)
                for column in (_LAYER_COLUMNS[layer] for layer in layers):
                    setattr(example, column, getattr(supplied, column))
        return layers

    def joined(self, column: str) -> Ids:
        """One column of all the examples that have it, end to end."""
        parts = [ids for example in self.examples if (ids := getattr(example, column)) is not None]
        return np.concatenate([np.empty(0, np.int32), *parts])

    def fingerprint(self, columns: Sequence[str] = COLUMNS) -> str:
        columns = [column for column in columns if column != "entities" or self.entities]
        arrays = {column: self.joined(column) for column in columns}
        sizes = np.array([(len(example.forms), example.weight) for example in self.examples])
        names = json.dumps([getattr(self, column).in_order for column in columns])
        return checksum(
            {**arrays, "sizes": sizes, "names": np.frombuffer(names.encode(), np.uint8)}
        )

    def _example(self, sentence: Sentence, weight: float) -> tuple[Example, bool]:
        check_length(sentence)
        config, words = self.config, sentence.words
        arcs, lifted = None, False
        if config.dependency_features and sentence.heads is not None:
            arcs, lifted = self._arc_actions(sentence)
        blank = [NO_TAG] * len(words)
        upos, xpos = sentence.upos or blank, sentence.xpos or blank
        if sentence.tree is not None and sentence.xpos is None and sentence.upos is None:
            xpos = [node.label for node in sentence.tree.walk() if node.word is not None]
        example = Example(
            self.forms.ids(words), self.tags.ids(zip(upos, xpos, strict=True)), weight
        )
        if arcs is not None:
            example.dependencies = self.dependencies.ids(arcs)
        if config.constituent_features and sentence.tree is not None:
            actions = shift_reduce_oracle(sentence.tree, self.head_rules)
            example.constituents = self.constituents.ids(actions)
        if config.morphology_features and sentence.feats is not None:
            example.feats = self.feats.ids(zip(upos, sentence.feats, strict=True))
        if config.morphology_features and sentence.lemmas is not None:
            lemmas = _of_parts(sentence) if config.restrictions else sentence.lemmas
            example.lemmas = self.lemmas.ids(zip(upos, xpos, words, lemmas, strict=True))
        if config.morphology_features and config.entities and (tags := entity_tags(sentence)):
            example.entities = self.entities.ids(tags)
        return example, lifted

    def _arc_actions(self, sentence: Sentence) -> tuple[list[Action], bool]:
        check_tree(sentence)
        heads, deprels = sentence.heads, sentence.deprels
        assert heads is not None and deprels is not None
        if deprels.count("root") > (deprels[heads.index(0)] == "root"):
            raise error_in(sentence, "a word that has a head is labelled `root`: relabel it")
        max_swaps = self.config.swap * SWAPS_PER_WORD * len(heads)
        try:
            return arc_standard_oracle(heads, deprels, max_swaps), False
        except TooManySwapsError:
            return arc_standard_oracle(projectivize(heads), deprels), True

    def _fill_blank_feats(self, examples: list[Example]) -> None:
        """In a treebank with FEATS, a tagged sentence whose column is all `_` truly has none."""
        if any(example.feats is not None for example in examples):
            tags = self.tags.in_order
            for example in examples:
                if example.feats is None and example.dependencies is not None:
                    example.feats = self.feats.ids((tags[tag][0], "_") for tag in example.tags)

    def _settle_entities(self, examples: list[Example]) -> None:
        """A word outside a treebank's entities may be in one of a label that the treebank lacks.

        In CoNLL-U, a sentence with no entity has no note. So one that lacks the layer has none,
        unless others say that they have none: then nobody has labelled it.
        """
        if not (
            labelled := [example.entities for example in examples if example.entities is not None]
        ):
            return
        tags = [self.entities.in_order[tag] for tag in np.unique(np.concatenate(labelled))]
        plain = self.entities[OUTSIDE]
        outside = self.entities[" ".join([OUTSIDE, *sorted({tag[2:] for tag in tags} - {""})])]
        says_none = any((ids == plain).all() for ids in labelled)
        for example in examples:
            if example.entities is not None:
                example.entities[example.entities == plain] = outside
            elif not says_none:
                example.entities = np.full_like(example.forms, outside)

    def _merge(self, example: Example) -> bool:
        has_arcs = example.dependencies is not None
        if has_arcs == (example.constituents is not None):
            return False
        partners = self._single.get((not has_arcs, example.forms.tobytes()))
        if not partners:
            return False
        partner = partners.popleft()
        partner.weight = max(partner.weight, example.weight)
        arcs, tree = (example, partner) if has_arcs else (partner, example)
        # Prefer CoNLL-U's tags, but take XPOS from the tree's preterminals if CoNLL-U has none.
        tags, names = arcs.tags, self.tags.in_order
        if all(names[tag][1] == NO_TAG for tag in tags):
            both = zip(tags, tree.tags, strict=True)
            tags = self.tags.ids([(names[one][0], names[other][1]) for one, other in both])
        partner.tags, partner.feats, partner.lemmas = tags, arcs.feats, arcs.lemmas
        partner.dependencies, partner.constituents = arcs.dependencies, tree.constituents
        partner.entities = tree.entities if arcs.entities is None else arcs.entities
        return True


def _tag_columns(pairs: Iterable[tuple[str, str]]) -> set[int]:
    """The tag columns that any pair has: 0 for UPOS, and 1 for XPOS."""
    return {column for pair in pairs for column in (0, 1) if pair[column] != NO_TAG}


def _of_parts(sentence: Sentence) -> list[str]:
    """The lemmas, but the first part of a word that was typed in pieces is its own lemma.

    UD gives that part the lemma of the whole, and the others `goeswith`, which restrictions bar.
    """
    lemmas, labels = list(sentence.lemmas or ()), sentence.deprels or ()
    if "goeswith" in labels:
        for head, label in zip(sentence.heads or (), labels, strict=False):
            if label == "goeswith" and head:
                lemmas[head - 1] = sentence.words[head - 1]
    return lemmas
