"""Scores the cookbook's recipes on parsed text against the same recipes on gold trees.

python -m benchmarks.search.recipes GOLD.conllu GOLD.mrg ...
"""

import argparse
import ast
import doctest
import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path

import srcy
from benchmarks.report import publish, table

MODELS = ("en-accurate", "en-fast")
LAYERS = ["tags", "morphology", "lemmas", "dependencies", "constituents", "enhanced"]
COOKBOOK = Path(__file__).parents[2] / "docs" / "cookbook.md"


def recipes() -> Iterator[tuple[str, str, srcy.Pattern]]:
    """The name, language and pattern of each `name = srcy.language("...")` on the page."""
    for example in doctest.DocTestParser().get_examples(COOKBOOK.read_text(encoding="utf-8")):
        match ast.parse(example.source).body:
            case [
                ast.Assign([ast.Name(name)], ast.Call(ast.Attribute(attr=language), [_]) as call)
            ]:
                yield name, language, eval(ast.unparse(call), {"srcy": srcy})


def found(pattern: srcy.Pattern, passages: Sequence[Sequence[srcy.Sentence]]) -> set[tuple]:
    """Each match, as its passage's number and the place of each of its nodes."""

    def place(sentence: srcy.Sentence, node: object) -> object:
        if isinstance(node, int):
            span = sentence.span(node, node + 1)
            return span.start_char, span.end_char
        return (node.start, node.end) if isinstance(node, srcy.Tree) else node

    return {
        (number, *[place(m.sentence, n) for n in [m.node, *map(m.__getitem__, pattern.names)]])
        for number, sentences in enumerate(passages)
        for m in pattern.finditer(sentences)
    }


def summary(paths: Sequence[Path]) -> str:
    sentences = list(itertools.chain.from_iterable(map(srcy.read, paths)))
    gold = {
        "semgrex": [[s] for s in sentences if s.heads],
        "tregex": [[s] for s in sentences if s.tree],
    }
    parsed = [
        {
            "semgrex": list(parser.pipe(s.text for [s] in gold["semgrex"])),
            "tregex": [[s] for s in parser.parse_many(s.words for [s] in gold["tregex"])],
        }
        for parser in (srcy.load(model, layers=LAYERS) for model in MODELS)
    ]
    rows = []
    for name, language, pattern in recipes():
        right = found(pattern, gold[language])
        rows.append([name.replace("_", " ").capitalize(), language.capitalize(), f"{len(right):,}"])
        for passages in parsed:
            given = found(pattern, passages[language])
            rows[-1] += [f"{100 * len(given & right) / len(all_):.0f}" for all_ in (given, right)]
    scores = [f"`{model}` {score}" for model in MODELS for score in ("precision", "recall")]
    return table(["Recipe", "Language", "Gold matches", *scores], rows)


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("treebanks", type=Path, nargs="+")
    arguments.add_argument("--page", type=Path, default=COOKBOOK)
    options = arguments.parse_args()
    publish(options.page, {"recipes": summary(options.treebanks)})
