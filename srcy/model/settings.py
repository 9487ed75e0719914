"""The settings, in four groups. docs/training.md describes each setting.

`Annotated[int, 1, 64]` gives the least and the greatest value, and any other number is at least 0.
A default never changes: older model files lack the newer settings, and a checkpoint knows its run
by the settings that differ from their defaults. What is advised goes in the presets.
"""

from dataclasses import KW_ONLY, dataclass
from math import inf
from typing import Annotated, Literal

MAX_BEAM = 10_000

_Width = Annotated[int, 1, 4096]
_Rows = Annotated[int, 1, 1 << 22]
_Count = Annotated[int, 1, inf]
_Share = Annotated[float, 0, 1]
_Dropout = Annotated[float, 0, 0.95]


@dataclass(frozen=True)
class Description:
    """What a model says about itself."""

    preset: str
    _: KW_ONLY
    language: str = ""
    licence: str = ""
    credits: str = ""


@dataclass(frozen=True, kw_only=True)
class Architecture:
    """What the shapes of the weights depend on, so that fine-tuning cannot change it."""

    # Feature templates, separated by spaces. A network with none is left out.
    dependency_features: str = ""
    constituent_features: str = ""
    morphology_features: str = ""
    tagger_features: str = "-2.word -1.word 0.word +1.word +2.word"

    scorer: Literal["relu", "cube", "tanh", "lstm"] = "relu"
    output: Literal["flat", "hierarchical"] = "hierarchical"
    hidden: _Width = 128
    tagger_hidden: _Width = 128
    token_width: _Width = 64
    word_width: Annotated[int, 0, 4096] = 0
    feature_width: _Width = 32
    encoder_layers: Annotated[int, 0, 16] = 0
    encoder_width: _Width = 128
    encoder_taper: _Share = 1.0
    affix_buckets: _Rows = 32768
    characters: bool = False
    subwords: Annotated[int, 0, 8] = 0

    @property
    def encoder_widths(self) -> list[int]:
        """Each layer's, in one direction."""
        shares = (self.encoder_taper**layer for layer in range(self.encoder_layers))
        return [max(1, round(self.encoder_width * share)) for share in shares]


@dataclass(frozen=True, kw_only=True)
class Contents:
    """What else a model learns and holds, and the files that some of it comes from."""

    tokenizer: bool = False
    functions: bool = False
    entities: bool = False
    enhanced: bool = False
    lemma_edits: bool = False
    swap: bool = False
    restrictions: bool = False
    guidelines: bool = False
    model_labelled: str = ""
    head_rules: str = "english"
    vocabulary: _Rows = 30000
    pretrained_words: Annotated[int, 0, 1 << 21] = 0
    table_megabytes: Annotated[int, 0, 1024] = 64
    beam: Annotated[int, 1, MAX_BEAM] = 1

    word_vectors: str = ""
    lexicon: str = ""
    word_classes: str = ""
    word_list: str = ""


@dataclass(frozen=True, kw_only=True)
class Training:
    """How the weights are fitted. Parsing reads none of this."""

    epochs: _Count = 30
    patience: int = 0
    select_by: Literal["las", "uas"] = "las"
    batch_size: _Count = 1000
    batch_unit: Literal["words", "states", "sentences"] = "words"
    min_batches: Annotated[int, 1, 1 << 30] = 20
    loss: Literal["mean", "sum"] = "mean"
    optimizer: Literal["adamw", "adagrad", "adadelta"] = "adamw"
    learning_rate: float = 4e-3
    weight_decay: float = 0.02
    l2: float = 0.0
    clip: float = 1.0
    input_dropout: _Dropout = 0.25
    hidden_dropout: _Dropout = 0.25
    word_dropout: _Dropout = 0.02
    dropout_masks: Annotated[int, 0, 256] = 1
    exploration: _Share = 0.0
    exploration_start: _Share = 0.0
    head_pointing: float = 0.0
    span_pointing: float = 0.0
    jackknife: int = 0
    tagger_epochs: _Count = 5
    embedding_range: float = 0.0
    seed: int = 0
    threads: Annotated[int, 1, 64] = 1
