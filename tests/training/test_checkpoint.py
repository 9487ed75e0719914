import json

import numpy as np
import pytest

import srcy
from srcy.model import container
from srcy.training.run import tagger_cache_of
from tests.small import CONLLU, FIXTURES, SIZES

OLD = FIXTURES / "format-1"


def put(name, value):
    return lambda header, arrays: arrays.update({name: value(arrays[name])})


DAMAGE = {
    "no progress": lambda header, arrays: header.pop("progress"),
    "epoch": lambda header, arrays: header["progress"].update(epoch=-1),
    "scores": lambda header, arrays: header["progress"].update(scores=["high"]),
    "unknown field": lambda header, arrays: header["progress"].update(colour=1),
    "steps": lambda header, arrays: header.update(steps=None),
    "missing weights": lambda header, arrays: arrays.pop("weights/tagger.bias"),
    "missing best": lambda header, arrays: arrays.pop("best/tagger.bias"),
    "shape": put("weights/tagger.bias", lambda array: array[:1]),
    "nan": put("best/tagger.bias", lambda array: array * np.nan),
    "optimizer": put("optimizer/tagger.bias:a", lambda array: array.astype(np.int32)),
    "last used": put("optimizer/tokens.affixes:used", lambda array: array + 1000),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_checkpoint_with_a_right_checksum_and_wrong_contents_is_refused(tmp_path, damage):
    header, arrays = container.read("checkpoint", OLD / "training.checkpoint")
    DAMAGE[damage](header, arrays)
    path = tmp_path / "state"
    path.write_bytes(container.pack("checkpoint", header, arrays))
    data = [OLD / "train.conllu", OLD / "train.mrg"]
    fields = json.loads((OLD / "training.json").read_text())
    with pytest.raises(srcy.SrcyError, match="state is not a valid checkpoint: delete it"):
        srcy.train("fast", data, data, checkpoint=path, resume=True, **fields)


def test_jackknifed_tags_out_of_range_are_refused(tmp_path):
    def train():
        fields = SIZES | {"epochs": 1, "tagger_epochs": 1, "jackknife": 2}
        srcy.train("kuncoro-tanh", CONLLU, checkpoint=tmp_path / "state", resume=True, **fields)

    train()
    cache = tagger_cache_of(tmp_path / "state")
    header, arrays = container.read("checkpoint", cache)
    tags = arrays["folds/0"]
    for wrong in (tags + 1000, tags - 1000, tags[1:], tags.astype(np.int64)):
        cache.write_bytes(container.pack("checkpoint", header, arrays | {"folds/0": wrong}))
        with pytest.raises(srcy.SrcyError, match="not a valid checkpoint"):
            train()
