"""From a command's inputs to the parts of their documents."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator, Sequence

from srcy.errors import InputError, SrcyError, excerpt
from srcy.formats.conllu import NO_HEAD
from srcy.formats.document import Document, Item, Need
from srcy.formats.paths import RECORDS, STANDARD_STREAM, source_name
from srcy.formats.policy import Handler, UnreadableError
from srcy.formats.source import documents
from srcy.formats.spacing import lines_with_spacing, with_spacing
from srcy.jobs.language import OPENING, opening
from srcy.jobs.settings import Settings
from srcy.jobs.sources import Input, PassedOverError
from srcy.parser.given import Given
from srcy.parser.inputs import check_length
from srcy.parser.segmenter import Segmenter, pieces_of
from srcy.sentence import Sentence
from srcy.sentence.checks import error_in

_REMEMBERED_IDS = 500_000
_SHORT_LINE = 10_000  # characters, which cannot make a sentence that is past a limit

# Returns the segmenter for a document, given the start of its text.
Splitting = Callable[[Document, str], Segmenter]


def read_items(
    inputs: Sequence[Input],
    settings: Settings,
    need: Need,
    segmenter: Splitting,
    handle: Handler,
    keep_ids: bool = False,
) -> Iterator[Item]:
    """It is an error if something is skipped and nothing is left.

    A document with no id is named after its file, except in CoNLL-U with `keep_ids`.
    """
    skipped, anything, seen = 0, False, set[int]()

    def counting(error: InputError) -> None:
        nonlocal skipped
        handle(error)
        skipped += 1

    for path, name, in_folder in inputs:
        try:
            for document in documents(
                path, settings, need, counting, name=name, check=len(inputs) > 1
            ):
                if document.id and -1 not in seen:
                    _note_id(document, seen)
                elif not (document.id or (keep_ids and document.format == "conllu")):
                    # The same in every locale, whatever bytes the file's name has.
                    parts = os.fsencode(name).decode(errors="replace"), str(document.number or "")
                    document.id = "#".join(filter(None, parts)) or None
                before, had_anything = skipped, anything
                for part in parts_of(document, settings, segmenter, counting):
                    anything = anything or not isinstance(part, str) or bool(part.strip())
                    yield document, part
                document.whole = skipped == before
                anything |= document.whole and document.format in RECORDS
                yield document, None
                if document.refused:
                    skipped, anything = skipped + 1, had_anything
        except UnreadableError as error:
            if len(inputs) == 1 or not name:
                raise
            counting(PassedOverError(*error.args) if in_folder else error)
    if skipped and not anything:
        raise SrcyError("all of the input was skipped, so nothing is written")


def _note_id(document: Document, seen: set[int]) -> None:
    """Warns of the first repeated id. It then adds -1, which is no string's hash, to stop further
    warnings."""
    if (key := hash(document.id)) in seen:
        message = (
            "%s: the id %s comes again: the documents stay apart, but a table cannot show that"
        )
        logging.getLogger("srcy").warning(message, document.source, excerpt(str(document.id)))
        key = -1
    elif len(seen) >= _REMEMBERED_IDS:
        seen.clear()
    seen.add(key)


def parts_of(
    document: Document, settings: Settings, segmenter: Splitting, handle: Handler
) -> Iterator[Sentence | str | tuple[int, str]]:
    """A document's sentences, or else its text. `segmenter` is called only if the text is split
    here."""
    text, is_lines = document.text, document.format == "lines"
    pieces: Iterable[str] = [text] if isinstance(text, str) else text
    parts: Iterable[Sentence | tuple[int, str]] = document.sentences

    def whole(number: int, line: str) -> Sentence | None:
        if (sentence := segmenter(document, line[:OPENING]).sentence(line)) is not None:
            sentence._origin = document.source, number
        return sentence

    if text and settings.keep_spaces:
        # Text from a pipe may pause for long, so it is not waited for.
        is_live = document.source == source_name(STANDARD_STREAM) and not is_lines
        first, pieces = opening(pieces, str, 1 if is_live else OPENING)
        stream = segmenter(document, first).stream
    if is_lines and settings.keep_spaces:
        parts = lines_with_spacing((line, whole(n, line)) for n, line in enumerate(pieces, 1))
    elif is_lines:
        lines = (item for item in enumerate(text, 1) if not item[1].isspace())
        parts = filter(None, (x if len(x[1]) < _SHORT_LINE else whole(*x) for x in lines))
    elif text and settings.keep_spaces:
        parts = with_spacing(stream, pieces)
    elif text:
        for piece in pieces:
            yield from pieces_of(piece)
    for part in parts:
        try:
            if isinstance(part, Sentence):
                check_length(part)
                part.doc_id = document.id
                if settings.keep_heads:
                    given_heads(part)
        except InputError as error:
            handle(error)
        else:
            yield part


def given_heads(sentence: Sentence) -> Given:
    """The arcs that `--keep-heads` keeps."""
    labels = sentence.deprels or ["_"] * len(sentence.words)
    arcs = enumerate(zip(sentence.heads or (), labels, strict=False))
    try:
        return Given(sentence.words, None, {word: arc for word, arc in arcs if arc[0] != NO_HEAD})
    except InputError as error:
        raise error_in(
            sentence, f"--keep-heads, which counts words from 0: {error.cause}"
        ) from None
