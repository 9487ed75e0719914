import pytest

import srcy
from srcy.model import container, file
from srcy.parser import model_of
from srcy.training.functions.run import functions_of
from srcy.tree._flat import flattened
from tests.small import BRACKETS, CONLLU, small_corpus


def came(noun, tag=""):
    brackets = f"(S (NP-SBJ (PRP It)) (VP (VBD came) (PP{tag} (IN in) (NP (NN {noun})))))"
    tree = srcy.Tree.from_brackets(brackets)
    return srcy.Sentence(tree.words, tree=tree)


def classifier(*data, **fields):
    return functions_of(small_corpus("fast", data, functions=True, **fields))


def tags_of(functions, noun):
    functions.relabel([tree := flattened(came(noun).tree)])
    return tree.build().constituents("PP")[0].functions


def test_the_heaviest_treebank_sets_the_conventions_and_one_without_tags_has_no_say():
    tagging, leaving = [came("May", "-TMP")] * 3, [came("May")] * 20
    assert tags_of(classifier((leaving, 1), (tagging, 2)), "May") == ("TMP",)
    assert tags_of(classifier((leaving, 2), (tagging, 1)), "May") == ()
    bare = [srcy.Tree.from_brackets(str(s.tree).replace("-SBJ", "")) for s in leaving]
    untagged = [srcy.Sentence(tree.words, tree=tree) for tree in bare]
    assert tags_of(classifier((untagged, 9), (tagging, 1)), "May") == ("TMP",)


def test_several_tags_come_in_their_commonest_order_and_without_indices():
    data = [came("May", "-PRD-TMP"), came("June", "-TMP-PRD-1"), came("July", "-TMP-PRD=2")]
    assert tags_of(classifier(data), "May") == ("TMP", "PRD")


def test_word_classes_carry_tags_over_to_unseen_words(tmp_path):
    times, places = ["May", "June", "noon", "dusk"], ["Oslo", "Rome", "town", "bed"]
    lines = [f"{word}\ttime" for word in [*times, "ab"]] + [f"{w}\tplace" for w in [*places, "cd"]]
    (path := tmp_path / "classes.tsv").write_text("\n".join(lines))
    data = [came(word, "-TMP") for word in times] + [came(word, "-LOC") for word in places]
    functions = classifier(data, word_classes=path)
    assert [tags_of(functions, word) for word in ("AB", "cd")] == [("TMP",), ("LOC",)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\tb\nword class\n", "classes.tsv:2: give a word and 1 to 3 classes"),
        ("".join(f"a\t{n}\n" for n in range(1024)), "over 1,023 classes"),
    ],
    ids=["spaces", "too many"],
)
def test_a_bad_file_of_word_classes_is_refused(tmp_path, text, message):
    (path := tmp_path / "classes.tsv").write_text(text)
    with pytest.raises(srcy.SrcyError, match=message):
        classifier(BRACKETS, word_classes=path)


def test_settings_that_could_have_no_effect_are_refused():
    with pytest.raises(srcy.SrcyError, match="training trees with function tags"):
        srcy.train("fast", CONLLU, functions=True)
    with pytest.raises(srcy.SrcyError, match="set functions=true"):
        srcy.train("fast", BRACKETS, word_classes="classes.tsv")


def test_fine_tuning_keeps_the_classifier_unless_it_is_asked_for_another(trained):
    parent, data = trained("fast", functions=True), [came("May", "-XYZ")]
    kept = srcy.train(None, data, init=parent, epochs=1)
    assert model_of(kept).functions is model_of(parent).functions
    new = srcy.train(None, data, init=parent, epochs=1, functions=True)
    assert tags_of(model_of(new).functions, "May") == ("XYZ",)


@pytest.mark.parametrize(
    "damage",
    [
        lambda settings, arrays: settings["labels"].append("XP"),
        lambda settings, arrays: settings["tags"].pop(),
        lambda settings, arrays: settings["classes"].reverse(),
        lambda settings, arrays: settings["classes"].clear(),
        lambda settings, arrays: settings["features"].append("uncle.word"),
        lambda settings, arrays: settings["features"].extend(["word"] * 128),
        lambda settings, arrays: settings["features"].append("left." * 300 + "word"),
        lambda settings, arrays: settings.update(labels="NP"),
        lambda settings, arrays: arrays.pop("functions.word_classes"),
        lambda settings, arrays: arrays.update({"functions.keys": arrays["functions.keys"][1:]}),
        lambda settings, arrays: arrays["functions.biases"].fill(2**31 - 1),
    ],
)
def test_a_damaged_classifier_is_refused_on_loading(trained, damage):
    data = file.to_bytes(model_of(trained("fast", functions=True)))
    header, arrays = container.unpack("model", data, "")
    damage(header["functions"], arrays)
    with pytest.raises(srcy.SrcyError, match="is not a valid model"):
        file.from_bytes(container.pack("model", header, arrays))
