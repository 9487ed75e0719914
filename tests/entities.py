"""A tiny treebank with entities and enhanced dependencies, and a model that knows it by heart."""

import functools

import srcy
from tests.small import memorize

# Each word is FORM, UPOS, DEPS with the basic arc first, and any entity's tag.
ROWS = [
    "Ann PROPN 3:nsubj|5:nsubj B-PER, Lee PROPN 1:flat I-PER, bought VERB 0:root, and CCONJ 5:cc, "
    "sold VERB 3:conj:and, Acme PROPN 3:obj|5:obj B-ORG, in ADP 8:case, Oslo PROPN 3:obl:in B-LOC",
    "Ann PROPN 2:nsubj|4:nsubj:xsubj B-PER, wants VERB 0:root, to PART 4:mark, sell VERB 2:xcomp, "
    "the DET 6:det, firm NOUN 4:obj",
    "The DET 2:det, firm NOUN 6:nsubj|5:obj, that PRON 5:obj>2:ref, Ann PROPN 5:nsubj B-PER, "
    "founded VERB 2:acl:relcl, collapsed VERB 0:root",
    "Ann PROPN 4:nsubj B-PER, and CCONJ 3:cc, Bob PROPN 1:conj:and|4:nsubj B-PER, "
    "sued VERB 0:root, Acme PROPN 4:obj B-ORG, and CCONJ 7:cc, Globex PROPN 5:conj:and|4:obj B-ORG",
    "Bob PROPN 3:nsubj:pass|5:nsubj B-PER, was AUX 3:aux:pass, asked VERB 0:root, and CCONJ 5:cc, "
    "refused VERB 3:conj:and",
    "We PRON 2:nsubj, left VERB 0:root, because ADP 7:case, of ADP 3:fixed, Bank PROPN 7:compound "
    "B-ORG, Oslo PROPN 5:flat I-ORG, rules NOUN 2:obl:because_of",
    "Dogs NOUN 2:nsubj, bark VERB 0:root",
]


def sentence(rows, tagged=True):
    cells = [[*word.split(), "O"][:4] for word in rows.split(", ")]
    words, upos, graphs, tags = zip(*cells, strict=True)
    basic = [graph.split("|")[0].split(">")[0].split(":", 1) for graph in graphs]
    return srcy.Sentence(
        words,
        lemmas=[word.lower() for word in words],
        upos=upos,
        feats=["PronType=Rel" if ">" in graph else "_" for graph in graphs],
        heads=[int(head) for head, _ in basic],
        deprels=[x.split(":")[0] if x.startswith(("conj", "obl")) else x for _, x in basic],
        deps=["|".join(sorted(graph.split(">")[-1].split("|"))) for graph in graphs],
        misc=["_" if tag == "O" or not tagged else f"NER={tag}" for tag in tags],
        text=" ".join(words),
    )


def treebank():
    return list(map(sentence, ROWS))


@functools.cache
def parser():
    return memorize("fast", [treebank() * 3], epochs=20)


def with_layers(*layers):
    return srcy.parser.with_layers(parser(), layers)


def with_graphs():
    return with_layers(*parser().layers, "enhanced")
