"""Sentences as padded tensors."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from transformers import PreTrainedTokenizerBase

from srcy import Sentence, Tree

from .functions import N_WORDS, described_phrases
from .inventory import TAGS, Example, Inventory, column, phrases
from .sources import UNSPACED

IGNORE = -1
# A long word, such as a URL, keeps its first pieces and its last.
PIECES_PER_WORD = 8
# SentencePiece's mark of a word's start. As a piece of its own it says nothing.
_SPACE = "\u2581"


class Tokens(NamedTuple):
    """What the encoder reads: each token as it is written."""

    pieces: Tensor  # [sentence, piece]
    mask: Tensor
    first_piece: Tensor  # [sentence, tokens + 2]
    last_piece: Tensor
    treebanks: Tensor


class Words(NamedTuple):
    tokens: Tensor  # [sentence, words + 2]: the token that each is in
    # [word of a multiword token, 5]: sentence, position, place in the token, first and last piece
    parts: Tensor
    lengths: Tensor


class Phrases(NamedTuple):
    """Those that can have function tags."""

    nodes: list[Tree]
    rows: Tensor  # [phrase, 1]: its sentence
    words: Tensor  # [phrase, N_WORDS]
    contexts: Tensor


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

    def forms(self, sentence: Sentence) -> list[str]:
        return [token.text for token in sentence.tokens] if "splits" in self.ids else sentence.words

    def batches(self, examples: Sequence[Example], words: int) -> Iterator[list[int]]:
        """The examples' positions, in batches of about that many tokens, padding included.

        Sentences go together by their number of pieces, which is what the encoder pads.
        """
        forms = [self.forms(example.sentence) for example in examples]
        self._split(form for sentence in forms for form in sentence)
        sizes = [sum(len(self.pieces[form]) for form in sentence) for sentence in forms]
        batch: list[int] = []
        longest = 0
        for i in sorted(range(len(forms)), key=sizes.__getitem__):
            # A short sentence is mostly CLS and SEP, so its pieces count too.
            size = max(len(forms[i]), (sizes[i] + 2) // 2)
            if batch and (len(batch) + 1) * max(longest, size) > words:
                yield batch
                batch, longest = [], 0
            batch.append(i)
            longest = max(longest, size)
        if batch:
            yield batch

    def tokens(self, examples: Sequence[Example]) -> Tokens:
        forms = [self.forms(example.sentence) for example in examples]
        self._split(form for sentence in forms for form in sentence)
        first, last = [self.tokenizer.cls_token_id], [self.tokenizer.sep_token_id]
        rows, firsts, lasts = [], [], []
        for sentence in forms:
            tokens = [self.pieces[form] for form in sentence]
            if sum(map(len, tokens)) > self.max_pieces - 2:
                tokens = [pieces[: (self.max_pieces - 2) // len(tokens)] for pieces in tokens]
            tokens = [first, *tokens, last]
            ends = list(accumulate(map(len, tokens)))
            rows.append([piece for pieces in tokens for piece in pieces])
            firsts.append([0, *ends[:-1]])
            lasts.append([end - 1 for end in ends])
        treebanks = self.ids.get("treebanks")
        return Tokens(
            self.padded(rows, self.tokenizer.pad_token_id),
            self.padded([[1] * len(row) for row in rows], 0),
            self.padded(firsts, 0),
            self.padded(lasts, 0),
            self.padded([[treebanks[e.treebank] if treebanks else 0] for e in examples], 0)[:, 0],
        )

    def words(self, sentences: Sequence[Sentence]) -> Words:
        rows, parts = [], []
        for number, sentence in enumerate(sentences):
            row = list(range(len(sentence.words) + 1))
            if "splits" in self.ids:
                del row[1:]
                for position, token in enumerate(sentence.tokens, 1):
                    if len(token.words) > 1:
                        parts += [(number, len(row) + i, i, w) for i, w in enumerate(token.words)]
                    row += [position] * len(token.words)
            rows.append([*row, row[-1] + 1])
        self._split(word for *_, word in parts)
        table = [[*place, self.pieces[word][0], self.pieces[word][-1]] for *place, word in parts]
        lengths = self.padded([[len(sentence.words)] for sentence in sentences], 0)[:, 0]
        return Words(self.padded(rows, 0), self.padded(table, 0, 5), lengths)

    def phrases(self, examples: Sequence[Example]) -> Phrases:
        places, contexts = self.ids.get("places", {}), self.ids.get("contexts", {})
        found = [
            (row, phrase)
            for row, example in enumerate(examples)
            if example.has_functions
            for phrase in described_phrases(example.sentence)
            if phrase.context[0] in places
        ]
        return Phrases(
            [phrase.node for _, phrase in found],
            self.padded([[row] for row, _ in found], 0, 1),
            self.padded([phrase.words for _, phrase in found], 0, N_WORDS),
            self.padded([[contexts.get(x, -1) + 1 for x in p.context] for _, p in found], 0),
        )

    def targets(self, examples: Sequence[Example], nodes: Sequence[Tree]) -> dict[str, Tensor]:
        """The layers that any of the sentences has. The others' places hold IGNORE."""
        sentences = [example.sentence for example in examples]
        size = max(len(sentence.words) for sentence in sentences)
        targets = {}
        for name in (*TAGS, "deprels", "heads", *(x for x in self.ids if x.startswith("bio:"))):
            columns = [column(sentence, name) or [] for sentence in sentences]
            if any(columns):
                if name != "heads":
                    columns = [[self.ids[name].get(x, IGNORE) for x in xs] for xs in columns]
                targets[name] = self.padded(columns, IGNORE, size)
        if "splits" in self.ids:
            # Without a tree or tags, a sentence's tokens were not split by hand.
            rows = [[len(t.words) - 1 if s.upos else IGNORE for t in s.tokens] for s in sentences]
            targets["splits"] = self.padded(rows, IGNORE)
        if nodes:
            tags = [self.ids["functions"].get("-".join(node.functions), IGNORE) for node in nodes]
            targets["functions"] = self.padded([tags], IGNORE)[0]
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
        table = np.full((len(rows), size or max(map(len, rows), default=0)), filler, np.int64)
        for line, row in zip(table, rows, strict=True):
            line[: len(row)] = row
        return torch.from_numpy(table).to(self.device)

    def _split(self, forms: Iterable[str]) -> None:
        if new := [form for form in dict.fromkeys(forms) if form not in self.pieces]:
            split = self.tokenizer(
                [[form] for form in new],
                is_split_into_words=True,
                add_special_tokens=False,
                verbose=False,
            )
            unknown = self.tokenizer.unk_token_id
            for form, pieces in zip(new, split["input_ids"], strict=True):
                first = self.tokenizer.convert_ids_to_tokens(pieces[0]) if pieces else ""
                if first == _SPACE:
                    del pieces[0]
                elif first.startswith(_SPACE) and UNSPACED.match(form):
                    # The encoder knows Chinese and Japanese words without a space before them.
                    plain = self.tokenizer.convert_tokens_to_ids(first[1:])
                    pieces[0] = pieces[0] if plain == unknown else plain
                del pieces[PIECES_PER_WORD - 1 : -1]
                self.pieces[form] = pieces or [unknown]
