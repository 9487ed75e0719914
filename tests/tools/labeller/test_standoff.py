import bz2

import pytest

import srcy
from tests.small import CONLLU
from tools.labeller import standoff
from tools.labeller.sources import MAX_WORDS, HeldOut, Passage, fit_to_label, passages

TEXT = "  Zebras didn't\ncome (to Zürich).  They're\u00a0late!\n\n\n🙂 Who   knows?\n"


@pytest.fixture(scope="module")
def parser():
    return srcy.load("en-fast", layers=["tags", "morphology", "dependencies", "constituents"])


def labelled(source, parser):
    result = [Passage(start, parser.parse(s.words)) for start, s in passages(source, parser)]
    for _, sentence in result:
        sentence.feats = sentence.feats or ["_"] * len(sentence.words)
    return result


@pytest.mark.parametrize("step", [1, 2])
@pytest.mark.parametrize("running_text", [True, False])
def test_labels_join_their_text_again(parser, tmp_path, running_text, step):
    source, path = tmp_path / "a.txt" if running_text else CONLLU, tmp_path / "a.labels.bz2"
    (tmp_path / "a.txt").write_text(TEXT, "utf-8")
    given = labelled(source, parser)[::step]
    assert standoff.write(given, source, path) == 0
    assert list(standoff.read(path, source)) == [sentence for _, sentence in given]
    assert list(standoff.passages(path, source)) == given
    assert b"Zebras" not in bz2.decompress(path.read_bytes())


def test_other_text_is_refused_but_other_line_ends_are_not(parser, tmp_path):
    source, path = tmp_path / "a.txt", tmp_path / "a.labels.bz2"
    source.write_text(TEXT, "utf-8")
    standoff.write(labelled(source, parser), source, path)
    sentences = list(standoff.read(path, source))
    source.write_text(TEXT, "utf-8-sig", newline="\r\n")
    assert list(standoff.read(path, source)) == sentences
    source.write_text(TEXT.replace("come", "came"), "utf-8")
    with pytest.raises(srcy.SrcyError, match="is not the text"):
        next(standoff.read(path, source))


def test_words_that_do_not_spell_the_text_are_left_out(parser, tmp_path):
    source, path = tmp_path / "a.txt", tmp_path / "a.labels.bz2"
    source.write_text(TEXT, "utf-8")
    given = labelled(source, parser)
    given[0].sentence.words[0] = "Horses"
    assert standoff.write(given, source, path) == 1
    assert list(standoff.read(path, source)) == [sentence for _, sentence in given[1:]]


def test_held_out_and_overlong_sentences_are_not_labelled(parser, tmp_path):
    (tmp_path / "dev.tok").write_text("I do n't know .\nOne two three four five six seven eight\n")
    kept = ["I do n't know why .", "one two three four five six seven nine"]
    dropped = ["i dont KNOW", "Say one , two three four five six seven eight times"]
    (tmp_path / "in.tok").write_text("\n".join([*dropped, "a " * (MAX_WORDS + 1), *kept]))
    fit = fit_to_label(tmp_path / "in.tok", parser, HeldOut([tmp_path / "dev.tok"], parser))
    assert [" ".join(sentence.words) for _, sentence in fit] == kept
