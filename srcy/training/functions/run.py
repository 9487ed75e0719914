"""From treebanks with function tags to their classifier."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from srcy._core.functions.classifier import NEVER
from srcy._core.functions.features import PhraseFeatures
from srcy._core.linalg.threads import one_blas_thread
from srcy.errors import SettingError
from srcy.grammar.head_rules import HeadRules
from srcy.grammar.labels import base_label, function_tags
from srcy.model.arrays import Array, Floats, Ids
from srcy.model.functions import MAX_CLASSES, FunctionModel, compiled_templates
from srcy.training.corpus import Corpus
from srcy.training.functions.network import Examples, fit
from srcy.training.functions.sample import TaggedTreebank
from srcy.training.functions.word_classes import read_word_classes
from srcy.tree._flat import FlatTree

_FEATURES = """
    label+parent.label+side parent.label+parent.parent.label+parent.side rule parent.rule
    label+length word stem suffix+tag shape+tag main.word start.word start.tag end.word
    object.label+object.tag object.main.word object.main.stem object.main.shape object.start.word
    object.rule first.label+first.tag last.label
    parent.word parent.main.stem parent.tag+parent.label parent.parent.word parent.parent.tag
    left.label+label left.word left.left.label right.label+label right.tag right.right.label
    before.word before.tag after.word after.tag
    word+parent.main.stem label+side+parent.main.stem word+object.main.word word+object.tag
    class1 class3 object.main.class1 object.main.class3 word+object.main.class1
    parent.main.class2 word+parent.main.class2
"""
_MOST_KEYS = 30_000
# A phrase is classified only if this share of those with its label and its parent's have a tag.
_LEAST_SHARE = 0.004


def functions_of(
    corpus: Corpus, inherited: FunctionModel | None = None, encoding: str = "utf-8"
) -> FunctionModel | None:
    """A new classifier if the settings ask for one, and otherwise that of the starting model."""
    config = corpus.config
    if not config.functions:
        return inherited
    if not corpus.tagged:
        raise SettingError(
            "functions=true needs a constituency parser, and training trees with function tags "
            "such as NP-SBJ: add some, or leave it out"
        )
    word_classes = read_word_classes(config.word_classes, encoding)
    if inherited and not config.word_classes:
        word_classes = {name: inherited.arrays[name] for name in word_classes}
    return _train(corpus.tagged, corpus.head_rules, word_classes, config.seed)


def _train(
    treebanks: Sequence[TaggedTreebank],
    head_rules: HeadRules,
    word_classes: Mapping[str, Array],
    seed: int,
) -> FunctionModel:
    """Trains the classifier. It follows the conventions of the first treebank of the greatest
    weight."""
    treebanks = sorted(treebanks, key=lambda treebank: -treebank.weight)
    trees = [tree for treebank in treebanks for tree in treebank.trees]
    names, label_ids, parents = _phrases(trees)
    sizes = [sum(len(_fields(tree)[::4]) for tree in treebank.trees) for treebank in treebanks]
    sources = np.repeat(np.arange(len(treebanks), dtype=np.int32), sizes)
    weights = np.array([treebank.weight / treebanks[0].weight for treebank in treebanks])[sources]

    labels = sorted({base_label(name) for name in names})
    tags = sorted({tag for treebank in treebanks for tag in treebank.tags})
    symbols = np.array([1 + labels.index(base_label(name)) for name in names], np.int32)[label_ids]
    classes, answers = _classes(names, label_ids)
    place = symbols, np.where(parents < 0, 0, symbols[parents])
    totals, tagged = np.zeros((2, 1 + len(labels), 1 + len(labels)))
    np.add.at(totals, place, weights)
    np.add.at(tagged, place, weights * (answers > 0))
    places = (tagged > _LEAST_SHARE * totals).astype(np.uint8)
    places[np.unravel_index(tagged.argmax(), tagged.shape)] = True  # or there may be no example
    allowed = np.zeros((1 + len(labels), len(classes)), bool)
    allowed[symbols, answers] = allowed[:, 0] = True
    children = ["", *labels, *tags]
    ranks = np.array([[head_rules.rank(p, c) for c in children] for p in ["", *labels]], np.int32)

    arrays: dict[str, Array] = {"ranks": ranks, "places": places, **word_classes}
    features = PhraseFeatures(labels, tags, arrays, *compiled_templates(_FEATURES.split()))
    all_keys, described = features.keys(trees)
    keys, ids = _commonest(all_keys, weights[described])
    examples = Examples(
        ids, symbols[described], sources[described], answers[described], weights[described]
    )
    with one_blas_thread:
        rows, output, biases = fit(examples, allowed, seed)
    arrays["keys"] = keys.view(np.int32)
    return FunctionModel(
        arrays | _quantized(rows[1:], output, biases, allowed),
        {"features": _FEATURES.split(), "labels": labels, "tags": tags, "classes": classes},
    )


def _fields(tree: FlatTree) -> memoryview:
    """Four numbers a phrase: label, start, end and parent."""
    return memoryview(tree.phrases).cast("i")


def _phrases(trees: list[FlatTree]) -> tuple[list[str], Ids, Ids]:
    """Returns the distinct labels, and for every phrase the number of its label and of its
    parent's."""
    numbers: dict[str, int] = {}
    labels: list[int] = []
    parents: list[int] = []
    for tree in trees:
        ids = [numbers.setdefault(label, len(numbers)) for label in tree.labels]
        fields, first = _fields(tree), len(labels)
        labels += [ids[label] for label in fields[::4]]
        parents += [parent if parent < 0 else first + parent for parent in fields[3::4]]
    return list(numbers), np.array(labels, np.int32), np.array(parents, np.int32)


def _classes(names: list[str], label_ids: Ids) -> tuple[list[str], Ids]:
    """Each set of tags is one class, in its commonest order. Returns them, and each phrase's."""
    counts = Counter[tuple[str, ...]]()
    for name, count in zip(names, np.bincount(label_ids).tolist(), strict=True):
        counts[function_tags(name)] += count
    spellings: dict[frozenset[str], str] = {frozenset(): ""}
    for tags, _ in counts.most_common(MAX_CLASSES - 1):
        spellings.setdefault(frozenset(tags), "".join(f"-{tag}" for tag in tags))
    numbers = {tags: number for number, tags in enumerate(spellings)}
    answers = [numbers.get(frozenset(function_tags(name)), 0) for name in names]
    return list(spellings.values()), np.array(answers, np.int32)[label_ids]


def _commonest(all_keys: Array, weights: Floats) -> tuple[Array, Ids]:
    """The keys that get rows, and the row of each of `all_keys`: from 1, or 0 for none."""
    kept, counts, columns = [], [], []
    first = 0
    for column in all_keys.T:  # one at a time, to save memory
        keys, inverse = np.unique(column, return_inverse=True)
        kept.append(keys)
        counts.append(np.bincount(inverse, weights))
        columns.append(first + inverse.astype(np.int32))
        first += len(keys)
    order = np.argsort(-np.concatenate(counts), kind="stable")[:_MOST_KEYS]
    rows = np.zeros(first, np.int32)
    rows[order] = np.arange(1, len(order) + 1)
    return np.concatenate(kept)[order], np.column_stack([rows[column] for column in columns])


def _quantized(rows: Floats, output: Floats, biases: Floats, allowed: Array) -> dict[str, Array]:
    row_scale, scale = (np.abs(array).max() / 127 for array in (rows, output))
    whole = np.rint(biases / (row_scale * scale)).clip(NEVER // 2, -NEVER // 2)
    return {
        "rows": np.rint(rows / row_scale).astype(np.int8),
        "weights": np.ascontiguousarray(np.rint(output / scale), np.int8),
        "biases": np.where(allowed, whole, NEVER).astype(np.int32),
    }
