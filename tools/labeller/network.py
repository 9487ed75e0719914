"""A pretrained encoder under tag classifiers and biaffine scorers (Dozat and Manning, 2017)."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import PreTrainedModel

from . import integers
from .batches import IGNORE, Phrases, Tokens, Words
from .functions import N_WORDS
from .inventory import TAGS, Inventory, language_of, parts

DROPOUT = 0.2
BARRED = -1e4


def _dropped(vectors: Tensor, training: bool) -> Tensor:
    """Dropout with one mask for a whole sentence, as a CPU draws random numbers slowly."""
    if not training:
        return vectors
    mask = vectors.new_ones(len(vectors), *[1] * (vectors.dim() - 2), vectors.shape[-1])
    return vectors * functional.dropout(mask, DROPOUT)


class Biaffine(nn.Module):
    def __init__(self, inputs: int, hidden: int, outputs: int) -> None:
        super().__init__()
        self.left, self.right = nn.Linear(inputs, hidden), nn.Linear(inputs, hidden)
        self.weight = nn.Parameter(torch.zeros(hidden + 1, outputs, hidden + 1))

    def forward(self, left: Tensor, right: Tensor, pairing: str | None = None) -> Tensor:
        """`pairing` is an einsum of [b, left word, output, h] and [b, right word, h].

        Without one, each left word is paired with the right word in the same position.
        """
        products = self._hidden(self.left(left)) @ self.weight.flatten(1)
        products = products.unflatten(-1, self.weight.shape[1:])
        right = self._hidden(self.right(right))
        if pairing is None:
            return (products * right[:, :, None]).sum(-1)
        return torch.einsum(pairing, products, right)

    def _hidden(self, inputs: Tensor) -> Tensor:
        return functional.pad(_dropped(functional.gelu(inputs), self.training), (0, 1), value=1.0)


class SumOfParts(nn.Linear):
    """Scores a label by its parts, so that what one language teaches of a feature serves all."""

    def __init__(self, width: int, layer: str, labels: list[str]) -> None:
        names = sorted({part for label in labels for part in parts(layer, label)})
        super().__init__(width, len(names))
        ids = {name: i for i, name in enumerate(names)}
        table = torch.zeros(len(names), len(labels))
        for i, label in enumerate(labels):
            table[[ids[part] for part in parts(layer, label)], i] = 1
        self.register_buffer("table", table, persistent=False)

    def forward(self, vectors: Tensor) -> Tensor:
        return super().forward(vectors) @ self.table


class WordInToken(nn.Module):
    """What sets a word of a multiword token apart from the token: its form and its place."""

    def __init__(self, width: int, places: int) -> None:
        super().__init__()
        self.inputs, self.places = nn.Linear(3 * width, width), nn.Embedding(places, width)
        self.output = nn.Linear(width, width)

    def forward(self, first: Tensor, last: Tensor, form: Tensor, places: Tensor) -> Tensor:
        form = functional.layer_norm(form, form.shape[-1:])
        places = self.places(places.clamp(max=self.places.num_embeddings - 1))
        return self.output(functional.gelu(self.inputs(torch.cat([first, last, form], 1)) + places))


class FunctionTags(nn.Module):
    def __init__(self, width: int, contexts: int, outputs: int) -> None:
        super().__init__()
        hidden = min(width, 256)
        self.words, self.output = nn.Linear(N_WORDS * width, hidden), nn.Linear(hidden, outputs)
        self.contexts = nn.EmbeddingBag(1 + contexts, hidden, mode="sum", padding_idx=0)
        self.contexts.weight.data *= 0.3

    def forward(self, vectors: Tensor, phrases: Phrases) -> Tensor:
        words = vectors[phrases.rows, 1 + phrases.words].flatten(1)
        return self.output(functional.gelu(self.words(words) + self.contexts(phrases.contexts)))


class Network(nn.Module):
    def __init__(self, encoder: PreTrainedModel, inventory: Inventory) -> None:
        super().__init__()
        self.encoder = encoder
        # Frozen, they stay alike for the pieces that the treebanks have and for those they lack.
        encoder.get_input_embeddings().requires_grad_(False)
        # See `integers`. Without them the encoder multiplies in floats.
        self.sizes: list[Tensor] = []
        self._layers: integers.Layers | None = None
        width, treebanks = encoder.config.hidden_size, inventory.get("treebanks", [])
        self.heads = nn.ModuleDict()
        for name, labels in inventory.items():
            if name in TAGS and treebanks:
                self.heads[name] = SumOfParts(width, name, labels)
            elif name in (*TAGS, "splits") or name.startswith("bio:"):
                self.heads[name] = nn.Linear(width, len(labels))
        if "splits" in inventory:
            self.heads["words"] = WordInToken(width, len(inventory["splits"]))
        if "deprels" in inventory:
            self.heads["arcs"] = Biaffine(width, min(width, 512), 1)
            # Several treebanks have twice the relations, and each costs hidden² products a word.
            hidden = min(width, 72 if treebanks else 128)
            self.heads["deprels"] = Biaffine(width, hidden, len(inventory["deprels"]))
        if "phrases" in inventory:
            self.heads["phrases"] = Biaffine(2 * width, min(width, 192), len(inventory["phrases"]))
        if "functions" in inventory:
            sizes = len(inventory["contexts"]), len(inventory["functions"])
            self.heads["functions"] = FunctionTags(width, *sizes)
        if treebanks:
            self.heads["treebanks"] = nn.Embedding(len(treebanks), encoder.config.hidden_size)
            nn.init.zeros_(self.heads["treebanks"].weight)
            for name in (*TAGS, "deprels"):
                if name in inventory:
                    self.register_buffer(f"barred_{name}", _barred(inventory, name), False)

    def train(self, mode: bool = True) -> "Network":
        self._layers = None
        return super().train(mode)

    def forward(self, tokens: Tokens) -> tuple[Tensor, Tensor]:
        """The states of each token's first and last piece, as [sentence, tokens + 2, width]."""
        embedded = self.encoder.get_input_embeddings()(tokens.pieces)
        if "treebanks" in self.heads:
            embedded = embedded + self.heads["treebanks"](tokens.treebanks)[:, None]
        if self.sizes and integers.suits(self.encoder.config):
            if self.training or not self._layers:
                self._layers = integers.Layers(self.encoder, self.sizes)
            states = self._layers(self.encoder.embeddings(inputs_embeds=embedded), tokens.mask)
        else:
            states = self.encoder(inputs_embeds=embedded, attention_mask=tokens.mask)[0]
        return _pick(states, tokens.first_piece), _pick(states, tokens.last_piece)

    def splits(self, first: Tensor, last: Tensor) -> Tensor:
        """[sentence, token, its number of words - 1]"""
        return self.heads["splits"]((first + last)[:, 1:-1] / 2)

    def vectors(self, first: Tensor, last: Tensor, words: Words) -> Tensor:
        """[sentence, position, width]: the root, the words, then the sentence's end."""
        vectors = _pick((first + last) / 2, words.tokens)
        if len(words.parts):
            rows, positions, places = words.parts[:, :3].T
            token = rows, words.tokens[rows, positions]
            form = self.encoder.get_input_embeddings()(words.parts[:, 3:]).sum(1)
            change = self.heads["words"](first[token], last[token], form, places)
            vectors = vectors.index_put((rows, positions), change.to(vectors.dtype), True)
        return _dropped(vectors, self.training)

    def tags(self, name: str, vectors: Tensor, treebanks: Tensor) -> Tensor:
        return self._allowed(name, self.heads[name](vectors[:, 1:-1]), treebanks)

    def arcs(self, vectors: Tensor) -> Tensor:
        """[sentence, word, head]"""
        return self.heads["arcs"](vectors[:, 1:-1], vectors[:, :-1], "bloh,brh->blr")

    def deprels(self, vectors: Tensor, heads: Tensor, treebanks: Tensor) -> Tensor:
        scores = self.heads["deprels"](vectors[:, 1:-1], _pick(vectors, heads))
        return self._allowed("deprels", scores, treebanks)

    def phrases(self, vectors: Tensor) -> Tensor:
        """[sentence, first word, last word, label], from the words on both sides of each edge."""
        edges = torch.cat([vectors[:, :-1], vectors[:, 1:]], -1)
        return self.heads["phrases"](edges[:, :-1], edges[:, 1:], "bloh,brh->blro")

    def loss(
        self, tokens: Tokens, words: Words, phrases: Phrases, targets: dict[str, Tensor]
    ) -> Tensor:
        """The cross-entropy a word, summed over the layers that have targets."""
        states = self(tokens)
        vectors = self.vectors(*states, words)
        names = [name for name in targets if name in TAGS or name.startswith("bio:")]
        scores = {name: self.tags(name, vectors, tokens.treebanks) for name in names}
        if "splits" in targets:
            scores["splits"] = self.splits(*states)
        if "heads" in targets:
            positions = torch.arange(vectors.shape[1] - 1, device=vectors.device)
            padding = positions > words.lengths[:, None, None]
            scores["heads"] = self.arcs(vectors).masked_fill(padding, -torch.inf)
            heads = targets["heads"].clamp(min=0)
            scores["deprels"] = self.deprels(vectors, heads, tokens.treebanks)
        if "phrases" in targets:
            scores["phrases"] = self.phrases(vectors)
        if "functions" in targets:
            scores["functions"] = self.heads["functions"](vectors, phrases)
        losses = []
        for name, value in scores.items():
            known = targets[name] != IGNORE
            losses.append(
                functional.cross_entropy(value[known], targets[name][known], reduction="sum")
            )
        return torch.stack(losses).sum() / words.lengths.sum()

    def _allowed(self, name: str, scores: Tensor, treebanks: Tensor) -> Tensor:
        barred = getattr(self, f"barred_{name}", None)
        return scores if barred is None else scores + barred[treebanks, None].to(scores.dtype)


def _barred(inventory: Inventory, layer: str) -> Tensor:
    """[treebank, label]: BARRED where the label has a part that the language never has."""
    labels = [set(parts(layer, label)) for label in inventory[layer]]
    rows = []
    for treebank in inventory["treebanks"]:
        seen = set(inventory.get(f"parts:{language_of(treebank)}", ()))
        rows.append([0 if label <= seen else BARRED for label in labels])
    return torch.tensor(rows, dtype=torch.float32)


def _pick(vectors: Tensor, positions: Tensor) -> Tensor:
    return vectors[torch.arange(len(vectors), device=vectors.device)[:, None], positions]
