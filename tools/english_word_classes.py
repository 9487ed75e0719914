"""Makes the English word classes, which the classifier of function tags reads, from WordNet 3.0.

    python tools/english_word_classes.py classes.tsv

WordNet is Debian's `wordnet-base`. The file is for `srcy train --set word_classes=classes.tsv`.
A word's classes are those of its commonest sense: its lexicographer file as a noun (time, location,
person...), that as a verb (motion, change...), and a narrower hypernym of the noun.
WordNet 3.0 is Copyright 2006 by Princeton University. Its licence is in srcy/bundled/LICENSE.txt.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

WORDNET = Path("/usr/share/wordnet")
LOCATION = "15"  # the lexicographer file noun.location
# A hypernym is a class if it covers this many of the common nouns.
LEAST_NOUNS = 60


class Synset(NamedTuple):
    file: str
    hypernym: str | None


def rows(path: Path) -> Iterator[list[str]]:
    """The fields of each line but the licence's, without the gloss."""
    with path.open(encoding="ascii") as lines:
        yield from (line.partition("|")[0].split() for line in lines if line[0] != " ")


def synsets(wordnet: Path, part: str) -> dict[str, Synset]:
    found = {}
    for fields in rows(wordnet / f"data.{part}"):
        above = (fields[i + 1] for i, field in enumerate(fields) if field in ("@", "@i"))
        found[fields[0]] = Synset(fields[1], next(above, None))
    return found


def first_senses(wordnet: Path, part: str, known: dict[str, Synset]) -> dict[str, str]:
    """The synset of each place, and of each word that WordNet's tagged corpus has."""
    senses = {}
    for lemma, _, count, *fields in rows(wordnet / f"index.{part}"):
        n_tagged, first = fields[-int(count) - 1], fields[-int(count)]
        if lemma.isalpha() and (n_tagged != "0" or known[first].file == LOCATION):
            senses[lemma] = first
    return senses


def regular_forms(lemma: str, part: str) -> list[str]:
    if lemma.endswith("y") and lemma[-2:-1] not in "aeiou":
        forms = [lemma[:-1] + "ies", lemma[:-1] + "ied", lemma + "ing"]
    else:
        ending = "es" if lemma.endswith(("s", "x", "z", "ch", "sh")) else "s"
        stem = lemma.removesuffix("e")
        forms = [lemma + ending, stem + "ed", stem + "ing"]
    return forms if part == "verb" else forms[:1]


def with_forms(wordnet: Path, part: str, senses: dict[str, str]) -> dict[str, str]:
    """A word's own entry comes before that of a lemma of which it is a form."""
    regular = {form: sense for word, sense in senses.items() for form in regular_forms(word, part)}
    exceptions = rows(wordnet / f"{part}.exc")
    irregular = {form: senses[lemma] for form, lemma, *_ in exceptions if lemma in senses}
    return regular | irregular | senses


def word_classes(wordnet: Path) -> dict[str, tuple[str, str, str]]:
    nouns, verbs = synsets(wordnet, "noun"), synsets(wordnet, "verb")

    def ancestry(synset: str | None) -> Iterator[str]:
        while synset:
            yield synset
            synset = nouns[synset].hypernym

    lemmas = first_senses(wordnet, "noun", nouns)
    sizes = Counter(above for sense in lemmas.values() for above in ancestry(sense))
    as_noun = with_forms(wordnet, "noun", lemmas)
    as_verb = with_forms(wordnet, "verb", first_senses(wordnet, "verb", verbs))
    classes = {}
    for word in sorted(as_noun | as_verb):
        noun, verb = as_noun.get(word), as_verb.get(word)
        hypernym = next((above for above in ancestry(noun) if sizes[above] >= LEAST_NOUNS), "_")
        classes[word] = (
            nouns[noun].file if noun else "_",
            verbs[verb].file if verb else "_",
            hypernym,
        )
    return classes


def write_word_classes(path: Path, wordnet: Path = WORDNET) -> None:
    lines = ("\t".join([word, *classes]) + "\n" for word, classes in word_classes(wordnet).items())
    path.write_text("".join(lines), "utf-8")


def main() -> None:
    arguments = argparse.ArgumentParser(description="Make the English word classes from WordNet.")
    arguments.add_argument("output", type=Path)
    arguments.add_argument("--wordnet", type=Path, default=WORDNET, help="default: %(default)s")
    options = arguments.parse_args()
    write_word_classes(options.output, options.wordnet)


if __name__ == "__main__":
    main()
