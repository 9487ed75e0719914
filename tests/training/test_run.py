from dataclasses import replace

import numpy as np
import pytest

import srcy
from srcy._core.pipeline.confidence import N_WEIGHTS
from srcy.errors import SettingError
from srcy.model.file import to_bytes
from srcy.model.presets import PRESETS
from srcy.parser import model_of
from srcy.sentence.checks import check_tree
from srcy.training import loop
from srcy.training.corpus import Corpus
from srcy.training.optimizers import Optimizer
from tests.small import BRACKETS, CONLLU, SIZES, memorize, without

QUICK = SIZES | {"epochs": 3, "tokenizer": False}
PAPER = QUICK | {"jackknife": 3, "tagger_epochs": 1}


def scores(parser, path):
    gold = list(srcy.read(path))
    return srcy.score(gold, parser.parse_many(sentence.words for sentence in gold))


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_learns_its_training_trees(trained, preset):
    # Zhou's batch would hold the whole treebank.
    parser = memorize(preset, patience=0, min_batches=8) if "zhou-p" in preset else trained(preset)
    if preset == "accurate":  # its second layer is only six units wide here
        parser = memorize(preset, epochs=60)
    if "constituents" in parser.layers:
        assert scores(parser, BRACKETS)["f1"] == 100
    if "dependencies" in parser.layers:
        found = scores(parser, CONLLU)
        # Without SWAP, the one crossing arc among the 42 cannot be learned.
        assert found["las"] == pytest.approx(100 if PRESETS[preset].swap else 100 * 41 / 42)
        assert found["upos"] == found["xpos"] == 100
    if "lemmas" in parser.layers:
        assert found["lemmas"] == found["feats"] == 100


@pytest.mark.parametrize("optimizer", ["adagrad", "adadelta"])
def test_the_papers_optimisers_learn_too(optimizer):
    parser = memorize("kuncoro-tanh", [CONLLU], optimizer=optimizer, learning_rate=0.05, swap=True)
    assert scores(parser, CONLLU)["las"] == 100


def test_a_treebank_of_single_words_still_parses_longer_sentences():
    one = srcy.Sentence(["Hi"], heads=[0], deprels=["root"], tree=srcy.Tree("UH", word="Hi"))
    sentence = srcy.train("fast", [one], **QUICK).parse(["a", "b", "c"])
    check_tree(sentence)
    assert sentence.tree.words == ["a", "b", "c"]


@pytest.mark.parametrize("preset", ["zhou-flat", "kuncoro-lstm", "accurate"])
def test_the_seed_decides_the_model(preset):
    def model(seed):
        settings = PAPER if PRESETS[preset].jackknife else QUICK
        return srcy.train(preset, [CONLLU, BRACKETS], seed=seed, **settings)._model

    first, again, other = model(1), model(1), model(2)
    assert to_bytes(first) == to_bytes(again)
    assert not np.array_equal(first.parameters["tagger.bias"], other.parameters["tagger.bias"])


@pytest.mark.parametrize("stop_at", [2, 9, 21, 39])
@pytest.mark.parametrize(("preset", "settings"), [("kuncoro-lstm", PAPER), ("accurate", QUICK)])
def test_a_stopped_run_resumes_to_the_same_model(tmp_path, monkeypatch, preset, settings, stop_at):
    def run(**options):
        return to_bytes(
            srcy.train(preset, CONLLU, CONLLU, **settings | {"epochs": 6}, **options)._model
        )

    unbroken = run()
    step, calls = Optimizer.step, iter(range(stop_at))

    def failing(*arguments):
        step(*arguments)
        if next(calls, None) is None:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(loop, "_CHECKPOINT_SECONDS", -1)
        patch.setattr(Optimizer, "step", failing)
        with pytest.raises(KeyboardInterrupt):
            run(checkpoint=tmp_path / "state")
    assert run(checkpoint=tmp_path / "state", resume=True) == unbroken


def test_a_checkpoint_that_cannot_be_written_is_a_warning_from_the_start(tmp_path, caplog):
    caplog.set_level("INFO", "srcy")
    assert srcy.train(
        "kuncoro-tanh", CONLLU, checkpoint=tmp_path / "gone" / "state", **PAPER
    ).layers
    assert caplog.text.index("there is no folder") < caplog.text.index("fold 1")


def test_fine_tuning_that_makes_dev_worse_returns_the_starting_model(trained, caplog):
    parent = trained("fast")
    caplog.clear()
    caplog.set_level("INFO", "srcy")
    tuned = srcy.train(None, [NEW] * 20, CONLLU, init=parent, epochs=2, learning_rate=0.3)
    assert scores(tuned, CONLLU)["las"] == 100
    assert caplog.text.index("before fine-tuning: dev 100.00") < caplog.text.index("epoch 1")
    assert "made dev worse" in caplog.text


def test_fine_tuning_can_add_a_parser_that_the_starting_model_lacks():
    parent = srcy.train("fast", CONLLU, **QUICK)
    assert "constituents" in srcy.train(None, BRACKETS, BRACKETS, init=parent, epochs=1).layers


def test_a_checkpoint_of_another_run_is_refused(tmp_path):
    srcy.train("fast", CONLLU, checkpoint=tmp_path / "state", **QUICK)
    for data, fields in ((CONLLU, {"seed": 1}), (BRACKETS, {})):
        with pytest.raises(srcy.SrcyError, match="other data or settings"):
            srcy.train("fast", data, checkpoint=tmp_path / "state", resume=True, **QUICK | fields)


NEW = srcy.Sentence(
    ["Wombats", "dig", "wombats"],
    upos=["BEAST", "VERB", "BEAST"],
    xpos=["NNW", "VBP", "NNW"],
    feats=["Furry=Yes", "_", "Furry=Yes"],
    heads=[2, 0, 2],
    deprels=["digger", "root", "obj"],
)


def test_fine_tuning_adds_new_words_and_labels_and_keeps_the_old(trained):
    parent = trained("accurate")
    tuned = srcy.train(None, [[NEW] * 4, CONLLU], init=parent, epochs=40, learning_rate=0.01)
    result = tuned.parse(NEW.words)
    assert (result.upos, result.feats, result.deprels) == (NEW.upos, NEW.feats, NEW.deprels)
    assert {"wombats", "cat"} <= {word.lower() for word in tuned._model.vocabulary.words}
    assert tuned.layers == parent.layers
    assert tuned("Dogs bark.")[0].words == ["Dogs", "bark", "."]


@pytest.mark.parametrize("preset", ["fast", "accurate"])
def test_fine_tuning_starts_from_the_parents_parses(trained, preset):
    parent = trained(preset)
    tuned = srcy.train(preset, [NEW] * 2, init=parent, epochs=1, learning_rate=0)
    words = [sentence.words for sentence in srcy.read(CONLLU)]
    assert list(tuned.parse_many(words)) == list(parent.parse_many(words))


def test_fine_tuning_refuses_another_architecture(trained):
    with pytest.raises(SettingError, match="hidden is fixed"):
        srcy.train(None, CONLLU, init=trained("fast"), hidden=5)
    with pytest.raises(SettingError, match="has the preset fast"):
        srcy.train("accurate", CONLLU, init=trained("fast"))


@pytest.mark.parametrize(
    ("heads", "labels", "cause"),
    [
        ([2, 1, 0], "a b root", "cycle"),
        ([1, 3, 0], "a b root", "its own head"),
        ([9, 3, 0], "a b root", "9"),
        ([0, 3, 0], "root b root", "2 roots"),
        ([3, 3, 0], "root b root", "labelled `root`"),
    ],
)
def test_a_broken_tree_is_an_error_or_a_skip(heads, labels, cause):
    broken = srcy.Sentence(["Red", "kites", "fly"], heads=heads, deprels=labels.split())
    with pytest.raises(srcy.SrcyError, match=f"Red kites fly.*{cause}"):
        srcy.train("fast", [broken], **QUICK)
    skipped = []
    assert srcy.train("fast", [[broken], CONLLU], on_error=skipped.append, **QUICK).layers
    assert len(skipped) == 1


def test_the_wrong_kind_of_treebank_is_named():
    with pytest.raises(srcy.SrcyError, match="needs constituency trees"):
        srcy.train("zhou-flat", CONLLU, **PAPER)
    with pytest.raises(srcy.SrcyError, match=r"tiny\.conllu: it has no constituents"):
        srcy.train("zhou-flat", BRACKETS, CONLLU, **PAPER)


def test_own_head_rules_are_used_and_kept_in_the_model(tmp_path):
    rules = tmp_path / "leftmost.rules"
    rules.write_bytes(b"* left\n")
    model = srcy.train("zhou-flat", BRACKETS, head_rules=rules, **PAPER)._model
    rules.unlink()
    assert model.vocabulary.head_rules == "* left\n"
    assert (2, "S") in model.vocabulary.constituents.pairs  # LEFT
    assert (5, "NP") not in model.vocabulary.constituents.pairs  # RIGHT-TEMP
    assert srcy.train(None, BRACKETS, init=srcy.Parser(model), epochs=1).layers


def test_fine_tuning_never_opens_the_path_in_a_models_settings(tmp_path):
    (rules := tmp_path / "unused.rules").write_text("* left\n")
    parent = srcy.train("kuncoro-cube", CONLLU, head_rules=rules, **PAPER)
    rules.unlink()
    assert srcy.train(None, CONLLU, init=parent, epochs=1).layers


def test_dev_data_with_no_labels_serves_for_uas():
    assert srcy.train("fast", CONLLU, without("deprels"), select_by="uas", **QUICK).layers


def test_a_checkpoint_knows_its_labels_and_its_dev_data(tmp_path):
    renamed = tmp_path / "renamed.conllu"
    renamed.write_text(CONLLU.read_text().replace("amod", "zmod"))
    srcy.train("fast", CONLLU, CONLLU, checkpoint=tmp_path / "state", **QUICK)
    for data in ((renamed, CONLLU), (CONLLU, None)):
        with pytest.raises(srcy.SrcyError, match="other data or settings"):
            srcy.train("fast", *data, checkpoint=tmp_path / "state", resume=True, **QUICK)


def test_treebanks_with_unrelated_tag_sets_each_keep_theirs():
    trees, arcs = list(srcy.read(BRACKETS))[:4], without("xpos")[4:]
    parser = memorize("fast", [trees, arcs], tokenizer=False)
    assert [parser.parse(s.words).upos for s in arcs] == [s.upos for s in arcs]
    assert [parser.parse(s.words).xpos for s in trees] == [s.xpos for s in trees]


def test_fine_tuning_on_one_tag_column_keeps_the_other():
    parent = memorize("fast", [without("xpos")], tokenizer=False)
    tuned = srcy.train(None, (BRACKETS, 10), init=parent, epochs=3)
    assert tuned.parse(["Dogs", "bark", "."]).upos == ["NOUN", "VERB", "PUNCT"]
    tuned = srcy.train(None, without("xpos"), init=memorize("fast", [BRACKETS]))
    assert "_" not in tuned.parse(["Dogs", "bark", "."]).xpos


def test_fine_tuning_without_xpos_learns_the_users_lemmas(trained):
    sentences = without("xpos")
    sentences[5].lemmas[2] = "pursue"
    tuned = srcy.train(None, sentences, init=trained("fast"), epochs=1)
    assert tuned.parse(sentences[5].words).lemmas[2] == "pursue"


def test_fine_tuning_keeps_the_layers_and_the_calibration_that_its_data_lacks(trained):
    parent = replace(model_of(trained("accurate")), calibration={"constituents": [0.5] * N_WEIGHTS})
    bare = [srcy.Sentence(s.words, heads=s.heads, deprels=s.deprels) for s in srcy.read(CONLLU)]
    settings = {"epochs": 40, "learning_rate": 0.05, "input_dropout": 0, "hidden_dropout": 0}
    tuned = srcy.train(None, [(bare, 3)], init=srcy.Parser(parent), **settings)
    words = [sentence.words for sentence in bare]
    before, after = (list(p.parse_many(words)) for p in (srcy.Parser(parent), tuned))
    assert [(s.tree, s.feats, s.lemmas) for s in after] == [
        (s.tree, s.feats, s.lemmas) for s in before
    ]
    assert model_of(tuned).calibration == parent.calibration
    name = "constituents.actions.weights"
    assert np.allclose(model_of(tuned).parameters[name], parent.parameters[name], atol=0.02)  # int8


def test_a_fine_tuning_run_that_supplied_no_layers_resumes_without_them(
    trained, tmp_path, monkeypatch
):
    settings = {"init": trained("fast"), "epochs": 2, "checkpoint": tmp_path / "run"}
    with monkeypatch.context() as patch:
        patch.setattr(Corpus, "add_missing_layers", lambda *_: [])
        old = srcy.train(None, CONLLU, **settings)
    resumed = srcy.train(None, CONLLU, resume=True, **settings)
    assert to_bytes(model_of(resumed)) == to_bytes(model_of(old))
    new = srcy.train(None, CONLLU, **settings)
    assert to_bytes(model_of(new)) != to_bytes(model_of(old))
    resumed = srcy.train(None, CONLLU, resume=True, **settings)
    assert to_bytes(model_of(resumed)) == to_bytes(model_of(new))
