import numpy as np
from numpy.typing import NDArray

from .decoder import Decoder
from .embedder import Embedder
from .encoder import EncoderLayer
from .phrases import Unbinarizer
from .tagger import Morphologizer, Tagger
from .workspace import Workspace

_Ids = NDArray[np.int32]

class Engine:
    def __init__(
        self,
        *,
        embedder: Embedder,
        encoder: EncoderLayer | None,
        tagger: Tagger,
        morphologizer: Morphologizer | None,
        parser_embedder: Embedder | None,
        dependencies: Decoder | None,
        constituents: Decoder | None,
        unbinarizer: Unbinarizer,
    ) -> None: ...
    def parse(
        self,
        work: Workspace,
        sentences: list[list[str]],
        tag_sets: _Ids | None = None,
        allowed_tags: NDArray[np.uint8] | None = None,
    ) -> None: ...
