"""How far srcy's noun chunks agree with those of spaCy's en_core_web_sm.

    python -m benchmarks.chunks TREEBANK.conllu [--model NAME] [--show N]

Both get each sentence's raw text. Two chunks agree if they have the same character offsets.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator

import spacy
from spacy.tokens import Doc

import srcy

TARGET = 80.0


def differences(sentences: list[srcy.Sentence], doc: Doc) -> Iterator[tuple[str, str]]:
    """The kind of each chunk of either side, and an example. A shared chunk comes twice."""
    ours = {(c.start_char, c.end_char) for s in sentences for c in s.noun_chunks()}
    theirs = {(chunk.start_char, chunk.end_char): chunk for chunk in doc.noun_chunks}
    for side, these, other in (("srcy", ours, theirs), ("spaCy", theirs, ours)):
        for start, end in sorted(these):
            near = [(a, b) for a, b in sorted(other) if a < end and start < b]
            if (start, end) in other:
                kind = "same"
            elif not near:
                kind = f"only {side} has a chunk there"
            elif len(near) > 1 or sum(a < near[0][1] and near[0][0] < b for a, b in these) > 1:
                kind = "one side splits what the other joins"
            elif near[0][1] == end:
                longer = (start < near[0][0]) == (side == "srcy")
                kind = f"{'srcy' if longer else 'spaCy'} starts earlier"
            else:
                longer = (end > near[0][1]) == (side == "srcy")
                kind = f"{'srcy' if longer else 'spaCy'} ends later"
            text = doc.text
            context = f"{text[:start][-25:]}[{text[start:end]}]{text[end:][:25]}"
            yield kind, f"{side}: {context}  |  {[text[a:b] for a, b in near]}"


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("treebank")
    arguments.add_argument("--model", default="en-accurate")
    arguments.add_argument("--show", type=int, default=3, help="examples of each kind")
    options = arguments.parse_args()

    texts = [sentence.text or "" for sentence in srcy.read(options.treebank)]
    parser = srcy.load(options.model, layers=["tags", "dependencies"])
    nlp = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer"])
    found = defaultdict(list)
    for sentences, doc in zip(parser.pipe(texts), nlp.pipe(texts), strict=True):
        for kind, example in differences(sentences, doc):
            found[kind].append(example)

    total = sum(map(len, found.values()))
    same = len(found.pop("same"))
    print(f"F1 {100 * same / total:.1f} (target {TARGET}); {same // 2:,} chunks are the same")
    for kind, examples in sorted(found.items(), key=lambda item: -len(item[1])):
        print(f"{len(examples) / (total - same):4.0%} {kind}")
        for example in random.Random(0).sample(examples, min(options.show, len(examples))):
            print("      ", example)


if __name__ == "__main__":
    main()
