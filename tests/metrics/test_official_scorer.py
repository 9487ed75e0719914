"""Equality with udeval, the official UD scorer, on damaged copies of treebanks."""

import io
import random
from itertools import islice

import pytest

import srcy
from srcy.metrics import score
from srcy.sentence import Sentence

udeval = pytest.importorskip("udtools.udeval")

NAMES = {"uas": "UAS", "las": "LAS", "upos": "UPOS", "xpos": "XPOS", "feats": "UFeats"}
NAMES |= {"lemmas": "Lemmas", "words": "Words", "sentences": "Sentences"}
WRONG = {
    "lemmas": ["_", "be"],
    "upos": ["NOUN", "VERB"],
    "xpos": ["NN", "_"],
    "feats": ["_", "Number=Sing", "Number=Sing|Typo=Yes", "Person=3|Number=Sing"],
    "deprels": ["obl", "obl:tmod", "nmod:poss"],
}


def assert_same_scores(gold, predicted, raw):
    files = (io.StringIO("".join(s.to_conllu() for s in side)) for side in (gold, predicted))
    official = udeval.evaluate(*(udeval.load_conllu(file, "", {}) for file in files))
    scores = score(gold, predicted, raw=raw)
    assert scores == pytest.approx({key: 100 * official[NAMES[key]].f1 for key in scores}, abs=1e-9)
    return scores


def damaged(sentences, rng, resegment):
    """A copy with wrong values and, if asked for, wrong tokens and sentences."""
    # A row is a word's identity, its head's identity, its form and its other layers.
    groups = []
    for number, sentence in enumerate(sentences):
        rows = iter(
            (
                (number, index + 1),
                (number, sentence.heads[index]),
                word,
                {name: (getattr(sentence, name) or "_" * (index + 1))[index] for name in WRONG},
            )
            for index, word in enumerate(sentence.words)
        )
        if not (resegment and groups and rng.random() < 0.15):
            groups.append([])
        for position, token in enumerate(sentence.tokens):
            if resegment and position and rng.random() < 0.01:
                groups.append([])
            text, word_rows = token.text, list(islice(rows, len(token.words)))
            if resegment and rng.random() < (0.1 if len(word_rows) == 1 else 0.5):
                retokenize(groups[-1], text, word_rows, rng)
            else:
                groups[-1].append((text, word_rows))
    return [assemble(tokens, rng) for tokens in groups]


def retokenize(tokens, text, rows, rng):
    def row(form):
        return (object(), rows[0][0], form, rows[0][3])

    text = "".join(text.split())
    kind = rng.randrange(5)
    if kind == 0 and len(text) > 1:
        cut = rng.randrange(1, len(text))
        tokens += [(text[:cut], rows[:1]), (text[cut:], [row(text[cut:])])]
    elif kind in (1, 2) and tokens:
        before, earlier = tokens.pop()
        tokens.append((before + text, earlier + rows if kind == 1 else earlier[:1]))
    elif kind == 3:
        tokens.append((text, [row(rng.choice(["de", "Le", text])), *rows]))
    else:
        tokens.append((text, rows[-1:]))


def assemble(tokens, rng):
    words, rows, multiword = [], [], []
    for text, word_rows in tokens:
        if len(word_rows) > 1:
            multiword.append((text, len(words), len(words) + len(word_rows)))
        words += [row[2] for row in word_rows] if len(word_rows) > 1 else [text]
        rows += word_rows
    numbers = {row[0]: number for number, row in enumerate(rows, 1)}
    heads = [numbers.get(row[1], 0) for row in rows]
    root = heads.index(0) + 1
    heads = [root if not head or rng.random() < 0.1 else head for head in heads]
    heads[root - 1] = 0
    layers = {
        name: [rng.choice(wrong) if rng.random() < 0.1 else row[3][name] for row in rows]
        for name, wrong in WRONG.items()
    }
    return Sentence(words, heads=heads, multiword_tokens=multiword, **layers)


@pytest.mark.parametrize("raw", [False, True])
@pytest.mark.parametrize("treebank", ["ewt", "sequoia", "vtb"])
def test_scores_equal_the_official_ones_on_a_damaged_treebank(shared, treebank, raw):
    gold = list(islice(srcy.read(shared / "data" / treebank / "dev.conllu.gz"), 400))
    scores = assert_same_scores(gold, damaged(gold, random.Random(0), resegment=raw), raw)
    assert scores.keys() >= {"uas", "las", "upos", "lemmas"}
    assert all(30 < value < 100 for value in scores.values())


@pytest.mark.parametrize("seed", range(20))
def test_scores_equal_the_official_ones_where_multiword_tokens_abound(seed):
    rng = random.Random(seed)
    words = [rng.choice(["de", "le", "a", "dele"]) for _ in range(300)]
    heads = [rng.randint(1, index) if index else 0 for index in range(300)]
    gold = predicted = [Sentence(words, heads=heads)]
    for _ in range(4):
        gold, predicted = (damaged(side, rng, resegment=True) for side in (gold, predicted))
        assert assert_same_scores(gold, predicted, raw=True).keys() == NAMES.keys()
