import numpy as np
import pytest
from scipy import stats

from srcy.metrics import resampling


def system(correct, words):
    return np.stack([100.0 * correct, words], axis=-1)[:, None]


@pytest.fixture
def counts():
    random = np.random.default_rng(1)
    words = random.integers(1, 40, 200)
    a = random.binomial(words, 0.8)
    return a, np.clip(a + random.integers(-1, 3, 200), 0, words), words


def test_intervals_agree_with_scipy(counts):
    def statistic(a, b, words, axis):
        return 100 * np.array([a.sum(axis), (b - a).sum(axis)]) / words.sum(axis)

    a, b, words = counts
    expected = stats.bootstrap(counts, statistic, paired=True, method="percentile", random_state=2)
    first, other = resampling.bootstrap(system(a, words), system(b, words))
    found = [resampling.interval(first), resampling.interval(other - first)]
    assert found == pytest.approx(np.transpose(expected.confidence_interval), abs=0.06)


def test_p_agrees_with_trying_every_swap():
    words = np.array([9, 4, 12, 7, 20, 3, 15, 8, 6, 11])
    a, b = words - [2, 1, 3, 0, 4, 1, 2, 0, 1, 3], words - [1, 0, 1, 1, 2, 1, 0, 1, 1, 2]
    exact = stats.permutation_test(
        (a, b), lambda a, b: b.sum() - a.sum(), permutation_type="samples"
    )
    assert 0.05 < exact.pvalue < 0.5
    found = resampling.p_values(system(a, words), system(b, words))
    assert found == pytest.approx([exact.pvalue], abs=0.012)


def test_p_is_one_for_the_same_system_and_never_zero(counts):
    a, _, words = counts
    assert resampling.p_values(system(a, words), system(a, words)) == [1]
    assert resampling.p_values(system(a, words), system(words, words)) == [1 / 10_001]


def test_a_sample_without_the_layer_does_not_count_as_a_score_of_zero():
    (samples,) = resampling.bootstrap(system(np.array([3, 0]), np.array([4, 0])))
    assert resampling.interval(samples) == [75, 75]
