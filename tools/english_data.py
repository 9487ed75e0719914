"""What the English models learn from: treebanks, model-labelled text, and altered copies."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from random import Random

from labeller import standoff
from labeller.alterations import altered_copies, no_stop, with_altered_copies
from labeller.fragments import fragments
from labeller.plausibility import GoldProductions
from labeller.sources import HeldOut, text_of, with_text
from teachers.conventions import settle
from teachers.entities import add_entities, whole_amounts
from teachers.labels import ENGLISH, labels_file

import srcy
from srcy import Sentence
from srcy.training.treebanks import Treebank

# Each file, and how many times an epoch its sentences come. The weights lean towards gold
# labels and everyday text, and away from biomedical articles and the encyclopedia.
GOLD = {
    "ewt/train.conllu.gz": 4,
    "gum/train.conllu.gz": 3,
    "masc/train.mrg.gz": 4,
    "craft/train-unwrapped.mrg.gz": 0.7,
}
ENTITIES = "ner/en/uner-train.iob2.xz"  # for the sentences of EWT
# The other kind of tree for gold sentences. In the third of CRAFT that gains dependencies, the
# model-labelled tags replace the gold XPOS, whose conventions differ from EWT's.
ADD_CONSTITUENTS = ["ewt/train", "gum/train"]
ADD_DEPENDENCIES = ["silver/craft-train"]
MODEL_LABELLED = {
    "silver/dialogue": 0.6,
    "silver/fiction": 1,
    "silver/masc": 1.5,
    "silver/news": 1,
    "silver/questions": 1,
    "silver/stackexchange": 1,
    "silver/wikipedia": 0.7,
    "text/blogs": 1,
    "text/chat": 0.6,
    "text/forums": 1,
    "text/health": 0.7,
    "text/howto": 1,
    "text/law": 1,
    "text/news": 1,
    "text/reviews": 1,
    "text/science": 0.7,
    "text/speeches": 1,
    "text/technical": 0.7,
}
# The share of sentences that also come in title case, in upper case, without punctuation, or as
# chat. Gold copies teach the lemmas of such words, which model-labelled text does not have.
ALTERED_GOLD = 0.25
ALTERED_MODEL_LABELLED = 0.05
# The share of model-labelled sentences that lose their stop, and so give good trees without one.
UNSTOPPED = 0.12
# Only the EWT and GUM files teach restrictions and enhanced dependencies.
NOT_GOLD = "labels copies *.mrg.gz"
DEV = ["ewt/dev.conllu.gz", "gum/dev.conllu.gz", "masc/dev.mrg.gz", "ner/en/uner-dev.iob2.xz"]
TEST = [path.replace("dev", "test") for path in DEV]
# Commands, headlines and bare clauses are cut out of these.
FRAGMENTED = [
    *("silver/stackexchange", "silver/news", "silver/masc", "silver/wikipedia", "silver/fiction"),
    "text/howto",
]
# So many sentences of each running text teach the word vectors, the splitter and function tags.
SAMPLE = 12_000


@dataclass
class English:
    """The same fields always give the same sentences."""

    data: Path
    labels: Path
    runs: Path
    exclude: Sequence[Path] = ()

    @cached_property
    def _held_out(self) -> HeldOut:
        """The labels avoid the dev and test files already, but what is cut from them may not."""
        treebanks = [self.data / path for path in DEV + TEST if "iob2" not in path]
        return HeldOut([*treebanks, *self.exclude], srcy.load(layers=[]) if self.exclude else None)

    @cached_property
    def _gold_files(self) -> dict[str, Path]:
        """EWT and GUM are copies that agree, and EWT's has entities."""
        files = {name: self.data / name for name in GOLD}
        both = {name: list(srcy.read(files[name])) for name in GOLD if ".conllu" in name}
        settle(*both.values())
        add_entities(both["ewt/train.conllu.gz"], srcy.read(self.data / ENTITIES))
        for name, sentences in both.items():
            files[name] = self.runs / name.replace("/", "-")
            srcy.write(sentences, files[name])
        return files

    def gold(self) -> list[Treebank]:
        return [Treebank(name, srcy.read(self._gold_files[name]), x) for name, x in GOLD.items()]

    @cached_property
    def gold_with_text(self) -> list[Sentence]:
        return [
            sentence
            for treebank in self.gold()
            if ".conllu" in treebank.name
            for sentence in treebank.sentences
        ]

    @cached_property
    def _productions(self) -> GoldProductions:
        files = [self.data / name for name in GOLD if ".mrg" in name]
        return GoldProductions(chain.from_iterable(map(srcy.read, files)))

    def labelled(self, name: str, has_text: bool = False) -> Iterator[Sentence]:
        text = text_of(self.data / ENGLISH[name])
        for start, sentence in standoff.passages(labels_file(name, self.labels), text):
            if self.exclude and sentence.words in self._held_out:
                continue
            if sentence.tree and not self._productions.admit(sentence):
                sentence.tree = None
            sentence.entities = sentence.entities and list(whole_amounts(sentence))
            yield with_text(sentence, text, start) if has_text else sentence

    @cached_property
    def sample(self) -> list[Sentence]:
        names = [name for name in MODEL_LABELLED if name.startswith("text/")]
        return [
            sentence for name in names for sentence in islice(self.labelled(name, True), SAMPLE)
        ]

    def treebanks(self) -> list[Treebank]:
        """All the training data of the networks, to be read once."""
        # A merged sentence takes the greater weight, which is the gold file's.
        sets, least = self.gold(), min(GOLD.values())
        added = [_constituents(self.labelled(name)) for name in ADD_CONSTITUENTS]
        added += [_dependencies(self.labelled(name)) for name in ADD_DEPENDENCIES]
        sets += [Treebank("labels", sentences, least) for sentences in added]
        for treebank in self.gold():
            copies = altered_copies(treebank.sentences, ALTERED_GOLD, Random(treebank.name))
            sets.append(Treebank("copies", copies, min(treebank.weight, 1)))
        for name, weight in MODEL_LABELLED.items():
            some = _some_unstopped(self.labelled(name), chance := Random(name))
            both = with_altered_copies(some, ALTERED_MODEL_LABELLED, chance)
            sets.append(Treebank("labels", both, weight))
        whole = (s for name in FRAGMENTED for s in self.labelled(name) if s.tree)
        cut = fragments(whole, Random(0))
        unseen = (sentence for sentence in cut if sentence.words not in self._held_out)
        return [*sets, Treebank("copies", unseen, 1)]


def _some_unstopped(sentences: Iterable[Sentence], chance: Random) -> Iterator[Sentence]:
    return (no_stop(s) if chance.random() < UNSTOPPED else s for s in sentences)


def _constituents(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    return (Sentence(s.words, tree=s.tree) for s in sentences if s.tree)


def _dependencies(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    for sentence in sentences:
        sentence.tree = None
        yield sentence
