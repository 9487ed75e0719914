"""Draw trees in the terminal, or as SVG or HTML."""

import argparse

EXAMPLE = "srcy draw parsed.conllu -o trees.html"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(options: argparse.Namespace) -> None:
    raise NotImplementedError
