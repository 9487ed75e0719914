"""Runs against an installed srcy and an installed `triples`."""

import itertools

import pytest
import triples

import srcy

SUBJECTS = ["The old ferry", "Zoë", "A firm in São Paulo", "Two of our guests", "She", "Nobody"]
VERBS = ["carries", "didn't find", "has painted", "will sell", "can't explain", "photographed"]
OBJECTS = ["the mail", "a café’s sign", "it", "12 crates of figs (all ripe)", "what we left"]
ENDINGS = [" every day.", "! Why?", ", and the town that hired them loves the result 🚀."]
TEXTS = [
    f"{subject} {verb} {target}{ending}"
    for subject, verb, target, ending in itertools.product(SUBJECTS, VERBS, OBJECTS, ENDINGS)
] + ["", " \n", "Yes", "One paragraph\n\nThen they wrote another."]


@pytest.fixture(scope="module", params=["en-fast", "en-accurate"])
def parser(request):
    return srcy.load(request.param, layers=["tags", "dependencies", "constituents"])


def phrases_of(tree):
    nodes = [node for node in tree.walk() if node.children]
    parents = {id(child): i for i, node in enumerate(nodes) for child in node.children}
    return [(node.label, node.start, node.end, parents.get(id(node), -1)) for node in nodes]


def tree_of(sentence):
    tokens = [token.text for token in sentence.tokens for _ in token.words]
    words = zip(tokens, sentence.upos, sentence.heads, sentence.deprels, strict=True)
    return list(words), phrases_of(sentence.tree)


def triples_of(text, sentence):
    tokens = [token for token in sentence.tokens for _ in token.words]
    nouns = [range(n.start, n.end) for n in sentence.tree.walk() if n.label == "NP"]

    def argument(word, verb):
        words = min((n for n in nouns if word in n and verb not in n), key=len, default=[word])
        return text[tokens[words[0]].start : tokens[words[-1]].end]

    arcs = list(zip(sentence.heads, sentence.deprels, strict=True))
    return [
        (argument(subject, head - 1), tokens[head - 1].text, argument(target, head - 1))
        for target, (head, relation) in enumerate(arcs)
        if relation == "obj" and sentence.upos[head - 1] == "VERB"
        for subject, arc in enumerate(arcs)
        if arc == (head, "nsubj")
    ]


def test_it_finds_who_does_what_to_whom(parser):
    texts = ["The committee approved the new budget. It rained.", "", "Zoë wrote two books."]
    assert triples.extract(parser, texts) == [
        [("The committee", "approved", "the new budget")],
        [],
        [("Zoë", "wrote", "two books")],
    ]
    assert triples.extract(parser, []) == triples.trees(parser, []) == []


def test_the_trees_are_those_of_the_python_interface(parser):
    expected = [list(map(tree_of, sentences)) for sentences in parser.pipe(TEXTS)]
    assert triples.trees(parser, TEXTS) == expected


def test_the_triples_are_those_of_the_python_trees(parser):
    expected = [
        [triple for sentence in sentences for triple in triples_of(text, sentence)]
        for text, sentences in zip(TEXTS, parser.pipe(TEXTS), strict=True)
    ]
    assert sum(map(len, expected)) > len(TEXTS) / 2
    assert triples.extract(parser, TEXTS) == expected


def test_threads_do_not_change_the_result():
    parser = srcy.load("en-fast")
    texts = TEXTS * 6  # several chunks for each thread to take
    assert triples.extract(parser, texts, threads=3) == triples.extract(parser, texts)


def test_arrays_grow_for_text_of_very_short_words(parser):
    ((words, _),) = triples.trees(parser, ["a b c d"])[0]
    assert [token for token, *_ in words] == ["a", "b", "c", "d"]


def test_a_parser_without_a_needed_layer_is_an_error():
    with pytest.raises(ValueError, match="layer"):
        triples.extract(srcy.load("en-fast", layers=["tags"]), ["Dogs chase cats."], threads=2)
