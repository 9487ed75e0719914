"""From sentences to the bytes of one output."""

from collections.abc import Callable, Iterable

from srcy.formats.conllu_plus import columns_comment
from srcy.formats.ids import Ids
from srcy.formats.records import CLOSING, Opening
from srcy.formats.tokenized import tokens_line
from srcy.sentence import Sentence
from srcy.sentence._conllu_writer import conllu
from srcy.sentence._json_writer import sentence_json
from srcy.sentence.checks import error_in
from srcy.sentence.conllu_cells import COLUMNS_COMMENT
from srcy.sentence.fields import extra_columns, spelled_text
from srcy.tree.spelling import TOP

AddRows = Callable[[Sentence, str | None, str], object]  # takes a sentence and its two ids


class Speller:
    """Spells an output's items, a run at a time. `complete` is as for `Writer`.

    A table has bytes of its own, so its sentences go to `add_rows` instead.
    """

    def __init__(
        self, format: str, complete: bool, root_label: str = TOP, add_rows: AddRows | None = None
    ) -> None:
        self._method = "_as_row" if add_rows else f"_as_{format}"
        self._root_label, self._add_rows = root_label, add_rows
        self._ids = Ids() if add_rows or (complete and format in ("conllu", "jsonl")) else None
        self._doc_id: str | None = None  # of the last sentence
        self._columns: list[str] | None = None  # those that CoNLL-U Plus adds, once it is known
        self._comma: str | None = None  # inside a record: what precedes its next sentence

    def __call__(self, items: Iterable[Sentence | Opening]) -> bytes:
        spell = getattr(self, self._method)
        ids, parts = self._ids, []
        for item in items:
            if isinstance(item, Sentence):
                parts.append(
                    spell(item, ids.unique(item.sent_id) if ids else item.sent_id).encode()
                )
            elif isinstance(item, Opening):
                parts.append(item.data)
                self._comma = None if item is CLOSING else ""
            else:
                raise TypeError(
                    f"expected a Sentence, not {type(item).__name__}: "
                    "flatten lists of sentences, and make one from words with Sentence(words)"
                )
        return b"".join(parts)

    def _text(self, sentence: Sentence) -> str | None:
        return sentence.text or spelled_text(sentence) if self._ids else sentence.text

    def _as_conllu(self, sentence: Sentence, sent_id: str | None) -> str:
        opens = sentence.doc_id != self._doc_id
        block = conllu(
            sentence, sent_id, sentence.text or self._text(sentence), opens, self._root_label
        )
        if not block:
            return block
        self._doc_id = sentence.doc_id
        if (others := extra_columns(sentence)) or self._columns != []:
            return self._declared(sentence, list(others or ()), block)
        return block

    def _declared(self, sentence: Sentence, others: list[str], block: str) -> str:
        """A file has one set of columns, which its first line names if they are not the ten."""
        if self._columns is None:
            self._columns = others
            if others and not COLUMNS_COMMENT.match(block):
                return f"{columns_comment(others)}\n{block}"
        elif others != self._columns:
            raise error_in(
                sentence,
                "the sentence has other columns than those before it, and one file of CoNLL-U "
                "cannot hold both: write each input to a file of its own, as with -o FOLDER/",
            )
        return block

    def _as_brackets(self, sentence: Sentence, _: str | None) -> str:
        return sentence.to_brackets(self._root_label) + "\n"

    def _as_tokens(self, sentence: Sentence, _: str | None) -> str:
        return tokens_line(sentence) + "\n"

    def _as_jsonl(self, sentence: Sentence, sent_id: str | None) -> str:
        line = sentence_json(sentence, sent_id, self._text(sentence), self._root_label)
        if self._comma is None:
            return line + "\n"
        comma, self._comma = self._comma, ", "
        return comma + line

    def _as_row(self, sentence: Sentence, sent_id: str) -> str:
        assert self._add_rows
        self._add_rows(sentence, sentence.doc_id, sent_id)
        return ""
