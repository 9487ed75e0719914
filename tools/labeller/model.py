"""The labeller: making, saving and loading one, and labelling sentences with it."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedModel

import srcy
from srcy import Sentence, SrcyError

from .arcs import best_heads, non_projective_scores
from .batches import Batcher
from .chart import best_spans
from .clauses import repair_clauses
from .inventory import TAGS, Inventory
from .network import Network
from .questions import repair_questions
from .sources import MAX_WORDS
from .spans import kept_spans, to_tree

WEIGHTS = "weights.pt"
INVENTORY = "inventory.json"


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
    def pretrained(cls, name: str, inventory: Inventory) -> Self:
        return cls(AutoModel.from_pretrained(name), name, inventory)

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not (folder / WEIGHTS).exists():
            raise SrcyError(f"{folder} holds no finished labeller: run `train` to its end first")
        inventory = json.loads((folder / INVENTORY).read_text())
        labeller = cls(AutoModel.from_config(AutoConfig.from_pretrained(folder)), folder, inventory)
        labeller.network.load_state_dict(torch.load(folder / WEIGHTS, "cpu", mmap=True))
        return labeller

    def save(self, folder: Path) -> None:
        self.network.encoder.config.save_pretrained(folder)
        self.batcher.tokenizer.save_pretrained(folder)
        (folder / INVENTORY).write_text(json.dumps(self.inventory))
        save_whole(self.network.state_dict(), folder / WEIGHTS)

    def precision(self) -> torch.autocast:
        """bfloat16 on a device that has it, and otherwise float32."""
        if self.device.type == "cuda":
            has_it = torch.cuda.is_bf16_supported(False)
        else:
            has_it = torch.cpu.get_capabilities().get("avx512_bf16", False)
        return torch.autocast(self.device.type, torch.bfloat16, enabled=has_it)

    def label(self, sentences: Sequence[Sequence[str]], batch_size: int = 6000) -> list[Sentence]:
        """Label lists of 1 to MAX_WORDS words, in order."""
        results = self._labelled(sentences, batch_size)
        # Treebanks end nearly every sentence with a stop. Without one, the phrases at its end go
        # wrong, so the tree comes from a copy that has it.
        unstopped = [s for s in results if s.tree and s.words[-1][-1:].isalnum()]
        unstopped = [s for s in unstopped if len(s.words) < MAX_WORDS]
        copies = self._labelled([[*s.words, "."] for s in unstopped], batch_size)
        for sentence, copy in zip(unstopped, copies, strict=True):
            assert copy.tree
            spans = kept_spans(copy.tree, [*range(len(copy.words)), len(sentence.words)])
            sentence.tree = to_tree(sentence.words, sentence.xpos or [], spans)
        for tree in (sentence.tree for sentence in results if sentence.tree):
            repair_questions(tree)
            repair_clauses(tree)
        return results

    def _labelled(self, sentences: Sequence[Sequence[str]], batch_size: int) -> list[Sentence]:
        results = [Sentence(words) for words in sentences]
        self.network.eval()
        with torch.no_grad(), self.precision():
            for batch in self.batcher.batches(results, batch_size):
                self._fill(batch)
        return results

    def score(self, treebank: Sequence[Sentence]) -> dict[str, float]:
        """srcy's scores from gold words, and those of non-projective arcs."""
        predicted = self.label([sentence.words for sentence in treebank])
        return srcy.score(treebank, predicted) | non_projective_scores(treebank, predicted)

    def _fill(self, sentences: list[Sentence]) -> None:
        network, inventory = self.network, self.inventory
        lengths = [len(sentence.words) for sentence in sentences]
        vectors = network(self.batcher.inputs(sentences))
        scores = {name: network.tags(name, vectors) for name in TAGS if name in inventory}
        if "deprels" in inventory:
            arcs = network.arcs(vectors).float().cpu().numpy()
            for sentence, table, length in zip(sentences, arcs, lengths, strict=True):
                sentence.heads = best_heads(table[:length, : length + 1])
            heads = self.batcher.padded([sentence.heads or [] for sentence in sentences], 0)
            scores["deprels"] = network.deprels(vectors, heads)
            if "root" in inventory["deprels"]:
                root = inventory["deprels"].index("root")
                scores["deprels"][..., root] = torch.where(heads == 0, torch.inf, -torch.inf)
        for name, table in scores.items():
            for sentence, row in zip(sentences, table.argmax(-1).tolist(), strict=True):
                setattr(sentence, name, [inventory[name][i] for i in row[: len(sentence.words)]])
        if "phrases" in inventory:
            chains = [tuple(chain.split(" ")) for chain in inventory["phrases"]]
            charts = best_spans(network.phrases(vectors), lengths)
            for sentence, chart in zip(sentences, charts, strict=True):
                spans = {span: chains[i] for span, i in chart.items()}
                sentence.tree = to_tree(sentence.words, sentence.xpos or [], spans)
