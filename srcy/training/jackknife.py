"""Trains a tagger apart, and gives each training sentence the tags of a tagger that never saw it.

A parser that trained on gold tags would trust the tagger too much.
"""

import contextlib
import dataclasses
import itertools
import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from srcy._core.linalg.threads import one_blas_thread
from srcy._core.workspace import Workspace
from srcy.model.arrays import Ids
from srcy.model.assembly import assemble
from srcy.model.config import Config
from srcy.model.model import Model
from srcy.parser.batching import sized_batches
from srcy.training import checkpoint
from srcy.training.batches import Minibatcher
from srcy.training.corpus import Corpus, Example
from srcy.training.initialization import inherit, random_model
from srcy.training.loop import Loop

_TAGGER_FIELDS = (
    *("tagger_features", "tagger_hidden", "token_width", "vocabulary", "affix_buckets"),
    *("encoder_layers", "encoder_width", "encoder_taper", "seed", "threads"),
)


def train_tagger(model: Model, corpus: Corpus, parent: Model | None, cache: Path | None) -> None:
    """Set the model's tagger, and each example's `predicted_tags`.

    `cache` keeps the finished folds, for any run with the same words, tags and tagger.
    """
    examples, n_folds = corpus.examples, min(model.config.jackknife, len(corpus.examples))
    settings = {name: getattr(model.config, name) for name in _TAGGER_FIELDS}
    config = Config("tagger", epochs=model.config.tagger_epochs, batch_size=2000, **settings)
    data = corpus.fingerprint(["forms", "tags"]), str(n_folds), checkpoint.lineage(parent)
    run = checkpoint.fingerprint(config, *data)
    # Folds are contiguous, so that a document's own words are as new as they will be in use.
    bounds = np.linspace(0, len(examples), n_folds + 1).astype(int)
    folds = [examples[start:end] for start, end in itertools.pairwise(bounds)]
    groups: checkpoint.Groups = {"folds": {}, "weights": {}}
    if cache and checkpoint.exists(cache):
        sizes = [sum(len(example.forms) for example in fold) for fold in folds]
        n_tags = len(model.vocabulary.tags)
        with contextlib.suppress(checkpoint.OtherRunError):
            groups = checkpoint.load_tagger(cache, run, model.parameters, sizes, n_tags)

    def trained(subset: Sequence[Example], title: str) -> Model:
        tagger = random_model(config, model.vocabulary)
        if parent:
            inherit(tagger, parent)
        batcher = Minibatcher(dataclasses.replace(corpus, examples=list(subset)), tagger)
        Loop(batcher, subset, title=title).run()
        return tagger

    for fold, held_out in enumerate(folds):
        if str(fold) not in groups["folds"]:
            rest = examples[: bounds[fold]] + examples[bounds[fold + 1] :]
            tagger = trained(rest or examples, f"tagger {fold + 1} of {n_folds}")
            groups["folds"][str(fold)] = _tag(tagger, list(corpus.forms), held_out)
            logging.getLogger("srcy").info("jackknifed fold %d of %d", fold + 1, n_folds)
            if cache:
                checkpoint.save(cache, run, {}, groups)
        ends = np.cumsum([len(example.forms) for example in held_out])
        parts = np.split(groups["folds"][str(fold)], ends[:-1])
        for example, tags in zip(held_out, parts, strict=True):
            example.predicted_tags = tags
    if not groups["weights"]:
        groups["weights"] = dict(trained(examples, "tagger").parameters)
        if cache:
            checkpoint.save(cache, run, {}, groups)
    model.parameters.assign(groups["weights"])


def _tag(tagger: Model, forms: list[str], examples: Sequence[Example]) -> Ids:
    sentences = [[forms[form] for form in example.forms.tolist()] for example in examples]
    with one_blas_thread:
        engine, workspace = assemble(tagger, ["tags"]), Workspace()
        tags = []
        for batch in sized_batches(sentences, len):
            engine.parse(workspace, batch)
            tags += workspace.choices("tags")
    return np.array(tags, np.int32)
