"""Scores a finished model, for its own record."""

from pathlib import Path

from srcy.formats.raw_text import running_text
from srcy.metrics import score
from srcy.model.model import Model
from srcy.model.scores import Scores
from srcy.parser import Parser
from srcy.sentence import Sentence
from srcy.training.treebanks import Treebank


def measure(model: Model, treebanks: list[Treebank], *, raw: bool = False) -> Scores:
    """What `srcy evaluate` gives for each treebank, from its words or from its `raw` text."""
    if not treebanks:
        return {}
    by_name: dict[str, list[Sentence]] = {}
    for name, treebank in zip(_short_names(treebanks), treebanks, strict=True):
        by_name.setdefault(name, []).extend(s for s in treebank.sentences if s.words)
    parser, scores = Parser(model, model.scored_layers), {}
    for name, gold in by_name.items():
        predicted = parser(running_text(gold)) if raw else parser.parse_many(s.words for s in gold)
        scores[f"{name}, from {'raw text' if raw else 'gold words'}"] = {
            metric: round(float(value), 2)
            for metric, value in score(gold, predicted, raw=raw).items()
        }
    return scores


def _short_names(treebanks: list[Treebank]) -> list[str]:
    """Names for the treebanks, with only as many folders as tell them apart. Models get shared."""
    paths = [Path(treebank.name).parts for treebank in treebanks]
    count = 1
    while len({parts[-count:] for parts in paths}) < len(set(paths)):
        count += 1
    return ["/".join(parts[-count:]) for parts in paths]
