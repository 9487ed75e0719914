import subprocess
import sys
from concurrent.futures import CancelledError

import numpy as np
import pytest

import srcy
from srcy._core.workspace import Stage, Workspace
from srcy.model.assembly import assemble
from srcy.model.float32_layers import int16_scales, longest_vector
from srcy.model.quantization import with_precision
from srcy.parser.annotator import Annotator
from tests.small import EN_SMALL, mixed, small_corpus, untrained


def parsed(model, batch, layers=None, **options):
    sentences = [srcy.Sentence(words) for words in batch]
    Annotator(model, layers or model.layers, **options).annotate(sentences)
    return sentences


@pytest.mark.parametrize("preset", ["fast", "accurate"])
def test_int16_rows_give_the_trees_of_exact_arithmetic(trained, preset):
    model, batch = with_precision(trained(preset)._model, "float32"), mixed(100)
    pairs = zip(parsed(model, batch), parsed(model, batch, tables=False), strict=True)
    assert sum(rounded == exact for rounded, exact in pairs) >= 90  # the rest have a near-tie


def test_no_sum_overflows_even_when_every_row_is_at_its_largest():
    words, affixes = np.full((2, 4), 2, np.float32), np.full((2, 4), 3, np.float32)
    slots, bias = np.ones((5, 4, 1), np.float32), np.array([7], np.float32)
    scales, limits = int16_scales(
        bias, (slots, words[:1]), [(slots, affixes)], longest_vector(words, affixes)
    )
    word_row = 4 * (2 + 7 * 3)
    assert limits[0] >= word_row / scales[0]
    assert 32700 < (7 + 5 * word_row + 5 * 4 * 3) / scales[0] < 32767 - 11


def test_trees_do_not_depend_on_the_tables_size_or_on_the_other_layers():
    batch = mixed(30)
    whole, none = (untrained(small_corpus("fast", table_megabytes=size)) for size in (64, 0))
    expected = [s.heads for s in parsed(whole, batch)]
    assert [s.heads for s in parsed(none, batch)] == expected
    assert [s.heads for s in parsed(whole, batch, ["dependencies"])] == expected


def steps_of(model, words):
    workspace, steps = Workspace(), []
    workspace.observer = lambda *step: steps.append(step)
    assemble(model, ["constituents"]).parse(workspace, [words])
    return steps


def test_a_new_word_is_multiplied_once_a_batch():
    steps = steps_of(untrained(small_corpus("fast")), ["zebra", "The", "zebra", "zebra"])
    assert [rows for step, rows in steps if step == Stage.PROJECTED] == [1, 1]  # tagger, parser


def test_a_batch_with_too_many_new_words_for_rows_is_multiplied_out():
    model = untrained(small_corpus("zhou-flat", hidden=4096, word_width=1, feature_width=1))
    steps = steps_of(model, [f"w{'x' * (i % 40)}{i}" for i in range(1400)])
    after_tags = [step for step, _ in steps[steps.index((Stage.TAGGED, 0)) :]]
    assert Stage.PROJECTED not in after_tags
    assert after_tags[-1] == Stage.PARSED


@pytest.mark.parametrize("preset", ["accurate", "zhou-flat"])
def test_a_huge_sentence_can_be_stopped_part_way(trained, preset, monkeypatch):
    calls = []

    def stop():
        calls.append(None)
        if len(calls) == 5:
            raise CancelledError

    parser = trained(preset)
    expected = parser.parse(["The", "cat"])
    monkeypatch.setattr("srcy.parser.annotator.stop_if_abandoned", stop)
    with pytest.raises(CancelledError):
        parser.parse(["figs", "and"] * 10_000)
    assert parser.parse(["The", "cat"]) == expected


def test_parsing_imports_neither_the_trainer_nor_scipy_linalg_and_leaves_scipy_whole():
    code = """if True:
        import sys, srcy
        srcy.load(sys.argv[1], layers=["tags"])("Dogs bark.")
        assert not {"srcy.training", "srcy.metrics", "scipy.linalg"} & set(sys.modules)
        import scipy.linalg.cython_blas
        assert "sgemm" in scipy.linalg.cython_blas.__pyx_capi__
        assert scipy.linalg.inv([[2.0]]) == 0.5
    """
    subprocess.run([sys.executable, "-c", code, EN_SMALL], check=True)
