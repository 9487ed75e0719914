"""A whole training run, from treebanks to a model."""

import gc
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from srcy.errors import SettingError, SrcyError
from srcy.formats.paths import StrPath
from srcy.formats.policy import OnError, error_handler
from srcy.grammar.head_rules import HeadRules
from srcy.model.config import Config
from srcy.model.file import load_model
from srcy.model.model import Model
from srcy.model.presets import find_preset
from srcy.parser import Parser, model_of
from srcy.training import checkpoint as checkpoints
from srcy.training.corpus import Corpus
from srcy.training.epoch_log import EpochLog
from srcy.training.fitting import fit
from srcy.training.initialization import fine_tuning_preset
from srcy.training.treebanks import Data, Treebank, kept, treebanks


def train(
    preset: str | None,
    train: Data,
    dev: Data | None = None,
    *,
    init: StrPath | Parser | None = None,
    checkpoint: StrPath | None = None,
    resume: bool = False,
    log: StrPath | None = None,
    encoding: str = "utf-8",
    on_error: OnError = "stop",
    **fields: Any,
) -> Parser:
    """Train a model on treebanks.

    Args:
        preset: `"accurate"`, `"fast"` or one of the papers' presets. It may be None with `init`.
        train: A path, sentences, or a list of those. An item may be `(treebank, weight)`.
        dev: The same, without weights. The epoch that scores best on it is kept, or else the last.
        init: A model to fine-tune: a name, a path or a `Parser`. If the result is worse on `dev`,
            that model is returned unchanged.
        checkpoint: A file to which progress is saved every two minutes, and on Ctrl-C or SIGTERM.
        resume: Go on from `checkpoint`, to the same model as an unbroken run.
        log: A file that gets each epoch's loss and scores, as JSON lines.
        encoding: Of the files.
        on_error: For a broken sentence: `"stop"`, `"skip"`, or a function that takes the error.
        **fields: Any settings of the preset, such as `epochs` or `seed`.

    Returns:
        The trained parser, which `save` writes to a file.

    Raises:
        SrcyError: A setting, a treebank or the checkpoint is not valid, or training diverged.

    Examples:
        >>> gold = srcy.Sentence(["Dogs", "bark"], heads=[2, 0], deprels=["nsubj", "root"])
        >>> srcy.train("fast", [gold], epochs=20).parse(gold.words).heads
        [2, 0]
    """
    if resume and checkpoint is None:
        raise SettingError("resume needs the path of the checkpoint: pass checkpoint=")
    parent = None
    if init is not None:
        parent = model_of(init) if isinstance(init, Parser) else load_model(init)
        base = fine_tuning_preset(parent.config, preset, fields)
    elif preset is None:
        raise SettingError("name a preset, or a model to start from")
    else:
        base = find_preset(preset)
    path = None if checkpoint is None else Path(checkpoint)
    resuming = False
    if resume and path and checkpoints.exists(path):
        base, resuming = checkpoints.saved_preset(path, base), True
    config = base.with_fields(fields)
    on_epoch = None if log is None else EpochLog(log, resuming)
    dev_treebanks = kept(treebanks(dev or (), encoding, on_error), on_error)
    corpus = read_corpus(config, treebanks(train, encoding, on_error), on_error, parent)
    model, _ = fit(
        corpus,
        dev_treebanks,
        parent=parent,
        preset=base,
        checkpoint=path,
        tagger_cache=path and tagger_cache_of(path),
        resume=resume,
        encoding=encoding,
        on_epoch=on_epoch,
    )
    return Parser(model)


def tagger_cache_of(checkpoint: Path) -> Path:
    return checkpoint.with_name(f"{checkpoint.name}.tagger")


def read_corpus(
    config: Config, data: list[Treebank], on_error: OnError = "stop", parent: Model | None = None
) -> Corpus:
    # The path in a model's settings is from another machine, so it is never opened.
    if parent and config.head_rules == parent.config.head_rules:
        rules = HeadRules.parse(parent.vocabulary.head_rules)
    else:
        rules = HeadRules.load(config.head_rules)
    corpus = Corpus(config, rules)
    with _no_collection():
        for treebank in data:
            corpus.add(treebank.name, treebank.sentences, treebank.weight, error_handler(on_error))
    if not corpus.dependencies and not corpus.constituents and not (parent and corpus.entities):
        kinds = {
            "dependency trees (CoNLL-U)": config.dependency_features,
            "constituency trees (brackets)": config.constituent_features,
        }
        wanted = " or ".join(kind for kind, features in kinds.items() if features) or "a parser"
        raise SrcyError(f"{config.preset} needs {wanted}, and the training data has none")
    n_words = sum(len(example.forms) for example in corpus.examples)
    logging.getLogger("srcy").info(f"read {len(corpus.examples):,} sentences, {n_words:,} words")
    if (
        corpus.n_misaligned
        and not corpus.text_sample.sentences
        and not (parent and parent.tokenizer)
    ):
        logging.getLogger("srcy").warning(
            "no `# text` matches its tokens, so the model will have no tokenizer, and will parse "
            "only text that is already split into words"
        )
    return corpus


@contextmanager
def _no_collection() -> Iterator[None]:
    """Reading makes millions of objects and no cycles, and collecting would double its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
