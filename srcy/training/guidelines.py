"""What the UD guidelines rule out, as restrictions on a model's decoder.

Training bars only what its treebank never has, so one slip there, or too little data, leaves a
combination open.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product

from srcy.model.model import Model

# For a relation, the only UPOS that its word can have, and those that it cannot.
_ONLY_TAGS = {
    "advmod": "ADV ADJ CCONJ DET PART SYM",
    "aux": "AUX",
    "cop": "AUX PRON DET SYM",
    "det": "DET PRON",
    "expl": "PRON DET PART",
    "goeswith": "",  # its word must have no lemma
    "nummod": "NUM NOUN SYM",
    "punct": "PUNCT",
}
_BARRED_TAGS = {
    "case": "PROPN ADJ PRON DET NUM AUX",
    "cc": "NOUN PROPN ADJ PRON DET NUM VERB AUX INTJ",
    "mark": "NOUN PROPN ADJ PRON DET NUM AUX INTJ",
}
_ALWAYS = "reparandum conj punct"
# The only dependents that a function word can have.
_ONLY_DEPENDENTS = {
    "aux": f"{_ALWAYS} fixed cc",
    "case": f"{_ALWAYS} fixed cc advmod obl",
    "cc": f"{_ALWAYS} fixed",
    "clf": f"{_ALWAYS} fixed cc advmod obl",
    "cop": f"{_ALWAYS} fixed cc",
    "det": f"{_ALWAYS} fixed cc advmod obl det case clf flat compound discourse parataxis",
    "fixed": _ALWAYS,
    "mark": f"{_ALWAYS} fixed cc advmod obl",
    "punct": "punct",
}
_HEAD_FIRST = ("appos", "conj", "fixed", "flat")


def with_guidelines(model: Model) -> Model:
    never = dict(model.restrictions.never)
    vocabulary = model.vocabulary
    labels = [label for label in vocabulary.dependency_labels if label not in ("", "root")]
    for kind, first, second in _barred(labels, vocabulary.upos, vocabulary.has_external_tags):
        never[kind] = never.get(kind, frozenset()) | {(first, second)}
    return replace(model, restrictions=replace(model.restrictions, never=never))


def _barred(
    labels: Iterable[str], tags: list[str], external: bool
) -> Iterator[tuple[str, str, str]]:
    """With `external`, the head of a fixed expression can say that it acts as another UPOS."""
    relations = {label: label.partition(":")[0] for label in labels}
    for (label, relation), tag in product(relations.items(), tags):
        if (tag == "PUNCT") != (relation == "punct") or (relation, tag) == ("fixed", "PROPN"):
            yield "tag", label, tag
        elif (
            not _allows(_ONLY_TAGS, relation, tag) or tag in _BARRED_TAGS.get(relation, "").split()
        ):
            yield "unfixed_tag" if external else "tag", label, tag
    for (label, relation), other in product(relations.items(), relations):
        if not _allows(_ONLY_DEPENDENTS, relation, relations[other]):
            yield "dependent", label, other
        if relation == relations[other] == "obj" or (_is_subject(label) and _is_subject(other)):
            yield "sibling", label, other
    for label, relation in relations.items():
        if relation in _HEAD_FIRST:
            yield "side", label, "left"
        if relation == "fixed":
            yield "head_tag", label, "PROPN"


def _allows(only: dict[str, str], relation: str, value: str) -> bool:
    return relation not in only or value in only[relation].split()


def _is_subject(label: str) -> bool:
    return label.startswith(("nsubj", "csubj")) and not label.endswith(":outer")
