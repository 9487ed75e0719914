"""The tokenizer that cuts a language's raw text before there is any model of it."""

from pathlib import Path

import srcy
from srcy import Parser
from srcy.formats.streams import atomic_file

from . import word_lists
from .recipes import Recipe
from .widths import with_both_widths


def word_list(recipe: Recipe, runs: Path) -> str:
    """The setting `word_list`."""
    if not recipe.word_list:
        return ""
    if not (path := runs / f"{recipe.language}.words").exists():
        with atomic_file(path) as file:
            file.write(word_lists.text(recipe.word_list).encode())
    return str(path)


def first_tokenizer(recipe: Recipe, data: Path, runs: Path) -> Parser:
    """It learns from the treebank alone, as part of a tiny model that is kept in `runs`."""
    if not (path := runs / f"{recipe.language}.tokenizer").exists():
        runs.mkdir(parents=True, exist_ok=True)
        treebank = recipe.part(data, "train")
        srcy.train(
            "fast",
            treebank if recipe.spaces else with_both_widths(treebank),
            language=recipe.language,
            word_list=word_list(recipe, runs),
            **{"epochs": 1, "hidden": 8, "tagger_hidden": 8, "token_width": 8, "exploration": 0},
            **{"morphology_features": "", "enhanced": False, "restrictions": False},
        ).save(path)
    return srcy.load(path, layers=[])
