"""Head rules: which child of a phrase is its head. `english.rules` explains the notation."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import resources
from pathlib import Path

from srcy.errors import InputError, SettingError

_BUNDLED = ("english",)
_DIRECTIONS = ("left", "right", "left-any", "right-any")
_ANY_PHRASE = "*"
_CACHE_ENTRIES = 50_000
_LONGEST_CACHED = 12  # children; a wider phrase seldom recurs, and its key is large


@dataclass(frozen=True)
class _Search:
    """One pass over the children, which stops at the first that has one of the labels."""

    from_right: bool
    labels: frozenset[str]


_LEFTMOST = (_Search(from_right=False, labels=frozenset()),)


class HeadRules:
    """A table of head rules. Make one with `parse` or `load`; `text` is its source."""

    def __init__(
        self, text: str, searches: Mapping[str, Sequence[_Search]], punctuation: frozenset[str]
    ) -> None:
        self.text = text
        self._searches = searches
        self._punctuation = punctuation
        self._cache: dict[tuple[str, ...], int] = {}

    @classmethod
    def parse(cls, text: str, source: str = "<head rules>") -> "HeadRules":
        """Read rules from their text. `source` names it in errors."""
        searches: dict[str, list[_Search]] = {}
        punctuation: set[str] = set()
        for number, line in enumerate(text.split("\n"), 1):
            fields = line.split()
            # Only a whole line can be a comment, because # is a Penn tag.
            if not fields or fields[0].startswith("#"):
                continue
            if fields[0] == "punctuation":
                punctuation.update(fields[1:])
                continue
            phrases, rule = _parse_rule(fields, source, number)
            for phrase in phrases:
                searches.setdefault(phrase, []).extend(rule)
        return cls(text, searches, frozenset(punctuation))

    @classmethod
    def load(cls, name_or_path: str | os.PathLike[str]) -> "HeadRules":
        """The bundled rules of that name ("english"), or the rules in a UTF-8 file."""
        if name_or_path in _BUNDLED:
            return _bundled(name_or_path)
        path = Path(name_or_path)
        try:
            data = path.read_bytes()
        except OSError as error:
            raise SettingError(
                f"cannot read head rules from {path} ({error.strerror}); give the path of a "
                f"rules file, or one of: {', '.join(_BUNDLED)}"
            ) from None
        try:
            text = data.decode("utf-8")
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise InputError("save the head rules as UTF-8", str(path), line) from None
        return cls.parse(text.removeprefix("\ufeff"), str(path))

    def head_child(self, label: str, child_labels: Sequence[str]) -> int:
        """The index of the head among a phrase's children, given base labels and tags."""
        if len(child_labels) > _LONGEST_CACHED:
            return self._find(label, child_labels)
        key = (label, *child_labels)
        head = self._cache.get(key)
        if head is None:
            if len(self._cache) >= _CACHE_ENTRIES:
                self._cache.clear()
            head = self._cache[key] = self._find(label, child_labels)
        return head

    def rank(self, label: str, child_label: str) -> int:
        """The head is the child of the lowest rank: of several, the last if the rank is odd."""
        searches = self._searches_for(label)
        found = (i for i, search in enumerate(searches) if child_label in search.labels)
        turn = next(found, len(searches))
        from_right = searches[turn % len(searches)].from_right
        return 2 * (turn + (len(searches) + 1) * (child_label in self._punctuation)) + from_right

    def _searches_for(self, label: str) -> Sequence[_Search]:
        return self._searches.get(label) or self._searches.get(_ANY_PHRASE, _LEFTMOST)

    def _find(self, label: str, child_labels: Sequence[str]) -> int:
        searches = self._searches_for(label)
        everyone = range(len(child_labels))
        candidates = [i for i in everyone if child_labels[i] not in self._punctuation] or everyone
        for search in searches:
            for index in reversed(candidates) if search.from_right else candidates:
                if child_labels[index] in search.labels:
                    return index
        return candidates[-1 if searches[0].from_right else 0]

    def __reduce__(self) -> tuple[Callable[[str], "HeadRules"], tuple[str]]:
        return HeadRules.parse, (self.text,)


def unless_english(text: str) -> str | None:
    """The text of a model's head rules for its trees to carry, or nothing if they are the
    default."""
    return None if text in ("", _bundled("english").text) else text


@lru_cache(16)
def carried(text: str | None) -> HeadRules:
    """The head rules for a tree that carries this result of `unless_english`."""
    return _bundled("english") if text is None else HeadRules.parse(text, "the model's head rules")


@cache
def _bundled(name: str) -> HeadRules:
    file = resources.files("srcy.grammar") / f"{name}.rules"
    return HeadRules.parse(file.read_text(encoding="utf-8"), file.name)


def _parse_rule(fields: list[str], source: str, line: int) -> tuple[list[str], list[_Search]]:
    """Split one line into the phrases that it is for and the searches that it asks for."""
    places = [index for index, field in enumerate(fields) if field in _DIRECTIONS]
    if len(places) != 1 or places[0] == 0:
        raise InputError(
            f"a head rule needs a phrase label, one direction ({', '.join(_DIRECTIONS)}) and "
            "then the children to look for, as in 'PP right IN TO'",
            source,
            line,
        )
    place = places[0]
    phrases, direction, labels = fields[:place], fields[place], fields[place + 1 :]
    groups = [labels] if direction.endswith("-any") or not labels else [[one] for one in labels]
    return phrases, [_Search(direction.startswith("right"), frozenset(group)) for group in groups]
