"""Text as it is typeset, wrapped, quoted or escaped gives the analysis of the plain text."""

from pathlib import Path
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

import srcy
from srcy._core.text.plain import plain
from srcy.capi import WorkspaceOwner
from srcy.parser import segmenter_of
from tests.capi import binding
from tests.marked_text import in_blocks
from tests.small import EN_SMALL

MODELS = Path(__file__).parents[2] / "models"


@pytest.fixture(scope="module")
def parser():
    return srcy.load(EN_SMALL)


def analysis(sentences):
    return [(s.lemmas, s.upos, s.feats, s.heads, s.deprels) for s in sentences]


def check(parser, written, clean):
    found = parser(written)
    assert analysis(found) == analysis(parser(clean))
    assert all(written[t.start : t.end] == t.text for s in found for t in s.tokens)
    return found


@pytest.mark.parametrize(
    ("written", "clean"),
    [
        ("The com\xadmit\xadtees didn't sit.", "The committees didn't sit."),
        ("They ﬁnd ﬁve oﬃces baﬄing.", "They find five offices baffling."),
        (normalize("NFD", "Zoë’s naïve cafés closed."), "Zoë’s naïve cafés closed."),
        ("I like tea &amp; coffee. I don&#39;t.", "I like tea & coffee. I don't."),
        ("It&#146;s a &quot;caf&eacute;&quot;&#x21;", 'It’s a "café"!'),
    ],
)
def test_words_keep_their_spelling_and_get_the_plain_ones_analysis(parser, written, clean):
    found = check(parser, written, clean)
    assert "".join(word for s in found for word in s.words) == written.replace(" ", "")
    assert analysis(parser.parse_many(s.words for s in found)) == analysis(found)
    with WorkspaceOwner(parser) as owner:
        results = binding.results(binding.texts_call(owner, [written]))
    assert results["heads"] == [head for sentence in found for head in sentence.heads]
    tokens = [token.text for s in found for token in s.tokens for _ in token.words]
    assert [written.encode()[a:b].decode() for a, b in results["offsets"]] == tokens


@pytest.mark.parametrize(
    "word", ["AT&T;", "&#0;", "&#xD800;", "&#10;", "&;", "\xad", "ѓ", "ѝ", "й"]
)
def test_what_only_looks_like_an_entity_or_a_stress_mark_stays(word):
    assert plain(normalize("NFD", word)) == word


def test_stress_marks_are_no_part_of_a_lemma():
    (found,) = check(srcy.load(MODELS / "ru/ru.srcy"), "Я ви\u0301жу кни\u0301гу.", "Я вижу книгу.")
    assert (found.words[2], found.lemmas[2]) == ("кни\u0301гу", "книга")


@pytest.mark.parametrize(
    ("written", "clean"),
    [
        ("The com-\nmittee met.", "The committee met."),
        ("The com- \r\n  mittee met.", "The committee met."),
        ("It is a well-\nknown fact.", "It is a well-known fact."),
        ("The govern-\nment's aides sus-\npended it.", "The government's aides suspended it."),
        ("An ef-\nﬁcient Anglo-\nSaxon 10-\nyear plan.", "An efﬁcient Anglo-Saxon 10-year plan."),
        ("We sell pre-\nand post-war art.", "We sell pre- and post-war art."),
        ("It ended -\nsadly.", "It ended - sadly."),
        (
            "> The meeting has moved to the\n> second floor.",
            "The meeting has moved to the second floor.",
        ),
        (">> We saw the com-\n>> mittee\n>>\n> 5 came", "We saw the committee\n\n5 came"),
        ("We kept values\n> 5 mm.", "We kept values > 5 mm."),
    ],
)
def test_layout_is_no_part_of_the_words(parser, written, clean):
    found = check(parser, written, clean)
    assert [s.to_conllu() for s in found] == [s.to_conllu() for s in parser(clean)]


def test_lines_are_not_joined_where_each_is_a_sentence():
    assert len(srcy.load(EN_SMALL, newlines="sentence")("The com-\nmittee")) == 2


@pytest.mark.parametrize(
    ("language", "text"),
    [("ja", "私は2010年に東京へ行きました。猫が好きです。"), ("zh", "他們在2010年去了北京。")],
)
def test_a_line_break_in_chinese_or_japanese_is_nothing(language, text):
    parser = srcy.load(MODELS / language / f"{language}.srcy")
    expected = [sentence.to_conllu() for sentence in parser(text)]
    for at in range(1, len(text)):
        assert [s.to_conllu() for s in parser(f"{text[:at]}\n{text[at:]}")] == expected
    assert len(parser(f"# {text[:2]}\n{text}")) == len(expected) + 1


def test_letters_and_digits_make_one_name(parser):
    (sentence,) = parser("joe123 ran win32api on H1N1 for Rs200,000")
    assert sentence.words[:6] == ["joe123", "ran", "win32api", "on", "H1N1", "for"]
    assert sentence.words[-1] == "200,000"


def test_a_search_sees_plain_words(parser):
    sentences = parser("We ﬁnd ﬁve cafe\u0301s &amp; com\xadmit\xadtees.")
    for word in "five", "cafés", "cafe\u0301s", "committees", "/^&$/":
        assert srcy.semgrex(f"{{word:{word}}}").count(sentences) == 1
        assert srcy.tregex(word).count(sentences) == 1


PARTS = [
    "com",
    "mittee",
    "We",
    "-",
    "\n",
    "\n",
    "\r\n",
    "> ",
    ">",
    " ",
    ". ",
    "1. ",
    "5",
    "# ",
    "ﬁ",
]
PARTS += ["&amp;", "&", "\xad", "\u0301", "漢", "\x1b[1m", "n't"]


@given(st.lists(st.sampled_from(PARTS), max_size=30).map("".join), st.integers(1, 5))
def test_tokens_are_slices_in_order_however_the_text_arrives(parser, text, size):
    def whole(sentences):
        return [(s.tokens, s.to_conllu()) for s in sentences]

    sentences = segmenter_of(parser).split(text)
    tokens = [token for sentence in sentences for token in sentence.tokens]
    assert all(token.text and text[token.start : token.end] == token.text for token in tokens)
    edges = [edge for token in tokens for edge in (token.start, token.end)]
    assert edges == sorted(edges)
    assert whole(in_blocks(segmenter_of(parser), text, size)) == whole(sentences)
