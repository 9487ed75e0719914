"""Commands and headlines cut out of labelled prose, which has too few of either."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator

from srcy import Sentence

from .alterations import kept_words, title_case
from .spans import category, to_spans, to_tree

# So that the rare verbs, which are the ones mistaken for nouns, are a fair part of the whole.
COPIES_OF_A_VERB = 6
_LENGTHS = range(3, 13)
_OF_THE_VERB = frozenset(["nsubj", "obj", "iobj", "obl", "compound:prt"])
_OF_A_NOUN = frozenset(["amod", "case", "compound", "flat", "nmod", "nummod"])


def commands(sentence: Sentence, chance: random.Random) -> Iterator[Sentence]:
    """Each verb phrase that opens with a base form, as in "to [book a table]", as an imperative."""
    spans = to_spans(sentence.tree)
    for (start, end), chain in spans.items():
        heads = [head - start for head in sentence.heads[start + 1 : end]]
        if not (
            category(chain[-1]) == "VP"
            and sentence.upos[start] == "VERB"
            and sentence.xpos[start] in ("VB", "VBP")
            and end - start in _LENGTHS
            and all(1 <= head <= end - start for head in heads)
            and "conj" not in sentence.deprels[start + 1 : end]
        ):
            continue
        verb = sentence.words[start].lower()
        stop = chance.random() < 0.6
        words = [verb.capitalize() if chance.random() < 0.7 else verb]
        words += sentence.words[start + 1 : end] + ["."] * stop
        xpos = ["VB", *sentence.xpos[start + 1 : end]] + ["."] * stop
        inner = {(a - start, b - start): c for (a, b), c in spans.items() if start <= a < b <= end}
        inner[0, end - start] = ("VP",)
        inner[0, len(words)] = ("S",) if stop else ("S", "VP")
        yield Sentence(
            words,
            upos=sentence.upos[start:end] + ["PUNCT"] * stop,
            xpos=xpos,
            feats=["Mood=Imp|VerbForm=Fin", *sentence.feats[start + 1 : end]] + ["_"] * stop,
            heads=[0, *heads] + [1] * stop,
            deprels=["root", *sentence.deprels[start + 1 : end]] + ["punct"] * stop,
            misc=sentence.misc and sentence.misc[start:end] + ["_"] * stop,
            tree=to_tree(words, xpos, inner),
        )


def headlines(sentence: Sentence) -> Iterator[Sentence]:
    """A main clause in the present tense, in title case, without articles and trimmings."""
    heads, deprels, upos = sentence.heads, sentence.deprels, sentence.upos
    root = heads.index(0)

    def stays(word: int) -> bool:
        head = heads[word] - 1
        if head == root:
            return deprels[word] in _OF_THE_VERB and (word > root or deprels[word] == "nsubj")
        return word == root or (deprels[word] in _OF_A_NOUN and stays(head))

    keep = [stays(word) for word in range(len(heads))]
    kept = [word for word, flag in enumerate(keep) if flag]
    if (
        upos[root] == "VERB"
        and sentence.xpos[root] in ("VBZ", "VBP")
        and len(kept) in _LENGTHS
        and kept[0] < root < kept[-1]
        and all(upos[word] != "PRON" for word in kept)
    ):
        yield title_case(kept_words(sentence, sentence.words, keep))


def fragments(sentences: Iterable[Sentence], chance: random.Random) -> Iterator[Sentence]:
    """The sentences must have tags, FEATS and both kinds of tree."""
    counts: Counter[tuple[str, bool]] = Counter()
    for sentence in sentences:
        for made in (*commands(sentence, chance), *headlines(sentence)):
            root = made.heads.index(0)
            counts[key := (made.words[root].lower(), root == 0)] += 1
            if counts[key] <= COPIES_OF_A_VERB:
                yield made
