"""`doc.noun_chunks` for Universal Dependencies. spaCy's own rules for English want other labels."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from spacy.tokens import Doc, Span
from spacy.tokens._dict_proxies import SpanGroups
from spacy.vocab import Vocab

from srcy.errors import SrcyError

# The span group that marks a document as parsed by srcy, and holds its constituents.
GROUP = "srcy"
_Chunks = Iterable[tuple[int, int, int]]
# fmt: off
_UNIVERSAL = frozenset({
    "ROOT", "acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "clf",
    "compound", "conj", "cop", "csubj", "dep", "det", "discourse", "dislocated", "expl", "fixed",
    "flat", "goeswith", "iobj", "list", "mark", "nmod", "nsubj", "nummod", "obj", "obl", "orphan",
    "parataxis", "punct", "reparandum", "vocative", "xcomp",
})
# fmt: on


@dataclass(frozen=True)
class _NounChunks:
    """A vocabulary may also serve another parser, whose documents keep the `earlier` rules."""

    earlier: Callable[[Doc | Span], _Chunks] | None

    def __call__(self, doclike: Doc | Span) -> _Chunks:
        from srcy.grammar.entities import uncut
        from srcy.sentence.chunks import chunks

        tokens = [token for token in doclike if not token.is_space]
        if not tokens:
            return []
        deprels = [token.dep_ for token in tokens]
        if self.earlier and not {label.partition(":")[0] for label in deprels} <= _UNIVERSAL:
            return self.earlier(doclike)
        if not all(map(doclike.doc.has_annotation, ("POS", "DEP"))):
            raise SrcyError("noun chunks need the layers `tags` and `dependencies`: add both")
        numbers = {token.i: number for number, token in enumerate(tokens, 1)}
        heads = [0 if t.head.i == t.i else numbers.get(t.head.i, 0) for t in tokens]
        found = chunks([t.text for t in tokens], [t.pos_ for t in tokens], heads, deprels)
        ranges = [(tokens[start].i, tokens[end - 1].i + 1) for start, end in found]
        entities = [(entity.start, entity.end, "") for entity in doclike.ents]
        label = doclike.vocab.strings.add("NP")
        return [(start, end, label) for start, end in uncut(ranges, entities)]


def use_universal_chunks(vocab: Vocab, docs: Iterable[Doc] = ()) -> None:
    """A Doc takes its rules from its vocabulary when it is made, copied or read back."""
    owner: Any = vocab  # spaCy's stubs give the rules another type than its code does
    if not isinstance(owner.get_noun_chunks, _NounChunks):
        owner.get_noun_chunks = _NounChunks(owner.get_noun_chunks)
    for doc in docs:
        doc.noun_chunks_iterator = owner.get_noun_chunks  # type: ignore[attr-defined]
        if GROUP not in doc.spans:
            doc.spans[GROUP] = []


def watch_arriving_documents() -> None:
    """srcy's documents also come back in pipelines that never made its component: from a `DocBin`,
    or from other processes when it was added with `source=`. spaCy has no hook for that, but each
    has its span groups read.
    """
    read = SpanGroups.from_bytes

    @wraps(read)
    def from_bytes(groups: Any, data: bytes) -> Any:
        result = read(groups, data)
        if GROUP in groups and (doc := groups.doc_ref()).has_annotation("DEP"):
            use_universal_chunks(doc.vocab, [doc])
        return result

    SpanGroups.from_bytes = from_bytes  # type: ignore[method-assign, assignment]
