import os
import random
import subprocess
import sys

import numpy as np
import pytest

import srcy
from srcy._core.workspace import Workspace
from srcy.model.assembly import assemble
from srcy.model.presets import PRESETS
from srcy.parser.annotator import Annotator
from srcy.sentence.checks import check_tree
from tests._core.reference import Reference
from tests.grammar.replay import arcs_of, trees
from tests.small import small_corpus, untrained

CASES = [(preset, {}) for preset in PRESETS] + [
    ("kuncoro-lstm", {"output": "hierarchical", "swap": True}),
    ("fast", {"output": "flat", "scorer": "lstm"}),
    ("fast", {"table_megabytes": 0}),
    ("accurate", {"word_width": 9}),
]
# Words in the tables, known words in another spelling, and new ones.
WORDS = "The the cat kites chased Oslo . and red CAT Kites zebra 12,500 naïve 猫 🚀".split()  # noqa: SIM905
FOUR_WORDS = ["The", "zebra", "chased", "Kites"]


def sentences(count, longest):
    chance = random.Random(0)
    return [chance.choices(WORDS, k=chance.randint(1, longest)) for _ in range(count)]


def results(model, batch, **options):
    workspace = Workspace()
    assemble(model, model.layers, **options).parse(workspace, batch)
    found = {"words": [workspace.choices(layer) for layer in ("tags", "feats", "lemmas")]}
    if "dependencies" in model.layers:
        found["arcs"] = arcs_of(workspace.dependencies, model.vocabulary.dependency_labels)
    if "constituents" in model.layers:
        found["trees"] = trees(
            model.vocabulary, workspace.constituents, zip(batch, batch, strict=True)
        )
    return found


@pytest.mark.parametrize("tables", [True, False])
@pytest.mark.parametrize(("preset", "fields"), CASES)
def test_every_choice_is_that_of_the_numpy_reference(preset, fields, tables):
    model, batch = untrained(small_corpus(preset, **fields), spread=0.2), sentences(12, 14)
    found = results(model, batch, tables=tables, int16_rows=False)
    expected = [Reference(model, words) for words in batch]
    assert found["words"][0] == [tag for one in expected for tag in one.tags]
    if "morphology" in model.layers:
        both = [one.morphology() for one in expected]
        assert found["words"][1:] == [[x for one in both for x in one[i]] for i in (0, 1)]
    if "arcs" in found:
        arcs = [
            arcs_of(one.parse("dependencies"), model.vocabulary.dependency_labels)
            for one in expected
        ]
        assert found["arcs"] == tuple([x for one in arcs for x in one[i]] for i in (0, 1))
    if "trees" in found:
        assert found["trees"] == [
            trees(model.vocabulary, one.parse("constituents"), [(words, words)])[0]
            for one, words in zip(expected, batch, strict=True)
        ]


@pytest.mark.parametrize(
    ("preset", "fields", "int16_rows", "margin"),
    [(*case, False, 5e-4) for case in CASES]
    + [("fast", {}, True, 1e-2), ("accurate", {}, True, 5e-3)],
)
def test_scores_match_the_reference_closely_enough_to_see_a_near_tie(
    preset, fields, int16_rows, margin
):
    # The engine gives out only choices. So put one label's bias just above, and then just below,
    # the value at which the reference has it tie with the winner of the last action.
    model = untrained(small_corpus(preset, **fields), spread=0.05)
    words = FOUR_WORDS
    for name in {"dependencies", "constituents"} & set(model.layers):
        head = model.networks[name].heads[0]
        reference = Reference(model, words)
        original = model.parameters[f"{head.name}.bias"].copy()
        baseline = outcome(reference.parse(name), model, name)
        checked = 0
        for action in range(len(original)):
            low, high = 0.0, 64.0
            if with_bias(reference, name, original, action, high) == baseline:
                continue
            while high - low > 1e-4:
                middle = (low + high) / 2
                same = with_bias(reference, name, original, action, middle) == baseline
                low, high = (middle, high) if same else (low, middle)
            for raise_by in (low - margin, high + margin):
                expected = with_bias(reference, name, original, action, raise_by)
                model.parameters.assign(
                    {f"{head.name}.bias": reference.weights[f"{head.name}.bias"]}
                )
                workspace = Workspace()
                assemble(model, [name], int16_rows=int16_rows).parse(workspace, [words])
                assert outcome(getattr(workspace, name), model, name) == expected
            checked += 1
            if checked == 3:
                break
        assert checked


def with_bias(reference, name, original, action, raise_by):
    bias = original.astype(np.float64)
    bias[action] += raise_by
    reference.weights[f"{name}.actions.bias"] = bias
    return outcome(reference.parse(name), reference.model, name)


def outcome(states, model, name):
    if name == "dependencies":
        return arcs_of(states, model.vocabulary.dependency_labels)
    return trees(model.vocabulary, states, [(FOUR_WORDS, FOUR_WORDS)])


@pytest.mark.parametrize("preset", ["kuncoro-lstm", "zhou-flat", "accurate"])
def test_more_sentences_than_lanes_parse_as_they_do_alone(preset):
    model, batch = untrained(small_corpus(preset)), sentences(600, 6)
    annotator = Annotator(model, model.layers)
    together, alone = ([srcy.Sentence(words) for words in batch] for _ in range(2))
    annotator.annotate(together)
    for sentence in alone:
        annotator.annotate([sentence])
    assert together == alone


@pytest.mark.parametrize("spread", [0.1, 3, 1e30, np.nan])
@pytest.mark.parametrize("preset", PRESETS)
def test_any_weights_give_one_whole_tree(preset, spread):
    batch = [*sentences(30, 30), "* * Maps ; also , trains left ; nobody came".split()]  # noqa: SIM905
    for seed in range(3):
        model = untrained(small_corpus(preset), seed, spread)
        parsed = [srcy.Sentence(words) for words in batch]
        Annotator(model, model.layers).annotate(parsed)
        labels = {part for label in model.vocabulary.constituents.labels for part in label.split()}
        for sentence in parsed:
            if "dependencies" in model.layers:
                check_tree(sentence)
                assert [x == "root" for x in sentence.deprels] == [h == 0 for h in sentence.heads]
            if "constituents" in model.layers:
                assert sentence.tree.words == sentence.words
                assert {node.label for node in sentence.tree.walk() if node.children} <= labels


def test_the_portable_kernels_match_the_reference_too():
    name = f"{__file__}::{test_every_choice_is_that_of_the_numpy_reference.__name__}"
    check = "from srcy._core.linalg import kernels; assert kernels.INSTRUCTIONS == 'portable'"
    code = f"{check}; import pytest; raise SystemExit(pytest.main(['-q', {name!r}]))"
    environment = os.environ | {"SRCY_KERNELS": "portable"}
    run = subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout + run.stderr
