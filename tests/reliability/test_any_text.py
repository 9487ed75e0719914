"""Any text parses, and stays text in every output."""

import json
import subprocess
import unicodedata
from unicodedata import normalize

import nltk
import pytest

import srcy
from tests.reliability.routes import rows
from tests.small import BRACKETS, CONLLU
from tests.systems import program

HOSTILE = [
    "".join(f"a{chr(code)}b " for code in [*range(32), *range(127, 161)]),
    "nul\0 \0in\0\0side\0",
    "\x1b[31mred\x1b[0m \x07 \x08x",
    "line\u2028sep\u2029para\x85next\x0bdown\x0cpage\x1cfile",
    "שלום עולם. \u202bمرحبا بالعالم\u202c؟ \u202eevil\u200f!",
    "今天天气很好。我们去公园吧！「はい」、そうです。안녕하세요.",
    "สวัสดีครับ नमस्ते दुनिया। क्\u200dष",
    "Z\u0351\u036b\u0343a\u0300\u0301l\u0327go \u0301 \u20dd",
    "👨\u200d👩\u200d👧🇫🇷❤\ufe0f\U0010ffff \uffff \ue000 \ufffd",
    "İstanbul ǅ ß ŉ ΐ ﬃ ẞ ΌΣΟΣ",
    "# sent_id = 1\n1\tfake\t_\t_\t_\t_\t0\troot\t_\t_\n# text = x",
    "_ __ | = a|b SpaceAfter=No \\ \\t \\( a\\ -LRB- -NONE- *x*",
    ") (TOP (S ))) (( ( ) () )(",
    '"}]\n{"text": "\\u0000"}',
    "12\u00a0500 1\u2009000\u202f€ a\u00a0\u00a0b \u1680 \u180e c",
]


def visible(text):
    return "".join(c for c in text if unicodedata.category(c) not in ("Zs", "Zl", "Zp", "Cc", "Cf"))


def test_every_visible_character_survives_in_every_format(route):
    text = "\n\n".join(HOSTILE)
    expected = visible(text.replace("\x1b[31m", "").replace("\x1b[0m", ""))
    exact = route.read(route.text(text, "jsonl"), "jsonl")
    assert visible("".join(word for s in exact for word in s.words)) == expected
    sizes = [len(s.words) for s in exact]

    output = route.text(text)
    assert [len(row) for row in rows(output)] == [10] * len(rows(output))
    parsed = route.read(output)
    assert [len(s.words) for s in parsed] == sizes
    assert [s.words for s in parsed] == [[normalize("NFC", w) for w in s.words] for s in parsed]
    found = visible("".join(word for s in parsed for word in s.words))
    assert normalize("NFD", found) == normalize("NFD", expected)

    trees = route.text(text, "brackets").splitlines()
    assert [len(nltk.Tree.fromstring(tree).leaves()) for tree in trees] == sizes


def test_hostile_text_gives_valid_ud_at_level_2(route):
    # The validator wants no U+FFFD, and srcy leaves that as it was given.
    text = "\n\n".join(HOSTILE).replace("\ufffd", "")
    path = route.file("out.conllu", route.text(text))
    validator = program("udvalidate")
    run = subprocess.run([*validator, "--lang", "en", "--level", "2", path], capture_output=True)
    assert run.returncode == 0, run.stderr.decode()


def test_a_lone_surrogate_is_kept_in_json_and_replaced_in_utf_8(route):
    text = "A \ud800 b\udfffc."
    ((sentence,),) = route.texts([text])
    assert "".join(sentence["words"]) == text.replace(" ", "")
    path = route.file("a.jsonl", json.dumps(sentence))
    srcy.write(srcy.read(path), route.folder / "a.conllu")
    assert "".join(next(srcy.read(route.folder / "a.conllu")).words) == "A\ufffdb\ufffdc."


def test_no_given_word_adds_a_row_a_column_or_a_bracket(english):
    words = [*HOSTILE, "", " ", "\t", "\n", "\r\n\r\n", "#", "\ud800", "\\", "-NONE-"]
    sentence = english.parse(words, xpos=words)
    assert sentence.words == words
    assert [len(row) for row in rows(sentence.to_conllu())] == [10] * len(words)
    assert len(sentence.to_conllu().splitlines()) == len(words) + 2
    (line,) = sentence.to_brackets().splitlines()
    assert len(nltk.Tree.fromstring(line).leaves()) == len(words)


@pytest.mark.parametrize("piece", ["x", "中", "unpunctuated" * 8 + " "])
def test_a_megabyte_with_no_space_or_no_full_stop_is_split(route, piece):
    text = piece * ((1 << 20) // len(piece.encode()))
    forms = [row[1] for row in rows(route.text(text, model="fast"))]
    assert "".join(forms) == text.replace(" ", "")


CONTENTS = {
    "conllu": ("CoNLL-U", CONLLU.read_text()),
    "brackets": ("bracketed trees", BRACKETS.read_text()),
    "jsonl": ("JSON lines", '{"text": "Go.", "words": ["Go", "."]}\n'),
}


@pytest.mark.parametrize("real", CONTENTS)
def test_the_wrong_format_is_named(route, real):
    name, contents = CONTENTS[real]
    for claimed in CONTENTS.keys() - {real}:
        with pytest.raises(srcy.SrcyError, match=rf"a\.{claimed}:\d: this looks like {name}"):
            route.treebank(route.file(f"a.{claimed}", contents))


@pytest.mark.parametrize("source", ["text", "lines", "tokens"])
def test_a_treebank_is_read_as_plain_text_if_that_is_asked_for(cli, model, source):
    command = ("parse", "--model", model(), "--from", source)
    for _, contents in CONTENTS.values():
        result = cli(*command, stdin="\n" + contents)
        assert (result.code, result.err, rows(result.out)[0][1][0]) == (0, "", contents[0])
    assert "--encoding" in cli(*command, stdin="Dogs bark.".encode("utf-16-be")).err


@pytest.mark.parametrize("data", ["Café".encode("cp1252"), b"\xef\xbb"])
def test_running_text_in_another_encoding_names_the_file_and_the_option(cli, model, tmp_path, data):
    (tmp_path / "old.txt").write_bytes(data)
    result = cli("parse", tmp_path / "old.txt", "--model", model(), "--on-error", "skip")
    assert (result.code, result.out) == (1, "")
    assert "old.txt:1:" in result.err
    assert "--encoding" in result.err
