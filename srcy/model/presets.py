"""The presets. Each only picks parts of the one engine, and settings to train them with."""

from dataclasses import replace
from typing import Any

from srcy.errors import SettingError
from srcy.model.config import Config


def _features(*, word: str, tag: str = "", label: str = "") -> str:
    """Templates for each attribute at its positions."""
    groups = {"word": word, "tag": tag, "label": label}
    return " ".join(f"{at}.{name}" for name, places in groups.items() for at in places.split())


PRETRAINED_WORDS = 50_000

_STACK = "s0 s1 s2 s3"
_QUEUE = "q0 q1 q2 q3"
_CHILDREN = "s0.left s0.right s0.only s1.left s1.right s1.only"
_EDGES = "s0.first s0.last s1.first s1.last"

_TOP_THREE = "s0 s1 s2 q0 q1 q2"
_DEPENDENTS = (
    "s0.left s0.right s0.left2 s0.right2 s0.left.left s0.right.right "
    "s1.left s1.right s1.left2 s1.right2 s1.left.left s1.right.right"
)

_PAPER = Config(
    "",
    word_width=50,
    feature_width=50,
    table_megabytes=256,
    jackknife=10,
    learning_rate=2e-3,
    l2=1e-8,
    pretrained_words=PRETRAINED_WORDS,
)
_ZHOU = replace(
    _PAPER,
    # Table 2 of Zhou et al.
    constituent_features=_features(
        word=f"{_STACK} {_CHILDREN} {_QUEUE}",
        tag=f"{_STACK} {_QUEUE}",
        label=f"{_STACK} {_CHILDREN}",
    ),
    scorer="cube",
    hidden=800,
    epochs=12,
    batch_size=2000,
    patience=5,
    input_dropout=0.2,
    hidden_dropout=0.2,
)
_KUNCORO = replace(
    _PAPER,
    # Chen and Manning's 48.
    dependency_features=_features(
        word=f"{_TOP_THREE} {_DEPENDENTS}", tag=f"{_TOP_THREE} {_DEPENDENTS}", label=_DEPENDENTS
    ),
    output="flat",
    hidden=200,
    patience=30,
    select_by="uas",
    epochs=24,
    input_dropout=0.4,
    hidden_dropout=0.2,
    dropout_masks=4,
)
# What the papers' own recipes share. Neither gives the range that embeddings start in. Both follow
# Chen and Manning, so it is that of Stanford's parser.
_AS_PUBLISHED: dict[str, Any] = {
    "loss": "sum",
    "min_batches": 1,
    "clip": 0.0,
    "word_dropout": 0.0,
    "dropout_masks": 0,
    "embedding_range": 0.01,
    "epochs": 400,
}
_ZHOU_PAPER = replace(
    _ZHOU,
    **_AS_PUBLISHED,
    optimizer="adagrad",
    learning_rate=0.01,
    batch_size=10_000,
    batch_unit="states",
    # The paper gives no rate. Stanford's parser drops half of the hidden units.
    input_dropout=0.0,
    hidden_dropout=0.5,
)
_KUNCORO_PAPER = replace(
    _KUNCORO,
    **_AS_PUBLISHED,
    scorer="lstm",
    optimizer="adadelta",
    batch_size=1,
    batch_unit="sentences",
    # The best row of Table 4.
    input_dropout=0.4,
    hidden_dropout=0.4,
)


def _joint(preset: str, *, dependency_words: str, constituent_words: str, window: str) -> Config:
    return Config(
        preset,
        dependency_features=_features(
            word=dependency_words, tag=f"{_TOP_THREE} {_DEPENDENTS}", label=_DEPENDENTS
        ),
        constituent_features=_features(
            word=constituent_words,
            tag=f"{_STACK} {_QUEUE} {_CHILDREN} {_EDGES}",
            label=f"{_STACK} {_CHILDREN}",
        ),
        tagger_features=_features(word=window),
        morphology_features=_features(word=window, tag="-4 -3 -2 -1 0 +1 +2 +3"),
        tokenizer=True,
        entities=True,
        enhanced=True,
        lemma_edits=True,
        swap=True,
        restrictions=True,
        exploration=0.9,
        pretrained_words=PRETRAINED_WORDS,
    )


PRESETS = {
    config.preset: config
    for config in (
        replace(_ZHOU, preset="zhou-flat", output="flat"),
        replace(_ZHOU, preset="zhou-hierarchical"),
        replace(_ZHOU_PAPER, preset="zhou-paper"),
        replace(_KUNCORO, preset="kuncoro-tanh", scorer="tanh"),
        # The cube learns sooner than tanh, and then overfits.
        replace(_KUNCORO, preset="kuncoro-cube", scorer="cube", epochs=16, input_dropout=0.3),
        replace(_KUNCORO, preset="kuncoro-lstm", scorer="lstm"),
        replace(_KUNCORO_PAPER, preset="kuncoro-paper"),
        _joint(
            "fast",
            dependency_words="s0 s1 s2 q0 q1 s0.left s0.right s1.left",
            constituent_words="s0 s1 s2 q0 q1 s0.first s1.first s1.last",
            window="-2 -1 0 +1 +2",
        ),
        replace(
            _joint(
                "accurate",
                dependency_words="s0 s1 q0",
                constituent_words="s0 s1 q0 s0.first s1.first",
                window="0",
            ),
            encoder_layers=2,
            encoder_taper=0.5,
            head_pointing=1.0,
            span_pointing=0.5,
        ),
    )
}


def find_preset(name: str) -> Config:
    if name not in PRESETS:
        raise SettingError(f"there is no preset {name!r}: use one of {', '.join(PRESETS)}")
    return PRESETS[name]
