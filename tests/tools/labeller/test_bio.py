import itertools

import numpy as np

import srcy
from tools.labeller import bio

LABELS = ["B-LOC", "B-PER", "I-LOC", "I-PER", "O"]


def test_the_decoder_finds_the_best_well_formed_tags_of_each_padded_sentence():
    def well_formed(path):
        tags = [LABELS[i] for i in path]
        return bio.to_tags(bio.to_spans(tags), len(tags)) == tags

    scores, lengths = np.random.default_rng(0).normal(size=(24, 4, 5)), [1, 2, 3, 4] * 6
    for table, n, found in zip(
        scores, lengths, bio.best_tags(scores, lengths, LABELS), strict=True
    ):
        paths = filter(well_formed, itertools.product(range(5), repeat=n))
        assert tuple(found[:n]) == max(paths, key=lambda path: table[range(n), path].sum())


def test_tags_share_misc_with_other_notes_and_the_first_of_two_overlapping_spans_stays():
    sentence = srcy.Sentence(["Ann", "Lee", "left"], misc=["_", "SpaceAfter=No", "NER=B-ORG"])
    bio.set_tags(sentence, bio.to_tags([(0, 2, "PER"), (1, 3, "DATE")], 3))
    assert sentence.misc == ["NER=B-PER", "SpaceAfter=No|NER=I-PER", "_"]
    assert bio.to_spans(bio.tags_of(sentence)) == [(0, 2, "PER")]


def test_a_sentence_without_tags_has_no_entity_unless_its_treebank_marks_those_that_were_read():
    def treebank():
        return [srcy.Sentence(["Ann"], misc=["NER=B-PER"]), *(srcy.Sentence(["Go"]) for _ in "ab")]

    bio.mark_outside(plain := treebank(), "NER")
    assert list(map(bio.tags_of, plain)) == [["B-PER"], ["O"], ["O"]]
    bio.annotate((marked := treebank())[1], [])
    bio.mark_outside(marked, "NER")
    assert list(map(bio.tags_of, marked)) == [["B-PER"], ["O"], None]


def test_f1_counts_whole_spans_with_their_labels():
    gold = [["B-PER", "I-PER", "B-LOC"], None]
    assert bio.f1(gold, [["B-PER", "O", "B-LOC"], ["B-PER"]]) == 50
