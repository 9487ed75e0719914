"""Adds function tags to the stand-off files under labels/, which labels/README.md describes.

    python tools/build_function_tags.py DATA

The tags are learned from MASC's training file. Any that the files had are replaced.
"""

import argparse
from pathlib import Path

from labeller import cli, standoff
from labeller.english import LABELS, SOURCES, labels_file
from labeller.sources import read_treebank

import srcy


def build(options: argparse.Namespace) -> None:
    from labeller.functions import FunctionTagger

    tagger = FunctionTagger(options.encoder, read_treebank(options.data / "masc/train.mrg.gz"))
    gold, tagged = (read_treebank(options.data / "masc/dev.mrg.gz") for _ in range(2))
    tagger.tag(tagged)
    print(f"F1 on MASC's gold dev trees: {srcy.score(gold, tagged)['functions']:.2f}", flush=True)
    for name, source in SOURCES.items():
        if (path := labels_file(name, options.labels)).exists():
            passages = list(standoff.passages(path, options.data / source))
            tagger.tag([sentence for _, sentence in passages])
            standoff.write(passages, options.data / source, path)
            print(f"wrote {path}", flush=True)


def main() -> None:
    arguments = argparse.ArgumentParser(description="Add function tags to the stand-off labels.")
    add = arguments.add_argument
    add("data", type=Path)
    add("--labels", type=Path, default=LABELS, metavar="FOLDER", help="a folder like labels/")
    add("--encoder", default=cli.ENCODER, help="a name or a folder (%(default)s)")
    options = arguments.parse_args()
    cli.run(lambda: build(options))


if __name__ == "__main__":
    main()
