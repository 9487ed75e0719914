from srcy.formats.raw_text import running_text
from srcy.sentence import Sentence


def test_paragraphs_are_parted_by_blank_lines():
    sentences = [
        Sentence(["A"], text="A", comments=["# newdoc id = 1"]),
        Sentence(["B"], text="B", comments=["# newparent = no"]),
        Sentence(["C"], text="C", comments=["# newpar"]),
        Sentence(["D"], text="D", comments=["# newdoc"]),
    ]
    assert running_text(sentences) == "A B\n\nC\n\nD\n"


def test_spacing_follows_the_tokens():
    first = Sentence(["Go", "."], misc=["SpaceAfter=No", "SpaceAfter=No"])
    assert running_text([first, Sentence(["Stop", "!"])]) == "Go.Stop !\n"


def test_no_sentences_make_no_text():
    assert running_text([]) == ""
