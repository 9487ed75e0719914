import json

import pytest

import srcy
from srcy.formats.policy import error_handler
from srcy.jobs.corpus import ParsedFiles
from srcy.jobs.settings import Settings
from tests.small import BRACKETS, CONLLU

GO = srcy.Sentence(["Go"], heads=[0]).to_dict()
BOTH = ["tags", "dependencies", "constituents"]


def sentences(paths, layers, model="missing.srcy", threads=1, **options):
    corpus = ParsedFiles(
        list(map(str, paths)), Settings(str(model)), error_handler("stop"), threads
    )
    return [sentence for _, sentence in corpus.sentences(layers, **options)]


def test_a_treebank_with_the_wanted_trees_needs_no_model():
    assert sentences([CONLLU], ["lemmas", "dependencies"]) == list(srcy.read(CONLLU))
    assert sentences([BRACKETS], BOTH, any_tree=True) == list(srcy.read(BRACKETS))


def test_only_what_is_lacking_is_computed(model, tmp_path, caplog):
    gold = srcy.Sentence(["Dogs", "bark"], upos=["X", "X"], heads=[0, 1], deprels=["root", "odd"])
    srcy.write([gold] * 2, tmp_path / "a.conllu")
    (tmp_path / "b.txt").write_text("Dogs bark.")
    given, _, parsed = sentences([tmp_path / "a.conllu", tmp_path / "b.txt"], BOTH, model())
    assert (given.upos, given.deprels, given.tree.words) == (gold.upos, gold.deprels, gold.words)
    assert (parsed.heads, parsed.tree.label, parsed.lemmas) == ([2, 0, 2], "S", None)
    assert caplog.text.count("the input lacks constituents") == 1


def test_threads_keep_the_order(model):
    paths = [CONLLU, BRACKETS] * 40
    assert sentences(paths, BOTH, model(), threads=3) == sentences(paths, BOTH, model())


@pytest.mark.parametrize(
    ("other", "words"),
    [
        ({"sentences": ["Dogs bark."], "words": [{"at": 0}]}, ["Dogs", "bark", "."]),
        ({"sentences": [{"words": ["Go"], "heads": [0]}]}, ["Dogs", "bark", "."]),
        ({"words": ["Go"], "heads": [0]}, ["Dogs", "bark", "."]),
        ({"sentences": [GO]}, ["Go"]),
        (GO, ["Go"]),
    ],
)
def test_a_record_gives_its_own_sentences_only_if_they_are_ours(model, tmp_path, other, words):
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": "Dogs bark."} | other))
    assert [s.words for s in sentences([tmp_path], ["dependencies"], model())] == [words]
