"""Trains the teachers that are missing, and makes the files of labels that are."""

import argparse
import functools
import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from labeller import cli
from languages.recipes import Recipe

from . import english, multilingual
from .labels import LABELS, labels_file
from .multilingual import Family

if TYPE_CHECKING:
    from labeller.model import Labeller

# A teacher needs a few hundred updates, so a small treebank gets more epochs.
_LEAST_WORDS = 230_000


def add_arguments(arguments: argparse.ArgumentParser) -> None:
    """The options that `build` reads."""
    add, number = arguments.add_argument, {"type": cli.positive(int), "metavar": "N"}
    add("data", type=Path)
    add("--labels", type=Path, default=LABELS, metavar="FOLDER", help="default: labels/")
    add("--runs", type=Path, default=Path("runs"), metavar="FOLDER", help="default: %(default)s")
    add("--sample", **number, help="label only N words of each English text")
    add("--words", **number, default=805_000, help="to label in each other language (%(default)s)")
    add("--exclude", nargs="+", type=Path, default=[], metavar="PATH", help="more held-out files")
    add("--score", action="store_true", help="score teachers that are already trained")


def build(options: argparse.Namespace, recipe: Recipe | None, names: Iterable[str]) -> None:
    """Label those texts of a language, or with no recipe of English."""
    missing = [name for name in names if not labels_file(name, options.labels).exists()]
    if missing or options.score:
        cli.run(functools.partial(_label, options, recipe, missing))


def _label(options: argparse.Namespace, recipe: Recipe | None, names: list[str]) -> None:
    from .labelling import English, OtherLanguage

    data, exclude = options.data, options.exclude
    teacher = _teacher(options, recipe)
    if not names:
        return
    if recipe:
        texts = OtherLanguage(recipe, teacher, data, exclude, options.runs, options.words)
    else:
        texts = English(teacher, data, exclude, options.sample)
    for name in names:
        # Another process may have made it in the meantime.
        if not (path := labels_file(name, options.labels)).exists():
            texts.write(name, path)


def _teacher(options: argparse.Namespace, recipe: Recipe | None) -> "Labeller":
    if recipe is None:
        return _trained(options, "english", english, english.SETTINGS)
    family = Family.of(recipe, options.runs)
    shared = functools.partial(_trained, options, recipe.teacher, family, multilingual.SETTINGS)
    if not recipe.teacher_passes:
        return shared()
    alone = replace(recipe, teacher_weight=1, teacher_english=0, teacher_treebanks={})
    settings = multilingual.SETTINGS | multilingual.FURTHER | {"epochs": recipe.teacher_passes}
    name = f"{recipe.teacher}-{recipe.language}"
    return _trained(options, name, Family((alone,), options.runs), settings, shared)


def _trained(
    options: argparse.Namespace,
    name: str,
    sets: Family | ModuleType,
    settings: dict[str, Any],
    start: Callable[[], "Labeller | None"] = lambda: None,
) -> "Labeller":
    from labeller.model import WEIGHTS, Labeller
    from labeller.training import Settings, train

    folder = options.runs / "teachers" / name
    if is_trained := (folder / WEIGHTS).exists():
        teacher = Labeller.load(folder)
    else:
        folder.mkdir(parents=True, exist_ok=True)
        treebanks, first = sets.treebanks(options.data), start()
        words = sum(t.weight * sum(len(s.words) for s in t.sentences) for t in treebanks)
        epochs = max(settings["epochs"], 0 if first else math.ceil(_LEAST_WORDS / words))
        teacher = train(treebanks, Settings(**settings | {"epochs": epochs}), folder, first)
    if options.score or not is_trained:
        for title, sentences, treebank in sets.dev_sets(options.data):
            cli.report(title, teacher.score(sentences, treebank))
    return teacher
