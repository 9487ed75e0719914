"""What a labeller learns from, and the labels that it can give."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from srcy import Sentence

from . import bio
from .functions import described_phrases
from .spans import category, leaf_tags, to_spans

TAGS = ("upos", "xpos", "feats")
NO_PHRASE = ""
# The values of each tag column, and of these. A layer that no treebank has is left out.
#
#     deprels, phrases, functions   the labels of arcs, of spans, and a phrase's function tags
#     places, contexts              where a phrase can have function tags, and what describes it
#     splits                        the numbers of words in a token
#     bio:KEY                       the tags under that key in MISC
#     treebanks                     their names, if there are several
#     parts:LANGUAGE                then also the `parts` of each language's labels
Inventory = dict[str, list[str]]


@dataclass(frozen=True)
class Treebank:
    sentences: Sequence[Sentence]
    weight: float = 1
    # Treebanks of one name follow one set of conventions. It has the form `fr/sequoia`.
    name: str = ""
    # The keys in MISC that hold BIO tags. Each gets its own output layer.
    bio_keys: Sequence[str] = (bio.ENTITIES,)


class Example(NamedTuple):
    sentence: Sentence
    treebank: str = ""
    has_functions: bool = False


def language_of(treebank: str) -> str:
    return treebank.partition("/")[0]


def has_functions(treebank: Treebank) -> bool:
    return any(p.functions for s in treebank.sentences if s.tree for p in s.tree.constituents())


def column(sentence: Sentence, layer: str) -> list[str] | None:
    """The values of a tag column, of `deprels` or of `bio:KEY`."""
    return (
        bio.tags_of(sentence, layer[4:]) if layer.startswith("bio:") else getattr(sentence, layer)
    )


def parts(layer: str, label: str) -> Iterator[str]:
    """What a label can share with another: its features, or the tags that a Korean XPOS joins."""
    if layer == "feats":
        return (f"feats {feature}" for feature in label.split("|"))
    pieces = re.split(r"(?<=\w)[+|]", label)
    return (f"{layer} {len(pieces) - i} {piece}" for i, piece in enumerate(pieces))


def tag_columns(inventory: Inventory, treebank: str) -> list[str]:
    """Those of TAGS that the treebank's language has."""
    seen = inventory.get(f"parts:{language_of(treebank)}", inventory)
    return [name for name in TAGS if any(part.partition(" ")[0] == name for part in seen)]


def phrases(sentence: Sentence) -> dict[tuple[int, int], str]:
    """Each span's unary chain as one label, its categories between spaces."""
    spans = to_spans(sentence.tree) if sentence.tree else {}
    return {span: " ".join(map(category, chain)) for span, chain in spans.items()}


def harmonize(treebanks: Sequence[Treebank]) -> None:
    """Leave in each sentence, in place, exactly the tags that it should teach."""
    sentences = [sentence for treebank in treebanks for sentence in treebank.sentences]
    # Bracket files tag by other conventions, so they teach XPOS only where CoNLL-U has none.
    conllu_has_xpos = any(s.xpos and (s.upos or s.heads) for s in sentences)
    for sentence in sentences:
        if sentence.tree and not conllu_has_xpos:
            sentence.xpos = leaf_tags(sentence.tree)
        elif sentence.tree and not (sentence.upos or sentence.heads):
            sentence.xpos = None
    for treebank in treebanks:
        # A FEATS column of nothing but `_` is read as None, though it says that there are none.
        if any(sentence.feats for sentence in treebank.sentences):
            for sentence in treebank.sentences:
                if sentence.upos and not sentence.feats:
                    sentence.feats = ["_"] * len(sentence.words)
        for key in treebank.bio_keys:
            bio.mark_outside(treebank.sentences, key)


def build_inventory(treebanks: Sequence[Treebank]) -> Inventory:
    sentences = [sentence for treebank in treebanks for sentence in treebank.sentences]
    values: defaultdict[str, set[str]] = defaultdict(set)
    several = len({treebank.name for treebank in treebanks}) > 1
    for treebank in treebanks:
        for layer in (*TAGS, "deprels", *(f"bio:{key}" for key in treebank.bio_keys)):
            labels = {label for s in treebank.sentences for label in column(s, layer) or ()}
            values[layer] |= labels
            if several and not layer.startswith("bio:"):
                seen = values[f"parts:{language_of(treebank.name)}"]
                seen.update(part for label in labels for part in parts(layer, label))
        if several:
            values["treebanks"].add(treebank.name)
        if has_functions(treebank):
            for phrase in (p for s in treebank.sentences for p in described_phrases(s)):
                values["functions"].add("-".join(phrase.node.functions))
                values["contexts"].update(phrase.context)
                if phrase.node.functions:
                    values["places"].add(phrase.context[0])
    if (most := max(len(token.words) for s in sentences for token in s.tokens)) > 1:
        values["splits"] = {str(count) for count in range(1, most + 1)}
    inventory = {name: sorted(labels) for name, labels in values.items() if labels}
    chains = Counter(chain for sentence in sentences for chain in phrases(sentence).values())
    if chains:
        # Every label costs a score for every span, and a chain that came once is mostly a slip.
        common = [chain for chain, count in chains.items() if count > 1 or " " not in chain]
        inventory["phrases"] = [NO_PHRASE, *sorted(common or chains)]
    return inventory
