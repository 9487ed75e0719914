"""Small subword vectors for one language, from a pretrained encoder's input embeddings."""

import json
import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import safe_open

from srcy import Sentence
from srcy._core.text.lexicon import Lexicon, word_key
from srcy.model.arrays import Floats, Ids
from srcy.sentence.entities import entity_tags
from srcy.training.word_vectors import as_subword

ENCODER = "FacebookAI/xlm-roberta-base"
CREDITS = f"Subword vectors from {ENCODER}, by Conneau et al. (MIT)"
ENGLISH_ENCODER = "FacebookAI/roberta-base"
ENGLISH_CREDITS = f"Subword vectors from {ENGLISH_ENCODER}, by Liu et al. (MIT)"
SLOTS = 4
_TENSOR = "roberta.embeddings.word_embeddings.weight"
# Where each of these starts: Greek, Cyrillic, other alphabets, kana, Han, Hangul, and the rest.
_SCRIPTS = "\u0250\u0400\u0530\u3000\u3400\uac00\ud800"


@dataclass(frozen=True)
class Subwords:
    pieces: list[str]  # as SentencePiece spells them, the commonest first
    vectors: Floats

    def split(self, words: Sequence[str], slots: int) -> Ids:
        """As a model will split them: [words, slots] numbers of pieces, or -1 for none."""
        lexicon = Lexicon([], map(as_subword, self.pieces), 1, subwords=slots)
        return lexicon.ids(words)[:, -slots:] - 1

    def subset(self, rows: Sequence[int]) -> "Subwords":
        return Subwords([self.pieces[row] for row in rows], self.vectors[rows])

    def text(self) -> str:
        """In GloVe's format."""
        rows = zip(self.pieces, self.vectors.tolist(), strict=True)
        return "".join(f"{piece} {' '.join(f'{x:.3f}' for x in row)}\n" for piece, row in rows)


def download(encoder: str = ENCODER) -> Subwords:
    """The encoder's pieces. Of those that a model cannot tell apart, the commonest stays."""
    from huggingface_hub import hf_hub_download

    tokenizer = json.loads(Path(hf_hub_download(encoder, "tokenizer.json")).read_bytes())
    with safe_open(hf_hub_download(encoder, "model.safetensors"), "numpy") as tensors:
        vectors = tensors.get_tensor(_TENSOR)
    special = {token["id"] for token in tokenizer["added_tokens"]}
    listed = tokenizer["model"]["vocab"]
    pieces = _from_bytes(listed) if isinstance(listed, dict) else [piece for piece, _ in listed]
    rows: dict[int, int] = {}
    for row, piece in enumerate(pieces):
        if row not in special and piece.strip("▁") and piece.isprintable() and " " not in piece:
            rows.setdefault(word_key(as_subword(piece)), row)
    return Subwords(pieces, vectors).subset(list(rows.values()))


def _from_bytes(rows: dict[str, int]) -> list[str]:
    """RoBERTa's pieces, which spell each byte as a visible character. Part of a character is ""."""
    visible = [*range(33, 127), *range(161, 173), *range(174, 256)]
    others = [byte for byte in range(256) if byte not in visible]
    table = {256 + number: byte for number, byte in enumerate(others)}
    raw = (piece.translate(table).encode("latin-1") for piece in sorted(rows, key=rows.__getitem__))
    pieces = (piece.decode(errors="replace") for piece in raw)
    return ["" if "\ufffd" in piece else re.sub("^ ", "▁", piece) for piece in pieces]


def of_language(
    every: Subwords, sentences: Sequence[Sentence], limit: int, spaces: bool
) -> Subwords:
    """The pieces of these words, and then the others whose vectors are most like theirs."""
    words = list(dict.fromkeys(word for sentence in sentences for word in sentence.words))
    letters = Counter(map(_script, "".join(words)))
    scripts = {script for script, count in letters.items() if count > letters.total() / 10}
    if not spaces:  # then the encoder met a word's first piece after ▁ only by chance
        kept = (p[0] != "▁" or not _script(p[1]) for p in every.pieces)
        every = every.subset(np.flatnonzero(list(kept)).tolist())
    used = set(every.split(words, 8).ravel().tolist()) - {-1}
    rows = [
        row
        for row, piece in enumerate(every.pieces)
        if row in used or scripts.issuperset(map(_script, piece.lstrip("▁")))
    ]
    chosen, is_used = every.subset(rows), np.array([row in used for row in rows], np.float32)
    # Pieces of other languages in the same script are told apart by a linear classifier.
    vectors = chosen.vectors - chosen.vectors.mean(axis=0)
    scores = vectors @ _ridge(vectors, is_used[:, None], 0.01)[:, 0]
    is_letter = np.array([len(piece) == 1 and not _script(piece) for piece in chosen.pieces])
    order = np.argsort(-(scores + 10 * (is_used + is_letter)), kind="stable")
    return chosen.subset(sorted(order[:limit].tolist()))


def reduced(
    subwords: Subwords, sentences: Sequence[Sentence], width: int, weight: float = 0.5
) -> Subwords:
    """Half of the directions are those that best predict a word's syntax, by reduced-rank
    regression. The others are the principal components of what those leave."""
    vectors = subwords.vectors / np.linalg.norm(subwords.vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(axis=0)
    words, profiles = _profiles(sentences)
    means = sum(vectors[column] for column in subwords.split(words, SLOTS).T) / np.float32(SLOTS)
    means -= means.mean(axis=0)
    mapping = _ridge(means, profiles, 1.0)
    syntax = vectors @ (mapping @ _components(means @ mapping)[:, : int(width * weight)])
    rest = vectors - syntax @ _ridge(syntax, vectors, 1e-6)
    both = np.hstack([syntax, rest @ _components(rest)[:, : width - syntax.shape[1]]])
    return Subwords(subwords.pieces, both / both.std(axis=0))


def _script(character: str) -> int:
    """0 for Latin."""
    return bisect(_SCRIPTS, character)


def _contexts(sentence: Sentence) -> Iterator[tuple[str, list[str]]]:
    assert sentence.upos and sentence.heads and sentence.deprels
    upos, below = ["", *sentence.upos], defaultdict(set)
    for head, label in zip(sentence.heads, sentence.deprels, strict=True):
        below[head].add(f"over {label}")
    blank = ["_"] * len(sentence.words)
    entities = entity_tags(sentence) or blank
    columns = sentence.words, sentence.xpos or blank, sentence.feats or blank
    rows = zip(*columns, sentence.heads, sentence.deprels, strict=True)
    for at, (word, xpos, feats, head, label) in enumerate(rows, 1):
        tags = [upos[at], *{f"xpos {part}" for part in xpos.split("+")}, *feats.split("|")]
        tags += [f"entity {entities[at - 1]}"] * ("-" in entities[at - 1])
        yield word, [*tags, label, f"under {upos[head]} {head < at}", *below[at]]


def _profiles(sentences: Sequence[Sentence]) -> tuple[list[str], Floats]:
    """Each word, and how often it has each tag, feature, entity and arc, centred."""
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    totals: Counter[str] = Counter()
    for sentence in sentences:
        for word, contexts in _contexts(sentence):
            seen[word].update(contexts)
            totals[word] += 1
    names = sorted({name for counts in seen.values() for name in counts})
    columns = {name: column for column, name in enumerate(names)}
    profiles = np.zeros((len(seen), len(names)), np.float32)
    for row, (word, counts) in enumerate(seen.items()):
        for name, count in counts.items():
            profiles[row, columns[name]] = count / totals[word]
    return list(seen), profiles - profiles.mean(axis=0)


def _ridge(inputs: Floats, targets: Floats, penalty: float) -> Floats:
    """`penalty` is relative to the inputs' mean variance."""
    gram = inputs.T @ inputs
    gram += penalty * gram.diagonal().mean() * np.eye(len(gram), dtype=gram.dtype)
    return np.linalg.solve(gram, inputs.T @ targets)


def _components(centred: Floats) -> Floats:
    return np.linalg.eigh(centred.T @ centred)[1][:, ::-1]
