"""Markdown, HTML, Word, PDF and subtitles give their prose, and nothing else."""

import io
import json
import sys
import zipfile
from pathlib import Path

import pytest

from srcy.formats import prose
from tests.small import EN_SMALL

for library in "docx", "pypdfium2", "pysubs2", "selectolax", "reportlab":
    pytest.importorskip(library)

TITLE = "Why backups matter"
BODY = [
    f"Backups protect your data when disk number {n} fails, and the committee that I advised "
    "learned this the hard way. Because nobody had tested the tapes, the government suspended the "
    "well-known project, although its engineers insisted that they could restore everything."
    for n in range(24)
]
ITEMS = ["Keep three copies", "Test them often"]
CODE = "rsync --archive home/ backup/"
ESSAY = [TITLE, *BODY, *ITEMS]


def markdown():
    body = "\n\n".join(BODY).replace("Backups", "**Backups**").replace("data", "[data](http://a.b)")
    items = "".join(f"- {item}\n" for item in ITEMS)
    return f"---\ntitle: x\n---\n# {TITLE}\n{body}\n\n```\n{CODE}\n\n{CODE}\n```\n{items}".encode()


def html():
    body = "".join(f"<p>{text.replace('tested', '<em>test</em>ed')}" for text in BODY)
    items = "".join(f"<li>{item}" for item in ITEMS)
    head = "<title>x</title><style>p {}</style><nav>Home</nav><script>go()</script>"
    return f"{head}<h1>{TITLE}</h1>{body}<pre>{CODE}</pre><!-- x --><ul>{items}</ul>".encode()


def word():
    import docx

    document = docx.Document()
    document.add_heading(TITLE)
    for text in BODY:
        document.add_paragraph(text[:20]).add_run(text[20:]).bold = True
    document.add_paragraph(CODE, "macro")
    for cell, item in zip(document.add_table(1, 2).rows[0].cells, ITEMS, strict=True):
        cell.text = item
    document.save(stream := io.BytesIO())
    return stream.getvalue()


def pdf(story=None, spacing=8, indent=0, **options):
    from reportlab.lib.styles import ParagraphStyle as Style
    from reportlab.platypus import Paragraph, SimpleDocTemplate

    def furniture(canvas, document):
        canvas.drawString(72, 560, "An essay on backups")
        canvas.drawString(200, 30, str(document.page))

    body = Style("body", spaceAfter=spacing, firstLineIndent=indent, embeddedHyphenation=1)
    story = story or [
        Paragraph(TITLE, Style("title", fontSize=16, leading=24)),
        *(Paragraph(text.replace("suspended", "sus\xadpend\xaded"), body) for text in BODY),
        Paragraph(CODE, Style("code", fontName="Courier", spaceAfter=8)),
        *(Paragraph(item, body) for item in ITEMS),
    ]
    document = SimpleDocTemplate(stream := io.BytesIO(), pagesize=(420, 595), **options)
    document.build(story, onFirstPage=furniture, onLaterPages=furniture)
    return stream.getvalue()


@pytest.fixture
def lines(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def of(name, content, *options):
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        result = cli("parse", name, "--model", EN_SMALL, "--to", "lines", *options)
        return result.out.splitlines() if result.code == 0 else result.err

    return of


@pytest.mark.parametrize(
    ("name", "make"),
    [
        *[("a.md", markdown), ("a.html", html), ("a.docx", word), ("a.pdf", pdf)],
        ("indented.pdf", lambda: pdf(spacing=0, indent=20)),
    ],
)
def test_one_essay_has_the_same_sentences_in_every_form(lines, name, make):
    expected = lines("a.txt", "\n\n".join(ESSAY))
    assert len(expected) == 3 + 2 * len(BODY)
    assert lines(name, make()) == expected


def test_markdown(lines):
    text = (
        "Run `make` *now*[^1] ![a cat](c.png)<b>please</b>\n\n"
        "| One | Two |\n|-|-|\n| a cat | a dog |\n\n> We left\n> early\n\n"
        "<!-- no -->\n\n<div>Tea &amp; cake</div>\n\n- [x] Done\n\n[^1]: Soon"
    )
    assert lines("a.md", text) == [
        *("Run make now please", "One", "Two", "a cat", "a dog", "We left early", "Tea & cake"),
        *("Done", "Soon"),
    ]
    assert lines("a.md", "---\nWe left\n\n---\nThey came") == ["We left", "They came"]
    assert lines("a.md", "*Go* home", "--from", "text") == ["*Go* home"]


def test_html_in_its_own_encoding_and_of_any_depth(lines):
    page = '<meta charset="windows-1252"><p>Site<main>A “café”<br><br>We<br>left</main>'
    assert lines("a.html", page.encode("cp1252")) == ["A “café”", "We left"]
    assert lines("a.html", "<span>" * 5000 + "Go <button>x</button>home") == ["Go home"]


def test_a_word_files_tracked_changes_are_read_as_accepted(lines):
    import docx

    document, space = docx.Document(), docx.oxml.ns.nsdecls("w")
    paragraph = document.add_paragraph("We ")._p
    for kind, tag, text in (
        ("del", "delText", "stayed"),
        ("moveFrom", "t", "x"),
        ("ins", "t", "left"),
    ):
        run = f"<w:r><w:{tag}>{text}</w:{tag}></w:r>"
        paragraph.append(docx.oxml.parse_xml(f"<w:{kind} {space}>{run}</w:{kind}>"))
    document.save(stream := io.BytesIO())
    assert lines("a.docx", stream.getvalue()) == ["We left"]


def test_subtitles_give_what_is_spoken(lines):
    cues = [
        ("00:00:01,000 --> 00:00:02,000", "[door slams]\n<i>We left the</i>"),
        ("00:00:02,000 --> 00:00:03,000", "house early."),
        ("00:00:03,000 --> 00:00:04,000", "- Why\n- It rained"),
        ("00:00:09,000 --> 00:00:10,000", "♪ a song"),
    ]
    expected = ["We left the house early.", "Why", "It rained", "a song"]
    srt = "".join(f"{n}\n{times}\n{text}\n\n" for n, (times, text) in enumerate(cues, 1))
    assert lines("a.srt", "\ufeff" + srt.replace("\n", "\r\n")) == expected
    vtt = "".join(f"cue-a\n{t.replace(',', '.')}\n{text}\n\nNOTE no\n\n" for t, text in cues)
    assert lines("a.vtt", f"WEBVTT\n\n{vtt}") == expected


def blank_pdf():
    import pypdfium2

    document = pypdfium2.PdfDocument.new()
    document.new_page(100, 100)
    document.save(stream := io.BytesIO())
    return stream.getvalue()


def swollen():
    with zipfile.ZipFile(
        stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as file:
        file.writestr("word/document.xml", bytes(50_000_001))
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("b.pdf", blank_pdf, "no text layer"),
        ("b.pdf", lambda: pdf(encrypt="secret"), "has a password"),
        ("b.pdf", lambda: b"%PDF-1.7\n", "not a whole PDF"),
        ("b.docx", lambda: word()[:999], "not a whole Word file"),
        ("b.docx", swollen, "past the limit of 50,000,000"),
        ("b.srt", lambda: b"Dogs bark.", "not subtitles"),
        ("b.md", lambda: b"caf\xe9 noir", "--encoding"),
    ],
)
def test_a_bad_file_names_its_cause_and_costs_only_itself(cli, lines, name, make, cause):
    Path("in").mkdir()
    assert cause in lines(f"in/{name}", make())
    Path("in/a.md").write_text("Dogs bark.")
    Path("in/c.docx").write_bytes(word())
    result = cli("measure", "in", "--model", EN_SMALL)
    assert [row.partition(",")[0] for row in result.out.splitlines()] == [
        "doc_id",
        "a.md",
        "c.docx",
    ]
    assert result.code == 1 and name in result.err and cause in result.err


def test_a_document_past_the_limit_is_refused(lines, monkeypatch):
    monkeypatch.setattr(prose, "MAX_MARKUP", 10)
    assert "past the limit of 10 characters" in lines("a.md", "Dogs bark at night.")


def test_a_missing_library_gives_the_command(lines, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    assert 'pip install ".[documents]"' in lines("a.pdf", b"%PDF")


def test_a_records_text_may_be_in_markup(cli, lines):
    assert lines("a.csv", 'text\n"<p>Go<p>Stop"', "--from", "html") == ["Go", "Stop"]
    record = json.dumps({"body": "# Go\n**Stop** it", "n": 1})
    options = "--model", EN_SMALL, "--from", "markdown", "--text-field", "body", "--to", "jsonl"
    found = json.loads(cli("parse", *options, stdin=record).out)
    assert [s["text"] for s in found.pop("sentences")] == ["Go", "Stop it"]
    assert found == json.loads(record)


def test_offsets_count_into_the_text_that_can_be_asked_for(cli, lines):
    lines("a.md", markdown())
    assert cli("parse", "a.md", "--model", EN_SMALL, "--to", "text", "-o", "out/").code == 0
    text = Path("out/a.txt").read_text()
    parsed = cli("parse", "a.md", "--model", EN_SMALL, "--to", "jsonl", "--layers", "none").out
    sentences = list(map(json.loads, parsed.splitlines()))
    tokens = [token for sentence in sentences for token in sentence["tokens"]]
    assert tokens and all(text[t["start"] : t["end"]] == t["text"] for t in tokens)
    assert all(sentence["upos"] is None for sentence in sentences)


def test_lines_hold_one_sentence_each_and_no_layer(lines):
    assert lines("a.txt", "Dr. Lee\nisn't  in. Ask\u2028her.") == ["Dr. Lee isn't in.", "Ask her."]
    assert lines("a.mrg", "(S (NP (NNS Dogs)) (VP (VBP bark)))") == ["Dogs bark"]
    assert "leave out --layers" in lines("a.txt", "Go.", "--layers", "tags")
