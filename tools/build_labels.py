"""Trains the teachers, and makes the stand-off files under labels/ with them.

    python tools/build_labels.py DATA [en] [de] ... [text/blogs] [de/tatoeba] ...

A teacher or a file that is already there is kept, and training goes on from its checkpoint. So
repeat the command to resume. labels/README.md says what it needs.
"""

import argparse

from languages.recipes import RECIPES
from teachers import building
from teachers.labels import english_sources, sources


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    building.add_arguments(arguments)
    arguments.add_argument(
        "names", nargs="*", metavar="name", help="a language, or a file of labels/; default: all"
    )
    options = arguments.parse_intermixed_args()
    known = {"en": list(english_sources(options.data))}
    known |= {language: list(sources(options.data, r)) for language, r in RECIPES.items()}
    wanted: dict[str, list[str]] = {}
    for name in options.names or known:
        language = next((key for key, names in known.items() if name in (key, *names)), None)
        if language is None:
            arguments.error(f"{name} is neither a language nor a text of {options.data}")
        wanted.setdefault(language, []).extend(known.get(name, [name]))
    for language, names in wanted.items():
        building.build(options, RECIPES.get(language), names)


if __name__ == "__main__":
    main()
