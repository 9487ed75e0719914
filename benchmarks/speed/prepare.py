"""Splits the text once, so that every parser gets the same input."""

import json
from pathlib import Path

import srcy
from benchmarks.speed.text import raw_path
from srcy.cli.bench import text as bench_text
from srcy.cli.bench.timing import single_sentences
from srcy.formats.lines import read_lines

MAX_CALLS = 500


def prepare(source: Path, folder: Path, encoding: str = "utf-8") -> dict[str, int]:
    """Writes the raw text, a paragraph a line, and its tokens. Returns their sizes."""
    text = "".join(read_lines(source, encoding))
    found = list(bench_text.paragraphs(srcy.load("en-fast", layers=[])(text)))
    if not found:
        raise srcy.SrcyError(f"{source} has no words to time")
    raw_path(folder).write_text("".join(f"{line}\n\n" for line, _ in found), encoding="utf-8")
    (folder / "tokens.json").write_text(json.dumps([tokens for _, tokens in found]))
    every = [words for _, tokens in found for words in tokens]
    singles = single_sentences(every)
    (folder / "singles.json").write_text(json.dumps(singles[:MAX_CALLS]))
    return {
        "paragraphs": len(found),
        "sentences": len(every),
        "words": sum(map(len, every)),
        "single_sentences": len(singles),
    }
