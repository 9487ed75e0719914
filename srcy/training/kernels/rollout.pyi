from typing import final

from srcy._core.transitions.features import FeatureExtractor
from srcy._core.transitions.state import States
from srcy._core.transitions.system import TransitionSystem
from srcy.model.arrays import Array, Floats, Ids

@final
class Policy:
    def __init__(
        self,
        table: Floats,
        lookups: Ids,
        slots: Ids,
        type_weights: Floats,
        type_bias: Floats,
        weights: Floats,
        bias: Floats,
        offsets: Ids,
    ) -> None: ...

def roll_out(
    system: TransitionSystem,
    extractor: FeatureExtractor,
    policy: Policy,
    namesakes: Ids,
    n_words: Ids,
    gold: Ids,
    explored: Array,
    noise: Floats,
) -> tuple[Ids, Array, Ids, Ids, Ids]: ...
def pointers(system: TransitionSystem, states: States) -> Ids: ...
