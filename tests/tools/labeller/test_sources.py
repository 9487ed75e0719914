from srcy import Sentence
from tools.labeller.sources import Passage, sample

PASSAGES = [Passage(10 * i, Sentence(["a", "b", str(i)])) for i in range(100)]


def test_a_sample_just_reaches_its_size_from_all_over_the_text_and_in_order():
    starts = [passage.start for passage in sample(PASSAGES, 59)]
    assert len(starts) == 20
    assert starts == sorted(set(starts))
    assert starts[0] < 250 and starts[-1] > 750
    assert starts == [passage.start for passage in sample(iter(PASSAGES), 59)]


def test_a_sample_of_a_short_text_is_all_of_it():
    assert sample(PASSAGES, 301) == PASSAGES
