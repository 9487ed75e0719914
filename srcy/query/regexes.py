"""Java's regular expressions, in which published patterns are written, by the package `regex`."""

import re
from collections.abc import Callable
from typing import Any

import regex

from srcy.errors import SettingError, excerpt

SECONDS = 1.0  # for one label

# The syntax that `regex` reads differently from Java, and the brackets of character classes.
_PIECE = re.compile(
    r"\\Q(?P<quoted>.*?)(?:\\E|\Z)|\\k<(?P<group>\w+)>|\(\?(?P<flags>[a-zA-Z-]+[:)])|\[:\w+:]"
    r"|(?P<ascii>\\[wdsWDS]|\\[pP]\{(?:Lower|Upper|Alpha|X?Digit|Alnum|Punct|Graph|Print|Blank|Space)})"
    r"|\\x\{(?P<hex>[0-9a-fA-F]{1,6})}|\\0(?P<octal>[0-3]?[0-7]{1,2})|\\[pP]\{Is|\\.|\[\^?]?|--|[]|~]",
    re.DOTALL,
)


class Regex:
    """Raises `regex.error` with the cause if the `pattern` is wrong."""

    def __init__(self, pattern: str) -> None:
        self.pattern, self._flags, self._depth = pattern, "", 0
        source = _PIECE.sub(self._translated, pattern)
        # Only ASCII has case, unless a flag or a property says otherwise.
        is_wide = "u" in self._flags.lower() or re.search(r"\\[pPh]", pattern)
        try:
            compiled = regex.compile(f"(?V1-f){source}", 0 if is_wide else regex.ASCII)
        except (RecursionError, OverflowError):
            raise regex.error("it is too large") from None
        self.groups: int = compiled.groups
        self.search, self.fullmatch = self._timed(compiled.search), self._timed(compiled.fullmatch)

    def _translated(self, match: re.Match[str]) -> str:
        piece, flags = match[0], "" if self._depth else match["flags"]
        if piece.startswith("[:") or (flags and "U" in flags and flags[-1] == ":"):
            raise regex.error(f"{piece} is not supported: write \\p{{Alpha}}, and (?U) first")
        self._depth = max(0, self._depth + (piece[0] == "[") - (piece == "]"))
        if flags:
            self._flags += flags
            return f"(?{re.sub('[uU]', '', flags[:-1]).rstrip('-') or '-f'}{flags[-1]}"
        if match["ascii"] and "U" not in self._flags:
            inside = piece.lower().replace("punct", "posix_punct")
            return f"[{'^' * piece[1].isupper()}{inside}&&\\p{{ASCII}}]"
        if match["hex"] or match["octal"]:
            return f"\\U{int(match['hex'] or match['octal'], 16 if match['hex'] else 8):08x}"
        if match["quoted"] is not None:
            return re.escape(match["quoted"])
        if self._depth and piece in ("--", "|", "~"):  # doubled, they would be operators on sets
            return f"{piece[:-1]}\\{piece[-1]}"
        return f"(?P={match['group']})" if match["group"] else piece.removesuffix("Is")

    def _timed(self, method: Any) -> Callable[[str], re.Match[str] | None]:
        def run(label: str) -> Any:
            try:
                return method(label, timeout=SECONDS)
            except TimeoutError:
                cause = f"takes over {SECONDS:g} s on {excerpt(label)}: repeat no repetition in it"
                raise SettingError(f"the regular expression /{self.pattern}/ {cause}") from None

        return run


def initial(source: str) -> str:
    """The letter or digit that every match must start with, or "" if that cannot easily be told."""
    return source[0] if re.fullmatch(r"[^\W_](?![?*{\\])[^|]*", source) else ""
