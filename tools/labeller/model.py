"""The labeller: making, saving and loading one, and labelling sentences with it."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

import torch
from torch import Tensor
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedModel

import srcy
from srcy import Sentence, SrcyError

from . import bio
from .arcs import best_heads, non_projective_scores
from .batches import Batcher, Words
from .chart import best_spans
from .clauses import repair_clauses
from .inventory import Example, Inventory, tag_columns
from .network import Network
from .questions import repair_questions
from .sources import MAX_WORDS, bare, from_tokens
from .spans import to_tree

WEIGHTS = "weights.pt"
INVENTORY = "inventory.json"
SIZES = "sizes"
# Words. On a CPU a larger batch's vectors no longer fit the cache.
BATCH_SIZE = 2000 if torch.cuda.is_available() else 600

# From a token, and the probabilities that it has one word, two words and so on, its words.
Split = Callable[[str, list[float]], list[str]]


def save_whole(state: object, path: Path) -> None:
    """Replace the file only once the new one is complete."""
    partial = path.with_suffix(".partial")
    torch.save(state, partial)
    partial.replace(path)


class Labeller:
    def __init__(self, encoder: PreTrainedModel, source: str | Path, inventory: Inventory) -> None:
        """`source` is where the encoder's tokenizer is."""
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        # cuDNN's attention makes a plan for each shape, and hardly two batches have the same.
        torch.backends.cuda.enable_cudnn_sdp(False)
        tokenizer = AutoTokenizer.from_pretrained(
            source, add_prefix_space=True, split_special_tokens=True
        )
        if None in (tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.pad_token_id):
            raise SrcyError(f"{source} is not a BERT-style encoder: it lacks CLS, SEP or padding")
        # RoBERTa keeps two of its positions for padding.
        max_pieces = getattr(encoder.config, "max_position_embeddings", 514) - 2
        if max_pieces < MAX_WORDS + 2:
            raise SrcyError(f"{source} has too few positions for a sentence of {MAX_WORDS} words")
        self.inventory = inventory
        self.batcher = Batcher(tokenizer, inventory, max_pieces, self.device)
        self.network = Network(encoder.float(), inventory).to(self.device)

    @classmethod
    def pretrained(cls, name: str, inventory: Inventory, layers: int | None = None) -> Self:
        """With the encoder's first `layers` layers, or all of them."""
        config = AutoConfig.from_pretrained(name)
        config.num_hidden_layers = min(layers or config.num_hidden_layers, config.num_hidden_layers)
        return cls(AutoModel.from_pretrained(name, config=config), name, inventory)

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not (folder / WEIGHTS).exists():
            raise SrcyError(f"{folder} holds no finished labeller: run `train` to its end first")
        inventory = json.loads((folder / INVENTORY).read_text())
        labeller = cls(AutoModel.from_config(AutoConfig.from_pretrained(folder)), folder, inventory)
        labeller.restore(torch.load(folder / WEIGHTS, "cpu", mmap=True))
        return labeller

    def state(self) -> dict[str, Tensor]:
        sizes = {f"{SIZES} {i}": size for i, size in enumerate(self.network.sizes)}
        return self.network.state_dict() | sizes

    def restore(self, state: dict[str, Tensor]) -> None:
        self.network.sizes = [state.pop(n).clone() for n in list(state) if n.startswith(SIZES)]
        self.network.load_state_dict(state)

    def save(self, folder: Path) -> None:
        self.network.encoder.config.save_pretrained(folder)
        self.batcher.tokenizer.save_pretrained(folder)
        (folder / INVENTORY).write_text(json.dumps(self.inventory))
        save_whole(self.state(), folder / WEIGHTS)

    def precision(self) -> torch.autocast:
        """bfloat16 on a device that has it, and otherwise float32."""
        if self.device.type == "cuda":
            has_it = torch.cuda.is_bf16_supported(False)
        else:
            has_it = torch.cpu.get_capabilities().get("avx512_bf16", False)
        return torch.autocast(self.device.type, torch.bfloat16, enabled=has_it)

    def label(
        self,
        sentences: Sequence[Sentence],
        treebank: str = "",
        split: Split | None = None,
        batch_size: int = BATCH_SIZE,
    ) -> list[Sentence]:
        """New sentences with every layer, by that treebank's conventions, in order.

        Each has 1 to MAX_WORDS words. They stay as they are, unless `split` decides them.
        """
        results = [bare(sentence) for sentence in sentences]
        examples = [Example(sentence, treebank) for sentence in results]
        self.network.eval()
        with torch.no_grad(), self.precision():
            for batch in self.batcher.batches(examples, batch_size):
                labelled = self._labelled([examples[i] for i in batch], split)
                for i, sentence in zip(batch, labelled, strict=True):
                    results[i] = sentence
        return results

    def score(self, sentences: Sequence[Sentence], treebank: str = "") -> dict[str, float]:
        """srcy's scores from gold words, and those of non-projective arcs and of entities."""
        predicted, scores = self.label(sentences, treebank), {}
        if any(s.tree or s.heads or s.upos or s.xpos for s in sentences):
            scores = srcy.score(sentences, predicted) | non_projective_scores(sentences, predicted)
        bio.mark_outside(sentences, bio.ENTITIES)
        if any(gold := list(map(bio.tags_of, sentences))):
            scores["entities"] = bio.f1(gold, map(bio.tags_of, predicted))
        return scores

    def spans(self, sentences: Sequence[Sentence], key: str, treebank: str = "") -> list[bio.Spans]:
        """What the output layer of one key in MISC finds."""
        examples = [Example(sentence, treebank) for sentence in sentences]
        results: list[bio.Spans] = [[] for _ in examples]
        self.network.eval()
        with torch.no_grad(), self.precision():
            for batch in self.batcher.batches(examples, BATCH_SIZE):
                tokens = self.batcher.tokens([examples[i] for i in batch])
                words = self.batcher.words([sentences[i] for i in batch])
                vectors = self.network.vectors(*self.network(tokens), words)
                for i, tags in zip(batch, self._bio_tags(key, vectors, words), strict=True):
                    results[i] = bio.to_spans(tags)
        return results

    def _labelled(self, examples: list[Example], split: Split | None) -> list[Sentence]:
        network, inventory = self.network, self.inventory
        tokens = self.batcher.tokens(examples)
        states = network(tokens)
        sentences = [example.sentence for example in examples]
        if split and "splits" in inventory:
            chances = network.splits(*states).float().softmax(-1).tolist()
            sentences = [
                from_tokens(
                    [(t.text, split(t.text, p)) for t, p in zip(s.tokens, row, strict=False)]
                )
                for s, row in zip(sentences, chances, strict=True)
            ]
        words = self.batcher.words(sentences)
        vectors = network.vectors(*states, words)
        names = tag_columns(inventory, examples[0].treebank)
        scores = {name: network.tags(name, vectors, tokens.treebanks) for name in names}
        if "deprels" in inventory:
            scores["deprels"] = self._attach(sentences, vectors, tokens.treebanks)
        for name, table in scores.items():
            labels = inventory[name]
            for sentence, row in zip(sentences, table.max(-1).indices.tolist(), strict=True):
                setattr(sentence, name, [labels[i] for i in row[: len(sentence.words)]])
        if "phrases" in inventory:
            self._bracket(sentences, vectors)
        if f"bio:{bio.ENTITIES}" in inventory:
            entities = self._bio_tags(bio.ENTITIES, vectors, words)
            for sentence, tags in zip(sentences, entities, strict=True):
                if set(tags) != {bio.OUTSIDE}:
                    bio.set_tags(sentence, tags)
        return sentences

    def _attach(self, sentences: list[Sentence], vectors: Tensor, treebanks: Tensor) -> Tensor:
        """Give the words their heads, and return the scores of their relations."""
        arcs = self.network.arcs(vectors).float().cpu().numpy()
        for sentence, table in zip(sentences, arcs, strict=True):
            sentence.heads = best_heads(table[: len(sentence.words), : len(sentence.words) + 1])
        heads = self.batcher.padded([sentence.heads or [] for sentence in sentences], 0)
        scores = self.network.deprels(vectors, heads, treebanks)
        if (root := self.batcher.ids["deprels"].get("root")) is not None:
            scores[..., root] = torch.where(heads == 0, torch.inf, -torch.inf)
        return scores

    def _bracket(self, sentences: list[Sentence], vectors: Tensor) -> None:
        chains = [tuple(chain.split(" ")) for chain in self.inventory["phrases"]]
        charts = best_spans(self.network.phrases(vectors), [len(s.words) for s in sentences])
        for sentence, chart in zip(sentences, charts, strict=True):
            spans = {span: chains[i] for span, i in chart.items()}
            sentence.tree = to_tree(sentence.words, sentence.xpos or [], spans)
            repair_questions(sentence.tree)
            repair_clauses(sentence.tree)
        if "functions" in self.inventory:
            phrases = self.batcher.phrases([Example(s, has_functions=True) for s in sentences])
            if phrases.nodes:
                best = self.network.heads["functions"](vectors, phrases).argmax(1).tolist()
                for node, i in zip(phrases.nodes, best, strict=True):
                    if tags := self.inventory["functions"][i]:
                        node.label += f"-{tags}"

    def _bio_tags(self, key: str, vectors: Tensor, words: Words) -> list[list[str]]:
        labels, lengths = self.inventory[f"bio:{key}"], words.lengths.tolist()
        scores = self.network.heads[f"bio:{key}"](vectors[:, 1:-1]).float().cpu().numpy()
        rows = bio.best_tags(scores, lengths, labels).tolist()
        return [[labels[i] for i in row[:n]] for row, n in zip(rows, lengths, strict=True)]
