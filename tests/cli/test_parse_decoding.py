import pytest

import srcy
from tests.reliability.files import MODEL, make
from tests.reliability.routes import conllu, rows

PARTIAL = conllu("1 Dogs _ _", "2 bark 1 acl", "3 . 2 _")


def test_beam_gives_the_trees_of_that_beam_in_python(parse_here, cli):
    words = "kite the red chases mugs from She in cat Oslo a sells".split()  # noqa: SIM905
    sentences = [words[start:] + words[:start] for start in range(len(words))]
    wide, greedy = (list(srcy.load(MODEL, beam=n).parse_many(sentences)) for n in (8, 1))
    assert wide != greedy
    srcy.write(wide, "wide.conllu")
    make({"a.tok": "\n".join(map(" ".join, sentences))})
    assert rows(parse_here("a.tok", "--beam", 8).out) == rows("".join(s.to_conllu() for s in wide))
    call = ("evaluate", "wide.conllu", "--model", MODEL, "--json")
    assert cli(*call, "--beam", 8).out != cli(*call).out
    assert parse_here("a.tok", "--beam", 0).code == parse_here("a.tok", "--beam", 10**6).code == 2


def test_keep_heads_completes_a_partly_annotated_file(parse_here):
    whole = conllu("1 Dogs 3 dep", "2 bark 1 dep", "3 . 0 root")
    make({"a.conllu": PARTIAL + whole + conllu("1 Dogs _ _", "2 bark _ _", "3 . _ _")})
    assert "--keep-heads" in parse_here("a.conllu").err
    assert parse_here("a.conllu", "--keep-heads", "-o", "b.conllu") == (0, "", "")
    partial, kept, free = srcy.read("b.conllu")
    assert (partial.heads, partial.deprels[:2]) == ([0, 1, 2], ["root", "acl"])
    assert partial.deprels[2] != "_"
    assert (kept.heads, kept.deprels, free.heads) == ([3, 1, 0], ["dep", "dep", "root"], [2, 0, 2])
    assert parse_here("a.conllu", "--keep-heads", "--layers", "tags").code == 2


@pytest.mark.parametrize(
    ("heads", "cause"), [("0 0 _", "both make a root"), ("2 1 _", "cycle"), ("_ 9 _", "of range")]
)
def test_heads_that_no_tree_has_are_named_or_skipped(parse_here, heads, cause):
    bad = conllu(*(f"{n} a {head} _" for n, head in enumerate(heads.split(), 1)))
    make({"a.conllu": bad + PARTIAL})
    assert parse_here("a.conllu", "--keep-heads").code == 1
    code, out, err = parse_here("a.conllu", "--keep-heads", "--on-error", "skip")
    assert (code, len(rows(out)), "a.conllu:" in err, cause in err) == (0, 3, True, True)


def test_a_wide_beam_lets_ctrl_c_through_within_a_batch(monkeypatch):
    def interrupted():
        raise KeyboardInterrupt

    monkeypatch.setattr("srcy.parser.annotator.stop_if_abandoned", interrupted)
    with pytest.raises(KeyboardInterrupt):
        srcy.load(MODEL, beam=1000).parse(["The", "cat", "and"] * 10)
