"""What a path's name says about its contents."""

import os
import re
from pathlib import Path

from srcy.errors import SettingError

StrPath = str | os.PathLike[str]

STANDARD_STREAM = "-"
EXTENSIONS = {
    "conllu": (".conllu", ".conll", ".conllx", ".conllup"),
    "brackets": (".mrg", ".ptb", ".tree", ".trees", ".brackets", ".parse", ".psd"),
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "tokens": (".tok", ".tokens"),
    "iob2": (".iob2",),
    "text": (".txt",),
    "markdown": (".md", ".markdown"),
    "html": (".html", ".htm", ".xhtml"),
    "docx": (".docx",),
    "pdf": (".pdf",),
    "subtitles": (".srt", ".vtt", ".ass", ".ssa"),
    "csv": (".csv",),
    "tsv": (".tsv",),
    "parquet": (".parquet", ".pq"),
}
MARKUP = ("markdown", "html")  # a record's text may be in these
DOCUMENTS = (*MARKUP, "docx", "pdf", "subtitles")
PROSE = ("text", *DOCUMENTS)
TABLES = ("csv", "tsv", "parquet")
RECORDS = ("jsonl", *TABLES)
FORMATS = ("conllu", "brackets", "tokens", *RECORDS)  # those that hold sentences
READ_ONLY = ("iob2",)  # and these, which srcy does not write
COMPRESSIONS = (".gz", ".xz", ".bz2", ".zst")
_FORMATS = {extension: name for name, group in EXTENSIONS.items() for extension in group}

# Formats that srcy does not write, and reads only if they are listed above. `--from` or `--to`
# overrules only the first kind.
_FOREIGN = {
    "HTML, XML or YAML": ".html .htm .xhtml .xml .tei .svg .yaml .yml",
    "IOB2": ".iob2",
    "PDF": ".pdf",
    "Word": ".doc .docx .rtf",
    "Excel": ".xls .xlsx .xlsm .xlsb",
    "OpenDocument": ".odt .ods .odp",
    "an archive": ".zip .tar .tgz .7z .rar .lz4 .epub",
    "a binary format": ".ppt .pptx .arrow .feather .avro .orc .h5 .hdf5 .npy .npz .pkl .pickle "
    ".db .sqlite .sqlite3 .duckdb .png .jpg .jpeg .gif .spacy .srcy",
}


def compression_of(path: StrPath) -> str | None:
    """Return one of COMPRESSIONS, or None."""
    suffix = Path(path).suffix.lower()
    return suffix if suffix in COMPRESSIONS else None


def extension_of(path: StrPath) -> str:
    """The extension under any compression, in lower case."""
    return Path(Path(path).stem if compression_of(path) else path).suffix.lower()


def format_of(path: StrPath) -> str | None:
    """Return the format that the extension names, or None."""
    return _FORMATS.get(extension_of(path))


def foreign_format(path: StrPath, overruled: bool = False) -> str | None:
    """The name of a format that the extension stands for, and that srcy does not know."""
    extension, kinds = extension_of(path), list(_FOREIGN)[1 if overruled else 0 :]
    return next((f"{k} ({extension})" for k in kinds if extension in _FOREIGN[k].split()), None)


def source_name(path: StrPath) -> str:
    """Return what messages call this input."""
    return "<stdin>" if os.fspath(path) == STANDARD_STREAM else os.fspath(path)


def check_local(name: str) -> None:
    # A scheme of one letter would be a drive.
    if match := re.match(r"[A-Za-z][A-Za-z0-9+.-]+://", name):
        raise SettingError(
            f"{name}: srcy reads and writes only local files, not {match[0]}: "
            "mount the storage, or go through a pipe"
        )
