"""The teacher of the other languages."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from pathlib import Path

from labeller import bio
from labeller.inventory import Treebank, language_of
from labeller.sources import MAX_WORDS
from languages import conversions
from languages.recipes import RECIPES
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
    "batch_size": 1000,
    "learning_rate": 1.4e-4,
    "seed": 0,
}
# Each treebank's weight. A language's first is its main one, whose conventions its labels follow.
WEIGHTS = {
    "de/gsd": 2.5,
    **{"es/ancora": 0.8, "es/gsd": 0.3, "es/coser": 0.4},
    **{"fr/sequoia": 1.8, "fr/fqb": 0.4, "fr/parisstories": 0.2, "fr/rhapsodie": 0.1},
    **{"it/markit": 2.5, "it/twittiro": 0.4, "it/parlamint": 0.8, "it/valico": 1},
    "ja/gsd": 0.7,
    **{"ko/gsd": 1.5, "ko/kaist": 0.04, "ko/ksl": 0.1},
    **{"nl/alpino": 0.5, "nl/lassysmall": 0.2},
    **{"pt/bosque": 1, "pt/porttinari": 0.25, "pt/gsd": 0.04},
    **{"ru/taiga-old": 1.5, "ru/gsd": 0.8, "ru/taiga": 1.3, "ru/poetry": 0.6},
    "zh/gsd": 1.3,
    **{"ca/ancora": 0.05, "da/ddt": 0.3, "nb/bokmaal": 0.15, "sv/talbanken": 0.3},
}
MAIN = {language_of(name): name for name in reversed(WEIGHTS)}
LANGUAGES = sorted(RECIPES)
MODELS = Path(__file__).resolve().parents[2] / "models"
# Chinese words as spans of characters, under this key in MISC and as this treebank.
WORDS_KEY, CHARACTERS = "WORD", "zh/characters"


def path_of(data: Path, treebank: str, part: str = "train") -> Path:
    language, name = treebank.split("/")
    if treebank != MAIN[language]:
        return data / "ud" / language / f"extra-{name}.conllu.xz"
    return data / (
        f"sequoia/{part}.conllu.gz" if language == "fr" else f"ud/{language}/{part}.conllu.xz"
    )


def read(data: Path, treebank: str, part: str = "train") -> list[Sentence]:
    language = language_of(treebank)
    sentences = [s for s in srcy.read(path_of(data, treebank, part)) if len(s.words) <= MAX_WORDS]
    convert = RECIPES[language].convert if language in RECIPES else conversions.universal
    for sentence in sentences:
        convert(sentence)
        if treebank != MAIN[language] or language not in RECIPES:
            sentence.xpos = None
        if treebank == "pt/gsd":  # it has features for only some of its words
            sentence.feats = None
    return sentences


def winer(data: Path, part: str) -> list[dict]:
    """WiNER has no split. A tenth of its articles are set aside for dev, and a tenth for test."""
    parts = ["dev", "test", *["train"] * 8]
    articles = entities.records(data / "ner/fr/winer-all.jsonl.xz")
    return [article for i, article in enumerate(articles) if parts[i % 10] == part]


def _german_or_russian_entities(data: Path, language: str, part: str) -> list[Sentence]:
    """These sets have no training file. Their dev files give up all but every fifth item to it."""

    def chosen(items: list) -> list:
        return [item for i, item in enumerate(items) if (i % 5 == 0) == (part == "dev")]

    if language == "de":
        return chosen(list(entities.read_iob2(data / "ner/de/germeval-dev.iob2.xz")))
    texts = chosen(entities.records(data / "ner/ru/factrueval-dev.jsonl.xz"))
    return list(entities.split_documents(texts, ready_model("ru")))


def ready_model(language: str, layers: tuple[str, ...] | None = ()) -> srcy.Parser:
    return srcy.load(MODELS / language / f"{language}.srcy", layers=layers)


def entity_set(data: Path, language: str, part: str) -> list[Sentence]:
    if language == "fr":
        return list(entities.split_documents(winer(data, part), ready_model("fr")))
    if language in ("de", "ru"):
        return _german_or_russian_entities(data, language, part)
    return list(entities.read_iob2(data / "ner" / language / f"uner-{part}.iob2.xz"))


def as_characters(sentence: Sentence) -> Sentence:
    characters = Sentence(list("".join(sentence.words)))
    edges = pairwise([0, *accumulate(map(len, sentence.words))])
    bio.annotate(characters, [(start, end, "W") for start, end in edges], WORDS_KEY)
    return characters


def treebanks(data: Path) -> list[Treebank]:
    sets = {name: read(data, name) for name in WEIGHTS}
    sets["en/ewt"] = [
        s for s in words_of(data / "ewt/train.conllu.gz") if len(s.words) <= MAX_WORDS
    ]
    for sentence in sets["en/ewt"]:
        sentence.xpos = None
    for name in "en/ewt", MAIN["pt"], MAIN["zh"]:
        entities.add_entities(sets[name], entity_set(data, language_of(name), "train"))
    for name in MAIN["ja"], MAIN["zh"]:
        sets[name] = with_both_widths(sets[name])
    characters = [c for c in map(as_characters, sets[MAIN["zh"]]) if len(c.words) <= MAX_WORDS]
    weights = WEIGHTS | {"en/ewt": 0.12}
    return [
        *(Treebank(sentences, weights[name], name) for name, sentences in sets.items()),
        Treebank(list(second_person_copies(sets[MAIN["fr"]])), 0.3, MAIN["fr"]),
        Treebank(characters, 0.45, CHARACTERS, [WORDS_KEY]),
        *(
            Treebank(entity_set(data, language, "train"), weight, MAIN[language])
            for language, weight in {"de": 0.5, "fr": 0.08, "ru": 0.6}.items()
        ),
    ]


def dev_sets(data: Path) -> Iterator[tuple[str, list[Sentence], str]]:
    """Each one's name, sentences and treebank name."""
    for language in LANGUAGES:
        yield language, read(data, MAIN[language], "dev"), MAIN[language]
    for language in "de", "fr", "pt", "ru", "zh":
        sentences = entity_set(data, language, "dev")
        if language == "pt":  # its file lacks the multiword tokens
            entities.add_entities(treebank := read(data, MAIN["pt"], "dev"), sentences)
            sentences = treebank
        yield f"{language} entities", sentences, MAIN[language]
