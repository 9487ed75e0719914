from collections.abc import Sequence
from typing import Any, final

from numpy.typing import NDArray

from srcy._core.linalg.linear import Form
from srcy._core.text.lexicon import Lexicon

@final
class Embeddings:
    def __init__(self, matrix: NDArray[Any], scales: NDArray[Any] | None = None) -> None: ...

@final
class Embedder:
    def __init__(
        self,
        lexicon: Lexicon,
        words: Embeddings,
        affixes: Embeddings | None,
        form: Form,
        n_tabled_forms: int,
    ) -> None: ...
    def vectors(self, texts: Sequence[str]) -> NDArray[Any]: ...
