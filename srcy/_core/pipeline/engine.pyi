from typing import final

import numpy as np
from numpy.typing import NDArray

from srcy._core.network.embedder import Embedder
from srcy._core.network.encoder import EncoderLayer
from srcy._core.transitions.unbinarize import Unbinarizer
from srcy._core.workspace import Workspace

from .decoder import Decoder
from .tagger import Morphologizer, Tagger

@final
class Engine:
    def __init__(
        self,
        embedder: Embedder,
        encoder: EncoderLayer | None,
        tagger: Tagger,
        morphologizer: Morphologizer | None,
        parser_embedder: Embedder | None,
        dependencies: Decoder | None,
        constituents: Decoder | None,
        unbinarizer: Unbinarizer,
    ) -> None: ...
    def parse(self, work: Workspace, sentences: list[list[str]]) -> None: ...

def encoded(
    embedder: Embedder, encoder: EncoderLayer, sentences: list[list[str]]
) -> NDArray[np.uint8]: ...
