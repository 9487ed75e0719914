"""Notes in MISC from which a text can be restored exactly, spelled as UDPipe spells them."""

from collections.abc import Callable, Iterable, Iterator
from unicodedata import is_normalized, normalize

from srcy.sentence import Sentence
from srcy.sentence.conllu_cells import spaced, with_note
from srcy.sentence.fields import fitting_surface

_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": r"\\"}


def with_spacing(
    segment: Callable[[Iterable[str]], Iterable[Sentence]], pieces: Iterable[str]
) -> Iterator[Sentence]:
    """What `segment` makes of a text, with `SpacesBefore`, `SpacesAfter` and `SpacesInToken`."""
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
    as_it_is = str.isprintable if is_normalized("NFC", value) else lambda c: " " < c <= "~"
    escaped = (
        _ESCAPES.get(c, c if as_it_is(c) or c > "\uffff" else f"\\u{ord(c):04X}") for c in value
    )
    sentence.misc[word] = with_note(sentence.misc[word], key, "".join(escaped))
