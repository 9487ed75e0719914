"""From a path to sentences."""

from collections.abc import Iterator

from srcy.errors import SettingError
from srcy.formats.document import Reading
from srcy.formats.folders import files
from srcy.formats.lines import codec_name
from srcy.formats.paths import FORMATS, READ_ONLY, StrPath
from srcy.formats.policy import OnError, error_handler
from srcy.formats.source import documents
from srcy.sentence import Sentence


def read(
    path: StrPath,
    format: str | None = None,
    encoding: str = "utf-8",
    on_error: OnError = "stop",
    *,
    traces: bool = False,
) -> Iterator[Sentence]:
    """Stream the sentences of a treebank, or of srcy's own output.

    Args:
        path: A file, a folder of them, or "-" for standard input.
        format: "conllu" (which covers CoNLL-X), "brackets", "tokens", "iob2" or "jsonl"; or
            "csv", "tsv" or "parquet", for a table of words. By default it follows each file's
            extension, or else its first line.
        encoding: Of the files that have no byte-order mark.
        on_error: "stop", "skip", or a function that is given the error of each skipped sentence.
        traces: Keep the empty elements of bracketed trees, such as `(-NONE- *T*-1)`, as words.

    Returns:
        The sentences, lazily and in order.

    Raises:
        SrcyError: A file cannot be read, or has a bad sentence and `on_error` is "stop".

    Examples:
        >>> srcy.write([srcy.Sentence(["Dogs", "bark"], heads=[2, 0])], "dogs.conllu")
        >>> [sentence.heads for sentence in srcy.read("dogs.conllu")]
        [[2, 0]]
    """
    if format not in (None, *FORMATS, *READ_ONLY):
        known = ", ".join(FORMATS + READ_ONLY)
        cause = "running text has no words until a parser reads it"
        raise SettingError(f"cannot read {format!r}: use one of {known}; {cause}")
    # A bad call fails here, and not at the first sentence.
    handle, names = error_handler(on_error), files(path, format)
    reading = Reading(source=format, encoding=codec_name(encoding), traces=traces)
    found = (each for name in names for each in documents(name, reading, "sentences", handle))
    return (sentence for document in found for sentence in document.sentences)
