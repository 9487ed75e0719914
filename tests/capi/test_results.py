"""What the Cython interface gives is what the Python one does."""

import itertools
import random

import pytest

import srcy
from srcy._core.workspace import BATCH_LIMITS, Stage
from srcy.capi import WorkspaceOwner
from srcy.model.model import Model
from srcy.parser.annotator import Annotator
from srcy.training.tokenizer.run import train_tokenizer
from tests.capi import binding
from tests.capi.binding import ARRAYS, TOKENS, Output, Status, results, texts_call, words_call
from tests.marked_text import treebank
from tests.small import BRACKETS, CONLLU, small_corpus, untrained

TEXTS = [
    "Dogs bark. The cat didn't care.",
    "",
    "  \U0001f680 lifts (off)  now\r\nin São Paulo",
    " \t\n\u200b",
    "Yes\n\nA NUL\0 is no end.",
]
COLUMNS = {"upos": binding.UPOS, "xpos": binding.XPOS, "deprels": binding.DEPRELS}


def described(owner, found):
    """Each sentence as a dict of names, with only the layers that were asked for."""
    names = {column: binding.names(owner, inventory) for column, inventory in COLUMNS.items()}
    labels, spellings = binding.names(owner, binding.PHRASE_LABELS), bytes(found["spellings"])
    sentences = []
    for item, start, end, first, last in found["sentences"]:
        words = [spellings[slice(*form)].decode() for form in found["forms"][start:end]]
        sentence = {"item": item, "words": words}
        if "heads" in found:
            sentence["heads"] = found["heads"][start:end]
        for column in COLUMNS.keys() & found.keys():
            sentence[column] = [names[column][id] for id in found[column][start:end]]
        if "phrases" in found:
            sentence["phrases"] = [
                (labels[id], *rest) for id, *rest in found["phrases"][first:last]
            ]
        sentences.append(sentence)
    return sentences


def expected(item, sentence, wanted=ARRAYS):
    nodes = [node for node in sentence.tree.walk() if node.children] if sentence.tree else []
    parents = {id(child): i for i, node in enumerate(nodes) for child in node.children}
    layers = {name: getattr(sentence, name) or [] for name in ("heads", *COLUMNS)}
    layers["phrases"] = [(n.label, n.start, n.end, parents.get(id(n), -1)) for n in nodes]
    return {"item": item, "words": sentence.words} | {k: layers[k] for k in wanted if k in layers}


def check_words(parser, owner, sentences, wanted=ARRAYS):
    found = described(owner, results(words_call(owner, sentences), wanted))
    assert found == [expected(i, s, wanted) for i, s in enumerate(parser.parse_many(sentences))]


def check_texts(parser, owner, texts, wanted=ARRAYS):
    found = results(texts_call(owner, texts), wanted)
    sentences = [(i, s) for i, group in enumerate(parser.pipe(texts)) for s in group]
    assert described(owner, found) == [expected(i, s, wanted) for i, s in sentences]
    # Where each character starts, in bytes.
    places = [0, *itertools.accumulate(len(c.encode()) for c in "".join(texts))]
    starts = [0, *itertools.accumulate(map(len, texts))]
    assert found["offsets"] == [
        [places[starts[i] + token.start], places[starts[i] + token.end]]
        for i, sentence in sentences
        for token in sentence.tokens
        for _ in token.words
    ]


def test_texts_give_the_sentences_offsets_and_trees_of_pipe(parser, owner):
    check_texts(parser, owner, TEXTS)


def test_words_give_the_trees_of_parse_many_and_empty_sentences_keep_their_place(parser, owner):
    sentences = [[], ["Dogs", "bark"], [], [], ["12 500", "", "(", "Zoë", "a\0b"], ["Yes"], []]
    check_words(parser, owner, sentences)


def test_given_words_may_lie_anywhere_in_the_buffer(parser, owner):
    spans = [[7, 11], [1, 5], [7, 11]]
    arguments = b"\xffbark\xff Dogs", 11, binding.integers(spans), 3, binding.integers([2, 3]), 2
    found = results(lambda out: binding.parse_words(binding.workspace_of(owner), *arguments, out))
    assert found["offsets"] == spans
    parsed = parser.parse_many([["Dogs", "bark"], ["Dogs"]])
    assert described(owner, found) == list(itertools.starmap(expected, enumerate(parsed)))


@pytest.mark.parametrize("preset", ["zhou-flat", "kuncoro-lstm", "accurate"])
def test_other_presets_give_their_python_trees_with_any_weights(preset):
    parser = srcy.Parser(untrained(small_corpus(preset), spread=1))
    wanted = [*TOKENS, "xpos"]
    wanted += ["heads", "deprels"] if "dependencies" in parser.layers else []
    wanted += ["phrases"] if "constituents" in parser.layers else []
    sentences = [s.words for path in (CONLLU, BRACKETS) for s in srcy.read(path)]
    with WorkspaceOwner(parser) as owner:
        check_words(parser, owner, sentences, wanted)


def test_the_words_of_a_token_need_not_be_in_the_text():
    small = untrained(small_corpus("fast"))
    tokenizer = train_tokenizer(treebank("Le prix du=de+le pain monte·. ¦Il vend du=de+le thé·."))
    parser = srcy.Parser(Model(small.config, small.vocabulary, small.parameters, tokenizer))
    with WorkspaceOwner(parser) as owner:
        found = results(texts_call(owner, ["thé du pain"]))
        assert described(owner, found)[0]["words"] == ["thé", "de", "le", "pain"]
        assert found["offsets"] == [[0, 4], [5, 7], [5, 7], [8, 12]]
        check_texts(parser, owner, ["Il vend du pain. Le prix du thé monte."])


def test_a_large_call_is_cut_into_the_batches_of_the_python_interface(parser, owner, monkeypatch):
    n_sentences, n_words = BATCH_LIMITS
    pick = random.Random(0)
    words = [word for sentence in srcy.read(CONLLU) for word in sentence.words]
    short = [pick.choices(words, k=pick.randrange(4)) for _ in range(n_sentences + 9)]
    long = [pick.choices(words, k=n_words // 20) for _ in range(22)]
    lines = [" ".join(sentence) for sentence in short]
    texts = [*lines[:9], "\n\n".join(lines * 2), *lines, *map(" ".join, long), "Bye"]

    ours, pythons, run = [], [], Annotator.run

    def observe(step, n_words):
        if step == Stage.EMBEDDED:
            ours.append(n_words)

    def spy(self, batch, **options):
        pythons.extend([batch.n_words] * bool(batch.n_words))
        return run(self, batch, **options)

    owner._session.call.worker.work.observer = observe
    monkeypatch.setattr(Annotator, "run", spy)
    for check, items in ((check_words, [*short, *long, ["Bye"]]), (check_texts, texts)):
        ours.clear()
        pythons.clear()
        check(parser, owner, items)
        assert len(pythons) > 2
        assert ours == pythons * 2  # one call to count, and one to fill


@pytest.mark.parametrize(
    "text",
    [
        "Zoë didn't see the café’s 🚀. It left. " * 6500,
        "A paragraph — of sorts\n\n" * 6000,
        "é" * 150_000 + " Done.",
        "Wait" + "\u2003" * 100_000 + "for it",
    ],
    ids=["one paragraph", "many paragraphs", "no space", "a long gap"],
)
def test_a_text_of_many_windows_is_split_as_a_whole(parser, owner, text):
    check_texts(srcy.Parser(parser._model, []), owner, ["x", text], TOKENS)


@pytest.mark.parametrize("name", ARRAYS)
def test_any_array_can_be_asked_for_alone(owner, name):
    call = texts_call(owner, TEXTS)
    whole = results(call)[name]
    if name == "sentences":
        whole = [[*sentence[:3], 0, 0] for sentence in whole]
    assert results(call, [name]) == {name: whole}


def test_with_no_arrays_a_call_only_counts(owner):
    out = Output([])
    assert texts_call(owner, ["Zoë didn't. Go."])(out) == Status.OK
    assert out.counts() == {"sentence": 2, "word": 6, "spelling": 14, "phrase": 0}


def test_empty_input_needs_no_pointers(owner):
    workspace, out = binding.workspace_of(owner), Output()
    assert binding.parse_texts(workspace, None, 0, None, 0, out) == Status.OK
    assert binding.parse_words(workspace, None, 0, None, 0, None, 0, out) == Status.OK
    assert binding.parse_texts(workspace, None, 0, binding.integers([0, 0]), 1, out) == Status.OK
    assert not any(out.counts().values())
    assert out.untouched()


def test_names_and_ids_are_inverse_and_out_of_range_gives_nothing(owner):
    workspace = binding.workspace_of(owner)
    for inventory, member in enumerate(["VERB", "VBZ", "nsubj", "NP"]):
        names = binding.names(owner, inventory)
        assert member in names
        assert "" not in names
        ids = [binding.id_of(workspace, inventory, name.encode()) for name in names]
        assert ids == list(range(len(names)))
        for id in (-1, -(2**31), len(names), 2**31 - 1):
            assert binding.name_of(workspace, inventory, id) is None
        for name in (b"", b"no such name", None):
            assert binding.id_of(workspace, inventory, name) == -1
    for pointer, inventory in ((None, binding.UPOS), (workspace, 5), (workspace, -1)):
        assert binding.name_of(pointer, inventory, 0) is None
        assert binding.id_of(pointer, inventory, b"VERB") == -1
