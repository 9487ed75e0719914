"""Makes the English lexicon from WordNet 3.0, and adds it to models that were trained without it.

    python tools/english_lexicon.py english.tsv
    python tools/english_lexicon.py english.tsv --add-to MODEL ... --treebanks CONLLU ...

WordNet is Debian's `wordnet-base`. The file is for `srcy train --set lexicon=english.tsv`.
Its lemmas and irregular forms are from WordNet 3.0, Copyright 2006 by Princeton University, whose
licence is in srcy/bundled/LICENSE.txt.
"""

import argparse
import dataclasses
import functools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import srcy
from srcy.formats.policy import error_handler
from srcy.grammar.head_rules import HeadRules
from srcy.model import container, file
from srcy.model.model import Model
from srcy.model.presets import find_preset
from srcy.training.corpus import Corpus
from srcy.training.inventories import with_lexicon

WORDNET = Path("/usr/share/wordnet")
PARTS = {"noun": "NOUN", "verb": "VERB", "adj": "ADJ", "adv": "ADV"}
# A sense key's digit for each. Adjectives have two.
SENSE_TYPES = {"1": "NOUN", "2": "VERB", "3": "ADJ", "4": "ADV", "5": "ADJ"}
ONE_WORD = re.compile(r"[A-Za-z]{2,}")
# The regular endings, each with what it may have replaced.
ENDINGS = {
    "NOUN": {"s": [""], "es": [""], "ies": ["y"], "men": ["man"]},
    "VERB": {"s": [""], "es": [""], "ies": ["y"], "ed": ["", "e"], "ied": ["y"], "ing": ["", "e"]},
    "ADJ": {"er": ["", "e"], "est": ["", "e"], "ier": ["y"], "iest": ["y"]},
}
# WordNet has no auxiliaries or clitics, and a treebank has only the common ones.
GRAMMATICAL = {
    "AUX": {
        **{"ca": "can", "wo": "will", "sha": "shall", "ai": "be", "'ll": "will", "'ve": "have"},
        **{"'m": "be", "'re": "be", "art": "be", "wast": "be", "wert": "be", "hath": "have"},
        **{"hast": "have", "doth": "do", "dost": "do", "shalt": "shall", "wilt": "will"},
    },
    "VERB": {"hath": "have", "hast": "have", "doth": "do", "dost": "do", "saith": "say"},
}


def lines(path: Path) -> list[list[str]]:
    """The fields of each line. Those of the licence are indented."""
    return [line.split() for line in path.read_text("utf-8").splitlines() if line[0] != " "]


def lemmas_by_frequency(wordnet: Path) -> dict[str, dict[str, int]]:
    """For each UPOS its lemmas, as spelled, with the count in SemCor plus the number of senses."""
    tagged: Counter[tuple[str, str]] = Counter()
    for key, _, count in lines(wordnet / "cntlist.rev"):
        lemma, _, sense = key.partition("%")
        tagged[SENSE_TYPES[sense[0]], lemma] += int(count)
    found: dict[str, dict[str, int]] = defaultdict(dict)
    for part, upos in PARTS.items():
        for synset in lines(wordnet / f"data.{part}"):
            for entry in synset[4 : 4 + 2 * int(synset[3], 16) : 2]:
                lemma = entry.partition("(")[0]  # an adjective may have its position after it
                if ONE_WORD.fullmatch(lemma):
                    counts = found["PROPN" if upos == "NOUN" and not lemma.islower() else upos]
                    counts[lemma] = counts.get(lemma, tagged[upos, lemma]) + 1
    return found


def spelled_forms(lemma: str, upos: str) -> Iterator[str]:
    """The regular forms that English spelling allows. WordNet lists the doubled consonants."""
    y_changes = re.search("[^aeiou]y$", lemma)
    if upos != "ADJ":
        hisses = re.search("(s|x|z|sh|ch)$", lemma)
        yield lemma[:-1] + "ies" if y_changes else lemma + ("es" if hisses else "s")
    if upos == "NOUN":
        if lemma.endswith("man"):
            yield lemma[:-3] + "men"
    elif not re.fullmatch("(qu|[^aeiou])*[aeiou][^aeiouwxy]", lemma):
        stem = lemma[:-1] + "i" if y_changes else lemma.removesuffix("e")
        yield from (stem + ending for ending in (["ed"] if upos == "VERB" else ["er", "est"]))
        if upos == "VERB":
            yield re.sub("(?<![eoy])e$", "", lemma) + "ing"


def readings(form: str, upos: str) -> set[str]:
    """What the form's lemma could be, to somebody who only takes endings off."""
    return {
        form.removesuffix(ending) + replaced
        for ending, choices in ENDINGS[upos].items()
        if form.endswith(ending)
        for replaced in choices
    }


def entries(wordnet: Path = WORDNET) -> Iterator[tuple[str, ...]]:
    """Each lemma and UPOS, then each form, lemma and UPOS that endings alone would get wrong."""
    frequencies = lemmas_by_frequency(wordnet)
    for upos, lemmas in frequencies.items():
        yield from ((lemma, upos) for lemma in sorted(lemmas, key=lambda x: (-lemmas[x], x)))
    for upos, forms in GRAMMATICAL.items():
        yield from ((form, lemma, upos) for form, lemma in forms.items())
    for part, upos in PARTS.items():
        lemmas = frequencies[upos]
        choices: dict[str, list[str]] = defaultdict(list)
        for form, *bases in lines(wordnet / f"{part}.exc"):
            if ONE_WORD.fullmatch(form):
                choices[form] += filter(lemmas.__contains__, bases)
        irregular = set(choices)
        for lemma in filter(str.islower, lemmas) if upos in ENDINGS else ():
            for form in spelled_forms(lemma, upos):
                if form in irregular or len(readings(form, upos) & lemmas.keys()) > 1:
                    choices[form].append(lemma)
        for form, bases in sorted(choices.items()):
            if bases:
                yield form, max(bases, key=lemmas.__getitem__), upos


def write_lexicon(path: Path, wordnet: Path = WORDNET) -> None:
    path.write_text("".join("\t".join(entry) + "\n" for entry in entries(wordnet)), "utf-8")


@functools.cache
def _corpus(lexicon: Path, treebanks: tuple[Path, ...]) -> Corpus:
    words_only = {"dependency_features": "", "constituent_features": "", "tokenizer": False}
    config = find_preset("fast").with_fields({**words_only, "lexicon": lexicon})
    corpus = Corpus(config, HeadRules.load(config.head_rules))
    for path in treebanks:
        corpus.add(str(path), srcy.read(path), 1, error_handler("stop"))
    return corpus


def add_lexicon(model: Model, lexicon: Path, treebanks: Iterable[Path]) -> Model:
    """The model as if it had been trained with this lexicon. No weight changes.

    The treebanks, which should be the model's own CoNLL-U files, teach it the contractions.
    """
    corpus = _corpus(lexicon, tuple(treebanks))
    vocabulary = with_lexicon(dataclasses.replace(model.vocabulary, lexicon=None), corpus)
    return dataclasses.replace(model, vocabulary=vocabulary)


def main() -> None:
    arguments = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    arguments.add_argument("lexicon", type=Path, help="the file to write")
    arguments.add_argument("--wordnet", type=Path, default=WORDNET, help="default: %(default)s")
    arguments.add_argument("--add-to", nargs="+", default=[], metavar="MODEL", help="to rewrite")
    arguments.add_argument("--treebanks", nargs="+", default=[], type=Path, metavar="CONLLU")
    options = arguments.parse_args()
    if not (options.wordnet / "cntlist.rev").exists():
        arguments.error(f"WordNet is not in {options.wordnet}: install wordnet-base")
    if bool(options.add_to) != bool(options.treebanks):
        arguments.error("--add-to and --treebanks go together")
    write_lexicon(options.lexicon, options.wordnet)
    for name in options.add_to:
        model = add_lexicon(file.load_model(name), options.lexicon, options.treebanks)
        container.write(file.locate(name), file.to_bytes(model))


if __name__ == "__main__":
    main()
