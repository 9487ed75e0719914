import bz2

import pytest

import srcy
from tests.small import CONLLU, EN_SMALL
from tools.labeller import bio, standoff
from tools.labeller.sources import (
    MAX_WORDS,
    HeldOut,
    Passage,
    fit_to_label,
    from_tokens,
    passages,
    text_of,
)

TEXT = "  Zebras didn't\ncome (to Zürich).  They're\u00a0late!\n\n\n🙂 Who   knows?\n"


@pytest.fixture(scope="module")
def parser():
    return srcy.load(EN_SMALL, layers=["tags", "morphology", "dependencies", "constituents"])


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
    assert standoff.write(given, text_of(source), path) == 0
    assert list(standoff.read(path, text_of(source))) == [sentence for _, sentence in given]
    assert list(standoff.passages(path, text_of(source))) == given
    assert b"Zebras" not in bz2.decompress(path.read_bytes())


def test_other_text_is_refused_but_other_line_ends_are_not(parser, tmp_path):
    source, path = tmp_path / "a.txt", tmp_path / "a.labels.bz2"
    source.write_text(TEXT, "utf-8")
    standoff.write(labelled(source, parser), text_of(source), path)
    sentences = list(standoff.read(path, text_of(source)))
    source.write_text(TEXT, "utf-8-sig", newline="\r\n")
    assert list(standoff.read(path, text_of(source))) == sentences
    source.write_text(TEXT.replace("come", "came"), "utf-8")
    with pytest.raises(srcy.SrcyError, match="labels another text"):
        next(standoff.read(path, text_of(source)))


def test_words_that_do_not_spell_the_text_are_left_out(parser, tmp_path):
    source, path = tmp_path / "a.txt", tmp_path / "a.labels.bz2"
    source.write_text(TEXT, "utf-8")
    given = labelled(source, parser)
    given[0].sentence.words[0] = "Horses"
    assert standoff.write(given, text_of(source), path) == 1
    assert list(standoff.read(path, text_of(source))) == [sentence for _, sentence in given[1:]]


def test_multiword_tokens_and_entities_come_back_without_a_tree_or_the_text(tmp_path):
    text = "Spiegatelo al\u00a0Signor 10 000 Rossi."
    tokens = [("Spiegatelo", ["Spiegate", "lo"]), ("al", ["a", "il"])]
    sentence = from_tokens([*tokens, *((w, [w]) for w in ("Signor", "10 000", "Rossi", "."))])
    sentence.upos, sentence.feats, sentence.deprels = ["X"] * 8, ["_"] * 8, ["dep"] * 8
    sentence.heads = list(range(8))
    bio.set_tags(sentence, bio.to_tags([(4, 7, "PER")], 8))
    assert standoff.write([Passage(0, sentence)], text, path := tmp_path / "a.labels.bz2") == 0
    assert list(standoff.read(path, text)) == [sentence]
    assert b"pieg" not in bz2.decompress(path.read_bytes())


def test_text_without_spaces_is_held_out_however_it_is_segmented():
    held_out, text = HeldOut([], None), "今天下午我們在學校旁邊的公園裡踢足球"
    held_out.add([srcy.Sentence([text[:4], text[4:]])])
    assert ["他說", text[:9], text[9:16]] in held_out
    assert ["他說", text[:9]] not in held_out


def test_held_out_and_overlong_sentences_are_not_labelled(parser, tmp_path):
    (tmp_path / "dev.tok").write_text("I do n't know .\nOne two three four five six seven eight\n")
    kept = ["I do n't know why .", "one two three four five six seven nine"]
    dropped = ["i dont KNOW", "Say one , two three four five six seven eight times"]
    (tmp_path / "in.tok").write_text("\n".join([*dropped, "a " * (MAX_WORDS + 1), *kept]))
    fit = fit_to_label(
        passages(tmp_path / "in.tok", None), HeldOut([tmp_path / "dev.tok"], None), ""
    )
    assert [" ".join(sentence.words) for _, sentence in fit] == kept
