"""What the first release's checkpoints do not hold: their preset, and their vocabulary's words."""

import dataclasses
import re

from srcy.model.config import Config
from srcy.model.vocabulary import Vocabulary
from srcy.training.corpus import Corpus, Numbering
from srcy.training.inventories import build_vocabulary

# These now count as an apostrophe, and did not then.
_LOOK_ALIKE = re.compile("[\u00b4\u02b9\u2032\uff07]|`(?=[A-Za-z])")


def preset_then(preset: Config) -> Config:
    """Undoes every change that the presets have had since."""
    unknown = dict.fromkeys(("restrictions", "lemma_edits", "entities", "enhanced"), False)
    zero = dict.fromkeys(("pretrained_words", "exploration", "head_pointing", "span_pointing"), 0)
    arcs = preset.dependency_features
    if preset.preset == "accurate" and "s2.word" not in arcs:
        arcs = arcs.replace("s1.word", "s1.word s2.word")
    return preset.with_fields({**unknown, **zero, "encoder_taper": 1, "dependency_features": arcs})


def words_then(corpus: Corpus, base: Vocabulary | None) -> list[str]:
    original: dict[str, str] = {}

    def kept_apart(form: str) -> str:
        marked = _LOOK_ALIKE.sub(lambda match: chr(0x100000 + ord(match[0])), form)
        original[marked] = form
        return marked

    forms: Numbering[str] = Numbering()
    forms.ids(map(kept_apart, corpus.forms))
    if base:
        base = dataclasses.replace(base, words=list(map(kept_apart, base.words)))
    words = build_vocabulary(dataclasses.replace(corpus, forms=forms), base).words
    return [original[word] for word in words]
