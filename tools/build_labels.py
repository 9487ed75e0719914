"""Trains the two teachers, and makes the stand-off files under labels/ with them.

    python tools/build_labels.py DATA [en] [de] ... [text/blogs] [de/tatoeba] ...

A teacher or a file that is already there is kept, and training goes on from its checkpoint. So
repeat the command to resume. labels/README.md says what it needs.
"""

import argparse
import functools
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from labeller import cli
from teachers import english, multilingual
from teachers.labels import LABELS, labels_file, sources

if TYPE_CHECKING:
    from labeller.model import Labeller

LANGUAGES = ["en", *multilingual.LANGUAGES]


@functools.cache
def teacher_of(recipe: ModuleType, data: Path, folder: Path, score: bool) -> "Labeller":
    from labeller.model import WEIGHTS, Labeller
    from labeller.training import Settings, train

    if (folder / WEIGHTS).exists():
        teacher = Labeller.load(folder)
    else:
        folder.mkdir(parents=True, exist_ok=True)
        teacher, score = train(recipe.treebanks(data), Settings(**recipe.SETTINGS), folder), True
    for name, sentences, treebank in recipe.dev_sets(data) if score else ():
        cli.report(name, teacher.score(sentences, treebank))
    return teacher


def build(options: argparse.Namespace, wanted: dict[str, list[str]]) -> None:
    from teachers.labelling import English, OtherLanguage

    data, exclude = options.data, options.exclude
    for language, names in wanted.items():
        missing = [name for name in names if not labels_file(name, options.output).exists()]
        if not (missing or options.score):
            continue
        recipe = english if language == "en" else multilingual
        folder = options.teachers / ("english" if language == "en" else "multilingual")
        teacher = teacher_of(recipe, data, folder, options.score)
        if not missing:
            continue
        if language == "en":
            texts = English(teacher, data, exclude, options.sample)
        else:
            texts = OtherLanguage(language, teacher, data, exclude, folder, options.words)
        for name in missing:
            # Another process may have made it in the meantime.
            if not (path := labels_file(name, options.output)).exists():
                texts.write(name, path)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    add = arguments.add_argument
    add("data", type=Path)
    add("names", nargs="*", metavar="name", help="a language, or a file of labels/; default: all")
    add("-o", "--output", type=Path, default=LABELS, metavar="FOLDER")
    add("--teachers", type=Path, default=Path("runs/teachers"), help="default: %(default)s")
    number = {"type": cli.positive(int), "metavar": "N"}
    add("--sample", **number, help="label only N words of each English text")
    add("--words", **number, default=740_000, help="of each other language (%(default)s)")
    add("--exclude", nargs="+", type=Path, default=[], metavar="PATH", help="more held-out files")
    add("--score", action="store_true", help="score teachers that are already trained")
    options = arguments.parse_intermixed_args()
    known = {language: list(sources(options.data, language)) for language in LANGUAGES}
    wanted: dict[str, list[str]] = {}
    for name in options.names or LANGUAGES:
        language = next((key for key, names in known.items() if name in (key, *names)), None)
        if language is None:
            arguments.error(f"{name} is neither a language nor a text of {options.data}")
        wanted.setdefault(language, []).extend(known.get(name, [name]))
    cli.run(lambda: build(options, wanted))


if __name__ == "__main__":
    main()
