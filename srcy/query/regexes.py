"""Java's regular expressions, in which published patterns are written, by the package `regex`."""

import re
from collections.abc import Callable
from typing import Any

import regex

from srcy.errors import SettingError, excerpt

SECONDS = 1.0  # for one label

# What `regex` spells otherwise, or takes to cover all of Unicode where Java does only after (?U).
_DIFFERS = re.compile(
    r"\\Q(?P<quoted>.*?)(?:\\E|\Z)|\\k<(?P<group>\w+)>|\(\?(?P<flags>[a-zA-Z-]+)|(?P<posix>\[:\w+:])"
    r"|(?P<ascii>\\[wds]|\\p\{(?:Lower|Upper|Alpha|Digit|Alnum|Punct|Graph|Print|Blank|Space)})|\\.",
    re.DOTALL | re.IGNORECASE,
)


class Regex:
    """Raises `regex.error` with the cause if the `pattern` is wrong."""

    def __init__(self, pattern: str) -> None:
        self.pattern, wide = pattern, re.search(r"\(\?[a-zA-Z]*U", pattern)

        def respelled(match: re.Match[str]) -> str:
            if match["quoted"] is not None:
                return re.escape(match["quoted"])
            if match["posix"]:
                raise regex.error(rf"Java has no {match[0]}: write it as in \p{{Alpha}}")
            if match["ascii"] and not wide:
                inside = match[0].lower().replace("punct", "posix_punct")
                return f"[{'^' * match[0][1].isupper()}{inside}&&\\p{{ASCII}}]"
            if match["flags"]:
                return f"(?{re.sub('[uU]', '', match['flags']).rstrip('-') or '-f'}"
            return f"(?P={match['group']})" if match["group"] else match[0]

        # Only ASCII has case, unless a flag or a property says otherwise.
        flags = 0 if re.search(r"\(\?[a-zA-Z]*[uU]|\\[pPh]", pattern) else regex.ASCII
        try:
            compiled = regex.compile(f"(?V1-f){_DIFFERS.sub(respelled, pattern)}", flags)
        except (RecursionError, OverflowError):
            raise regex.error("it is too large") from None
        self.groups: int = compiled.groups
        self.search, self.fullmatch = self._timed(compiled.search), self._timed(compiled.fullmatch)

    def _timed(self, method: Any) -> Callable[[str], re.Match[str] | None]:
        def run(label: str) -> Any:
            try:
                return method(label, timeout=SECONDS)
            except TimeoutError:
                cause = f"takes over {SECONDS:g} s on {excerpt(label)}: repeat no repetition in it"
                raise SettingError(f"the regular expression /{self.pattern}/ {cause}") from None

        return run


def initial(source: str) -> str:
    """The letter or digit with which every match starts, or "" if that is not plain to see."""
    return source[0] if re.fullmatch(r"[^\W_](?![?*{\\])[^|]*", source) else ""
