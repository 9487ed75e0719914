"""Scores the English models for docs/models.md.

    python -m benchmarks.models DATA

DATA has a folder for each treebank, with dev and test files.
"""

import argparse
from pathlib import Path

import srcy
from benchmarks.report import ENGLISH_MODELS, publish, table
from srcy.formats.raw_text import running_text
from srcy.model.file import BUNDLED

ENGLISH = {"ewt": "conllu", "gum": "conllu", "masc": "mrg", "craft": "mrg"}
GIVEN = {"upos": "UPOS", "feats": "FEATS", "lemmas": "Lemmas", "uas": "UAS", "las": "LAS"}
RAW = {"words": "Words", "sentences": "Sentences", "las": "LAS"}
COLUMNS = [*GIVEN.values(), *(f"Raw: {name}" for name in RAW.values())]
LENGTHS = [(2, 3), (4, 9), (10, 19), (20, 39), (40, 199)]
# CRAFT's own marks around titles and captions, which no model of general English predicts.
WRAPPERS = {"TITLE", "HEADING", "CAPTION", "CIT"}


def dependency_scores(parser: srcy.Parser, path: Path) -> list[str]:
    gold = list(srcy.read(path))
    given = srcy.score(gold, parser.parse_many(sentence.words for sentence in gold))
    raw = srcy.score(gold, parser(running_text(gold)), raw=True)
    return [f"{given[k]:.2f}" if k in given else "" for k in GIVEN] + [f"{raw[k]:.2f}" for k in RAW]


def constituent_scores(parser: srcy.Parser, path: Path) -> list[str]:
    gold = list(srcy.read(path))
    for sentence in gold:
        if sentence.tree.label in WRAPPERS:
            sentence.tree.label = srcy.tree.TOP  # the scorer ignores this bracket
    scores = srcy.score(gold, parser.parse_many(sentence.words for sentence in gold))
    return [f"{scores[key]:.2f}" for key in ("xpos", "precision", "recall", "f1")]


def precision_scores(name: str, path: Path, layer: str, key: str) -> list[str]:
    """In float32, in int8, and of the one against the other."""
    gold = list(srcy.read(path))
    floats, integers = (
        list(
            srcy.load(name, layers=["tags", layer], precision=precision).parse_many(
                s.words for s in gold
            )
        )
        for precision in ("float32", "int8")
    )
    pairs = ((gold, floats), (gold, integers), (floats, integers))
    return [f"{srcy.score(*pair)[key]:.2f}" for pair in pairs]


def entity_scores(name: str, data: Path) -> list[str]:
    """The F1 of entities and of function tags, and ELAS, each on its own test file."""
    model = ENGLISH_MODELS[name]
    parser = srcy.load(model, layers=[*srcy.load(model).layers, "functions", "enhanced"])
    files = "ner/en/uner-test.iob2.xz", "ewt/test.conllu.gz", "masc/test.mrg.gz"
    row = [f"`{name}`"]
    for path, key in zip(files, ("entities", "elas", "functions"), strict=True):
        gold = list(srcy.read(data / path))
        row.append(f"{srcy.score(gold, parser.parse_many(s.words for s in gold))[key]:.2f}")
    return row


def by_length(name: str, gold: list[srcy.Sentence]) -> list[str]:
    parser, row = srcy.load(ENGLISH_MODELS[name]), [f"`{name}`"]
    for least, most in LENGTHS:
        sample = [sentence for sentence in gold if least <= len(sentence.words) <= most]
        row.append(f"{srcy.score(sample, parser.parse_many(s.words for s in sample))['las']:.1f}")
    return row


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("--report", type=Path, default=Path("docs/models.md"))
    options = arguments.parse_args()

    def file(name: str, part: str) -> Path:
        return options.data / name / f"{part}.{ENGLISH[name]}.gz"

    rows: dict[str, list[tuple[str, ...]]] = {"conllu": [], "mrg": []}
    for model, source in ENGLISH_MODELS.items():
        parser = srcy.load(source)
        for name, kind in ENGLISH.items():
            measure = dependency_scores if kind == "conllu" else constituent_scores
            rows[kind].append((f"`{model}`", name.upper(), *measure(parser, file(name, "test"))))
    precision = [
        (
            f"`{model}`",
            f"{name.upper()} {key.upper()}",
            *precision_scores(model, file(name, "dev"), layer, key),
        )
        for model in BUNDLED
        for name, layer, key in (
            ("ewt", "dependencies", "las"),
            ("masc", "constituents", "f1"),
        )
    ]
    both = [sentence for name in ("ewt", "gum") for sentence in srcy.read(file(name, "test"))]
    sections = {
        "entities": table(
            ("Model", "Entities: Universal NER", "ELAS: EWT", "Function tags: MASC"),
            [entity_scores(model, options.data) for model in ENGLISH_MODELS],
        ),
        "lengths": table(
            ("LAS, by words", *(f"{least}-{most}" for least, most in LENGTHS)),
            [by_length(model, both) for model in ENGLISH_MODELS],
        ),
        "precision": table(("Model", "Dev", "float32", "int8", "Agreement"), precision),
        "dependencies": table(("Model", "Test", *COLUMNS), rows["conllu"]),
        "constituents": table(("Model", "Test", "XPOS", "Precision", "Recall", "F1"), rows["mrg"]),
    }
    publish(options.report, sections)


if __name__ == "__main__":
    main()
