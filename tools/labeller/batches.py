"""Sentences as padded tensors."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from transformers import PreTrainedTokenizerBase

from srcy import Sentence

from .inventory import TAGS, Inventory, phrases

IGNORE = -1
# A long word, such as a URL, keeps its first pieces and its last.
PIECES_PER_WORD = 8


class Inputs(NamedTuple):
    pieces: Tensor  # [sentence, piece]
    mask: Tensor
    first_piece: Tensor  # [sentence, words + 2]
    last_piece: Tensor
    lengths: Tensor  # in words


class Batcher:
    def __init__(
        self,
        tokenizer: PreTrainedTokenizerBase,
        inventory: Inventory,
        max_pieces: int,
        device: torch.device,
    ) -> None:
        self.tokenizer, self.max_pieces, self.device = tokenizer, max_pieces, device
        self.ids = {name: {v: i for i, v in enumerate(vs)} for name, vs in inventory.items()}
        self.pieces: dict[str, list[int]] = {}

    def batches(self, sentences: Sequence[Sentence], words: int) -> Iterator[list[Sentence]]:
        """Batches of about that many words, padding included.

        Sentences go together by their number of pieces, which is what the encoder pads.
        """
        self._split({word for sentence in sentences for word in sentence.words})
        batch: list[Sentence] = []
        longest = 0
        for sentence in sorted(sentences, key=lambda s: sum(len(self.pieces[w]) for w in s.words)):
            longest = max(longest, len(sentence.words))
            if batch and (len(batch) + 1) * longest > words:
                yield batch
                batch, longest = [], len(sentence.words)
            batch.append(sentence)
        if batch:
            yield batch

    def inputs(self, sentences: Sequence[Sentence]) -> Inputs:
        self._split({word for sentence in sentences for word in sentence.words})
        rows, firsts, lasts = [], [], []
        for sentence in sentences:
            words = [self.pieces[word] for word in sentence.words]
            if sum(map(len, words)) > self.max_pieces - 2:
                words = [pieces[: (self.max_pieces - 2) // len(words)] for pieces in words]
            words = [[self.tokenizer.cls_token_id], *words, [self.tokenizer.sep_token_id]]
            ends = list(accumulate(map(len, words)))
            rows.append([piece for pieces in words for piece in pieces])
            firsts.append([0, *ends[:-1]])
            lasts.append([end - 1 for end in ends])
        return Inputs(
            self.padded(rows, self.tokenizer.pad_token_id),
            self.padded([[1] * len(row) for row in rows], 0),
            self.padded(firsts, 0),
            self.padded(lasts, 0),
            self.padded([[len(sentence.words)] for sentence in sentences], 0)[:, 0],
        )

    def targets(self, sentences: Sequence[Sentence]) -> dict[str, Tensor]:
        """The layers that any of the sentences has. The others' places hold IGNORE."""
        size = max(len(sentence.words) for sentence in sentences)
        targets = {}
        for name in (*TAGS, "deprels", "heads"):
            columns = [getattr(sentence, name) or [] for sentence in sentences]
            if any(columns):
                if name != "heads":
                    columns = [[self.ids[name][value] for value in column] for column in columns]
                targets[name] = self.padded(columns, IGNORE, size)
        if any(sentence.tree for sentence in sentences):
            charts = np.full((len(sentences), size, size), IGNORE)
            empty = np.tril(charts[0], -1)
            for chart, sentence in zip(charts, sentences, strict=True):
                if sentence.tree:
                    length = len(sentence.words)
                    chart[:length, :length] = empty[:length, :length]
                    for (start, end), chain in phrases(sentence).items():
                        chart[start, end - 1] = self.ids["phrases"].get(chain, IGNORE)
            targets["phrases"] = torch.from_numpy(charts).to(self.device)
        return targets

    def padded(self, rows: Sequence[Sequence[int]], filler: int, size: int = 0) -> Tensor:
        table = np.full((len(rows), size or max(map(len, rows))), filler, np.int64)
        for line, row in zip(table, rows, strict=True):
            line[: len(row)] = row
        return torch.from_numpy(table).to(self.device)

    def _split(self, words: set[str]) -> None:
        if new := [word for word in words if word not in self.pieces]:
            split = self.tokenizer(
                [[word] for word in new],
                is_split_into_words=True,
                add_special_tokens=False,
                verbose=False,
            )
            for word, pieces in zip(new, split["input_ids"], strict=True):
                del pieces[PIECES_PER_WORD - 1 : -1]
                self.pieces[word] = pieces or [self.tokenizer.unk_token_id]
