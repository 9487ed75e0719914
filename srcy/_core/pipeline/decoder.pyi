from srcy._core.network.output import Output
from srcy._core.network.scorer import Scorer
from srcy._core.transitions.features import FeatureExtractor
from srcy._core.transitions.restrictions import ActionRestrictions
from srcy._core.transitions.system import TransitionSystem

class Decoder:
    def __init__(
        self,
        system: TransitionSystem,
        extractor: FeatureExtractor,
        scorer: Scorer,
        output: Output,
        restrictions: ActionRestrictions | None,
        recording: bool,
    ) -> None: ...
