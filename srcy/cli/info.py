"""Describe a model."""

import argparse
import dataclasses
from collections.abc import Mapping

import srcy
from srcy.cli.console import shown
from srcy.cli.machine import describe_machine
from srcy.cli.options import MODEL_HELP
from srcy.jobs.overwrite import check_output
from srcy.model.file import DEFAULT_MODEL, load_model, locate

EXAMPLE = "srcy info en-fast"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", nargs="?", default=DEFAULT_MODEL, metavar="MODEL", help=MODEL_HELP)


def run(options: argparse.Namespace) -> None:
    check_output("-", [], model=options.model)
    model, path = load_model(options.model), locate(options.model)
    settings = dataclasses.asdict(model.config)
    facts = {
        "srcy": srcy.__version__,
        **describe_machine(),
        "model": f"{path} ({path.stat().st_size / 1e6:.1f} MB)",
        **{name: settings.pop(name) for name in ("language", "licence", "credits")},
        "layers": ", ".join(model.layers),
        "optional layers": ", ".join(model.optional_layers),
        "precision": model.precision,
        "reads": "running text or words" if model.tokenizer else "words",
        "weights": f"{sum(model.parameters.stored(name).size for name in model.parameters):,}",
        "words": f"{len(model.vocabulary.words):,}",
    }
    for network in model.networks.values():
        facts |= {head.name: f"{len(head.classes)} classes" for head in network.heads}
    if model.functions:
        classes = model.functions.settings["classes"]
        facts["function tags"] = " ".join(dict.fromkeys("".join(classes).split("-")[1:]))
    _print(facts)
    for test, scores in model.scores.items():
        _print({"scores on": test} | {f"  {name}": f"{x:.2f}" for name, x in scores.items()})
    _print(settings)


def _print(section: Mapping[str, object]) -> None:
    for name, value in section.items():
        for number, line in enumerate(str(value).splitlines()):
            print(shown(f"{'' if number else name:<21} {line}"))
    print()
