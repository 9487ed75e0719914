"""A language's recipe: the one file that says what its teacher and its model learn from."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import srcy
from srcy import Sentence, SrcyError

from . import conversions

MODELS = Path(__file__).resolve().parents[2] / "models"


@dataclass(frozen=True)
class Recipe:
    """The keys of a recipe's TOML file. Paths are under the data folder.

    `{}` in a path stands for train, dev or test.
    """

    language: str  # its code in ISO 639-1
    treebank: str  # the model learns from this one, and follows its conventions
    texts: list[str]  # patterns of files to label: running text, or treebanks for their text alone
    licence: str = ""  # the model's, as SPDX names it
    credits: str = ""
    convert: str = "universal"  # a function of conversions.py, for every treebank
    entities: str = ""  # see entity_sets.py
    held_out: list[str] = field(default_factory=list)  # patterns of more dev and test files

    # Texts that teach no tokenizer, as they were tokenised and joined again, or edited.
    not_as_written: list[str] = field(default_factory=list)
    tokenizer_step: int = 1  # every so many sentences of the other texts teach it

    # Recipes that name the same teacher share it. By default a language has its own.
    teacher: str = ""
    # How many times in an epoch the teacher sees the treebank, a set of entities that has other
    # sentences, and English EWT, which teaches entities and everyday sentences.
    teacher_weight: float = 2
    teacher_entities: float = 0
    teacher_english: float = 0
    # Passes that a copy of the teacher then makes over this treebank alone.
    teacher_passes: int = 0
    # More treebanks for the teacher alone, as `"de/hdt" = ["its path", its weight]`.
    teacher_treebanks: dict[str, tuple[str, float]] = field(default_factory=dict)

    # How to cut the raw text before it is labelled. See teachers/tokens.py and multiwords.py.
    tokens: list[str] = field(default_factory=list)
    ordinals: bool = False  # whether "3." can mean "third"
    contractions: dict[str, str] = field(default_factory=dict)  # that the treebanks lack
    cased: bool = True  # whether the script has capital letters
    spaces: bool = True  # whether words are written apart
    segmenter: str = ""  # if not, "teacher" or "mecab"; by default a tokenizer of the treebank
    word_list: str = ""  # a list of word_lists.py, to find words or to cut off clitics

    lemma_list: str = ""  # a function of lemma_lists.py
    second_person: bool = False  # see second_person.py
    simplified: bool = False  # whether each sentence also comes in simplified Chinese characters
    weight: float = 3  # of the treebank, against 1 for the labelled text
    pieces: int = 16_000  # subwords with a vector
    settings: dict[str, Any] = field(default_factory=dict)  # those of `srcy train`

    @property
    def name(self) -> str:
        """What the teacher calls the treebank."""
        return f"{self.language}/main"

    def read(self, path: Path) -> list[Sentence]:
        sentences = list(srcy.read(path))
        for sentence in sentences:
            self.bring_into_line(sentence)
        return sentences

    def bring_into_line(self, sentence: Sentence) -> None:
        getattr(conversions, self.convert)(sentence)

    def part(self, data: Path, part: str) -> list[Sentence]:
        return self.read(data / self.treebank.format(part))

    def lacking(self, data: Path) -> Iterator[Path]:
        paths = (data / self.treebank.format(part) for part in ("train", "dev", "test"))
        return (path for path in paths if not path.is_file())


def read_recipe(path: Path) -> Recipe:
    try:
        fields = tomllib.loads(path.read_text(encoding="utf-8"))
        return Recipe(**{"teacher": fields.get("language")} | fields)
    except (OSError, ValueError, TypeError) as error:
        raise SrcyError(f"{path} is not a recipe: {error}") from None


def find_recipe(name: str) -> Recipe:
    """That of a language under models/, or a file."""
    if name in RECIPES:
        return RECIPES[name]
    if name.endswith(".toml"):
        return read_recipe(Path(name))
    raise SrcyError(f"there is no recipe for {name}: use {', '.join(RECIPES)} or a .toml file")


RECIPES = {path.parent.name: read_recipe(path) for path in sorted(MODELS.glob("*/recipe.toml"))}
