from typing import Any, final

from .decoder import Decoder

MAX_BEAM_WORDS: int

@final
class BeamDecoder(Decoder):
    def __init__(self, *arguments: Any, width: int, k_best: bool) -> None: ...
