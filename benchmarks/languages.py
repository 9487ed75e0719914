"""Scores, validates and times the models that tools/build_languages.py built.

    python -m benchmarks.languages DATA

It writes the table of docs/models.md. It needs the programs of udtools.
"""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import srcy
from benchmarks.decoding import faults
from benchmarks.report import publish, table
from srcy import Parser, Sentence
from srcy.formats.raw_text import running_text
from srcy.parser import model_of
from tools.languages.recipes import RECIPES
from tools.languages.simplified import simplified_copies

METRICS = ("Words", "Sentences", "UPOS", "Lemmas", "LAS")
LAYERS = ["tags", "morphology", "lemmas", "dependencies", "entities"]
ROUNDS = 9


def official_scores(gold: list[Sentence], predicted: list[Sentence]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        paths = Path(folder, "gold.conllu"), Path(folder, "predicted.conllu")
        for sentences, path in zip((gold, predicted), paths, strict=True):
            srcy.write(sentences, path)
        command = [Path(sys.executable).with_name("udeval"), "-v", *paths]
        printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    f1 = dict(re.findall(r"^(\w+) *\|[^|]+\|[^|]+\| *([\d.]+)", printed, re.MULTILINE))
    return [f1[metric] for metric in METRICS]


def entity_score(parser: Parser, part: str) -> str:
    """From gold words, as the model records it."""
    recorded = (scores for name, scores in model_of(parser).scores.items() if name.startswith(part))
    return next((f"{scores['entities']:.2f}" for scores in recorded if "entities" in scores), "")


def words_a_second(parser: Parser, text: str) -> float:
    start = time.process_time()
    count = sum(len(sentence.words) for sentence in parser(text))
    return count / (time.process_time() - start)


def test_sets(language: str, data: Path, part: str) -> dict[str, list[Sentence]]:
    recipe = RECIPES[language]
    path = data / recipe.treebank.format(part)
    sets = {"": list(srcy.read(path))}
    if language == "ko":
        learned = {s.text for s in srcy.read(data / recipe.treebank.format("train"))}
        sets[""] = [sentence for sentence in sets[""] if sentence.text not in learned]
        # The other languages' conversions change hardly any label.
        sets[", converted"] = [s for s in recipe.read(path) if s.text not in learned]
    if recipe.simplified:
        sets[", simplified"] = list(simplified_copies(sets[""]))
    if language == "fr":
        sets[", on GSD"] = list(srcy.read(data / f"ud/fr/{part}.conllu.xz"))
    return sets


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    arguments.add_argument("data", type=Path)
    arguments.add_argument("--models", type=Path, default=Path("models"))
    arguments.add_argument("--part", choices=("test", "dev"), default="test")
    arguments.add_argument("--report", type=Path, default=Path("docs/models.md"))
    options = arguments.parse_args()
    english = srcy.load("en-accurate", layers=LAYERS)
    english_text = running_text(srcy.read(options.data / "gum/test.conllu.gz"))
    rows = []
    for language in RECIPES:
        if not (path := options.models / language / f"{language}.srcy").exists():
            continue
        parser = srcy.load(path)
        sets = test_sets(language, options.data, options.part)
        text = running_text(sets[""])
        ratio = statistics.median(
            words_a_second(parser, text) / words_a_second(english, english_text)
            for _ in range(ROUNDS)
        )
        invalid = faults(parsed := parser(text), language)[0] / len(parsed)
        more = entity_score(parser, options.part), f"{invalid:.1%}", f"{ratio:.2f}"
        more += (f"{path.stat().st_size / 1e6:.1f}",)
        for note, gold in sets.items():
            found = official_scores(gold, parser(running_text(gold)))
            rows.append([f"`{language}`{note}", *found, *([""] * len(more) if note else more)])
    header = "Model", *METRICS, "Entities", "Invalid", "Speed", "MB"
    publish(options.report, {"scores": table(header, rows)})


if __name__ == "__main__":
    main()
