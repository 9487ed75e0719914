"""ELAS from gold basic trees: python -m benchmarks.enhanced TRAIN TEST"""

import argparse
from pathlib import Path

import srcy
from srcy.sentence._to_batch import batch_with_trees
from srcy.training.enhancement import Graphs


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    for name in "train", "test":
        arguments.add_argument(name, type=Path, help="a treebank with DEPS")
    options = arguments.parse_args()
    graphs, gold = Graphs(), list(srcy.read(options.test))
    for sentence in srcy.read(options.train):
        graphs.add(sentence)
    enhanced = graphs.enhancement(None, 0).enhancer().enhance(batch_with_trees(gold))
    copied = [[f"{h}:{x}" for h, x in zip(s.heads, s.deprels, strict=True)] for s in gold]
    for name, found in ("srcy", enhanced), ("copying the basic tree", copied):
        sentences = (srcy.Sentence(s.words, deps=deps) for s, deps in zip(gold, found, strict=True))
        print(f"{name}: {srcy.score(gold, sentences)['elas']:.2f}")


if __name__ == "__main__":
    main()
