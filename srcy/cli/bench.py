"""Measure the speed of a model on this machine."""

import argparse

EXAMPLE = "srcy bench --model en-fast"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(options: argparse.Namespace) -> None:
    raise NotImplementedError
