"""How text survives typesetting, and how fast it is split: python -m benchmarks.text DATA

DATA holds the treebanks and `bench/`. `--publish` writes the tables into docs/tokenizer.md.
"""

import argparse
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import accumulate
from pathlib import Path
from unicodedata import normalize

import srcy
from benchmarks.report import publish, table
from srcy.formats.lines import read_text
from srcy.formats.raw_text import running_text
from srcy.model.packages import OFFERED

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "tokenizer.md"
WIDTH = 60
_LIGATURES = {"ffi": "ﬃ", "ffl": "ﬄ", "ff": "ﬀ", "fi": "ﬁ", "fl": "ﬂ"}
SPELLINGS: dict[str, Callable[[str], str]] = {
    "Soft hyphens": lambda text: re.sub(r"([^\W\d_]{2})(?=[^\W\d_]{2})", "\\1\xad", text),
    "Ligatures": lambda text: re.sub("|".join(_LIGATURES), lambda m: _LIGATURES[m[0]], text),
    "NFD": lambda text: normalize("NFD", text),
}


def typeset(text: str) -> tuple[str, list[int], list[int]]:
    """The text wrapped and hyphenated, and the places of the added and the true final hyphens."""
    import pyphen

    patterns, lines = pyphen.Pyphen(lang="en_US", left=2, right=3), list[tuple[str, str]]()

    def cuts(word: str) -> Iterator[tuple[int, str]]:
        yield from ((found.end(), "true") for found in re.finditer(r"(?<=\w)-(?=[^\W\d])", word))
        for part in re.finditer(r"[^\W\d_]{5,}", "" if re.search(r"\w[-./@]\w", word) else word):
            yield from ((part.start() + at, "added") for at in patterns.positions(part[0]))

    for paragraph in text.strip().split("\n\n"):
        line = ""
        for word in paragraph.split(" "):
            while line and len(line) + len(word) > WIDTH:
                at, kind = max((c for c in cuts(word) if len(line) + c[0] < WIDTH), default=(0, ""))
                lines.append(((line + word[:at]).rstrip() + "-" * (kind == "added") + "\n", kind))
                line, word = "", word[at:]
            line += word + " "
        lines.append((line.rstrip() + "\n\n", ""))
    ends = list(zip(accumulate(len(line) for line, _ in lines), lines, strict=True))
    added, true = ([end - 2 for end, (_, k) in ends if k == kind] for kind in ("added", "true"))
    return "".join(line for line, _ in lines), added, true


def hyphens(parser: srcy.Parser, text: str) -> tuple[list[bool], list[bool]]:
    """For each added hyphen whether its word is whole, and for each true one whether it is kept."""
    text, added, true = typeset(text)
    tokens = [token for sentence in parser(text) for token in sentence.tokens]
    words = {at: "".join(token.words) for token in tokens for at in range(token.start, token.end)}
    return ["-" not in words[at] for at in added], ["-" in words[at] for at in true]


def every_hyphen(parser: srcy.Parser, text: str) -> list[bool]:
    """For each hyphen between letters, whether it would be kept at a line's end."""
    words = re.findall(r"[^\W\d_]+(?:-[^\W\d_]+)+", text)
    split = [(w, f"{w[: m.end()]}\n{w[m.end() :]}") for w in words for m in re.finditer("-", w)]
    found = parser.pipe(f"the {wrapped} one" for _, wrapped in split)
    return [
        w in "".join(x for s in parsed for x in s.words)
        for (w, _), parsed in zip(split, found, strict=True)
    ]


def analyses(parser: srcy.Parser, text: str) -> list[tuple[object, ...]]:
    return [(s.lemmas, s.upos, s.feats, s.heads, s.deprels) for s in parser(text)]


def spellings(data: Path) -> str:
    totals, changed = Counter[str](), Counter[str]()
    for name in OFFERED:
        path = {"en-large": "ewt/dev.conllu.gz", "fr": "sequoia/dev.conllu.gz"}.get(name)
        text = running_text(srcy.read(data / (path or f"ud/{name}/dev.conllu.xz")))
        parser = srcy.load(ROOT / "models" / name / f"{name}.srcy")
        variants = {kind: change(text) for kind, change in SPELLINGS.items()}
        if name in ("ja", "zh"):
            variants["Wrapped at 35"] = re.sub(r"(.{34}\S)(?=\S)", "\\1\n", text)
        clean = analyses(parser, text)
        for kind, variant in variants.items():
            found = set(map(repr, analyses(parser, variant)))
            totals[kind] += len(clean)
            changed[kind] += sum(repr(one) not in found for one in clean)
    return table(list(totals), [[f"{changed[kind]} of {n:,}" for kind, n in totals.items()]])


def splitters(data: Path) -> str:
    import blingfire

    parser = srcy.load("en-fast", layers=[])

    def ours(texts: list[str]) -> list[list[str]]:
        return [[sentence.text for sentence in found] for found in parser.pipe(texts)]

    def theirs(texts: list[str]) -> list[list[str]]:
        return [blingfire.text_to_sentences(text).split("\n") for text in texts]

    def spans(sentences: list[str]) -> set[tuple[int, int]]:
        ends = list(accumulate(len("".join(sentence.split())) for sentence in sentences))
        return set(zip([0, *ends], ends, strict=False))

    texts, rows = "".join(read_text(data / "bench/english.txt.gz")).split("\n\n"), []
    for name, split in ("srcy", ours), ("BlingFire", theirs):
        seconds, scores = [], []
        for _ in range(5):
            start = time.process_time()
            split(texts)
            seconds.append(time.process_time() - start)
        for treebank in "ewt", "gum":
            gold = list(srcy.read(data / treebank / "test.conllu.gz"))
            found = split(running_text(gold).strip().split("\n\n"))
            right, guess = (
                spans([s.text for s in gold]),
                spans([s for parsed in found for s in parsed]),
            )
            scores.append(f"{200 * len(right & guess) / (len(right) + len(guess)):.1f}")
        rows.append([name, f"{sum(map(len, texts)) / min(seconds) / 1e6:.1f}", *scores])
    return table(["", "Million characters a second", "Sentence F1, EWT", "GUM"], rows)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    arguments.add_argument("data", type=Path)
    arguments.add_argument("--publish", action="store_true")
    options = arguments.parse_args()
    text = running_text(srcy.read(options.data / "gum/dev.conllu.gz"))
    parser = srcy.load(layers=[])
    results = *hyphens(parser, text), every_hyphen(parser, text)
    header = "Split words joined", "True hyphens kept", "All true hyphens, each in turn"
    sections = {
        "hyphens": table(header, [[f"{sum(found)} of {len(found)}" for found in results]]),
        "spellings": spellings(options.data),
        "splitters": splitters(options.data),
    }
    print(*sections.values(), sep="\n\n")
    if options.publish:
        publish(PAGE, sections)


if __name__ == "__main__":
    main()
