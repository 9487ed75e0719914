"""`doc.noun_chunks` for Universal Dependencies. spaCy's own rules for English want other labels."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import wraps
from operator import getitem
from typing import Any

from spacy import language
from spacy.tokens import Doc, Span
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
    """A vocabulary may also serve another parser, whose documents keep the `earlier` rules.

    Until a pipeline with srcy has it `in_use`, only documents with srcy's mark get srcy's rules.
    """

    earlier: Callable[[Doc | Span], _Chunks] | None
    in_use: bool = True

    def __reduce__(self) -> tuple[Any, ...]:
        # The pickle of a pipeline without srcy must not need it.
        return (_NounChunks, (self.earlier,)) if self.in_use else (getitem, ([self.earlier], 0))

    def __call__(self, doclike: Doc | Span) -> _Chunks:
        is_marked = GROUP in doclike.doc.spans
        if self.earlier and not (self.in_use or is_marked):
            return self.earlier(doclike)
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
    rules = owner.get_noun_chunks
    owner.get_noun_chunks = _NounChunks(rules.earlier if isinstance(rules, _NounChunks) else rules)
    for doc in docs:
        doc.noun_chunks_iterator = owner.get_noun_chunks  # type: ignore[attr-defined]
        if GROUP not in doc.spans:
            doc.spans[GROUP] = []


def watch_new_vocabularies() -> None:
    """srcy's documents also come back in pipelines that never made its component: from a `DocBin`,
    or from other processes when it was added with `source=`. spaCy has no hook for that.
    """
    module: Any = language
    create = module.create_vocab

    @wraps(create)
    def create_vocab(*arguments: Any, **options: Any) -> Any:
        vocab = create(*arguments, **options)
        if vocab.get_noun_chunks is not None:
            vocab.get_noun_chunks = _NounChunks(vocab.get_noun_chunks, in_use=False)
        return vocab

    module.create_vocab = create_vocab
