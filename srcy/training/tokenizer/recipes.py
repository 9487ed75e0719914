"""A language's word lists and patterns for altered training sentences, read from TOML files."""

import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import Any

from srcy.training.tokenizer import languages
from srcy.training.tokenizer.text import Line

_TELLTALE_SHARE = 0.05


@dataclass(frozen=True)
class PatternGroup:
    """Patterns for one kind of text."""

    count: int
    patterns: list[str]
    replaces: str | None = None
    needs: str = ""


@dataclass(frozen=True)
class Recipes:
    """languages/common.toml explains the fields and the notation."""

    swaps: list[list[str]]
    words: dict[str, list[str]]
    phrases: list[PatternGroup]
    misspells_clitics: bool = False


def load_recipes(language: str) -> Recipes:
    """Return the common recipes, with any that there are for a code such as `pt` or `pt-BR`."""
    common = _files()["common"]
    recipe = _files().get(re.split("[-_]", language.lower())[0], {})
    words = common["words"] | recipe.get("words", {})
    words = {name: v.split() if isinstance(v, str) else v for name, v in words.items()}
    return Recipes(
        [words[name] for name in (*recipe.get("swaps", []), *common["swaps"])],
        words,
        [
            PatternGroup(**fields)
            for fields in (common["phrases"] | recipe.get("phrases", {})).values()
        ],
        recipe.get("misspells_clitics", False),
    )


def guess_language(lines: Sequence[Line]) -> str:
    """Return the code of the language whose telltale words are common here, or an empty string."""
    forms = Counter(form for line in lines for form in line.forms)
    count, code = max(
        (sum(forms[word] for word in data["words"]["telltale"].split()), code)
        for code, data in _files().items()
    )
    return code if count >= _TELLTALE_SHARE * forms.total() else ""


@cache
def _files() -> dict[str, dict[str, Any]]:
    return {
        file.name.removesuffix(".toml"): tomllib.loads(file.read_text(encoding="utf-8"))
        for file in resources.files(languages).iterdir()
        if file.name.endswith(".toml")
    }
