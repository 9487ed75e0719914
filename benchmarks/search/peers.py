"""Times srcy's matcher beside pytregex, spaCy's DependencyMatcher and treesearch-ud.

    python -m benchmarks.search.peers TREES.mrg TREEBANK.conllu [--treesearch PYTHON]

Each tool has the trees in memory, compiles every pattern off the clock, and then lists the nodes
of its matches. The tools must find the same number of distinct nodes. treesearch-ud needs Python
3.12, so it runs in the interpreter that is given.
"""

import argparse
import json
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import srcy
from benchmarks.report import publish, table
from srcy.cli.machine import describe_machine
from srcy.grammar.labels import base_label

# Written in what pytregex supports.
TREGEX = (
    "@NP < (@NP $+ @PP)",
    "@VP << /^NN/",
    "@S !< @NP",
    "DT . JJ",
    "@VP <+(@VP) VBN",
    "@SBAR < (/^WH/ $+ @S) > @NP",
    "@VP < (/^VB/ $. (@NP $. @NP))",
)
# Each in Semgrex; as spaCy's first node and then its (from, operator, node); and in treesearch's.
DEPENDENCIES = (
    (
        "{upos:VERB} >nsubj {} >obj {}",
        [{"POS": "VERB"}, (0, ">", {"DEP": "nsubj"}), (0, ">", {"DEP": "obj"})],
        'A [upos="VERB"]; B []; C []; A -[nsubj]-> B; A -[obj]-> C;',
    ),
    (
        "{upos:VERB} >aux:pass {lemma:be}",
        [{"POS": "VERB"}, (0, ">", {"DEP": "aux:pass", "LEMMA": "be"})],
        'A [upos="VERB"]; B [lemma="be"]; A -[aux:pass]-> B;',
    ),
    (
        "{upos:NOUN} >acl:relcl ({} >nsubj {upos:PRON})",
        [
            {"POS": "NOUN"},
            (0, ">", {"DEP": "acl:relcl"}),
            (1, ">", {"DEP": "nsubj", "POS": "PRON"}),
        ],
        'A [upos="NOUN"]; B []; C [upos="PRON"]; A -[acl:relcl]-> B; B -[nsubj]-> C;',
    ),
    (
        "{lemma:give} >iobj {}",
        [{"LEMMA": "give"}, (0, ">", {"DEP": "iobj"})],
        'A [lemma="give"]; B []; A -[iobj]-> B;',
    ),
    (
        "{xpos:DT} . {xpos:JJ}",
        [{"TAG": "DT"}, (0, ".", {"TAG": "JJ"})],
        'A [xpos="DT"]; B [xpos="JJ"]; A < B;',
    ),
)
ROUNDS = 3
_TREESEARCH = """
import json, sys, time, treesearch
path, rounds, queries = json.load(sys.stdin)
trees, results = list(treesearch.load(path).trees()), {"memory": [], "file": []}
for query in queries:
    pattern = treesearch.compile_query("MATCH { %s }" % query)
    for way, search in (
        ("memory", lambda: treesearch.search_trees(trees, pattern)),
        ("file", lambda: treesearch.search(path, pattern)),
    ):
        times = []
        for _ in range(rounds):
            start = time.process_time()
            found = [(tree, match["A"]) for tree, match in search()]
            times.append(time.process_time() - start)
        results[way].append([min(times), len({(t.metadata["sent_id"], a) for t, a in found})])
json.dump(results, sys.stdout)
"""

Timing = tuple[float, int]
"""Processor seconds, and distinct nodes."""


def timed(prepare: Callable[[], Any], search: Callable[[Any], list], key: Callable) -> Timing:
    """The best of a few rounds. Each has a new pattern, which has tested no label yet."""
    times = []
    for _ in range(ROUNDS):
        pattern = prepare()
        start = time.process_time()
        found = search(pattern)
        times.append(time.process_time() - start)
    return min(times), len(set(map(key, found)))


def with_tregex(sentences: list[srcy.Sentence], text: str) -> Timing:
    return timed(lambda: srcy.tregex(text), lambda p: [m.node for m in p.finditer(sentences)], id)


def with_semgrex(sentences: Callable[[], Any], text: str) -> Timing:
    def search(pattern: srcy.Pattern) -> list:
        return [(match.sentence, match.node) for match in pattern.finditer(sentences())]

    return timed(lambda: srcy.semgrex(text), search, lambda pair: (id(pair[0]), pair[1]))


def with_pytregex(sentences: list[srcy.Sentence]) -> list[Timing]:
    from pytregex.tree import Tree
    from pytregex.tregex import TregexPattern

    trees = list(Tree.fromstring("\n".join(sentence.to_brackets() for sentence in sentences)))
    timings = []
    for text in TREGEX:
        # It builds its pattern parser anew in each search, which is taken off its time.
        overhead, _ = timed(lambda t=text: TregexPattern(t), lambda p: p.findall(trees[:1]), id)
        seconds, nodes = timed(lambda t=text: TregexPattern(t), lambda p: p.findall(trees), id)
        timings.append((seconds - overhead, nodes))
    return timings


def with_spacy(sentences: list[srcy.Sentence], per_doc: int) -> list[Timing]:
    from spacy.matcher import DependencyMatcher
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

    vocab, docs = Vocab(), []
    for first in range(0, len(sentences), per_doc):
        group, heads = sentences[first : first + per_doc], []
        for sentence in group:
            heads += [
                len(heads) + (head - 1 if head else i) for i, head in enumerate(sentence.heads)
            ]
        names = {
            "words": "words",
            "lemmas": "lemmas",
            "pos": "upos",
            "tags": "xpos",
            "deps": "deprels",
        }
        columns = {k: [x for s in group for x in getattr(s, v)] for k, v in names.items()}
        docs.append(Doc(vocab, heads=heads, **columns))

    def prepare(first: dict, *others: tuple[int, str, dict]) -> DependencyMatcher:
        nodes = [{"RIGHT_ID": "0", "RIGHT_ATTRS": first}]
        for n, (left, sign, node) in enumerate(others, 1):
            nodes.append(
                {"LEFT_ID": str(left), "REL_OP": sign, "RIGHT_ID": str(n), "RIGHT_ATTRS": node}
            )
        matcher = DependencyMatcher(vocab)
        matcher.add("pattern", [nodes])
        return matcher

    def search(matcher: DependencyMatcher) -> list:
        return [(n, words[0]) for n, doc in enumerate(docs) for _, words in matcher(doc)]

    return [timed(lambda n=nodes: prepare(*n), search, tuple) for _, nodes, _ in DEPENDENCIES]


def basic(sentence: srcy.Sentence) -> srcy.Sentence:
    """Without enhanced dependencies and empty nodes, which treesearch-ud refuses."""
    kept = ("lemmas", "upos", "xpos", "feats", "heads", "deprels", "sent_id", "text")
    return srcy.Sentence(sentence.words, **{name: getattr(sentence, name) for name in kept})


def compared(name: str, ours: Sequence[Timing], other: Sequence[Timing], words: int) -> list[str]:
    if [nodes for _, nodes in ours] != [nodes for _, nodes in other]:
        raise SystemExit(f"{name} found other nodes than srcy: {other} against {ours}")
    mine, theirs = (sum(seconds for seconds, _ in timings) for timings in (ours, other))
    least = min(b / a for (a, _), (b, _) in zip(ours, other, strict=True))
    rates = [f"{words * len(ours) / seconds / 1e6:.2f}" for seconds in (theirs, mine)]
    return [name, *rates, f"{theirs / mine:.1f}", f"{least:.1f}"]


def summary(brackets: Path, conllu: Path, python: str | None) -> str:
    trees, graphs = list(srcy.read(brackets)), list(srcy.read(conllu))
    n_trees, n_graphs = (sum(len(s.words) for s in sentences) for sentences in (trees, graphs))
    for sentence in trees:  # pytregex's @ does not see through every kind of index
        for phrase in sentence.tree.constituents():
            phrase.label = base_label(phrase.label)
    ours = [with_tregex(trees, text) for text in TREGEX]
    rows = [compared("pytregex", ours, with_pytregex(trees), n_trees)]
    ours = [with_semgrex(lambda: graphs, text) for text, *_ in DEPENDENCIES]
    # spaCy gets the size of Doc that is faster for it.
    spacy = min((with_spacy(graphs, n) for n in (1, 10)), key=lambda t: sum(s for s, _ in t))
    rows.append(compared("spaCy's `DependencyMatcher`", ours, spacy, n_graphs))
    if python:
        with tempfile.TemporaryDirectory() as folder:
            srcy.write(map(basic, graphs), plain := f"{folder}/plain.conllu")
            call = json.dumps([plain, ROUNDS, [query for *_, query in DEPENDENCIES]])
            peer = json.loads(
                subprocess.check_output([python, "-c", _TREESEARCH], input=call.encode())
            )
            read = [with_semgrex(lambda: srcy.read(plain), text) for text, *_ in DEPENDENCIES]
        rows.append(compared("treesearch-ud", ours, peer["memory"], n_graphs))
        rows.append(compared("treesearch-ud, with reading CoNLL-U", read, peer["file"], n_graphs))
    header = ["Peer", "Its million words/s", "srcy's", "srcy's speed-up", "On srcy's worst pattern"]
    processor = describe_machine()["processor"]
    note = f"{n_trees:,} words of brackets and {n_graphs:,} of CoNLL-U, on one core of {processor}."
    return f"{table(header, rows)}\n\n{note}"


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("brackets", type=Path)
    arguments.add_argument("conllu", type=Path)
    arguments.add_argument("--treesearch", metavar="PYTHON", help="one that has treesearch-ud")
    arguments.add_argument("--page", type=Path, default=Path("docs/search.md"))
    options = arguments.parse_args()
    publish(options.page, {"peers": summary(options.brackets, options.conllu, options.treesearch)})
