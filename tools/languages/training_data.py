"""What a language's model learns from: its treebank, its entities, and model-labelled text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from pathlib import Path
from random import Random

from labeller import standoff
from labeller.alterations import altered_copies, no_stop
from labeller.sources import with_text
from teachers.labels import labels_file, source_text, sources

from srcy import Sentence
from srcy.training.treebanks import Treebank

from . import entity_sets, lemma_lists
from .first_tokenizer import first_tokenizer
from .lemmas import Lemmas
from .recipes import Recipe
from .second_person import second_person_copies
from .simplified import simplified_copies
from .widths import with_both_widths

# The names of the sets that are not gold, and so teach no restrictions.
NOT_GOLD = "labels copies"
# The share of sentences that also come in another case or without punctuation, and the share of
# those that teach no tokenizer that lose their last stop.
_ALTERED_GOLD, _ALTERED, _UNSTOPPED = 0.3, 0.04, 0.15
_ENTITY_WORDS = 120_000  # in an epoch, from a set of entities that has no trees
_MARK = re.compile("[—–«»“”„‘’…]+")
_KATAKANA = re.compile("[ァ-ヺー]+")
_ENDED = re.compile(r"[.!?…。！？]\W*$")


@dataclass
class TrainingData:
    """The same fields always give the same sentences."""

    recipe: Recipe
    data: Path
    labels: Path
    runs: Path

    def gold(self, part: str) -> tuple[list[Sentence], list[Sentence]]:
        """The treebank, and any other sentences with entities."""
        tokenizer = first_tokenizer(self.recipe, self.data, self.runs)
        return entity_sets.gold(self.recipe, self.data, part, tokenizer)

    @cached_property
    def _train(self) -> tuple[list[Sentence], list[Sentence]]:
        return self.gold("train")

    @cached_property
    def _labelled(self) -> list[Sentence]:
        return list(chain.from_iterable(map(self._read, sources(self.data, self.recipe).items())))

    @cached_property
    def lemmas(self) -> Lemmas:
        name, language = self.recipe.lemma_list, self.recipe.language
        listed = getattr(lemma_lists, name)(language) if name else iter(())
        return Lemmas(self._train[0], self._labelled, listed)

    @cached_property
    def treebanks(self) -> list[Treebank]:
        recipe, (treebank, named), labelled = self.recipe, self._train, self._labelled
        for sentence in labelled if recipe.cased else ():
            self.lemmas.add(sentence)
            _mend_marks(sentence)
            recipe.bring_into_line(sentence)
        chance = Random(0)
        labelled = [
            no_stop(s) if not s.text and chance.random() < _UNSTOPPED else s for s in labelled
        ]
        if not recipe.spaces:
            treebank, labelled = with_both_widths(treebank), with_both_widths(labelled)
        if recipe.simplified:
            treebank = [*treebank, *simplified_copies(treebank)]
            labelled = [*labelled, *simplified_copies(labelled)]
        share = 0.5 if recipe.simplified else 1
        copies = [
            *altered_copies(treebank, _ALTERED_GOLD, chance),
            *altered_copies(labelled, _ALTERED, chance),
            *(second_person_copies(treebank) if recipe.second_person else ()),
        ]
        sets = [
            Treebank("treebank", treebank, recipe.weight * share),
            Treebank("labels", labelled, share),
            Treebank("copies", copies, share),
        ]
        if size := sum(len(sentence.words) for sentence in named):
            sets.append(Treebank("entities", named, _ENTITY_WORDS / size))
        return sets

    def _read(self, source: tuple[str, Path]) -> Iterator[Sentence]:
        """A sentence has its `text` if that can teach the tokenizer."""
        name, path = source
        text, short = source_text(path), name.partition("/")[2]
        is_as_written = not (short.startswith("extra-") or short in self.recipe.not_as_written)
        has_ended = False
        passages = standoff.passages(labels_file(name, self.labels), text)
        for number, (start, sentence) in enumerate(passages):
            if self.recipe.segmenter == "mecab" and _has_a_cut_name(sentence):
                continue
            if is_as_written and number % self.recipe.tokenizer_step == 0:
                with_text(sentence, text, start)
                # Paragraphs run on, so that a text of single sentences shows where they end.
                sentence.comments = [] if has_ended else ["# newpar"]
                has_ended = bool(_ENDED.search(sentence.text or ""))
            yield sentence


def _has_a_cut_name(sentence: Sentence) -> bool:
    """MeCab cuts an unknown name in katakana into pieces that it knows."""
    tagged = zip(sentence.words, sentence.upos or (), strict=True)
    is_name = (upos == "PROPN" and bool(_KATAKANA.fullmatch(word)) for word, upos in tagged)
    return any(map(all, pairwise(is_name)))


def _mend_marks(sentence: Sentence) -> None:
    """The teacher takes a dash or a quote that its treebank lacks for a symbol."""
    upos, heads, labels = sentence.upos, sentence.heads, sentence.deprels
    assert upos and heads and labels and sentence.feats
    for at, word in enumerate(sentence.words):
        if _MARK.fullmatch(word) and heads[at] and at + 1 not in heads:
            if upos[at] != "PUNCT" and sentence.xpos:
                sentence.xpos[at] = "_"
            upos[at], labels[at], sentence.feats[at] = "PUNCT", "punct", "_"
