from typing import Any

from numpy.typing import NDArray

from srcy._core.text.lexicon import Lexicon

MOST_WORDS: int

class Tokenizer:
    def __init__(
        self, arrays: dict[str, NDArray[Any]], settings: dict[str, Any], lexicon: Lexicon | None
    ) -> None: ...
