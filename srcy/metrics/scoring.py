"""One pass over gold and predicted sentences, for every score that applies to them."""

import os
from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from srcy.errors import SettingError, SrcyError
from srcy.metrics.alignment import aligned
from srcy.metrics.attachment import AttachmentScorer
from srcy.metrics.brackets import BracketScorer
from srcy.metrics.counts import Breakdown, Ratio
from srcy.metrics.enhanced import EnhancedScorer
from srcy.metrics.entities import EntityScorer
from srcy.metrics.functions import FunctionScorer
from srcy.metrics.passages import Passage, paired
from srcy.metrics.segmentation import SegmentationScorer
from srcy.metrics.tags import TAG_LAYERS, TagScorer
from srcy.sentence import Sentence


def score(
    gold: Iterable[Sentence],
    predicted: Iterable[Sentence],
    *,
    punctuation: bool = True,
    by: str | None = None,
    raw: bool = False,
    subtypes: bool = False,
    crossing: bool = False,
) -> dict[str, Any]:
    """Score predicted sentences against gold ones, as EVALB and the official UD scorer do.

    Args:
        gold: The right sentences, such as `srcy.read(path)`.
        predicted: The same sentences and words, in the same order.
        punctuation: If false, `uas` and `las` leave out the words that gold tags mark as
            punctuation.
        by: `"label"` or `"length"` adds `by_label` or `by_length`, which holds a table for
            `"constituents"` and one for `"dependencies"`, as far as they apply. `by_label`
            also has one for `"functions"` and one for `"entities"`.
        raw: If true, the two sides need only spell the same text. Their words are aligned, and
            `words` and `sentences` score the segmentation.
        subtypes: If true, `las` and `by_label` tell `nsubj:pass` from `nsubj`.
        crossing: If true, adds `crossing`, the mean number of crossing brackets in a sentence, and
            the percentages `no_crossing` and `two_or_less_crossing`.

    Returns:
        Unrounded percentages for the layers that both sides have: `f1`, `precision`, `recall` and
        `exact` for constituents, `functions` for the F1 of function tags on correct phrases, `uas`
        and `las` for dependencies, `upos`, `xpos`, `feats` and `lemmas`, `elas` for enhanced
        dependencies, and `entities` for the F1 of those whose labels the gold has.

    Raises:
        SrcyError: If the two sides have other sentences or words, share no layer, or only some
            predictions have a tree; or if `by` is unknown.
        TypeError: If a side is a path, or is not made of sentences.

    Examples:
        >>> words = ["Dogs", "bark"]
        >>> gold = srcy.Sentence(words, heads=[2, 0], deprels=["nsubj", "root"])
        >>> predicted = srcy.Sentence(words, heads=[2, 0], deprels=["obj", "root"])
        >>> srcy.score([gold], [predicted])
        {'uas': 100.0, 'las': 50.0}
    """
    for side in (gold, predicted):
        if isinstance(side, str | bytes | os.PathLike | Sentence):
            raise TypeError(
                f"score takes two sequences of sentences, not a {type(side).__name__}: write "
                "score(srcy.read(gold_path), srcy.read(predicted_path)) or score([a], [b])"
            )
    if by not in (None, "label", "length"):
        raise SettingError(f"scores can be broken down by 'label' or by 'length', not by {by!r}")

    scorer = CombinedScorer(
        punctuation=punctuation, by=by, raw=raw, subtypes=subtypes, crossing=crossing
    )
    for passage in (aligned if raw else paired)(_checked(gold), _checked(predicted)):
        scorer.add(passage)
    return scorer.scores()


class _LayerScorer(Protocol):
    def add(self, passage: Passage) -> None: ...
    def ratios(self) -> dict[str, Ratio]: ...
    def reported(self) -> list[str]: ...


class CombinedScorer:
    """Every layer's scorer in one. The arguments are those of `score`."""

    def __init__(
        self,
        *,
        punctuation: bool,
        subtypes: bool,
        crossing: bool,
        by: str | None = None,
        raw: bool = False,
    ) -> None:
        self._by = by
        self._breakdowns = (
            {"constituents": Breakdown(by), "dependencies": Breakdown(by)} if by else {}
        )
        self._functions, self._entities = FunctionScorer(), EntityScorer()
        self._scorers: list[_LayerScorer] = [
            BracketScorer(crossing, self._breakdowns.get("constituents"), self._functions),
            AttachmentScorer(punctuation, subtypes, self._breakdowns.get("dependencies")),
            *map(TagScorer, TAG_LAYERS),
            EnhancedScorer(),
            self._entities,
        ]
        if raw:
            self._scorers.append(SegmentationScorer())

    def add(self, passage: Passage) -> None:
        for scorer in self._scorers:
            scorer.add(passage)

    def ratios(self) -> dict[str, Ratio]:
        """The sums so far of every score. Only the end shows which of them apply."""
        return {name: ratio for scorer in self._scorers for name, ratio in scorer.ratios().items()}

    def scores(self) -> dict[str, Any]:
        ratios = self.ratios()
        result: dict[str, Any] = {
            name: ratios[name].value for scorer in self._scorers for name in scorer.reported()
        }
        if not result:
            raise SrcyError(
                "there is nothing to score: the gold and the predictions are empty, or share no "
                "layer (constituents, dependencies, tags, lemmas or entities)"
            )
        if self._by:
            tables = {layer: breakdown.table() for layer, breakdown in self._breakdowns.items()}
            if self._by == "label" and "functions" in result:
                tables["functions"] = self._functions.by_tag.table()
            if self._by == "label" and "entities" in result:
                tables["entities"] = self._entities.by_label().table()
            result[f"by_{self._by}"] = {layer: table for layer, table in tables.items() if table}
        return result


def _checked(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    for sentence in sentences:
        if not isinstance(sentence, Sentence):
            raise TypeError(
                f"score takes Sentences, not a {type(sentence).__name__}: join the lists that "
                "parser.pipe gives, or use parser.parse_many"
            )
        yield sentence
