"""The running text that a treebank was made from."""

from collections.abc import Iterable

from srcy.sentence import Sentence
from srcy.sentence.fields import detokenized, opens_paragraph, space_follows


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
        parts.append(sentence.text or detokenized(sentence))
        gap = " " if space_follows(sentence) else ""
    return "".join([*parts, "\n"]) if parts else ""
