"""Builds the model of a language, from its recipe.

    python tools/build_languages.py DATA [fr] [pt] ... [my/sv.toml]

A recipe names a treebank and raw text under DATA. If the text has no labels yet, a teacher is
trained and labels it, which needs tools/teachers/requirements.txt. Otherwise
tools/languages/requirements.txt is enough. A run that is stopped goes on from its files in runs/.
"""

import argparse
import functools
import gc
import logging
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from languages import subwords
from languages.first_tokenizer import word_list
from languages.recipes import RECIPES, Recipe, find_recipe
from languages.simplified import simplified_copies
from languages.training_data import NOT_GOLD, TrainingData
from teachers import building
from teachers.labels import sources

import srcy
from srcy.model import container, file
from srcy.model.model import Model
from srcy.model.presets import find_preset
from srcy.training.epoch_log import EpochLog
from srcy.training.fitting import fit
from srcy.training.run import read_corpus
from srcy.training.scores import measure
from srcy.training.treebanks import Treebank

# The rows of words, affixes and subwords are held to what keeps a file under 8 MB.
SETTINGS: dict[str, Any] = {
    "epochs": 10,
    "batch_size": 1500,
    "input_dropout": 0.12,
    "hidden_dropout": 0.08,
    "exploration_start": 0.4,
    "token_width": 80,
    "subwords": subwords.SLOTS,
    "vocabulary": 12_000,
    "affix_buckets": 16_384,
    "guidelines": True,
    "model_labelled": NOT_GOLD,
}
LEXICON_FORMS = 120_000
TEXT_CREDITS = "Model-labelled text, whose sources are credited in the package's LICENSE.txt"
encoder_pieces = functools.cache(subwords.download)


def word_vectors(data: TrainingData, width: int) -> Path:
    recipe = data.recipe
    if not (path := data.runs / f"{recipe.language}.vectors-{width}").exists():
        treebank, labelled = (list(part.sentences) for part in data.treebanks[:2])
        sentences = [*treebank, *labelled[::3]]
        pieces = subwords.of_language(encoder_pieces(), sentences, recipe.pieces, recipe.spaces)
        container.write(path, subwords.reduced(pieces, sentences, width).text().encode())
    return path


def lexicon(data: TrainingData) -> Path | str:
    from wordfreq import get_frequency_dict

    language = data.recipe.language
    if not (text := data.lemmas.lexicon(get_frequency_dict(language), LEXICON_FORMS)):
        return ""
    container.write(path := data.runs / f"{language}.lexicon", text.encode())
    return path


def trained(data: TrainingData) -> Model:
    recipe, settings = data.recipe, SETTINGS | data.recipe.settings
    files = {
        "word_vectors": word_vectors(data, settings["token_width"]),
        "lexicon": lexicon(data) if recipe.lemma_list else "",
        "word_list": word_list(recipe, data.runs),
    }
    about = {
        "language": recipe.language,
        "licence": recipe.licence,
        "credits": f"{recipe.credits}\n{subwords.CREDITS}\n{TEXT_CREDITS}",
    }
    config = find_preset("accurate").with_fields(settings | files | about)
    checkpoint = data.runs / f"{recipe.language}.checkpoint"
    model, _ = fit(
        read_corpus(config, data.treebanks),
        [Treebank("dev", recipe.part(data.data, "dev"), 1)],
        checkpoint=checkpoint,
        resume=True,
        on_epoch=EpochLog(checkpoint.with_suffix(".log"), checkpoint.exists()),
    )
    # In place of their paths, which mean nothing on another machine.
    names = {"lexicon": recipe.lemma_list, "word_list": recipe.word_list}
    return replace(model, config=config.with_fields(names | {"word_vectors": subwords.ENCODER}))


def with_scores(model: Model, data: TrainingData) -> Model:
    """On the dev and test files, from gold words and from raw text."""
    recipe, scores = data.recipe, {}
    for part in "dev", "test":
        name, (treebank, named) = Path(recipe.treebank.format(part)).name, data.gold(part)
        sets = [Treebank(name, treebank, 1)]
        if recipe.simplified:
            sets.append(Treebank(f"{name}, simplified", [*simplified_copies(treebank)], 1))
        scores |= measure(model, sets) | measure(model, sets, raw=True)
        scores |= measure(model, [Treebank(f"{part} entities", named, 1)] if named else [])
    return replace(model, scores=scores)


def build(recipe: Recipe, options: argparse.Namespace) -> None:
    building.build(options, recipe, sources(options.data, recipe))
    data = TrainingData(recipe, options.data, options.labels, options.runs)
    path = options.output / recipe.language / f"{recipe.language}.srcy"
    path.parent.mkdir(parents=True, exist_ok=True)
    container.write(path, file.to_bytes(with_scores(trained(data), data)))
    logging.getLogger("srcy").info(f"wrote {path}, {path.stat().st_size:,} bytes")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    building.add_arguments(arguments)
    arguments.add_argument(
        "recipes", nargs="*", metavar="recipe", help=f"a .toml file, or of {', '.join(RECIPES)}"
    )
    arguments.add_argument(
        "--output", type=Path, default=Path("models"), help="gets XX/XX.srcy; default: %(default)s"
    )
    options = arguments.parse_intermixed_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    try:
        recipes = list(map(find_recipe, options.recipes or RECIPES))
        for recipe in recipes:
            for path in recipe.lacking(options.data):
                arguments.error(f"{recipe.language} needs {path}")
        options.runs.mkdir(parents=True, exist_ok=True)
        for recipe in recipes:
            build(recipe, options)
            gc.collect()
    except srcy.SrcyError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    gc.set_threshold(1_000_000)  # the corpus is millions of objects, with no cycles
    main()
