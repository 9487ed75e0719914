"""The labeller from end to end, on a tiny encoder with random weights."""

import itertools
import string

import pytest

import srcy
from tests.small import BRACKETS, CONLLU
from tools.labeller import cli

REASON = "the labeller needs `pip install -r tools/labeller/requirements.txt`"
torch = pytest.importorskip("torch", reason=REASON)
transformers = pytest.importorskip("transformers", reason=REASON)

from tools.labeller import functions, training  # noqa: E402
from tools.labeller.chart import best_spans  # noqa: E402
from tools.labeller.model import WEIGHTS, Labeller  # noqa: E402

STRANDED = srcy.Sentence(
    ["What", "are", "you", "looking", "at", "?"],
    upos=["PRON", "AUX", "PRON", "VERB", "ADP", "PUNCT"],
    heads=[4, 4, 4, 0, 1, 4],
    deprels=["obl", "aux", "nsubj", "root", "case", "punct"],
)


def run(*arguments):
    cli.main(list(map(str, arguments)))


@pytest.fixture(scope="module", autouse=True)
def _one_thread():
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    words = {w for path in (CONLLU, BRACKETS) for s in srcy.read(path) for w in s.words}
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    pieces += sorted({*map(str.lower, words), *string.ascii_lowercase, *string.punctuation})
    pieces += ["##" + letter for letter in string.ascii_lowercase]
    transformers.BertTokenizer(dict(zip(pieces, itertools.count()))).save_pretrained(folder)
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=48,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=48,
        hidden_dropout_prob=0,
    )
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def labeller(encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("labeller")
    srcy.write([STRANDED], stranded := folder / "stranded.conllu")
    settings = ["--encoder", encoder, "--epochs", 150, "--learning-rate", 0.01]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(training, "HEAD_LEARNING_RATE", 0.01)
        run("train", CONLLU, BRACKETS, f"{stranded}:3", *settings, "-o", folder / "model")
    return folder / "model"


def test_it_learns_every_layer_by_heart(labeller, capsys):
    run("score", labeller, CONLLU, BRACKETS)
    lines = [line.split(": ")[1] for line in capsys.readouterr().out.splitlines()]
    arcs, brackets = (dict(s.rsplit(" ", 1) for s in line.split(", ")) for line in lines)
    assert all(float(arcs[name]) > 90 for name in ("upos", "xpos", "feats", "las")), arcs
    assert float(brackets["f1"]) > 90


def test_text_gets_both_trees_with_crossing_arcs_and_trains_a_parser(labeller, tmp_path):
    text = "What are you looking at?\n\nThank you!\n\nWhat are you\nlooking at?\n\nDogs bark."
    (tmp_path / "in.txt").write_text(text, "utf-8-sig", newline="\r\n")
    (tmp_path / "dev.tok").write_text("thank you .\n")
    out = tmp_path / "out"
    run("label", labeller, tmp_path / "in.txt", "--exclude", tmp_path / "dev.tok", "-o", out)
    question, last = srcy.read(out)
    assert (question.heads, question.deprels) == (STRANDED.heads, STRANDED.deprels)
    assert last.words == last.tree.words == ["Dogs", "bark", "."]
    parser = srcy.train("fast", out, epochs=1, hidden=8, affix_buckets=64)
    assert {"tags", "dependencies", "constituents"} <= set(parser.layers)


def test_a_treebank_keeps_its_own_layers(labeller, tmp_path):
    odd = srcy.Sentence(["Dogs", "bark"], upos=["X", "X"], heads=[0, 1], deprels=["root", "flat"])
    srcy.write([odd], tmp_path / "odd.conllu")
    run("label", labeller, tmp_path / "odd.conllu", "-o", tmp_path / "out")
    (both,) = srcy.read(tmp_path / "out")
    assert (both.upos, both.heads, both.deprels) == (odd.upos, odd.heads, odd.deprels)
    assert both.tree.words == odd.words


def test_a_sentence_without_a_stop_gets_the_tree_that_it_has_with_one(labeller, monkeypatch):
    fill = Labeller._fill

    def fill_badly_without_a_stop(self, sentences):
        fill(self, sentences)
        for sentence in (s for s in sentences if s.words[-1] != "."):
            sentence.tree.label = "WRONG"

    monkeypatch.setattr(Labeller, "_fill", fill_badly_without_a_stop)
    (sentence,) = Labeller.load(labeller).label([["Dogs", "bark"]])
    assert [(p.label, p.words) for p in sentence.tree.constituents()] == [
        ("S", ["Dogs", "bark"]),
        ("NP", ["Dogs"]),
        ("VP", ["bark"]),
    ]


def test_function_tags_are_learned_and_replace_any_that_were_there(encoder, monkeypatch):
    monkeypatch.setattr(functions, "EPOCHS", 100)
    gold, spoiled = list(srcy.read(BRACKETS)), list(srcy.read(BRACKETS))
    for phrase in (phrase for sentence in spoiled for phrase in sentence.tree.constituents()):
        phrase.label = phrase.label.partition("-")[0] + "-XYZ"
    functions.FunctionTagger(str(encoder), gold).tag(spoiled)
    assert [str(s.tree) for s in spoiled] == [str(s.tree) for s in gold]


def test_words_beyond_the_encoders_positions_are_labelled(labeller):
    words = ["xq" * 20] * 148 + ["\u200b", "[SEP]"]
    (sentence,) = Labeller.load(labeller).label([words])
    assert sentence.tree.words == words and sentence.heads.count(0) == 1


def test_sentences_are_batched_by_their_pieces_within_a_number_of_words(labeller):
    plain, split = ["dogs", "bark"], ["xqxqxq", "xqxqxq"]
    sentences = [srcy.Sentence(words) for words in (plain, split, plain * 2, plain, split)]
    batches = Labeller.load(labeller).batcher.batches(sentences, 5)
    assert [[s.words for s in b] for b in batches] == [[plain] * 2, [plain * 2], [split] * 2]


def test_labelling_resumes_at_the_missing_part(labeller, tmp_path, monkeypatch):
    monkeypatch.setattr(cli, "PART_SENTENCES", 3)
    run("label", labeller, CONLLU, "-o", tmp_path)
    first, second, *_ = sorted(tmp_path.glob("part-*"))
    first.write_bytes(b"done")
    whole = second.read_bytes()
    second.unlink()
    run("label", labeller, CONLLU, "-o", tmp_path)
    assert (first.read_bytes(), second.read_bytes()) == (b"done", whole)
    with pytest.raises(SystemExit, match="a run with other inputs"):
        run("label", labeller, BRACKETS, "-o", tmp_path)


@pytest.mark.skipif(torch.cuda.is_available(), reason="a GPU sums gradients in any order")
def test_a_resumed_run_ends_as_an_unbroken_one(encoder, tmp_path, monkeypatch):
    command = ["train", CONLLU, BRACKETS, "--encoder", encoder, "--epochs", 5, "-o"]
    run(*command, tmp_path / "unbroken")
    save, steps = training.save_whole, []

    def save_and_stop(state, path):
        save(state, path)
        steps.append(state[-1])
        if len(steps) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(training, "save_whole", save_and_stop)
    with pytest.raises(SystemExit, match="repeat the command"):
        run(*command, tmp_path / "resumed")
    with pytest.raises(SystemExit, match="a run with other seed"):
        run(*command, tmp_path / "resumed", "--seed", 1)
    run(*command, tmp_path / "resumed")
    assert steps == list(range(1, len(steps) + 1))
    a, b = (torch.load(tmp_path / name / WEIGHTS) for name in ("unbroken", "resumed"))
    assert all(torch.equal(a[name], b[name]) for name in a)


@pytest.mark.parametrize("treebank", [CONLLU, BRACKETS])
def test_one_kind_of_treebank_gives_that_kind_of_tree(encoder, tmp_path, treebank):
    run("train", treebank, "--encoder", encoder, "--epochs", 1, "-o", tmp_path)
    (sentence,) = Labeller.load(tmp_path).label([["Hello"]])
    assert (sentence.heads == [0], sentence.tree is None) == (treebank == CONLLU,) * 2
    assert sentence.xpos


def test_bad_input_is_one_line_that_names_the_cause(labeller, tmp_path):
    (tmp_path / "words.tok").write_text("no tags\n")
    (tmp_path / "latin.txt").write_bytes("café au lait".encode("latin-1"))
    out = tmp_path / "out"
    for arguments, message in [
        (["train", tmp_path / "words.tok", "-o", out], "words.tok is not a treebank"),
        (["train", CONLLU, "-o", tmp_path], "holds other files"),
        (["score", tmp_path, CONLLU], "holds no finished labeller"),
        (["label", labeller, tmp_path / "missing.txt", "-o", out], "missing.txt"),
        (["label", labeller, tmp_path / "latin.txt", "-o", out], "latin.txt cannot be read as"),
    ]:
        with pytest.raises(SystemExit, match=message):
            run(*arguments)


def test_cky_finds_the_best_spans_of_each_padded_sentence():
    def best(gain, first, last):
        halves = (best(gain, first, k) + best(gain, k + 1, last) for k in range(first, last))
        return max(gain[first][last], 0) + max(halves, default=0)

    scores = torch.randn(12, 6, 6, 3, generator=torch.Generator().manual_seed(0))
    lengths = [1, 2, 3, 4, 5, 6] * 2
    for table, length, spans in zip(scores, lengths, best_spans(scores, lengths), strict=True):
        gain = (table[..., 1:].amax(-1) - table[..., 0]).tolist()
        total = sum(table[a, b - 1, label] - table[a, b - 1, 0] for (a, b), label in spans.items())
        expected = best(gain, 0, length - 1) + min(gain[0][length - 1], 0)
        assert float(total) == pytest.approx(expected, abs=1e-5)
