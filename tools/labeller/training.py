"""Fine-tuning, which can be stopped and resumed."""

import logging
import math
import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, groupby, islice
from pathlib import Path
from typing import NamedTuple

import torch

from srcy import Sentence, SrcyError

from . import integers
from .alterations import altered, no_stop, with_multiword_tokens
from .batches import Batcher
from .inventory import Example, Treebank, build_inventory, harmonize, has_functions
from .model import Labeller, save_whole
from .network import Network

CHECKPOINT = "checkpoint.pt"
CHECKPOINT_SECONDS = 300
REPORT_SECONDS = 30
CALIBRATION_SENTENCES = 40
HEAD_LEARNING_RATE = 1e-3
WARM_UP = 0.05
FIRST_LAYER_END = 0.3
ALTERED_SHARE = 0.08
UNSTOPPED_SHARE = 0.1

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Settings:
    encoder: str
    epochs: int
    batch_size: int
    learning_rate: float
    seed: int
    layers: int | None = None


class _Stage(NamedTuple):
    parameters: list[torch.nn.Parameter]
    peak: float  # of its learning rate
    end: float  # the share of the steps after which that is 0


def train(
    treebanks: Sequence[Treebank], settings: Settings, folder: Path, start: Labeller | None = None
) -> Labeller:
    """Go on from the folder's checkpoint if it has one, and save the labeller there.

    `start` is a labeller that has learned these treebanks among others, to train further.
    """
    harmonize(treebanks)
    torch.manual_seed(settings.seed)
    labeller = start or Labeller.pretrained(
        settings.encoder, build_inventory(treebanks), settings.layers
    )
    network, batcher = labeller.network, labeller.batcher
    stages = _stages(network, settings.learning_rate)
    optimizer = torch.optim.AdamW(
        [{"params": stage.parameters} for stage in stages], betas=(0.9, 0.98), fused=True
    )
    plan = list(_batches(treebanks, settings, batcher))
    done = 0
    if (checkpoint := folder / CHECKPOINT).exists():
        weights, moments, done = torch.load(checkpoint, "cpu")
        labeller.restore(weights)
        optimizer.load_state_dict(moments)
        del weights, moments
    if integers.suits(network.encoder.config) and not network.sizes:
        sample = batcher.tokens([batch[0] for batch in plan[:CALIBRATION_SENTENCES]])
        network.sizes = integers.calibrated_sizes(network.encoder, sample.pieces, sample.mask)

    log.info("training on the %s from step %d of %d", labeller.device.type, done, len(plan))
    network.train()
    saved = reported = time.monotonic()
    for step, batch in islice(enumerate(plan, 1), done, None):
        # Each step has its own seed, so that a resumed run draws what an unbroken one would.
        torch.manual_seed(random.Random(f"{settings.seed} {step}").getrandbits(32))
        for group, (parameters, peak, end) in zip(optimizer.param_groups, stages, strict=True):
            group["lr"] = peak * min(step / len(plan) / WARM_UP, 1 - (step - 1) / len(plan) / end)
            for parameter in parameters:
                parameter.requires_grad_(group["lr"] > 0)
        words, phrases = batcher.words([e.sentence for e in batch]), batcher.phrases(batch)
        targets = batcher.targets(batch, phrases.nodes)
        with labeller.precision():
            loss = network.loss(batcher.tokens(batch), words, phrases, targets)
        optimizer.zero_grad()
        loss.backward()
        if not torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0).isfinite():
            raise SrcyError(f"training diverged at step {step}: lower --learning-rate")
        optimizer.step()
        if time.monotonic() - reported >= REPORT_SECONDS:
            log.info("step %d of %d: loss %.3f", step, len(plan), loss.item())
            reported = time.monotonic()
        if time.monotonic() - saved >= CHECKPOINT_SECONDS:
            save_whole((labeller.state(), optimizer.state_dict(), step), checkpoint)
            saved = time.monotonic()
    labeller.save(folder)
    checkpoint.unlink(missing_ok=True)
    return labeller


def _stages(network: Network, learning_rate: float) -> list[_Stage]:
    """On a CPU the lower layers finish early, which saves their backward pass (FreezeOut, Brock
    et al., 2017). So does all that lies below them.
    """
    encoder, ends = network.encoder, {}
    if integers.suits(encoder.config):
        for i, layer in enumerate(encoder.encoder.layer):
            ends[layer] = min(1, FIRST_LAYER_END + i / len(encoder.encoder.layer))
        ends[encoder.embeddings] = FIRST_LAYER_END
        if "treebanks" in network.heads:
            ends[network.heads["treebanks"]] = FIRST_LAYER_END
    end_of = {parameter: end for part, end in ends.items() for parameter in part.parameters()}
    return [
        _Stage(list(parameters), peak, end)
        for part, peak in ((encoder, learning_rate), (network.heads, HEAD_LEARNING_RATE))
        for end, parameters in groupby(
            (p for p in part.parameters() if p.requires_grad), lambda p: end_of.get(p, 1)
        )
    ]


def _batches(
    treebanks: Sequence[Treebank], settings: Settings, batcher: Batcher
) -> Iterator[list[Example]]:
    chance = random.Random(settings.seed)
    # Going round a treebank in one random order brings its sentences about equally often.
    rounds = [cycle(chance.sample(t.sentences, len(t.sentences))) for t in treebanks]
    functions = list(map(has_functions, treebanks))
    for _ in range(settings.epochs):
        examples = [
            Example(_varied(sentence, chance), treebank.name, tagged)
            for treebank, sentences, tagged in zip(treebanks, rounds, functions, strict=True)
            for sentence in islice(sentences, math.ceil(treebank.weight * len(treebank.sentences)))
        ]
        chance.shuffle(examples)
        batches = list(batcher.batches(examples, settings.batch_size))
        chance.shuffle(batches)
        yield from ([examples[i] for i in batch] for batch in batches)


def _varied(sentence: Sentence, chance: random.Random) -> Sentence:
    if (draw := chance.random()) >= ALTERED_SHARE + UNSTOPPED_SHARE:
        return sentence
    copy = altered(sentence, chance) if draw < ALTERED_SHARE else no_stop(sentence)
    return with_multiword_tokens(copy, sentence)
