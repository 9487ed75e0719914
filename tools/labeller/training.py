"""Fine-tuning, which can be stopped and resumed."""

import logging
import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import torch

from srcy import Sentence, SrcyError

from .alterations import altered
from .batches import Batcher
from .inventory import build_inventory, harmonize
from .model import Labeller, save_whole

CHECKPOINT = "checkpoint.pt"
CHECKPOINT_SECONDS = 300
REPORT_SECONDS = 30
HEAD_LEARNING_RATE = 1e-3
WARM_UP = 0.05
ALTERED_SHARE = 0.08

log = logging.getLogger(__name__)

Weighted = Sequence[tuple[Sequence[Sentence], float]]


@dataclass(frozen=True)
class Settings:
    encoder: str
    epochs: int
    batch_size: int
    learning_rate: float
    seed: int


def train(treebanks: Weighted, settings: Settings, folder: Path) -> Labeller:
    """Go on from the folder's checkpoint if it has one, and save the labeller there."""
    harmonize([treebank for treebank, _ in treebanks])
    inventory = build_inventory([sentence for treebank, _ in treebanks for sentence in treebank])
    torch.manual_seed(settings.seed)
    labeller = Labeller.pretrained(settings.encoder, inventory)
    network, batcher = labeller.network, labeller.batcher
    peaks = {network.encoder: settings.learning_rate, network.heads: HEAD_LEARNING_RATE}
    optimizer = torch.optim.AdamW(
        [{"params": part.parameters()} for part in peaks], betas=(0.9, 0.98), fused=True
    )
    done = 0
    if (checkpoint := folder / CHECKPOINT).exists():
        weights, moments, done = torch.load(checkpoint, "cpu")
        network.load_state_dict(weights)
        optimizer.load_state_dict(moments)
        del weights, moments

    plan = list(_batches(treebanks, settings, batcher))
    log.info("training on the %s from step %d of %d", labeller.device.type, done, len(plan))
    network.train()
    saved = reported = time.monotonic()
    for step, batch in islice(enumerate(plan, 1), done, None):
        # Each step has its own seed, so that a resumed run draws what an unbroken one would.
        torch.manual_seed(random.Random(f"{settings.seed} {step}").getrandbits(32))
        rate = min(step / len(plan) / WARM_UP, 1 - (step - 1) / len(plan))
        for group, peak in zip(optimizer.param_groups, peaks.values(), strict=True):
            group["lr"] = peak * rate
        with labeller.precision():
            loss = network.loss(batcher.inputs(batch), batcher.targets(batch))
        optimizer.zero_grad()
        loss.backward()
        if not torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0).isfinite():
            raise SrcyError(f"training diverged at step {step}: lower --learning-rate")
        optimizer.step()
        if time.monotonic() - reported >= REPORT_SECONDS:
            log.info("step %d of %d: loss %.3f", step, len(plan), loss.item())
            reported = time.monotonic()
        if time.monotonic() - saved >= CHECKPOINT_SECONDS:
            save_whole((network.state_dict(), optimizer.state_dict(), step), checkpoint)
            saved = time.monotonic()
    labeller.save(folder)
    checkpoint.unlink(missing_ok=True)
    return labeller


def _batches(treebanks: Weighted, settings: Settings, batcher: Batcher) -> Iterator[list[Sentence]]:
    chance = random.Random(settings.seed)
    for _ in range(settings.epochs):
        sentences = [
            altered(sentence, chance) if chance.random() < ALTERED_SHARE else sentence
            for treebank, weight in treebanks
            for sentence in treebank
            for _ in range(int(weight) + (chance.random() < weight % 1))
        ]
        chance.shuffle(sentences)
        batches = list(batcher.batches(sentences, settings.batch_size))
        chance.shuffle(batches)
        yield from batches
