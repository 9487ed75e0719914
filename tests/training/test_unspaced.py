import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import srcy
from srcy.errors import InputError
from srcy.formats.raw_text import running_text
from srcy.formats.reader import read
from srcy.metrics import score
from srcy.parser.segmenter import Segmenter
from srcy.training.tokenizer.crf import fit_chains
from srcy.training.tokenizer.run import train_tokenizer
from srcy.training.tokenizer.word_list import read_word_list
from tests.marked_text import chinese_model, mark, plain, treebank
from tests.parser.test_segmenter import PIECES, check, whole


def recut(marked, model):
    return mark(Segmenter(model).split(plain(marked)))


@pytest.mark.parametrize(
    "marked",
    [
        "他们·喜欢·米饭·。¦猫·吃·鱼·。 ¦我们·看·猫·。",
        "他们·吃·鱼·！¦猫·喜欢·米饭·？·！¦我们·看·熊猫·。",
        "我们·看·猫·。¦“·他们·吃·鱼·。·”¦“·猫·吃·鱼·！·”",
        "我们·看·www.example.com·他们·看·http://a.org/b·,·猫·看·a@b.org·熊猫·。",
    ],
)
def test_words_sentences_and_addresses_end_without_a_space(marked):
    assert recut(marked, chinese_model()) == marked


@given(st.lists(st.sampled_from([*PIECES, "我们", "熊", "猫", "。", "“", "の"]), max_size=60))
def test_any_text_keeps_its_characters(pieces):
    text = "".join(pieces)
    check(text, Segmenter(chinese_model()).split(text))


def test_a_stream_gives_the_same_words_across_windows():
    segmenter, text = Segmenter(chinese_model()), "他们喜欢熊猫我们吃米饭。" * 1000
    sentences = segmenter.split(text)
    assert {tuple(s.words) for s in sentences} == {
        ("他们", "喜欢", "熊猫", "我们", "吃", "米饭", "。")
    }
    pieces = [text[start : start + 701] for start in range(0, len(text), 701)]
    assert whole(segmenter.stream(pieces)) == whole(sentences)


def test_fine_tuning_adds_words_and_keeps_the_old_ones():
    model = train_tokenizer(treebank("老师·吃·苹果·。¦猫·看·老师·。") * 5, init=chinese_model())
    marked = "老师·喜欢·米饭·。¦熊猫·吃·苹果·。"
    assert recut(marked, model) == marked


def test_a_word_list_parts_words_that_the_treebank_lacks(tmp_path):
    random, letters = np.random.default_rng(0), map(chr, itertools.count(0x4E00))
    words = ["".join(itertools.islice(letters, size)) for size in random.integers(1, 4, 630)]
    with (tmp_path / "train.conllu").open("w", encoding="utf-8") as file:
        for start in range(0, 600, 6):
            forms = [*words[start : start + 6], "。"]
            print("# text =", "".join(forms), file=file)
            for i, word in enumerate(forms, 1):
                arc = "1\tdep" if i > 1 else "0\troot"
                print(f"{i}\t{word}\t_\tX\t_\t_\t{arc}\t_\tSpaceAfter=No", file=file)
            print(file=file)
    (tmp_path / "words").write_text("\n".join(words), encoding="utf-8")
    parser = srcy.train("fast", tmp_path / "train.conllu", epochs=1, word_list=tmp_path / "words")
    parser.save(tmp_path / "model")
    (sentence,) = srcy.load(tmp_path / "model")("".join(words[600:]))
    assert sentence.words == words[600:]


@pytest.mark.parametrize(("text", "fault"), [("猫 NOUN\n鱼 12 n\n", ":2"), ("\n", "no words")])
def test_a_bad_word_list_is_refused(tmp_path, text, fault):
    (tmp_path / "words").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=fault):
        read_word_list(tmp_path / "words")


def test_the_crfs_gradient_is_that_of_all_paths():
    weights = np.random.default_rng(0).standard_normal((8, 4), np.float32)
    rows, gold = [4, 5, 6, 7], (0, 2, 3, 1)  # begin, middle, end, single

    def counts(path):
        table = np.zeros((8, 4))
        np.add.at(table, ([*rows, 1, *path[:-1]], [*path, *path]), 1)
        return table

    paths = [
        counts(path)
        for path in itertools.product(range(4), repeat=4)
        if all(a % 2 != b // 2 for a, b in itertools.pairwise((1, *path, 0)))
    ]
    odds = np.exp([(table * weights).sum() for table in paths])
    expected = np.tensordot(odds / odds.sum(), paths, 1) - counts(gold)
    # With such large sums of squares, AdaGrad's step is the gradient.
    stepped, squares = weights.copy(), np.full((8, 4), 1e8, np.float32)
    hashes, tags = np.array([rows], np.uint32).T.copy(), np.array(gold, np.uint8)
    kept = np.ones(4, np.uint64)
    fit_chains(stepped, squares, hashes, tags, np.array([[0, 4]], np.int64), kept, 1e4, 1, 0)
    assert weights - stepped == pytest.approx(expected, abs=1e-4)


def test_chinese_scores(shared):
    train, gold = (list(read(shared / "data/ud/zh" / f"{n}.conllu.xz")) for n in ("train", "dev"))
    segmenter = Segmenter(train_tokenizer(train, language="zh"))
    scores = score(gold, segmenter.split(running_text(gold)), raw=True)
    assert scores["words"] > 93.5
    assert scores["sentences"] > 98
