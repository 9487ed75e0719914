"""Notes in MISC from which a text can be restored exactly, in UDPipe's notation."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from unicodedata import is_normalized, normalize

from srcy.sentence import Sentence
from srcy.sentence.conllu_cells import spaced, with_note
from srcy.sentence.fields import fitting_surface

_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": r"\\"}
_ESCAPED = re.compile(r"\\[strnp\\]|\\u([0-9A-Fa-f]{4})")
# UDPipe has no \uXXXX, so it is only for what cannot stand in a line: controls and separators.
_UNSAFE = re.compile(r"[\0- |\\\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_NOT_PLAIN_ASCII = re.compile(r"[\0- |\\\x7f-\uffff]")


def with_spacing(
    segment: Callable[[Iterable[str]], Iterable[Sentence]], pieces: Iterable[str]
) -> Iterator[Sentence]:
    """The sentences that `segment` finds, with `SpacesBefore`, `SpacesAfter` and
    `SpacesInToken`."""
    fresh: list[str] = []

    def kept() -> Iterator[str]:
        for piece in pieces:
            fresh.append(piece)
            yield piece

    def gaps() -> Iterator[tuple[str, Sentence | None]]:
        text, base, done = "", 0, 0  # `text` starts at `base`; the last sentence ended at `done`
        for sentence in segment(kept()):
            if fresh:
                text, base = text[done - base :] + "".join(fresh), done
                fresh.clear()
            start, end = _place(sentence)
            yield text[done - base : start - base], sentence
            done = end
        yield text[done - base :] + "".join(fresh), None

    return _noted(gaps())


def lines_with_spacing(lines: Iterable[tuple[str, Sentence | None]]) -> Iterator[Sentence]:
    """The same for lines that each come with their one sentence, or with None if they are blank."""

    def gaps() -> Iterator[tuple[str, Sentence | None]]:
        gap: list[str] = []
        for line, sentence in lines:
            if sentence is None:
                gap.append(line)
            else:
                start, end = _place(sentence)
                yield "".join(gap) + line[:start], sentence
                gap = [line[end:]]
        yield "".join(gap), None

    return _noted(gaps())


def _place(sentence: Sentence) -> tuple[int, int]:
    surface = fitting_surface(sentence)
    assert surface
    return surface[1], surface[1] + len(surface[0])


def _noted(gaps: Iterable[tuple[str, Sentence | None]]) -> Iterator[Sentence]:
    """Each sentence comes after the gap before it, and None after the last gap."""
    last = None
    for gap, sentence in gaps:
        if last is not None:
            # At the end it may be empty: SpaceAfter=No would not be valid before another document.
            if gap != " " and (gap or sentence is None):
                _note(last, -1, "SpacesAfter", gap)
            yield last
        if sentence is not None:
            if gap and last is None:
                _note(sentence, 0, "SpacesBefore", gap)
            _note_inside(sentence)
        last = sentence


def _note_inside(sentence: Sentence) -> None:
    text, _, spans = fitting_surface(sentence) or ("", 0, [])
    if text.isprintable() and "  " not in text and text.isascii():
        return
    word = -1
    starts, ends = spans[0::3], spans[1::3]
    for start, end, count, following in zip(
        starts, ends, spans[2::3], [*starts[1:], len(text)], strict=True
    ):
        word += count
        token = text[start:end]
        form = normalize("NFC", spaced(token if count > 1 else sentence.words[word]))
        if form != token or "\x1b" in token:
            _note(sentence, word, "SpacesInToken", token)
        if text[end:following] not in ("", " "):
            _note(sentence, word, "SpacesAfter", text[end:following])


def _note(sentence: Sentence, word: int, key: str, value: str) -> None:
    sentence.misc = sentence.misc or ["_"] * len(sentence.words)
    # CoNLL-U is written in NFC, which must not change the value.
    unsafe = _UNSAFE if is_normalized("NFC", value) else _NOT_PLAIN_ASCII
    escaped = unsafe.sub(lambda match: _ESCAPES.get(match[0], f"\\u{ord(match[0]):04X}"), value)
    sentence.misc[word] = with_note(sentence.misc[word], key, escaped)


def restored_text(rows: Iterable[Sequence[str]], exact: bool) -> str:
    """The text of a sentence's rows of CoNLL-U. Unless it is `exact`, a gap is a space at most."""
    pieces, covered = [], 0
    for number, form, *_, misc in rows:
        if (last := int(number.rpartition("-")[2])) > covered:
            covered, pairs = last, (note.partition("=") for note in misc.split("|"))
            notes = {
                key: _unescaped(value) for key, _, value in pairs if exact or key == "SpaceAfter"
            }
            gap = notes.get("SpacesAfter", "" if notes.get("SpaceAfter") == "No" else " ")
            pieces += [notes.get("SpacesBefore", ""), notes.get("SpacesInToken", form), gap]
    return "".join(pieces)


def _unescaped(value: str) -> str:
    characters = {escape: character for character, escape in _ESCAPES.items()}
    return _ESCAPED.sub(lambda match: characters.get(match[0]) or chr(int(match[1], 16)), value)
