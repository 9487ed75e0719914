import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from srcy.errors import InputError
from srcy.formats.reader import read
from srcy.sentence import Sentence
from srcy.sentence.fields import forget_old_arcs
from srcy.tree import Tree


def block(*lines):
    """Spell out `1 Dogs 2 nsubj` as ten columns, and close the sentence."""
    row = "{}\t{}\t_\t_\t_\t_\t{}\t{}\t_\t_".format
    return "".join(f"{x if x[0] == '#' else row(*x.split())}\n" for x in lines) + "\n"


GOOD = block("# sent_id = a", "# text = Dogs bark", "1 Dogs 2 nsubj", "2 bark 0 root")
EXTRA = block(
    *("# text = We can't stay", "1 We 4 nsubj", "2-3 can't _ _", "2 ca 4 aux"),
    *("3 n't 4 advmod", "4 stay 0 root", "4.1 stay _ _"),
)


def test_columns_become_layers_and_blank_ones_are_none(read_text):
    first, second = read_text("a.conllu", GOOD * 2)
    assert (first.words, first.heads, first.deprels) == (
        ["Dogs", "bark"],
        [2, 0],
        ["nsubj", "root"],
    )
    assert (first.sent_id, first.text, first.upos, first.tree) == ("a", "Dogs bark", None, None)
    assert second._origin[1] == 6


def test_multiword_tokens_and_empty_nodes_come_back_in_place(read_text):
    (sentence,) = read_text("a.conllu", EXTRA)
    assert sentence.words == ["We", "ca", "n't", "stay"]
    assert sentence.tokens[1] == ("can't", 3, 8, ["ca", "n't"])
    assert sentence.to_conllu() == EXTRA


def test_empty_nodes_go_with_the_enhanced_graph(read_text):
    (sentence,) = read_text("a.conllu", EXTRA.replace("_\t_\n\n", "4:conj\t_\n\n"))
    forget_old_arcs([sentence])
    assert sentence.to_conllu() == EXTRA.replace("4.1\tstay" + "\t_" * 8 + "\n", "")


def test_comments_come_back_unchanged_and_a_hash_stays_a_word(read_text):
    comments = ["# newpar", "#", "# note = a = b", "#sent_id=7 ", "# constituency = Leeds"]
    text = block(*comments, "1 # 2 dep", "2 tags 0 root")
    (sentence,) = read_text("a.conllu", text)
    assert (sentence.words, sentence.comments, sentence.sent_id) == (["#", "tags"], comments, "7")
    assert sentence.to_conllu() == text


def test_attributes_overrule_the_comments_they_came_from(read_text):
    tree_comment = "# constituency = (ROOT (S (NP (-NONE- *)) (VB Go)))"
    text = block("# sent_id = a", tree_comment, "# text = Go", "1 Go 0 root")
    (sentence,) = read_text("a.conllu", text)
    assert str(sentence.tree) == "(S (VB Go))"
    assert sentence.to_conllu() == text
    sentence.sent_id, sentence.text, sentence.tree = "b", None, Tree("NN", (), 0, 1, "Go")
    expected = block("# sent_id = b", "# constituency = (TOP (NN Go))", "1 Go 0 root")
    assert sentence.to_conllu() == expected
    sentence.tree = None
    assert sentence.to_conllu() == block("# sent_id = b", "1 Go 0 root")


@pytest.mark.parametrize("word", ["12 500", "12\u00a0500", "form(s)", "-LRB-"])
def test_words_keep_their_spelling_in_rows_and_tree(read_text, word):
    sentence = Sentence([word], tree=Tree("X", word=word))
    (back,) = read_text("a.conllu", sentence.to_conllu())
    assert (back.words, back.tree) == ([word], sentence.tree)


def test_comments_before_a_blank_line_join_the_next_sentence(read_text):
    (sentence,) = read_text("a.conllu", "# newdoc\n\n" + GOOD)
    assert sentence.to_conllu() == "# newdoc\n" + GOOD


def test_conll_x_may_lack_its_last_two_columns(read_text):
    assert read_text("a.conll", GOOD.replace("\t_\t_\n", "\n")) == read_text("a.conllx", GOOD)


def test_several_roots_can_be_read(read_text):
    assert read_text("a.conllu", block("1 a 0 root", "2 b 0 root"))[0].heads == [0, 0]


def test_a_very_long_sentence_round_trips(read_text):
    sentence = Sentence(["figs", "and"] * 3000, heads=range(6000))
    assert read_text("a.conllu", sentence.to_conllu()) == [sentence]


@pytest.mark.parametrize(
    ("bad", "line", "cause"),
    [
        (block("1 Red 2 amod", "2 kites 1 nsubj", "3 fly 0 root"), 1, "cycle"),
        (block("# note", "1-2 ab _ _", "1 a 0 root", "2 b 2 dep"), 4, "its own head"),
        (block("1 a 0 root", "2 b 9 dep"), 2, "head 9, which is out of range"),
        (block("1 a 0 root", "2 b _ dep"), 2, "HEAD must be a number"),
        (block("1 a 0 root", "2 b 0_1 dep"), 2, "HEAD must be a number"),
        (block("1 a " + "9" * 5000 + " root"), 1, "HEAD must be a number"),
        (block("1 a 0 root", "3 b 1 dep"), 2, "word 2 is due"),
        (block("1 a 0 root", "1 b 0 root"), 2, "blank line"),
        (block("1 a 0 root", "# note", "1 b 0 root"), 2, "comment stands among the rows"),
        (block("1 a 0 root", "2-3 bc _ _", "2 b 1 dep"), 2, "multiword token 2-3"),
        (block("1-2 ab _ _", "1 a 0 root", "2-3 bc _ _", "2 b 1 x", "3 c 1 x"), 3, "token 2-3"),
        (block("0.1 a _ _"), 1, "only empty nodes"),
        (block("# sent_id = b"), 1, "no words"),
        (block("#", "# constituency = (S (X a) (X b))", "1 a 0 root"), 2, "tree has 2 words"),
        (block("1 a 0 root").replace("\t", " "), 1, "separated by spaces"),
        (block("1 a 0 root").replace("\t_", "", 1), 1, "has 9 columns"),
        (block("1 a 0 root").replace("_", "", 1), 1, "LEMMA is empty"),
        ("( (S (NP (NN Tea)) (VP (VBZ cools) (RB very) (RB fast))) )\n\n", 1, "bracketed trees"),
    ],
)
def test_a_bad_sentence_is_named_or_skipped_alone(read_text, bad, line, cause):
    with pytest.raises(InputError, match=rf"a\.conllu:{line + 5}: .*{cause}"):
        read_text("a.conllu", GOOD + bad + GOOD)
    errors = []
    assert len(read_text("a.conllu", GOOD + bad + GOOD, on_error=errors.append)) == 2
    assert len(errors) == 1


ANY_TEXT = st.text(st.characters(codec=None) | st.sampled_from("\t\n\r #\x85\u2028\ud800"))
CELL = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1).filter(
    lambda x: x != "_"
)


@given(st.lists(ANY_TEXT, min_size=1, max_size=4), ANY_TEXT)
def test_no_text_can_add_a_row_or_a_column(read_text, words, note):
    sentence = Sentence(words, lemmas=words, misc=words, text=note, sent_id=note, comments=[note])
    lines = sentence.to_conllu().splitlines()
    assert [line[0] for line in lines[:3]] == ["#"] * 3
    assert [line.count("\t") for line in lines[3:]] == [9] * len(words) + [0]
    assert len(read_text("a.conllu", sentence.to_conllu())[0].words) == len(words)


@given(st.data(), st.integers(1, 5))
def test_writing_then_reading_gives_the_sentence_back(read_text, data, size):
    column = st.lists(CELL, min_size=size, max_size=size)
    names = ("lemmas", "upos", "xpos", "feats", "deprels", "deps", "misc")
    layers = {name: data.draw(st.none() | column) for name in names}
    heads = [data.draw(st.integers(0, i)) for i in range(size)]
    sentence = Sentence(data.draw(column), heads=heads, **layers)
    assert read_text("a.conllu", sentence.to_conllu()) == [sentence]


@given(st.integers(0, len(EXTRA)), st.integers(0, 3), st.text("0159-._#\t\n ", max_size=3))
def test_a_damaged_file_gives_sentences_or_input_errors(read_text, at, cut, insert):
    text = EXTRA[:at] + insert + EXTRA[at + cut :]
    for sentence in read_text("a.conllu", text, on_error=lambda error: None):
        assert [word for token in sentence.tokens for word in token.words] == sentence.words


@pytest.mark.parametrize("treebank", ["ewt", "gum", "sequoia", "afribooms", "vtb"])
def test_real_treebanks_round_trip_byte_for_byte(shared, treebank):
    for path in (shared / "data" / treebank).glob("*.conllu.gz"):
        written = "".join(sentence.to_conllu() for sentence in read(path))
        same = written.encode() == gzip.decompress(path.read_bytes())
        assert same, path
