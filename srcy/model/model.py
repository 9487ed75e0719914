"""Everything that a model file holds."""

import operator
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property

from srcy._core.batch.layers import LAYERS
from srcy._core.text.lexicon import Lexicon
from srcy._core.transitions.features import FeatureExtractor
from srcy._core.transitions.system import TransitionSystem
from srcy.errors import SettingError
from srcy.model import templates
from srcy.model.architecture import Network, networks
from srcy.model.calibration import Calibration
from srcy.model.config import Config
from srcy.model.enhancement import Enhancement
from srcy.model.functions import FunctionModel
from srcy.model.parameters import Parameters
from srcy.model.restrictions import Restrictions
from srcy.model.scores import Scores
from srcy.model.settings import MAX_BEAM
from srcy.model.tokenizer import TokenizerModel
from srcy.model.vocabulary import Vocabulary

OPTIONAL_LAYERS = tuple(name for name, layer in LAYERS.items() if not layer.by_default)
PRECISIONS = ("int8", "float32")


@dataclass(frozen=True, eq=False)
class Model:
    config: Config
    vocabulary: Vocabulary
    parameters: Parameters
    tokenizer: TokenizerModel | None = None
    calibration: Calibration = field(default_factory=dict)
    precision: str = "float32"
    restrictions: Restrictions = field(default_factory=Restrictions)
    scores: Scores = field(default_factory=dict)
    functions: FunctionModel | None = None
    enhancement: Enhancement | None = None
    beam: int = 1  # `config.beam`, unless the caller chose another at load, which is not saved

    @cached_property
    def networks(self) -> dict[str, Network]:
        return networks(self.config, self.vocabulary)

    @cached_property
    def lexicon(self) -> Lexicon:
        config, vocabulary = self.config, self.vocabulary
        return Lexicon(
            vocabulary.forms,
            vocabulary.words,
            config.affix_buckets,
            config.characters,
            config.subwords,
        )

    @cached_property
    def layers(self) -> tuple[str, ...]:
        """The layers that it computes by default: all that it has, but for the optional ones."""
        heads = {head.name for network in self.networks.values() for head in network.heads}
        needs = (
            "tagger.tags",
            "morphology.feats",
            "morphology.lemmas",
            "dependencies.actions",
            "constituents.actions",
            "morphology.entities",
        )
        return tuple(layer for layer, head in zip(LAYERS, needs, strict=False) if head in heads)

    @cached_property
    def optional_layers(self) -> tuple[str, ...]:
        parts = {"confidence": True, "functions": self.functions, "enhanced": self.enhancement}
        return tuple(x for x in OPTIONAL_LAYERS if parts[x] and not unmet_needs(x, self.layers))

    @property
    def scored_layers(self) -> tuple[str, ...]:
        """All the layers that can be scored against a treebank."""
        return (*self.layers, *(layer for layer in self.optional_layers if layer != "confidence"))

    def system(self, parser: str) -> TransitionSystem:
        """The transition system of "dependencies" or "constituents"."""
        if parser == "dependencies":
            return self.vocabulary.arc_standard()
        return self.vocabulary.shift_reduce()

    def extractor(self, parser: str) -> FeatureExtractor:
        if parser == "dependencies":
            return templates.dependency(self.config.dependency_features).extractor
        return templates.constituent(self.config.constituent_features).extractor


def unmet_needs(layer: str, layers: Collection[str]) -> list[str]:
    return [need for need in LAYERS[layer].needs if set(need.split(" or ")).isdisjoint(layers)]


def with_beam(model: Model, width: int | None) -> Model:
    if width is None:
        return model
    if not 1 <= operator.index(width) <= MAX_BEAM:
        raise SettingError(f"beam must be from 1 to {MAX_BEAM:,}, not {width}")
    return model if width == model.beam else replace(model, beam=operator.index(width))
