"""Running commands on a few small files, with a tiny model that needs no training."""

import json
import re
from pathlib import Path

MODEL = Path(__file__).parents[1] / "fixtures" / "format-1" / "accurate.srcy"


def make(files):
    for name, data in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(data if isinstance(data, bytes) else data.encode())


def contents(folder="."):
    """Without the record of a folder's job."""
    paths = (p for p in Path(folder).rglob("*") if p.is_file() and p.name != ".srcy-output")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def texts(conllu):
    return re.findall("# text = (.*)", conllu)


def records(*objects):
    return "".join(json.dumps(record) + "\n" for record in objects)
