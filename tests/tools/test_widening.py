import numpy as np
import pytest

import srcy
from tests.small import SIZES, mixed, small_corpus, untrained
from tools.widening import widened

WIDER = {"encoder_width": 20, "encoder_taper": 0.75, "hidden": 90, "tagger_hidden": 30}


def test_a_wider_network_parses_as_the_narrow_one_did_and_has_new_units_to_train():
    narrow = untrained(small_corpus("accurate"), spread=0.3)
    wide = widened(narrow, narrow.config.with_fields(WIDER))
    layers = [*narrow.layers, "confidence"]
    before, after = (list(srcy.Parser(m, layers).parse_many(mixed(40))) for m in (narrow, wide))
    for old, new in zip(before, after, strict=True):
        assert (old.upos, old.feats, old.heads) == (new.upos, new.feats, new.heads)
        assert str(old.tree) == str(new.tree)
        assert old.confidences == pytest.approx(new.confidences, abs=0.02)
    assert np.abs(wide.parameters["dependencies.words.slots"][..., SIZES["hidden"] :]).min() > 0
