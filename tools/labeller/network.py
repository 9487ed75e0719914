"""A pretrained encoder under tag classifiers and biaffine scorers (Dozat and Manning, 2017)."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import PreTrainedModel

from .batches import IGNORE, Inputs
from .inventory import TAGS, Inventory

DROPOUT = 0.2


class Biaffine(nn.Module):
    def __init__(self, inputs: int, hidden: int, outputs: int) -> None:
        super().__init__()
        self.left, self.right = nn.Linear(inputs, hidden), nn.Linear(inputs, hidden)
        self.weight = nn.Parameter(torch.zeros(hidden + 1, outputs, hidden + 1))

    def forward(self, left: Tensor, right: Tensor, pairing: str) -> Tensor:
        """`pairing` is an einsum of [b, left word, output, h] and [b, right word, h]."""
        products = self._hidden(self.left(left)) @ self.weight.flatten(1)
        products = products.unflatten(-1, self.weight.shape[1:])
        return torch.einsum(pairing, products, self._hidden(self.right(right)))

    def _hidden(self, inputs: Tensor) -> Tensor:
        hidden = functional.dropout(functional.gelu(inputs), DROPOUT, self.training)
        return functional.pad(hidden, (0, 1), value=1.0)


class Network(nn.Module):
    def __init__(self, encoder: PreTrainedModel, inventory: Inventory) -> None:
        super().__init__()
        self.encoder = encoder
        width = encoder.config.hidden_size
        self.heads = nn.ModuleDict(
            {name: nn.Linear(width, len(inventory[name])) for name in TAGS if name in inventory}
        )
        if "deprels" in inventory:
            self.heads["arcs"] = Biaffine(width, min(width, 512), 1)
            self.heads["deprels"] = Biaffine(width, min(width, 128), len(inventory["deprels"]))
        if "phrases" in inventory:
            self.heads["phrases"] = Biaffine(2 * width, min(width, 192), len(inventory["phrases"]))

    def forward(self, inputs: Inputs) -> Tensor:
        """Vectors as [sentence, position, width]: the root, the words, then the sentence's end."""
        states = self.encoder(input_ids=inputs.pieces, attention_mask=inputs.mask).last_hidden_state
        first, last = _pick(states, inputs.first_piece), _pick(states, inputs.last_piece)
        return functional.dropout((first + last) / 2, DROPOUT, self.training)

    def tags(self, name: str, vectors: Tensor) -> Tensor:
        return self.heads[name](vectors[:, 1:-1])

    def arcs(self, vectors: Tensor) -> Tensor:
        """[sentence, word, head]"""
        return self.heads["arcs"](vectors[:, 1:-1], vectors[:, :-1], "bloh,brh->blr")

    def deprels(self, vectors: Tensor, heads: Tensor) -> Tensor:
        return self.heads["deprels"](vectors[:, 1:-1], _pick(vectors, heads), "bloh,blh->blo")

    def phrases(self, vectors: Tensor) -> Tensor:
        """[sentence, first word, last word, label], from the words on both sides of each edge."""
        edges = torch.cat([vectors[:, :-1], vectors[:, 1:]], -1)
        return self.heads["phrases"](edges[:, :-1], edges[:, 1:], "bloh,brh->blro")

    def loss(self, inputs: Inputs, targets: dict[str, Tensor]) -> Tensor:
        """The cross-entropy a word, summed over the layers that have targets."""
        vectors = self(inputs)
        scores = {name: self.tags(name, vectors) for name in TAGS if name in targets}
        if "heads" in targets:
            positions = torch.arange(vectors.shape[1] - 1, device=vectors.device)
            padding = positions > inputs.lengths[:, None, None]
            scores["heads"] = self.arcs(vectors).masked_fill(padding, -torch.inf)
            scores["deprels"] = self.deprels(vectors, targets["heads"].clamp(min=0))
        if "phrases" in targets:
            scores["phrases"] = self.phrases(vectors)
        losses = [
            functional.cross_entropy(
                value.flatten(0, -2), targets[name].flatten(), ignore_index=IGNORE, reduction="sum"
            )
            for name, value in scores.items()
        ]
        return torch.stack(losses).sum() / inputs.lengths.sum()


def _pick(vectors: Tensor, positions: Tensor) -> Tensor:
    return vectors.gather(1, positions[..., None].expand(-1, -1, vectors.shape[-1]))
