"""How often the lemmas of English models are right, and how often they are no word.

    python -m benchmarks.lemmas DATA [MODEL ...]

DATA has the folders ewt and bench. The word lists are Debian's wamerican-huge and wbritish-huge,
from SCOWL, of which no model was built.
"""

import argparse
from collections import Counter
from pathlib import Path

import srcy
from benchmarks.report import table
from srcy.formats.lines import read_lines
from srcy.model.file import BUNDLED

WORD_LISTS = [Path("/usr/share/dict", f"{name}-english-huge") for name in ("american", "british")]


def non_words(parser: srcy.Parser, text: str, words: set[str]) -> tuple[Counter[str], int]:
    """The verbs' and nouns' lemmas that differ from their form and are no word, and of how many."""
    found: Counter[str] = Counter()
    total = 0
    for sentence in parser(text):
        columns = sentence.words, sentence.lemmas or [], sentence.upos or []
        for form, lemma, upos in zip(*columns, strict=True):
            if upos in ("NOUN", "VERB"):
                total += 1
                if lemma.lower() != form.lower() and lemma.lower() not in words:
                    found[lemma] += 1
    return found, total


def main() -> None:
    arguments = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    arguments.add_argument("data", type=Path)
    arguments.add_argument("models", nargs="*", default=BUNDLED, metavar="model")
    options = arguments.parse_args()
    words = {line.strip().lower() for path in WORD_LISTS for line in read_lines(path)}
    text = "".join(read_lines(options.data / "bench/english.txt.gz"))
    gold = list(srcy.read(options.data / "ewt/test.conllu.gz"))
    rows = []
    for name in options.models:
        parser = srcy.load(name, layers=["tags", "lemmas"])
        right = srcy.score(gold, list(parser.parse_many([s.words for s in gold])))["lemmas"]
        found, total = non_words(parser, text, words)
        commonest = ", ".join(lemma for lemma, _ in found.most_common(12))
        rows.append((name, f"{right:.2f}", f"{100 * found.total() / total:.2f}%", commonest))
    print(table(("Model", "EWT lemmas", "Non-words", "The commonest"), rows))


if __name__ == "__main__":
    main()
