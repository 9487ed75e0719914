import io
import pickle
import random
import subprocess
import sys

import numpy as np
import pytest

import srcy
from srcy import Sentence, SrcyError
from srcy.grammar.dependencies import enhanced_arcs
from srcy.model.enhancement import N_WEIGHTS, Enhancement
from srcy.parser import annotator_of
from srcy.sentence._to_batch import batch_with_trees
from srcy.training.enhancement import Graphs
from tests import entities

TRIPLES = "{}=verb >/nsubj(:xsubj)?/ {}=subject >obj {}=object"
RELATIONS = "nsubj nsubj:pass obj conj conj cc xcomp acl:relcl obl case fixed aux:pass advmod"


def learned(sentences):
    graphs = Graphs()
    for sentence in sentences:
        graphs.add(sentence)
    return graphs.enhancement(None, 0)


def graphs_of(enhancement, sentences):
    return enhancement.enhancer().enhance(batch_with_trees(sentences))


def without_deps():
    sentences = entities.treebank()
    for sentence in sentences:
        sentence.deps = None
    return sentences


def test_a_parser_gives_deps_only_when_it_is_asked(tmp_path):
    entities.parser().save(tmp_path / "my.srcy")
    parser = srcy.load(tmp_path / "my.srcy", layers=["tags", "lemmas", "dependencies", "enhanced"])
    for gold in entities.treebank():
        assert parser(gold.text)[0].deps == parser.parse(gold.words).deps == gold.deps
        assert entities.parser().parse(gold).deps is None
    with pytest.raises(SrcyError, match="add the layer tags and lemmas"):
        entities.with_layers("dependencies", "enhanced")


def test_without_deps_to_learn_from_the_guidelines_decide():
    expected = [sentence.deps for sentence in entities.treebank()]
    expected[4][0] = "3:nsubj:pass|5:nsubj:pass"  # only DEPS tells "refused" from a participle
    assert graphs_of(learned(without_deps() * 3), without_deps()) == expected


def test_deps_follow_given_arcs_and_other_trees():
    parser = entities.with_graphs()
    assert parser.parse(["Dogs", "bark"], arcs={1: (1, "new")}).deps == ["0:root", "1:new"]
    for sentence, _ in parser.k_best(["Dogs", "bark"], 3):
        assert [enhanced_arcs(cell)[0][0] for cell in sentence.deps] == sentence.heads


def random_tree(size, chance):
    order = chance.sample(range(1, size + 1), size)
    heads = {word: chance.choice(order[:i]) if i else 0 for i, word in enumerate(order)}
    return Sentence(
        ["that"] * size,
        lemmas=["that"] * size,
        upos=chance.choices(["PRON", "VERB", "ADV"], k=size),
        heads=[heads[word] for word in range(1, size + 1)],
        deprels=[chance.choice(RELATIONS.split()) if heads[w + 1] else "root" for w in range(size)],
    )


@pytest.mark.parametrize("least", [-9, 1])
def test_any_tree_and_weights_give_a_sorted_connected_graph(least):
    chance = random.Random(0)
    weights = np.random.default_rng(0).integers(least, 10, N_WEIGHTS, np.int8)
    sentences = [random_tree(chance.randint(1, 14), chance) for _ in range(400)]
    enhancement = Enhancement({"weights": weights, "keys": np.empty(0, np.int64)}, [])
    for deps in graphs_of(enhancement, sentences):
        heads = [[head for head, _ in enhanced_arcs(cell)] for cell in deps]
        assert all(
            parents == sorted(set(parents)) and word not in parents
            for word, parents in enumerate(heads, 1)
        )
        reached = {0}
        for _ in heads:
            reached |= {word for word, parents in enumerate(heads, 1) if reached & set(parents)}
        assert len(reached) == len(deps) + 1


def test_a_long_coordination_adds_a_bounded_number_of_arcs():
    size = 4000
    heads = [size + 1, *[1] * (size - 1), 0, *[size + 1] * (size - 1)]
    deprels = ["nsubj", *["conj"] * (size - 1), "root", *["conj"] * (size - 1)]
    sentence = Sentence(["a"] * 2 * size, heads=heads, deprels=deprels)
    (deps,) = graphs_of(learned(without_deps()), [sentence])
    assert 4 * size < sum(cell.count("|") + 1 for cell in deps) < 200 * size


def test_the_graph_of_gold_trees_scores_as_udeval_says(shared):
    udeval = pytest.importorskip("udtools.udeval")
    gold, found = (list(srcy.read(shared / "data/ewt/dev.conllu.gz"))[:900] for _ in range(2))
    enhancement = learned(srcy.read(shared / "data/gum/train.conllu.gz"))
    for sentence, deps in zip(found, graphs_of(enhancement, found), strict=True):
        sentence.deps = deps
    files = (io.StringIO("".join(s.to_conllu() for s in side)) for side in (gold, found))
    official = udeval.evaluate(*(udeval.load_conllu(file, "", {}) for file in files))["ELAS"]
    assert srcy.score(gold, found)["elas"] == pytest.approx(100 * official.f1)
    assert official.f1 > 0.97


def test_both_layers_pass_the_official_validator(tmp_path):
    pytest.importorskip("udtools")
    parser = entities.with_graphs()
    srcy.write([parser.parse(s.words) for s in entities.treebank()], path := tmp_path / "a.conllu")
    program = "import sys; from udtools.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", program, "--lang", "ud", "--level", "2", path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def found(pattern, sentences):
    pattern = pickle.loads(pickle.dumps(srcy.semgrex(pattern, enhanced=True)))
    return [
        " ".join(match.sentence.words[match[name]] for name in pattern.names)
        for match in pattern.finditer(sentences)
    ]


def test_semgrex_finds_the_triples_that_the_basic_tree_hides():
    assert found(TRIPLES, entities.treebank()) == [
        *("bought Ann Acme", "sold Ann Acme", "sell Ann firm", "founded Ann firm"),
        *("sued Ann Acme", "sued Ann Globex", "sued Bob Acme", "sued Bob Globex"),
    ]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("{$}=a", "collapsed"),
        ("{word:firm} < {}=a", "founded collapsed"),
        ("{word:firm} <++obj {}=a", "founded"),
        ("{word:firm} <--obj {}=a", ""),
        ("{word:firm} >-- {}=a", "The"),
        ("{word:firm} <> {}=a", "The that founded collapsed"),
        ("{word:founded} >> {}=a", "The firm that Ann founded"),
        ("{word:collapsed} 3>> {}=a", "firm Ann"),
        ("{word:collapsed} >>ref {}=a", "that"),
        ("{word:Ann} << {}=a", "firm founded collapsed"),
        ("{word:Ann} 1,2<< {}=a", "firm founded"),
        ("{word:Ann} $-- {}=a", "firm"),
        ("{word:Ann} . {}=a", "founded"),
        ("{word:collapsed} .. {}=a", ""),
        ("{word:founded} >obj=a {}", "firm"),
        ("{deprel:obj}=a !<obj {}", "that"),
    ],
)
def test_each_relation_follows_the_graph_through_its_cycle(pattern, expected):
    assert found(pattern, entities.treebank()[2]) == expected.split()


def test_a_word_under_an_empty_node_keeps_its_basic_arc_and_a_bad_head_is_an_error():
    gapped = Sentence(["a", "b"], heads=[0, 1], deprels=["root", "x"], deps=["0:root", "1.1:obj"])
    assert found("{} >x {}=a", gapped) == ["b"]
    with pytest.raises(SrcyError, match="a head in DEPS"):
        found("{}=a", Sentence(["a"], deps=["2:x"]))
    with pytest.raises(SrcyError, match="the layer `enhanced`"):
        found("{}=a", Sentence(["a"]))


def test_the_command_searches_text_and_treebanks_with_deps_or_without(cli, tmp_path):
    entities.parser().save(model := tmp_path / "my.srcy")
    search = "search", "--enhanced", "--semgrex", TRIPLES, "--count", "--model"
    srcy.write(entities.treebank(), tmp_path / "with.conllu")
    srcy.write(without_deps(), tmp_path / "without.conllu")
    text = "\n".join(sentence.text for sentence in entities.treebank())
    assert cli(*search, "no-model", tmp_path / "with.conllu") == (0, "5\n", "")
    assert cli(*search, model, "--from", "tokens", stdin=text) == (0, "5\n", "")
    assert cli(*search, model, "--from", "lines", stdin=text) == (0, "5\n", "")
    _, count, warning = cli(*search, model, tmp_path / "without.conllu")
    assert (count, "lacks enhanced" in warning) == ("5\n", True)
    assert cli("search", "--enhanced", "--tregex", "NP").code == 2


def test_heads_that_make_no_tree_are_refused():
    with pytest.raises(SrcyError, match="cycle"):
        annotator_of(entities.with_graphs()).enhance([Sentence(["a", "b"], heads=[2, 1])])
