"""Small files of whatever names an example reads."""

import io
import re
from pathlib import Path

import pytest

from srcy.formats.paths import format_of
from srcy.formats.streams import atomic_file
from srcy.model.file import locate
from tests.manual.pages import ROOT
from tests.small import BRACKETS, CONLLU, SIZES

# Settings with which a training example ends at once. Fine-tuning cannot change sizes.
BRIEF = {"epochs": 1, "tagger_epochs": 1}
TINY = SIZES | BRIEF

_BY_FORMAT = {
    "conllu": CONLLU.read_bytes,
    "brackets": BRACKETS.read_bytes,
    "text": lambda: b"The cat chases a red kite.\nDogs don't bark.\n",
    "tokens": lambda: b"Dogs bark .\n",
    "iob2": lambda: b"Ann\tB-PER\nleft\tO\n",
    "jsonl": lambda: b'{"id": 1, "text": "Dogs bark. Tea cools."}\n',
    "csv": lambda: b"id,review_id,text,body\n1,a,Dogs bark.,Tea cools.\n",
    "parquet": lambda: _parquet({"id": [1], "text": ["Dogs bark."], "body": ["Tea cools."]}),
    ".srcy": lambda: locate("en-fast").read_bytes(),
    ".rules": (ROOT / "srcy/grammar/english.rules").read_bytes,
}
# A folder given to `srcy.read`, or a name with an extension or a last slash that is no output.
_INPUT = re.compile(
    r'srcy\.read\("([\w/]+)"\)|(?<![\w./*-])(?<!-o )(?<!> )([\w*][\w./*-]*(?:\.\w+|/))(?![\w./*-])'
)


def _parquet(columns):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    parquet.write_table(arrow.table(columns), stream := io.BytesIO())
    return stream.getvalue()


def supply(example):
    """Make each input that the example names and that the current folder lacks."""
    in_folders = (
        "part.conllu" if re.search(r"\b(train|evaluate|score|read)\b", example) else "a.txt"
    )
    for folder, file in _INPUT.findall(example):
        path = Path((file or folder).replace("*", "a"))
        if path.exists() or ".." in path.parts:
            continue
        if folder or file.endswith("/"):
            path /= in_folders
        if contents := _BY_FORMAT.get(format_of(path) or path.suffix):
            path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_file(path) as stream:
                stream.write(contents())
