"""Pretrained word vectors, in the text formats of word2vec and GloVe."""

import dataclasses
import itertools
import logging
import re
from collections.abc import Callable, Container

import numpy as np

from srcy._core.text.lexicon import Lexicon, word_key
from srcy._core.text.subwords import FIRST, LATER
from srcy.errors import InputError, SettingError
from srcy.formats.lines import read_lines
from srcy.formats.streams import read_bytes
from srcy.model.arrays import Floats
from srcy.model.model import Model
from srcy.model.vocabulary import Vocabulary
from srcy.training.corpus import Corpus

# The spread of a randomly initialised embedding. The cube diverges on much larger inputs.
_SPREAD = 0.1
_SUBWORD_SPREAD, _RESIDUAL = 1.0, 0.1
_BINARY = re.compile(r"\d+ \d+\n.*[\0-\x08\x0e-\x1f]", re.DOTALL)

Vectors = dict[int, tuple[str, Floats]]  # by word key: a spelling and its vector


def pretrained(corpus: Corpus, vocabulary: Vocabulary, encoding: str) -> tuple[Vocabulary, Vectors]:
    """The vocabulary with up to `pretrained_words` more words, and the vectors of its words.

    Rare training words come first among those added, then the others in the file's order.
    """
    config, path = corpus.config, corpus.config.word_vectors
    if not path:
        if config.subwords and not any(map(_is_subword, vocabulary.words)):
            raise SettingError("subwords come from pretrained vectors: set word_vectors")
        return vocabulary, {}
    known, seen = set(map(word_key, vocabulary.words)), set(map(word_key, corpus.forms))
    setting = "word_width" if config.word_width else "token_width"
    width, limit = getattr(config, setting), config.pretrained_words
    stored_form = as_subword if config.subwords else str
    try:
        found = _read(path, encoding, width, setting, known | seen, limit, stored_form)
    except InputError:
        if _BINARY.match(next(read_bytes(path), b"")[:9000].decode("latin-1")):
            advice = "convert it to text, as gensim's save_word2vec_format(binary=False) does"
            raise InputError(f"this is word2vec's binary format: {advice}", path) from None
        raise
    added = sorted((key for key in found if key not in known), key=lambda key: key not in seen)
    added = added[:limit]
    vectors = {key: found[key] for key in [*(key for key in found if key in known), *added]}
    words = [*vocabulary.words, *(found[key][0] for key in added)]
    covered = seen & vectors.keys()
    if config.subwords:
        ids = Lexicon([], words, 1, subwords=1).ids(list(corpus.forms))
        covered = set(map(word_key, itertools.compress(corpus.forms, ids[:, -1])))
    if not covered:
        raise InputError("it has a vector for none of the training words", path)
    others = "" if config.subwords else f", and for {len(vectors) - len(covered):,} others"
    logging.getLogger("srcy").info(
        f"used {len(vectors):,} vectors from {path}: for {len(covered):,} of the {len(seen):,} "
        f"training words{others}"
    )
    return dataclasses.replace(vocabulary, words=words), vectors


def as_subword(piece: str) -> str:
    """From SentencePiece's spelling, in which ▁ opens a word."""
    return FIRST + piece[1:] if piece.startswith("▁") else LATER + piece


def _is_subword(word: str) -> bool:
    return word.startswith((FIRST, LATER))


def _read(
    path: str,
    encoding: str,
    width: int,
    setting: str,
    wanted: Container[int],
    n_others: int,
    stored_form: Callable[[str], str],
) -> Vectors:
    """The first vector for each wanted word key, and for the first `n_others` other keys.

    Both formats list frequent spellings first.
    """
    vectors: Vectors = {}
    found_width = None
    for number, line in enumerate(read_lines(path, encoding), 1):
        fields = [field for field in line.rstrip("\n").replace("\t", " ").split(" ") if field]
        if not fields:
            continue
        if found_width is None:
            is_header = len(fields) == 2 and all(field.isdecimal() for field in fields)
            found_width = int(fields[1]) if is_header else len(fields) - 1
            if found_width != width:
                cause = f"its vectors have {found_width} numbers, and the model's {width}"
                raise InputError(f"{cause}: set {setting}={found_width}", path, number)
            if is_header:
                continue
        word = " ".join(fields[:-width])  # some of GloVe's have spaces in them
        word = word and stored_form(word)
        key = word_key(word)
        if word and (key in vectors or (key not in wanted and not n_others)):
            continue
        try:
            vector = np.array(fields[-width:], np.float32)
            if not word or not np.isfinite(vector).all():
                raise ValueError
        except ValueError:
            raise InputError(f"expected a word and {width} numbers", path, number) from None
        vectors[key] = word, vector
        n_others -= key not in wanted
    return vectors


def assign_vectors(model: Model, vectors: Vectors) -> None:
    """Start the word embedding that the parsers read from the vectors, scaled as a whole."""
    if not vectors:
        return
    table = model.parameters["parsers.words" if model.config.word_width else "tokens.words"]
    rows = {word_key(word): row for row, word in enumerate(model.vocabulary.words, 1)}
    values = np.stack([vector for _, vector in vectors.values()])
    slots, spread = model.config.subwords, _SPREAD
    with model.parameters.update():
        if slots:
            # A rare word's own rows then add little noise to what its subwords say.
            table *= _RESIDUAL
            model.parameters["tokens.affixes"][...] *= _RESIDUAL
            spread = _SUBWORD_SPREAD / slots
        table[[rows[key] for key in vectors]] = values * (spread / (values.std() or spread))
