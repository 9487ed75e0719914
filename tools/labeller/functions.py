"""Function tags for finished trees, from a classifier over a frozen encoder's lower layers."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel

from srcy import Sentence, Tree
from srcy.tree import TOP

from .model import Labeller
from .spans import category

# On MASC's dev file, higher layers are no better, and they cost more.
LAYERS = 5
HIDDEN = 512
DROPOUT = 0.3
EPOCHS = 6
BATCH_PHRASES = 128
BATCH_WORDS = 1500
N_WORDS = 5  # that describe a phrase


class Phrase(NamedTuple):
    node: Tree
    words: tuple[int, ...]  # its first, last and head words, its last child's head, its parent's
    context: tuple[str, ...]  # labels; the first says where the phrase stands in its parent


def phrases(sentence: Sentence) -> Iterator[Phrase]:
    return _below(Tree(TOP, (sentence.tree,)), TOP) if sentence.tree else iter(())


def _below(node: Tree, parent_label: str) -> Iterator[Phrase]:
    head, sisters = node.head().start, ["", *(category(c.label) for c in node.children), ""]
    for i, child in enumerate(node.children):
        if child.children:
            own, first, last = child.head().start, child.children[0], child.children[-1]
            around = [category(other.label) for other in (node, first, last)]
            labels = [*sisters[i : i + 3], *around, parent_label]
            place = f"{sisters[i + 1]} {around[0]} {own < head}"
            words = child.start, child.end - 1, own, last.head().start, head
            yield Phrase(child, words, (place, *(f"{n}:{x}" for n, x in enumerate(labels))))
            yield from _below(child, around[0])


class FunctionTagger:
    def __init__(self, encoder: str, treebank: Sequence[Sentence], seed: int = 0) -> None:
        """Learn the tags of the treebank's trees."""
        torch.manual_seed(seed)
        config = AutoConfig.from_pretrained(encoder)
        config.num_hidden_layers = min(LAYERS, config.num_hidden_layers)
        self.labeller = Labeller(AutoModel.from_pretrained(encoder, config=config), encoder, {})
        self.labeller.network.eval()
        # A phrase is skipped if none in its place ever had a tag.
        every = [phrase for sentence in treebank for phrase in phrases(sentence)]
        self.places = {phrase.context[0] for phrase in every if phrase.node.functions}
        labels = sorted({label for phrase in every for label in phrase.context})
        self.ids = {label: i for i, label in enumerate(labels, 1)}
        self.classes = sorted({(), *(phrase.node.functions for phrase in every)})

        device = self.labeller.device
        self.words = nn.Linear(N_WORDS * config.hidden_size, HIDDEN).to(device)
        self.labels = nn.EmbeddingBag(1 + len(labels), HIDDEN, mode="sum", padding_idx=0).to(device)
        self.labels.weight.data *= 0.3
        self.output = nn.Linear(HIDDEN, len(self.classes)).to(device)
        found, vectors, contexts = zip(*self._examples(treebank), strict=True)
        answers = [self.classes.index(node.functions) for some in found for node in some]
        words = torch.cat(vectors)
        self.mean, self.deviation = words.mean(0), words.std(0)
        self._fit(words, torch.cat(contexts), torch.tensor(answers, device=device))

    def tag(self, sentences: Sequence[Sentence]) -> None:
        """Relabel their trees in place. Any tags and indices that they had are dropped."""
        for node in (node for s in sentences if s.tree for node in s.tree.constituents()):
            node.label = category(node.label)
        for nodes, words, contexts in self._examples(sentences):
            with torch.no_grad():
                best = self._scores(words, contexts, training=False).argmax(1).tolist()
            for node, number in zip(nodes, best, strict=True):
                node.label = "-".join([node.label, *self.classes[number]])

    def _examples(
        self, sentences: Sequence[Sentence]
    ) -> Iterator[tuple[list[Tree], Tensor, Tensor]]:
        """For each batch: the phrases that may have a tag, their words' vectors, their labels."""
        batcher = self.labeller.batcher
        for batch in batcher.batches(sentences, BATCH_WORDS):
            found = [
                (row, phrase)
                for row, sentence in enumerate(batch)
                for phrase in phrases(sentence)
                if phrase.context[0] in self.places
            ]
            if found:
                with torch.no_grad(), self.labeller.precision():
                    vectors = self.labeller.network(batcher.inputs(batch)).float()[:, 1:]
                rows = batcher.padded([[row] for row, _ in found], 0)
                words = vectors[rows, batcher.padded([phrase.words for _, phrase in found], 0)]
                ids = [[self.ids.get(label, 0) for label in phrase.context] for _, phrase in found]
                yield [phrase.node for _, phrase in found], words.flatten(1), batcher.padded(ids, 0)

    def _scores(self, words: Tensor, contexts: Tensor, training: bool) -> Tensor:
        inputs = nn.functional.dropout((words - self.mean) / self.deviation, DROPOUT, training)
        hidden = nn.functional.gelu(self.words(inputs) + self.labels(contexts))
        return self.output(nn.functional.dropout(hidden, DROPOUT, training))

    def _fit(self, words: Tensor, contexts: Tensor, answers: Tensor) -> None:
        rates = {self.words: 6e-4, self.labels: 5e-3, self.output: 5e-3}
        groups = [{"params": part.parameters(), "lr": rate} for part, rate in rates.items()]
        optimizer = torch.optim.AdamW(groups, weight_decay=0.05, fused=True)
        orders = [torch.randperm(len(answers)) for _ in range(EPOCHS)]
        batches = [batch for order in orders for batch in order.split(BATCH_PHRASES)]
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min(30 * (step + 1) / len(batches), 1 - step / len(batches))
        )
        for batch in batches:
            scores = self._scores(words[batch], contexts[batch], training=True)
            optimizer.zero_grad()
            nn.functional.cross_entropy(scores, answers[batch]).backward()
            optimizer.step()
            schedule.step()
