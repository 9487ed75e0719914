"""Compares `srcy measure`'s counts with those from NeoSCA's patterns, on the same trees.

    pip install --no-deps neosca==0.0.55
    python -m benchmarks.search.complexity TREEBANK.conllu

The treebank only supplies documents of text, which en-accurate parses. NeoSCA is GPL, so its
patterns are read from the installed package. It runs them in Java; here srcy runs them.
"""

import argparse
import ast
import itertools
import json
import re
from collections import Counter
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

import srcy
from benchmarks.report import table
from srcy.query.complexity import STRUCTURES, Measures


class NeoSCA:
    def __init__(self) -> None:
        folder = Path(str(distribution("neosca").locate_file("neosca")))
        rows = json.loads((folder / "data" / "structure_data.json").read_text("utf-8"))[
            "structures"
        ]
        # Its count C is the sum of the patterns C1 and C2, and so on.
        self.patterns = [
            (row["name"].rstrip("123"), srcy.tregex(row["tregex_pattern"]))
            for row in rows
            if "tregex_pattern" in row
        ]
        # It counts words with a regular expression on the brackets.
        calls = ast.walk(ast.parse((folder / "querier.py").read_text("utf-8")))
        [call] = [
            c for c in calls if isinstance(c, ast.Call) and ast.unparse(c.func) == "re.findall"
        ]
        self.word = re.compile(ast.literal_eval(call.args[0]))

    def counts(self, sentences: list[srcy.Sentence]) -> Counter[str]:
        counts = Counter(W=sum(len(self.word.findall(s.to_brackets())) for s in sentences))
        for name, pattern in self.patterns:
            counts[name] += pattern.count(sentences)
        return counts


def documents(path: Path) -> Iterator[list[srcy.Sentence]]:
    parser = srcy.load("en-accurate", layers=["constituents"])
    for _, gold in itertools.groupby(srcy.read(path), lambda sentence: sentence.doc_id):
        yield [s for found in parser.pipe(s.text or "" for s in gold) for s in found]


def summary(path: Path, count: int) -> str:
    measures, peer = Measures(["constituents"], {}), NeoSCA()
    pairs = [
        (
            dict(zip(measures.columns, measures.of(sentences), strict=True)),
            peer.counts(sentences),
        )
        for sentences in itertools.islice(documents(path), count)
    ]
    rows = []
    for name in STRUCTURES:
        ours, other = (sum(pair[side][name] for pair in pairs) for side in (0, 1))
        close = sum(abs(a[name] - b[name]) <= 0.02 * b[name] for a, b in pairs)
        rows.append([name, f"{ours:,}", f"{other:,}", f"{ours / other - 1:+.1%}", close])
    return table(
        ["Count", "srcy", "NeoSCA", "Difference", f"Documents within 2%, of {len(pairs)}"], rows
    )


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("treebank", type=Path)
    arguments.add_argument("--documents", type=int, default=50)
    options = arguments.parse_args()
    print(summary(options.treebank, options.documents))
