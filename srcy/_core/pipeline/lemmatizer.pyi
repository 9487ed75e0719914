from typing import final

from srcy._core.pipeline.contractions import Contractions
from srcy._core.pipeline.known_lemmas import KnownLemmas
from srcy._core.text.casing import Case
from srcy._core.text.lexicon import Lexicon

@final
class Lemmatizer:
    stored: list[str]
    def __init__(
        self,
        dictionary: list[dict[str, str]],
        rules: list[tuple[Case, tuple[str, ...]]],
        exceptions: dict[str, str],
        *,
        known: KnownLemmas | None = None,
        contractions: Contractions | None = None,
        contracted: list[tuple[list[int], list[str], list[str]]] = ...,
        forms: Lexicon | None = None,
        name_upos: int = -1,
        common_tags: list[int] = ...,
    ) -> None: ...
