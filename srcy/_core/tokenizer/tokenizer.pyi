from typing import Any, final

from numpy.typing import NDArray

from srcy._core.text.lexicon import Lexicon

MOST_WORDS: int

@final
class Tokenizer:
    def __new__(
        cls, arrays: dict[str, NDArray[Any]], settings: dict[str, Any], lexicon: Lexicon | None
    ) -> Tokenizer: ...
