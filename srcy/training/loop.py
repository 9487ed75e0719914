"""Epochs, early stopping and checkpoints."""

import dataclasses
import logging
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from srcy._core.linalg.threads import one_blas_thread
from srcy.errors import SrcyError, counted
from srcy.model.arrays import Floats
from srcy.model.config import Config
from srcy.training import checkpoint
from srcy.training.batches import Minibatcher, plan_epoch
from srcy.training.corpus import Example
from srcy.training.epoch_log import Record
from srcy.training.gradients import batch_gradients
from srcy.training.optimizers import Optimizer
from srcy.training.stops import SaveOnStop
from srcy.training.workers import Workers

_CHECKPOINT_SECONDS = 120
_BAR = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"
_log = logging.getLogger("srcy")


@dataclass
class Progress:
    """How far training has come. Randomness is drawn from the seed and this, so it has no state."""

    epoch: int = 0
    batch: int = 0
    loss: float = 0.0  # summed over this epoch's batches
    scores: list[float] = field(default_factory=list)  # on dev, after each epoch

    @property
    def best_epoch(self) -> int:
        """Counted from 1. Of equal scores, the latest wins."""
        return len(self.scores) - int(np.argmax(self.scores[::-1]))

    def __str__(self) -> str:
        updates = f" and {self.batch} of the next one's updates" if self.batch else ""
        return counted(self.epoch, "epoch") + updates


class Loop:
    """`evaluate` gives a record whose "dev" picks the best epoch. `on_epoch` gets it too."""

    def __init__(
        self,
        batcher: Minibatcher,
        examples: Sequence[Example],
        evaluate: Callable[[], Record] | None = None,
        *,
        on_epoch: Callable[[Record], object] | None = None,
        title: str = "training",
    ) -> None:
        self.batcher, self.examples, self.title = batcher, examples, title
        self.evaluate, self.on_epoch = evaluate, on_epoch
        self.config, self.parameters = batcher.model.config, batcher.model.parameters
        self.workers = Workers(self.config.threads)
        self.optimizer = Optimizer(self.config, self.parameters, self.workers)
        self.progress = Progress()
        self.best: dict[str, Floats] = {}
        self._checkpoint: tuple[Path, str, Config] | None = None
        self._saved_at = time.monotonic()
        self._stops = SaveOnStop(self._save_and_say)

    def keep_checkpoint(self, path: Path, fingerprint: str, preset: Config, resume: bool) -> None:
        """Save to `path` from now on. With `resume`, first go on from what is there."""
        checkpoint.warn_if_unwritable(path)
        self._checkpoint = path, fingerprint, preset
        if resume and checkpoint.exists(path):
            header, groups = checkpoint.load_training(path, fingerprint, self.parameters)
            self.progress = Progress(**header["progress"])
            self.parameters.assign(groups["weights"])
            self.optimizer.state, self.optimizer.steps = groups["optimizer"], header["steps"]
            self.best = groups["best"]
            _log.info("resuming from %s, after %s", path, self.progress)
        elif resume:
            _log.info("there is no %s to resume from: starting at the beginning", path)

    def run(self) -> None:
        """Train, and leave the weights of the best epoch in the model."""
        config, progress = self.config, self.progress
        bar = tqdm(
            desc=self.title,
            total=config.epochs,
            initial=progress.epoch,
            bar_format=_BAR,
            leave=False,
            disable=None,  # shown only on a terminal
        )
        stops = self._stops if self._checkpoint else nullcontext()
        with bar, self.workers, one_blas_thread, stops:
            while progress.epoch < config.epochs and not self._out_of_patience():
                start = time.monotonic()
                self._end_epoch(self._train_epoch(bar), start)
            if not self.optimizer.steps:
                raise SrcyError("no sentence was drawn in any epoch: raise the treebanks' weights")
            self._save()
        self.parameters.assign(self.best)

    def _out_of_patience(self) -> bool:
        progress = self.progress
        return bool(progress.scores) and (
            0 < self.config.patience <= progress.epoch - progress.best_epoch
        )

    def _train_epoch(self, bar: "tqdm[Any]") -> float:
        """Returns the mean loss."""
        config, progress = self.config, self.progress
        random = np.random.default_rng([config.seed, progress.epoch])
        batches = plan_epoch(self.examples, config, random)
        status = {"epoch": str(progress.epoch + 1), "loss": ""}
        if progress.scores:
            status["dev"] = f"{progress.scores[-1]:.2f}"
        for examples in batches[progress.batch :]:
            done = progress.epoch + progress.batch / len(batches)
            share = done / config.epochs
            seed = config.seed, progress.epoch, progress.batch + 1
            loss, gradients = batch_gradients(self.batcher, examples, seed, self.workers, share)
            with self._stops.deferred():
                self.optimizer.step(gradients, share)
                progress.loss += loss
                progress.batch += 1
            status["loss"] = f"{progress.loss / progress.batch:.3f}"
            bar.set_postfix(status, refresh=False)
            bar.update(done - bar.n)
            if time.monotonic() - self._saved_at > _CHECKPOINT_SECONDS:
                self._save()
        self.optimizer.check_weights()
        return progress.loss / max(len(batches), 1)

    def _end_epoch(self, loss: float, start: float) -> None:
        progress = self.progress
        record = {"epoch": progress.epoch + 1, "loss": loss}
        record |= self.evaluate() if self.evaluate else {}
        record["seconds"] = round(time.monotonic() - start, 3)
        report = f"epoch {progress.epoch + 1} of {self.config.epochs}: loss {loss:.3f}"
        if self.on_epoch:
            self.on_epoch(record)
        with self._stops.deferred():
            if self.evaluate:
                progress.scores.append(record["dev"])
                report += f", dev {record['dev']:.2f}"
                if progress.best_epoch == len(progress.scores):
                    self.best = {name: array.copy() for name, array in self.parameters.items()}
            progress.epoch, progress.batch, progress.loss = progress.epoch + 1, 0, 0.0
        _log.log(logging.INFO if self.title == "training" else logging.DEBUG, report)

    def _save_and_say(self) -> None:
        if self._checkpoint and self._save():
            _log.info("saved %s, after %s", self._checkpoint[0], self.progress)

    def _save(self) -> bool:
        self._saved_at = time.monotonic()
        if not self._checkpoint:
            return False
        path, run, preset = self._checkpoint
        header = {
            "progress": vars(self.progress),
            "steps": self.optimizer.steps,
            "preset": dataclasses.asdict(preset),
            "words": self.batcher.model.vocabulary.words,
        }
        groups = {"weights": self.parameters, "optimizer": self.optimizer.state, "best": self.best}
        return checkpoint.save(path, run, header, groups)
