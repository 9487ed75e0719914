"""The teachers of the other languages. Related languages share one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path

from labeller import bio
from labeller.inventory import Treebank, language_of
from labeller.sources import MAX_WORDS
from languages import conversions, entity_sets
from languages.first_tokenizer import first_tokenizer
from languages.recipes import RECIPES, Recipe
from languages.second_person import second_person_copies
from languages.widths import with_both_widths

import srcy
from srcy import Sentence

from . import entities
from .english import words_of

SETTINGS = {
    "encoder": "FacebookAI/xlm-roberta-base",
    "layers": 9,
    "epochs": 2,
    "batch_size": 750,
    "learning_rate": 1.2e-4,
    "seed": 0,
}
FURTHER = {"learning_rate": 6e-5, "seed": 1}  # for a recipe's `teacher_passes`
# Words as spans of characters are under this key in MISC.
WORDS_KEY = "WORD"
_SECOND_PERSON, _CHARACTERS = 0.3, 0.4  # their weights


def characters_name(recipe: Recipe) -> str:
    """What the teacher calls the treebank when it reads it by the character."""
    return f"{recipe.language}/characters"


def as_characters(sentence: Sentence) -> Sentence:
    characters = Sentence(list("".join(sentence.words)))
    edges = pairwise([0, *accumulate(map(len, sentence.words))])
    bio.annotate(characters, [(start, end, "W") for start, end in edges], WORDS_KEY)
    return characters


def other_treebank(recipe: Recipe, data: Path, name: str) -> list[Sentence]:
    """One of `teacher_treebanks`, without its XPOS, as each has its own."""
    sentences = list(srcy.read(data / recipe.teacher_treebanks[name][0]))
    is_own = language_of(name) == recipe.language
    for sentence in sentences:
        getattr(conversions, recipe.convert if is_own else "universal")(sentence)
        sentence.xpos = None
    return sentences


@dataclass(frozen=True)
class Family:
    """The recipes that name one teacher."""

    recipes: tuple[Recipe, ...]
    runs: Path

    @classmethod
    def of(cls, recipe: Recipe, runs: Path) -> "Family":
        every = (RECIPES | {recipe.language: recipe}).values()
        return cls(tuple(other for other in every if other.teacher == recipe.teacher), runs)

    def treebanks(self, data: Path) -> list[Treebank]:
        sets = [treebank for recipe in self.recipes for treebank in self._of(recipe, data)]
        if weight := sum(recipe.teacher_english for recipe in self.recipes):
            english = _short(words_of(data / "ewt/train.conllu.gz"))
            entities.add_entities(english, entities.read_iob2(data / "ner/en/uner-train.iob2.xz"))
            for sentence in english:
                sentence.xpos = None
            sets.append(Treebank(english, weight, "en/ewt"))
        return sets

    def dev_sets(self, data: Path) -> Iterator[tuple[str, list[Sentence], str]]:
        """Each one's name, sentences and treebank name."""
        for recipe in self.recipes:
            treebank, named = self._gold(recipe, data, "dev")
            yield recipe.language, treebank, recipe.name
            if named:
                yield f"{recipe.language} entities", named, recipe.name

    def _gold(self, recipe: Recipe, data: Path, part: str) -> Iterator[list[Sentence]]:
        tokenizer = first_tokenizer(recipe, data, self.runs)
        return map(_short, entity_sets.gold(recipe, data, part, tokenizer))

    def _of(self, recipe: Recipe, data: Path) -> Iterator[Treebank]:
        treebank, named = self._gold(recipe, data, "train")
        treebank = treebank if recipe.spaces else with_both_widths(treebank)
        yield Treebank(treebank, recipe.teacher_weight, recipe.name)
        if named and recipe.teacher_entities:
            yield Treebank(named, recipe.teacher_entities, recipe.name)
        if recipe.second_person:
            yield Treebank(list(second_person_copies(treebank)), _SECOND_PERSON, recipe.name)
        if recipe.segmenter == "teacher":
            characters = _short(map(as_characters, treebank))
            yield Treebank(characters, _CHARACTERS, characters_name(recipe), [WORDS_KEY])
        for name, (_, weight) in recipe.teacher_treebanks.items():
            if all(name != other.name for other in self.recipes):
                yield Treebank(_short(other_treebank(recipe, data, name)), weight, name)


def _short(sentences: Iterable[Sentence]) -> list[Sentence]:
    return [sentence for sentence in sentences if len(sentence.words) <= MAX_WORDS]
