"""From a corpus to a finished model."""

import dataclasses
import json
import logging
from collections.abc import Callable
from pathlib import Path

from srcy.model.config import Config
from srcy.model.model import Model
from srcy.model.quantization import as_saved
from srcy.training import checkpoint as checkpoints
from srcy.training.batches import PARSERS, Minibatcher
from srcy.training.calibration import calibrate
from srcy.training.cooccurrences import with_verb_phrases
from srcy.training.corpus import Corpus
from srcy.training.development import Development
from srcy.training.epoch_log import Record
from srcy.training.first_release import words_then
from srcy.training.functions.run import functions_of
from srcy.training.guidelines import with_guidelines
from srcy.training.initialization import inherit, random_model, with_pointing, without_pointing
from srcy.training.inventories import build_vocabulary
from srcy.training.jackknife import train_tagger
from srcy.training.loop import Loop, Progress
from srcy.training.scores import measure
from srcy.training.tokenizer.run import train_tokenizer
from srcy.training.tokenizer.word_list import read_word_list
from srcy.training.treebanks import Treebank
from srcy.training.word_vectors import assign_vectors, pretrained

# Shares of the learning rate in fine-tuning, while a parser that reads these vectors is frozen.
_SHARED_VECTORS = {"tokens": 0.2, "encoder": 0.2}
_log = logging.getLogger("srcy")


def identity(corpus: Corpus, dev: list[Treebank], parent: Model | None = None) -> str:
    """A hash of everything that decides a run's outcome."""
    dev_words = json.dumps(
        [[sentence.words for sentence in treebank.sentences] for treebank in dev]
    )
    return checkpoints.fingerprint(
        corpus.config, corpus.fingerprint(), dev_words, checkpoints.lineage(parent)
    )


def fit(
    corpus: Corpus,
    dev: list[Treebank],
    *,
    parent: Model | None = None,
    preset: Config | None = None,
    checkpoint: Path | None = None,
    tagger_cache: Path | None = None,
    resume: bool = False,
    encoding: str = "utf-8",
    on_epoch: Callable[[Record], object] | None = None,
) -> tuple[Model, Progress]:
    """`preset` is the settings before the caller's changes, which the checkpoint remembers."""
    config = corpus.config
    word_list = read_word_list(config.word_list, encoding) if config.word_list else []
    resumed = checkpoint if resume and checkpoint and checkpoints.exists(checkpoint) else None
    # A run from before version 0.2.0 goes on as it began, without the starting model's layers.
    supplied: list[str] = []
    if parent and not (resumed and checkpoints.saved_run(resumed) == identity(corpus, dev, parent)):
        supplied = corpus.add_missing_layers(parent)
    # This takes seconds, so it comes first: a fault in its data then shows at once.
    functions = functions_of(corpus, parent.functions if parent else None, encoding)
    model = with_pointing(_starting_model(corpus, parent, encoding, resumed))
    development = Development(model, dev) if dev else None
    loop = Loop(Minibatcher(corpus, model), corpus.examples, development, on_epoch=on_epoch)
    if kept := [layer for layer in supplied if layer in PARSERS]:
        # A parser would only overfit to its own trees. They serve to keep the shared vectors from
        # drifting.
        loop.optimizer.shares = dict.fromkeys(kept, 0.0) | _SHARED_VECTORS
    if checkpoint:
        loop.keep_checkpoint(checkpoint, identity(corpus, dev, parent), preset or config, resume)
    if parent and development:
        start = development(parent)
        _log.info("before fine-tuning: dev %.2f", start["dev"])
        if on_epoch:
            on_epoch({"epoch": 0, **start})

    if config.jackknife:
        train_tagger(model, corpus, parent, tagger_cache)
    loop.run()
    enhancement = corpus.graphs.enhancement(parent.enhancement if parent else None, config.seed)
    model = as_saved(without_pointing(model))
    model = dataclasses.replace(
        model, functions=functions, enhancement=enhancement, beam=config.beam
    )
    if config.restrictions:
        inherited = parent.restrictions if parent and parent.config.restrictions else None
        learned = corpus.cooccurrences.restrictions(inherited, model.vocabulary.lexicon)
        model = dataclasses.replace(
            model, restrictions=with_verb_phrases(learned, model.vocabulary)
        )
    if config.guidelines:
        model = with_guidelines(model)
    if parent and development and (end := development(model)["dev"]) < start["dev"]:
        _log.warning(
            "fine-tuning made dev worse, %.2f against %.2f, so the result is the starting model "
            "unchanged: try more data or a lower learning_rate",
            *(end, start["dev"]),
        )
        return parent, loop.progress

    tokenizer = parent.tokenizer if parent else None
    if config.tokenizer:
        texts = corpus.text_sample.sentences
        tokenizer = (
            train_tokenizer(
                texts,
                language=config.language,
                word_list=word_list,
                seed=config.seed,
                init=tokenizer,
            )
            or tokenizer
        )
    calibration = calibrate(
        model, [sentence for treebank in dev for sentence in treebank.sentences]
    )
    model = dataclasses.replace(
        model,
        config=_with_credits(config, parent.config) if parent else config,
        tokenizer=tokenizer,
        calibration=(parent.calibration if parent else {}) | calibration,
        scores=measure(model, dev),
    )
    return model, loop.progress


def _with_credits(config: Config, parent: Config) -> Config:
    """A fine-tuned model still holds what the first one learned, so it keeps its credits too."""
    if parent.credits in config.credits:
        return config
    return dataclasses.replace(config, credits=f"{config.credits}\n{parent.credits}".strip())


def _starting_model(
    corpus: Corpus, parent: Model | None, encoding: str, resumed: Path | None
) -> Model:
    base = parent.vocabulary if parent else None
    vocabulary = build_vocabulary(corpus, base, encoding)
    if resumed:  # its weights will replace these
        if (words := checkpoints.saved_words(resumed)) is None:
            words = words_then(corpus, base)
        return random_model(corpus.config, dataclasses.replace(vocabulary, words=words))
    vocabulary, vectors = pretrained(corpus, vocabulary, encoding)
    model = random_model(corpus.config, vocabulary)
    if parent:
        inherit(model, parent)
    assign_vectors(model, vectors)
    return model
