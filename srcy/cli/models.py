"""List the models that are installed, and those that can be."""

import argparse

from srcy.cli.console import shown
from srcy.errors import SrcyError
from srcy.model import packages
from srcy.model.file import BUNDLED, load_model, locate

EXAMPLE = "srcy models"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(options: argparse.Namespace) -> None:
    names = list(dict.fromkeys([*BUNDLED, *packages.installed()]))
    _table([("installed", "language", "MB", "licence"), *map(_described, names)])
    if offered := [name for name in packages.OFFERED if name not in names]:
        print()
        rows = [(name, packages.OFFERED[name], packages.install_advice(name)) for name in offered]
        _table([("available", "language", "to install"), *rows])


def _described(name: str) -> tuple[str, str, str, str]:
    try:
        path = locate(name) if name in BUNDLED else packages.model_file(name)
        config = load_model(path).config
    except SrcyError as error:
        return name, "", "", f"unusable: {error}"
    return name, config.language, f"{path.stat().st_size / 1e6:.1f}", config.licence


def _table(rows: list[tuple[str, ...]]) -> None:
    columns = [[shown(cell) for cell in column] for column in zip(*rows, strict=True)]
    widths = [max(map(len, column)) for column in columns]
    for row in zip(*columns, strict=True):
        print("  ".join(map(str.ljust, row, widths)).rstrip())
