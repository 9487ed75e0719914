from .features import FeatureExtractor
from .output import Output
from .scorer import Scorer
from .transitions import TransitionSystem

class Decoder:
    def __init__(
        self,
        system: TransitionSystem,
        extractor: FeatureExtractor,
        scorer: Scorer,
        output: Output,
        doubting: bool,
    ) -> None: ...
