"""What each language's model is trained on, and how."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import srcy
from srcy import Sentence

from . import conversions
from .second_person import second_person_copies

BY_SA = "CC-BY-SA-4.0"
# So few epochs call for more updates and less dropout than the preset has. The rows of words,
# affixes and subwords are held to what keeps a file under 8 MB.
SETTINGS: dict[str, Any] = {
    "batch_size": 600,
    "token_width": 64,
    "subwords": 4,
    "learning_rate": 0.005,
    "input_dropout": 0.15,
    "hidden_dropout": 0.15,
    "vocabulary": 10_000,
    "affix_buckets": 16_384,
}


@dataclass(frozen=True)
class Recipe:
    files: str  # under DATA, with {} for train, dev or test
    licence: str  # as SPDX names it
    credits: str
    settings: dict[str, Any]
    extra: dict[str, float] = field(default_factory=dict)  # more training files, with weights
    convert: Callable[[Sentence], None] = conversions.universal
    pieces: int = 16_000  # subwords with a vector
    spaces: bool = True  # whether words are written apart
    simplified: bool = False  # whether each sentence also comes in simplified characters
    copies: Callable[[Iterable[Sentence]], Iterable[Sentence]] | None = None  # makes more sentences

    def read(self, path: Path) -> list[Sentence]:
        sentences = list(srcy.read(path))
        for sentence in sentences:
            self.convert(sentence)
        return sentences

    def lacking(self, data: Path) -> list[Path]:
        names = [*map(self.files.format, ("train", "dev", "test")), *self.extra]
        return [data / name for name in names if not (data / name).is_file()]


RECIPES = {
    "fr": Recipe(
        "sequoia/{}.conllu.gz",
        "LGPLLR",
        "UD French Sequoia, by Candito, Seddah, Perrier and Guillaume, and UD French FQB, by "
        "Seddah, Candito and Guillaume (LGPL-LR)",
        {"epochs": 36, "input_dropout": 0.25, "hidden_dropout": 0.2},
        extra={"ud/fr/extra-fqb.conllu.xz": 0.25},
        convert=conversions.french,
        copies=second_person_copies,
    ),
    "ja": Recipe(
        "ud/ja/{}.conllu.xz",
        BY_SA,
        "UD Japanese GSD, by Omura, Miyao, Kanayama, Asahara et al. (CC BY-SA 4.0)\n"
        "Word list from UniDic 2.1.2, by the UniDic Consortium (BSD), chosen by wordfreq, by "
        "Robyn Speer (CC BY-SA 4.0)",
        {"epochs": 6, "affix_buckets": 12_288, "vocabulary": 8000, "swap": False},
        convert=conversions.japanese,
        spaces=False,
    ),
    "ko": Recipe(
        "ud/ko/{}.conllu.xz",
        BY_SA,
        "UD Korean GSD, by McDonald, Nivre, Zeman, Choi, Han, Hwang and Chun (CC BY-SA 4.0)",
        {"epochs": 18, "characters": True, "input_dropout": 0.25, "swap": False},
        convert=conversions.korean,
        pieces=6500,
    ),
    "nl": Recipe(
        "ud/nl/{}.conllu.xz",
        "LGPL-2.1-or-later",
        "The Alpino treebank, by van Noord, Bouma et al. (LGPL 2.1 or later), converted to UD as "
        "UD Dutch Alpino is, by Zeman, Žabokrtský, Bouma and van Noord",
        {"epochs": 8},
    ),
    "pt": Recipe(
        "ud/pt/{}.conllu.xz",
        BY_SA,
        "UD Portuguese Bosque, by Rademaker, Freitas, Bick et al. (CC BY-SA 4.0)",
        {"epochs": 9},
    ),
    "zh": Recipe(
        "ud/zh/{}.conllu.xz",
        BY_SA,
        "UD Chinese GSD, by Shen, McDonald, Zeman and Qi (CC BY-SA 4.0), also converted to "
        "simplified characters by OpenCC\nWord list from jieba, by Sun Junyi (MIT)",
        {
            "epochs": 12,
            "characters": True,
            "affix_buckets": 12_288,
            "vocabulary": 8000,
            "swap": False,
        },
        pieces=18_000,
        spaces=False,
        simplified=True,
    ),
    "ru": Recipe(
        "ud/ru/{}.conllu.xz",
        BY_SA,
        "UD Russian Taiga, by Lyashevskaya, Rudina and Zhuravleva, and UD Russian GSD "
        "(CC BY-SA 4.0)",
        {"epochs": 16, "input_dropout": 0.25},
        extra={"ud/ru/extra-gsd.conllu.xz": 1},
        convert=conversions.russian,
    ),
    "it": Recipe(
        "ud/it/{}.conllu.xz",
        BY_SA,
        "UD Italian MarkIT, by Paccosi, Palmero Aprosio and Tonelli (CC BY 4.0); UD Italian "
        "TWITTIRO, by Cignarella, Bosco and Sanguinetti, and UD Italian ParlaMint, by Alzetta, "
        "Sartor, Montemagni and Venturi (CC BY-SA 4.0)",
        {"epochs": 14, "input_dropout": 0.25},
        extra={"ud/it/extra-twittiro.conllu.xz": 0.5, "ud/it/extra-parlamint.conllu.xz": 0.7},
    ),
    "de": Recipe(
        "UD_German-GSD/de_gsd-ud-{}.conllu",
        BY_SA,
        "UD German GSD, by Petrov, Seeker, McDonald, Nivre, Zeman, Boyd and Blaschke "
        "(CC BY-SA 4.0)",
        {"epochs": 15},
    ),
    "es": Recipe(
        "UD_Spanish-AnCora/es_ancora-ud-{}.conllu",
        "CC-BY-4.0",
        "UD Spanish AnCora, by Taulé, Martí and Recasens, converted by Martínez Alonso and Zeman "
        "(CC BY 4.0)",
        {"epochs": 12},
    ),
}
