"""Makes the stand-off files under labels/ with a labeller. labels/README.md has the commands.

A file that is already there is kept, so a run that is stopped goes on with the next.
"""

import argparse
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from labeller import cli, standoff
from labeller.english import LABELS, SOURCES, held_out_text, labels_file
from labeller.sources import Passage, fit_to_label, is_running_text, sample

import srcy

# Sentences are batched by length within a chunk, so a larger one wastes less on padding.
CHUNK = 20_000


def build(options: argparse.Namespace) -> None:
    from labeller.model import Labeller

    labeller = Labeller.load(options.labeller)
    splitter = srcy.load("en-fast", layers=[])
    held_out = held_out_text(options.data, options.exclude)

    def labelled(source: Path) -> Iterator[Passage]:
        passages = fit_to_label(source, splitter, held_out)
        if options.words and is_running_text(source):
            passages = iter(sample(passages, options.words))
        while chunk := list(islice(passages, CHUNK)):
            sentences = labeller.label([sentence.words for _, sentence in chunk])
            yield from map(Passage, (start for start, _ in chunk), sentences)

    for name in options.only:
        source, path = options.data / SOURCES[name], labels_file(name, options.output)
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            n_unspelled = standoff.write(labelled(source), source, path)
            print(f"wrote {path}, without {n_unspelled} sentences whose words are not the text's")


def main() -> None:
    arguments = argparse.ArgumentParser(description="Label the English texts, stand-off.")
    add = arguments.add_argument
    add("data", type=Path)
    add("labeller", type=Path)
    add("-o", "--output", type=Path, default=LABELS, metavar="FOLDER")
    add("--only", nargs="+", choices=SOURCES, default=list(SOURCES), metavar="NAME")
    add("--words", type=cli.positive(int), metavar="N", help="label N words of each raw text")
    add("--exclude", nargs="+", type=Path, default=[], metavar="PATH", help="more held-out files")
    options = arguments.parse_args()
    cli.run(lambda: build(options))


if __name__ == "__main__":
    main()
