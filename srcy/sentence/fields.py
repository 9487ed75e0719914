"""What a sentence holds. The fields that start with `_` are for srcy's modules, not its users."""

from __future__ import annotations

from collections.abc import Iterable

from srcy._core.batch.layers import ANNOTATION, COLUMNS
from srcy.sentence._lists import Attribute
from srcy.sentence.conllu_cells import without_note
from srcy.tokens import ExtraRow, Token, surface_rows
from srcy.tree import Tree
from srcy.tree._flat import FlatTree, flattened
from srcy.tree.notation import TOP, with_original_escapes


class Fields:
    """The base of `Sentence`. Pickles hold the names of its attributes."""

    words: list[str]
    lemmas: list[str] | None
    upos: list[str] | None
    xpos: list[str] | None
    feats: list[str] | None
    heads: list[int] | None
    deprels: list[str] | None
    deps: list[str] | None
    misc: list[str] | None
    confidences: list[float] | None
    _ner: list[str] | None  # BIO tags. See entities.py.
    text: str | None
    sent_id: str | None
    doc_id: str | None
    comments: list[str]

    # By column, the values of `lemmas` to `_ner`. See `Attribute`.
    _lists: list[object]
    # A parser leaves a FlatTree, which `tree` builds when it is first asked for.
    _tree: Tree | FlatTree | None
    # The source's name and the sentence's first line there, for messages.
    _origin: tuple[str, int] | None
    # Multiword tokens and empty nodes, as they were read.
    _extra_rows: tuple[ExtraRow, ...]
    # The tree of a `# constituency` comment, as srcy would write it. While `tree` still matches it,
    # the comment is written as it came, with its traces and its own outer bracket.
    _tree_as_read: str | None
    # For a tokenizer's sentence: the slice of the input that it was cut from, where that starts,
    # and for each token its start and end in the slice and its number of words.
    _surface: tuple[str, int, list[int]] | None
    # By token number, for tokens with a line break or an escape sequence in or after them: a
    # multiword token's text without it, and whether a space follows.
    _mended: dict[int, tuple[str | None, bool]] | None
    # For a tokenizer's sentence: whether a space follows it, and whether it opens a paragraph.
    _space_after: bool
    _new_paragraph: bool
    # By position, the words that a bracket file escaped differently from srcy, as it wrote them.
    _spellings: dict[int, str] | None
    # The columns that CoNLL-U Plus adds: for each name, the cell in the row with each ID.
    _extra_columns: dict[str, dict[str, str]] | None
    # See navigation.py. Neither is pickled.
    _known_dependents: tuple[list[int], list[list[int]]] | None
    _known_tokens: tuple[object, list[str], list[Token], list[Token]] | None

    __slots__ = tuple(__annotations__.keys() - {column.name for column in ANNOTATION})

    def _reset(self, words: list[str]) -> None:
        self.words, self._lists = words, [None] * len(COLUMNS)
        self._tree = self._mended = self.text = self.sent_id = None
        self._origin = self._surface = self._tree_as_read = self.doc_id = None
        self._spellings = self._extra_columns = self._known_dependents = self._known_tokens = None
        self.comments = []
        self._extra_rows = ()
        self._space_after = True
        self._new_paragraph = False

    @property
    def tree(self) -> Tree | None:
        """The constituency tree."""
        tree = self._tree
        if isinstance(tree, FlatTree):
            tree = self._tree = tree.build()
        return tree

    @tree.setter
    def tree(self, tree: Tree | FlatTree | None) -> None:
        self._tree = tree


for _number, _column in enumerate(ANNOTATION, 1):
    setattr(Fields, _column.name, Attribute(_number))


def set_layout(
    sentence: Fields,
    extra_rows: tuple[ExtraRow, ...] = (),
    new_paragraph: bool = False,
    space_after: bool = True,
) -> None:
    sentence._extra_rows = extra_rows
    sentence._new_paragraph = new_paragraph
    sentence._space_after = space_after


def fitting_surface(sentence: Fields) -> tuple[str, int, list[int]] | None:
    """The tokenizer's spans, unless words have been added or removed since."""
    surface = sentence._surface
    return surface if surface and sum(surface[2][2::3]) == len(sentence.words) else None


def brackets_of(sentence: Fields, root_label: str) -> str:
    """The sentence's tree in brackets. It must have one."""
    assert sentence._tree is not None
    brackets = sentence._tree.to_brackets()
    if sentence._spellings:
        brackets = with_original_escapes(brackets, sentence._spellings)
    return brackets if root_label == TOP else f"({root_label}{brackets[len(TOP) + 1 :]}"


def flat_tree(sentence: Fields) -> FlatTree:
    """Converts the sentence's tree to a `FlatTree`, stores that and returns it. It must have a
    tree."""
    assert sentence._tree is not None
    if isinstance(sentence._tree, Tree):
        sentence._tree = flattened(sentence._tree)
    return sentence._tree


def detokenized(sentence: Fields) -> str:
    """The tokens joined by spaces, except after `SpaceAfter=No`."""
    rows = surface_rows(sentence.words, sentence.misc, sentence._extra_rows)
    return "".join([form + " " if spaced else form for form, _, _, spaced in rows]).rstrip(" ")


def opens_paragraph(sentence: Fields) -> bool:
    names = (comment.lstrip("#").replace("=", " ").split()[:1] for comment in sentence.comments)
    return sentence._new_paragraph or any(name in (["newpar"], ["newdoc"]) for name in names)


def space_follows(sentence: Fields) -> bool:
    if not sentence._space_after:
        return False
    rows = list(surface_rows(sentence.words, sentence.misc, sentence._extra_rows))
    return not rows or rows[-1][3]


def forget_old_arcs(sentences: Iterable[Fields]) -> None:
    """Drop what new heads make stale: confidence, and the enhanced graph with its empty nodes."""
    for sentence in sentences:
        if not sentence.words:
            continue
        if sentence._extra_rows:
            rows = [(row, row[1].split("\t")) for row in sentence._extra_rows]
            if sentence.deps or any(cells[8] != "_" for _, cells in rows):
                sentence._extra_rows = tuple(row for row, cells in rows if "-" in cells[0])
        sentence.deps = sentence.confidences = None
        if sentence.misc and "Confidence=" in "".join(sentence.misc):
            sentence.misc = [without_note(notes, "Confidence") for notes in sentence.misc]
