"""Builds the models of other languages than English.

    python tools/build_languages.py DATA [fr] [pt] ...

tools/languages/recipes.py names each language's files under DATA, and requirements.txt beside it
the packages to install. The word vectors and the trained networks are kept in runs/, so a second
run only trains the tokenizer again, and one that is stopped goes on from its checkpoint. Delete a
language's files there to start it afresh.
"""

import argparse
import functools
import logging
import sys
from dataclasses import replace
from pathlib import Path

from describe_model import with_test_scores
from languages import subwords
from languages.guidelines import with_guidelines
from languages.recipes import RECIPES, SETTINGS, Recipe
from languages.simplified import simplified_copies
from languages.widths import with_both_widths
from languages.word_lists import write_word_list

import srcy
from srcy import Sentence
from srcy.model import container, file
from srcy.model.model import Model
from srcy.training.scores import measure
from srcy.training.tokenizer.run import train_tokenizer
from srcy.training.tokenizer.word_list import read_word_list
from srcy.training.treebanks import Treebank

Weighted = list[tuple[list[Sentence], float]]
encoder_pieces = functools.cache(subwords.download)


def training_data(recipe: Recipe, data: Path) -> Weighted:
    files = {recipe.files.format("train"): 1.0} | recipe.extra
    sets = [(recipe.read(data / name), weight) for name, weight in files.items()]
    if recipe.copies:
        sets += [(list(recipe.copies(part)), 0.5) for part, _ in sets]
    if not recipe.spaces:
        sets = [(with_both_widths(part), weight) for part, weight in sets]
    if not recipe.simplified:
        return sets
    copies = [(list(simplified_copies(part)), weight) for part, weight in sets]
    return [(part, weight / 2) for part, weight in sets + copies]


def networks(language: str, sets: Weighted, dev: Path, runs: Path) -> Model:
    """All but the tokenizer."""
    recipe = RECIPES[language]
    trained, vectors, checkpoint = (
        runs / f"{language}.{kind}" for kind in ("networks", "vectors", "checkpoint")
    )
    settings = SETTINGS | recipe.settings
    if not trained.exists():
        if not vectors.exists():
            sentences = [sentence for part, _ in sets for sentence in part]
            pieces = subwords.of_language(encoder_pieces(), sentences, recipe.pieces, recipe.spaces)
            pieces = subwords.reduced(pieces, sentences, settings["token_width"])
            container.write(vectors, pieces.text().encode())
        srcy.train(
            *("accurate", sets, recipe.read(dev)),
            checkpoint=checkpoint,
            resume=True,
            word_vectors=vectors,
            tokenizer=False,
            **settings,
        ).save(trained)
        checkpoint.unlink()
    return file.load_model(trained)


def build(language: str, data: Path, runs: Path) -> Model:
    recipe = RECIPES[language]
    dev, test = (data / recipe.files.format(part) for part in ("dev", "test"))
    sets = training_data(recipe, data)
    model = with_guidelines(networks(language, sets, dev, runs))
    sentences = [sentence for part, _ in sets for sentence in part]
    fields = {
        "language": language,
        "licence": recipe.licence,
        "credits": f"{recipe.credits}\n{subwords.CREDITS}",
        "tokenizer": True,
        "word_vectors": subwords.ENCODER,
    }
    word_list = []
    if not recipe.spaces:
        write_word_list(language, listed := runs / f"{language}.words")
        word_list = read_word_list(listed)
    tokenizer = train_tokenizer(sentences, language=language, word_list=word_list)
    model = replace(model, config=model.config.with_fields(fields), tokenizer=tokenizer, scores={})
    model = with_test_scores(model, [str(dev), str(test)])
    if recipe.simplified:
        copies = [Treebank(f"{test.name}, simplified", [*simplified_copies(srcy.read(test))], 1)]
        scores = model.scores | measure(model, copies) | measure(model, copies, raw=True)
        model = replace(model, scores=scores)
    return model


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    arguments.add_argument("data", type=Path)
    arguments.add_argument(
        "languages",
        nargs="*",
        metavar="language",
        help=f"of {', '.join(RECIPES)}; default: all that DATA has",
    )
    arguments.add_argument("--runs", type=Path, default=Path("runs"), help="default: %(default)s")
    arguments.add_argument(
        "--output", type=Path, default=Path("models"), help="gets XX/XX.srcy; default: %(default)s"
    )
    options = arguments.parse_intermixed_args()
    if unknown := set(options.languages) - RECIPES.keys():
        arguments.error(f"there is no recipe for {min(unknown)}: use {', '.join(RECIPES)}")
    lacking = {name: recipe.lacking(options.data) for name, recipe in RECIPES.items()}
    languages = options.languages or [name for name in RECIPES if not lacking[name]]
    for language in languages or RECIPES:
        if lacking[language]:
            arguments.error(f"{language} needs {lacking[language][0]}")
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    options.runs.mkdir(parents=True, exist_ok=True)
    for language in languages:
        path = options.output / language / f"{language}.srcy"
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            container.write(path, file.to_bytes(build(language, options.data, options.runs)))
        except srcy.SrcyError as error:
            sys.exit(str(error))
        logging.getLogger("srcy").info(f"wrote {path}, {path.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
