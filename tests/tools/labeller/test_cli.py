"""The labeller from end to end, on a tiny encoder with random weights."""

import itertools
import string

import pytest

import srcy
from tests.small import BRACKETS, CONLLU
from tools.labeller import cli
from tools.labeller.inventory import Example, Treebank
from tools.labeller.sources import from_tokens

REASON = "the labeller needs `pip install -r tools/labeller/requirements.txt`"
torch = pytest.importorskip("torch", reason=REASON)
transformers = pytest.importorskip("transformers", reason=REASON)

from tools.labeller import integers, training  # noqa: E402
from tools.labeller.chart import best_spans  # noqa: E402
from tools.labeller.model import WEIGHTS, Labeller  # noqa: E402

STRANDED = srcy.Sentence(
    ["What", "are", "you", "looking", "at", "?"],
    upos=["PRON", "AUX", "PRON", "VERB", "ADP", "PUNCT"],
    heads=[4, 4, 4, 0, 1, 4],
    deprels=["obl", "aux", "nsubj", "root", "case", "punct"],
    misc=["_", "_", "NER=B-PER", "_", "_", "_"],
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
    srcy.write(
        [STRANDED, srcy.Sentence(["Dogs", "bark", "."], upos=["NOUN", "VERB", "PUNCT"])],
        stranded := folder / "stranded.conllu",
    )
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
    assert all(float(brackets[name]) > 90 for name in ("f1", "functions")), brackets


def test_text_gets_both_trees_with_crossing_arcs_and_trains_a_parser(labeller, tmp_path):
    text = "What are you looking at?\n\nThank you!\n\nWhat are you\nlooking at?\n\nDogs bark."
    (tmp_path / "in.txt").write_text(text, "utf-8-sig", newline="\r\n")
    (tmp_path / "dev.tok").write_text("thank you .\n")
    out = tmp_path / "out"
    run("label", labeller, tmp_path / "in.txt", "--exclude", tmp_path / "dev.tok", "-o", out)
    question, last = srcy.read(out)
    assert (question.heads, question.deprels) == (STRANDED.heads, STRANDED.deprels)
    assert (question.misc, last.misc) == (STRANDED.misc, None)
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


def test_each_treebank_has_its_conventions_and_the_labeller_decides_on_multiword_tokens(
    encoder, tmp_path, monkeypatch
):
    def sentence(verb, words, tag):
        made = from_tokens([(verb, [verb]), ("des", words), ("kites", ["kites"])])
        made.upos = ["VERB", *["ADP", "DET"][-len(words) :], "NOUN"]
        made.xpos = tag and [tag] * len(made.words)
        made.heads = [0, *[len(made.words)] * len(words), 1]
        made.deprels = ["root", *["case", "det"][-len(words) :], "obj" if tag == "A" else "obl"]
        return made

    sets = {
        name: [sentence("sell", ["des"], tag), sentence("bark", ["de", "les"], tag)]
        for name, tag in {"fr/a": "A", "fr/b": "B", "it/c": None}.items()
    }
    monkeypatch.setattr(training, "HEAD_LEARNING_RATE", 0.01)
    treebanks = [Treebank(sentences, 2, name) for name, sentences in sets.items()]
    training.train(treebanks, training.Settings(str(encoder), 150, 100, 0.01, 0), tmp_path)
    labeller, tokens = Labeller.load(tmp_path), [[v, "des", "kites"] for v in ("sell", "bark")]

    def split(token, chances):
        return ["de", "les"] if chances[1] > 0.5 else [token]

    for name, expected in sets.items():
        assert labeller.label(list(map(srcy.Sentence, tokens)), name, split) == expected


def test_int8_layers_give_the_states_and_gradients_of_the_encoders_own(encoder):
    model = transformers.AutoModel.from_pretrained(encoder).eval()
    pieces = torch.randint(5, 60, (6, 9), generator=torch.Generator().manual_seed(0))
    mask = (torch.arange(9) < torch.arange(4, 10)[:, None]).long()
    weights = [p for p in model.encoder.parameters() if p.dim() == 2]
    with torch.no_grad():
        for weight in weights:
            weight *= 8  # so that the products, and not the residual, make the states
    sizes = integers.calibrated_sizes(model, pieces, mask)
    direction = torch.randn(int(mask.sum()), 48, generator=torch.Generator().manual_seed(1))

    def results(states):
        states = states[mask.bool()]
        return [states, *torch.autograd.grad((states * direction).sum(), weights)]

    with torch.compiler.set_stance("force_eager"):
        found = results(integers.Layers(model, sizes)(model.embeddings(pieces), mask))
        with torch.no_grad():
            labelling = integers.Layers(model, sizes)(model.embeddings(pieces), mask)[mask.bool()]
    expected = results(model(pieces, mask)[0])
    for a, b in zip([labelling, *found], [expected[0], *expected], strict=True):
        assert (a - b).norm() < 0.06 * b.norm()


def test_words_beyond_the_encoders_positions_are_labelled(labeller):
    words = ["xq" * 20] * 148 + ["\u200b", "[SEP]"]
    (sentence,) = Labeller.load(labeller).label([srcy.Sentence(words)])
    assert sentence.tree.words == words and sentence.heads.count(0) == 1


def test_sentences_are_batched_by_their_pieces_within_a_number_of_words(labeller):
    plain, split = ["dogs", "bark"], ["xqxqxq", "xqxqxq"]
    sentences = [srcy.Sentence(words) for words in (plain, split, plain * 2, plain, split)]
    batches = Labeller.load(labeller).batcher.batches(list(map(Example, sentences)), 5)
    assert list(batches) == [[0, 3], [2], [1], [4]]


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
    (sentence,) = Labeller.load(tmp_path).label([srcy.Sentence(["Hello"])])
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
        (["label", labeller, tmp_path / "latin.txt", "-o", out], "latin.txt:1: byte 0xe9"),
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
