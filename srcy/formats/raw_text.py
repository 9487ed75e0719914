"""The running text that a treebank was made from."""

from collections.abc import Iterable

from srcy.sentence import Sentence
from srcy.tokens import surface_rows


def running_text(sentences: Iterable[Sentence]) -> str:
    """Return the sentences' text, a paragraph a line, with blank lines between paragraphs.

    As in the CoNLL shared tasks on UD, `# newpar` and `# newdoc` start a paragraph, and a space
    follows a sentence unless it ends with `SpaceAfter=No`.
    """
    parts: list[str] = []
    gap = ""
    for sentence in sentences:
        if not sentence.words:
            continue
        parts.append("\n\n" if parts and opens_paragraph(sentence) else gap)
        parts.append(sentence.text or sentence._spelled_text())
        gap = " " if space_follows(sentence) else ""
    return "".join([*parts, "\n"]) if parts else ""


def opens_paragraph(sentence: Sentence) -> bool:
    names = (comment.lstrip("#").replace("=", " ").split()[:1] for comment in sentence.comments)
    return sentence._new_paragraph or any(name in (["newpar"], ["newdoc"]) for name in names)


def space_follows(sentence: Sentence) -> bool:
    if not sentence._space_after:
        return False
    rows = list(surface_rows(sentence.words, sentence.misc, sentence._extra_rows))
    return not rows or rows[-1][3]
