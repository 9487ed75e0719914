"""What a model knows of lemmas beyond the forms that it saw, as its file holds it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypedDict

from srcy._core.pipeline.known_lemmas import expanded
from srcy.model.lemmas import is_change

_MAX_TEXT = 1 << 27  # characters. The compiled lists count their bytes in 31 bits.
MAX_ENDINGS = 256


class Contraction(TypedDict):
    """Forms such as `'s` and `’S`, whose lemma in this UPOS depends on their context."""

    upos: str
    forms: list[str]
    lemmas: list[str]
    weights: list[list[int]]  # for each lemma: a feature, its weight, the next feature, ...


@dataclass(frozen=True)
class LemmaLexicon:
    # By UPOS, as `packed` text. One string loads far quicker than a list of its lines.
    lemmas: dict[str, str]  # a lemma a line
    irregular: dict[str, str]  # a form, a tab and its lemma
    # By tag_key. An ending is a lemma rule's change, in lower case, and the commonest comes first.
    endings: dict[str, list[list[str]]]
    inflected: list[str]  # the tags most of whose words differ from their lemmas
    contractions: list[Contraction]

    @classmethod
    def from_json(cls, data: Any) -> "LemmaLexicon":
        """Raises ValueError or TypeError unless the lemmatizer can rely on the result."""
        lexicon = cls(**data)
        texts = [*dict.values(lexicon.lemmas), *dict.values(lexicon.irregular)]
        endings = list(dict.values(lexicon.endings))
        if not (
            _are(texts, str)
            and sum(map(len, texts)) < _MAX_TEXT
            and _are(lexicon.inflected, str)
            and all(_are(of_tag, list) and len(of_tag) <= MAX_ENDINGS for of_tag in endings)
            and all(_are(one, str) and is_change(one) for of_tag in endings for one in of_tag)
            and _are(lexicon.contractions, dict)
            and all(map(_is_contraction, lexicon.contractions))
        ):
            raise ValueError("its lexicon is malformed")
        return lexicon


def packed(lines: Iterable[str]) -> str:
    """The lines, sorted and front-coded: each starts with a digit for the number of ASCII
    characters that it shares with the line before."""
    coded, previous = [], ""
    for line in sorted(lines):
        shared = 0
        while (
            shared < min(9, len(line), len(previous)) and line[shared] == previous[shared] < "\x80"
        ):
            shared += 1
        coded.append(f"{shared}{line[shared:]}")
        previous = line
    return "\n".join(coded)


def unpacked(text: str) -> list[str]:
    return expanded(text).decode("utf-8", "replace").split("\n")[:-1]


def _are(values: Any, kind: type) -> bool:
    return isinstance(values, list) and set(map(type, values)) <= {kind}


def _is_contraction(entry: Contraction) -> bool:
    return (
        _are([entry["upos"]], str)
        and _are(entry["forms"], str)
        and _are(entry["lemmas"], str)
        and _are(entry["weights"], list)
        and 0 < len(entry["lemmas"]) == len(entry["weights"])
        and all(
            _are(numbers, int)
            and len(numbers) % 2 == 0
            and all(0 <= feature < 1 << 32 for feature in numbers[::2])
            and all(abs(weight) < 1 << 31 for weight in numbers[1::2])
            for numbers in entry["weights"]
        )
    )
