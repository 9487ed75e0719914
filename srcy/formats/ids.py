"""Ids for sentences."""

import logging
import re


class Ids:
    """Makes sentence ids that are unique in one output.

    Only the ids that came with the input are remembered. Generated ids have a prefix, so that they
    cannot clash with a later numeric id.
    """

    def __init__(self, prefix: str = "srcy-") -> None:
        self._prefix = prefix
        self._made = 0  # the ids with the prefix and a number up to this one are taken
        self._given: dict[str, int] = {}  # for each, the last suffix that a repeat of it got
        self._warned = False

    def unique(self, given: str | None) -> str:
        if not given:
            self._made += 1
            while (made := f"{self._prefix}{self._made}") in self._given:
                self._made += 1
            return made
        name = given
        while self._is_taken(name):
            self._given[given] = self._given.get(given, 1) + 1
            name = f"{given}.{self._given[given]}"
        if name != given and not self._warned:
            self._warned = True
            logging.getLogger("srcy").warning(
                "sent_id %r comes twice: repeated ids get a suffix, as in %r", given, name
            )
        self._given[name] = 1
        return name

    def _is_taken(self, name: str) -> bool:
        made = re.fullmatch(rf"{self._prefix}([1-9][0-9]{{0,18}})", name)
        return name in self._given or (made is not None and int(made[1]) <= self._made)
