"""Records a model's language, licence, credits and test scores in its file.

python tools/describe_model.py my.srcy --licence CC-BY-SA-4.0 --test test.conllu
"""

import argparse
import sys
from dataclasses import replace

from srcy.errors import SrcyError
from srcy.model import container, file
from srcy.model.model import Model
from srcy.training.scores import measure
from srcy.training.treebanks import kept, treebanks

FIELDS = ("language", "licence", "credits")


def with_test_scores(model: Model, paths: list[str]) -> Model:
    """From gold words, and from raw text too for the treebanks that have their text."""
    tests = kept(treebanks(paths, "utf-8", "stop"))
    scores = model.scores | measure(model, tests)
    if model.tokenizer:
        written = [test for test in tests if all(sentence.text for sentence in test.sentences)]
        scores |= measure(model, written, raw=True)
    return replace(model, scores=scores)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    arguments.add_argument("model", help="a file, which is rewritten")
    for name in FIELDS:
        arguments.add_argument(f"--{name}", metavar="TEXT")
    arguments.add_argument("--test", nargs="+", default=[], metavar="PATH", help="treebanks")
    options = arguments.parse_args()
    fields = {name: text for name in FIELDS if (text := getattr(options, name)) is not None}
    try:
        model = with_test_scores(file.load_model(options.model), options.test)
        model = replace(model, config=model.config.with_fields(fields))
        container.write(file.locate(options.model), file.to_bytes(model))
    except SrcyError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
