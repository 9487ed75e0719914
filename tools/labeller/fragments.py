"""Commands, headlines and bare clauses cut out of labelled prose, which has too few of them."""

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
_COMPLEMENTS = frozenset(["obj", "iobj", "ccomp", "xcomp", "compound:prt", "expl"])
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


def bare_clauses(sentence: Sentence, chance: random.Random) -> Iterator[Sentence]:
    """Each intransitive verb with its noun subject and nothing else, as in "Bees hum."."""
    words, xpos, heads, deprels = sentence.words, sentence.xpos, sentence.heads, sentence.deprels
    for noun in (i for i, label in enumerate(deprels) if label == "nsubj"):
        verb = heads[noun] - 1
        plural, tense = xpos[noun] == "NNS", "Past" if xpos[verb] == "VBD" else "Pres"
        tag = "VBP" if xpos[verb] == "VB" else xpos[verb]
        if (
            sentence.upos[verb] != "VERB"
            or xpos[noun] not in ("NNS", "NNP")
            or tag not in ("VBD", "VBP" if plural else "VBZ")
            or not words[verb].islower()
            or any(heads[i] == verb + 1 and deprels[i] in _COMPLEMENTS for i in range(len(heads)))
        ):
            continue
        number = "Plur" if plural else "Sing"
        finite = f"Mood=Ind|Number={number}|Person=3|Tense={tense}|VerbForm=Fin"
        size = 2 + (chance.random() < 0.8)
        clause = [words[noun][0].upper() + words[noun][1:], words[verb], "."][:size]
        tags = [xpos[noun], tag, "."][:size]
        yield Sentence(
            clause,
            upos=[sentence.upos[noun], "VERB", "PUNCT"][:size],
            xpos=tags,
            feats=[sentence.feats[noun], finite, "_"][:size],
            heads=[2, 0, 2][:size],
            deprels=["nsubj", "root", "punct"][:size],
            tree=to_tree(clause, tags, {(0, 1): ("NP",), (1, 2): ("VP",), (0, size): ("S",)}),
        )


def fragments(sentences: Iterable[Sentence], chance: random.Random) -> Iterator[Sentence]:
    """The sentences must have tags, FEATS and both kinds of tree."""
    counts: Counter[tuple[str, int]] = Counter()
    for sentence in sentences:
        kinds = commands(sentence, chance), headlines(sentence), bare_clauses(sentence, chance)
        for kind, group in enumerate(kinds):
            for made in group:
                counts[key := (made.words[made.heads.index(0)].lower(), kind)] += 1
                if counts[key] <= COPIES_OF_A_VERB:
                    yield made
