"""Sentences from the JSON objects of `Sentence.to_dict`."""

from operator import index
from typing import Any

from srcy._core.batch.layers import LISTS
from srcy.errors import InputError
from srcy.formats.brackets import attach_tree
from srcy.formats.conllu import checked_extra_rows
from srcy.grammar.dependencies import head_fault
from srcy.sentence import Sentence
from srcy.sentence.fields import set_layout
from srcy.tokens import Token

_FIELDS = (*(column.name for column in LISTS[1:]), "text", "sent_id", "doc_id", "comments")
SENTENCE_KEYS = frozenset(Sentence(["a"]).to_dict())


def is_sentence(value: object) -> bool:
    """Whether srcy wrote this object. Other tools have `words` too."""
    return isinstance(value, dict) and "words" in value and "extra_rows" in value


def sentences_in(fields: dict[str, Any], source: str, line: int) -> list[Sentence]:
    """The sentence that an object is, or those that it holds under `sentences`."""
    items = fields.get("sentences", [fields])
    try:
        return [_sentence(x, source, line) for x in (items if isinstance(items, list) else [items])]
    except InputError as error:
        raise InputError(error.cause, source, line) from None
    except (TypeError, ValueError, KeyError, OverflowError) as error:
        detail = f"{error} is missing" if isinstance(error, KeyError) else error
        cause = f"this is not a sentence as srcy writes it in JSON ({detail})"
        raise InputError(cause, source, line) from None


def _sentence(item: object, source: str, line: int) -> Sentence:
    if not isinstance(item, dict) or not isinstance(item.get("words"), list):
        raise InputError('the object has no list of "words": if it holds only text, parse it first')
    fields = {name: item[name] for name in _FIELDS if item.get(name) is not None}
    sentence = Sentence(item["words"], **fields)
    if (entities := item.get("entities")) is not None:
        sentence.entities = [
            (entity["start"], entity["end"], entity["label"]) for entity in entities
        ]
    sentence._origin = source, line
    if sentence.heads is not None and (fault := head_fault(sentence.heads, sentence.words)):
        raise InputError(fault[1])
    for confidence in sentence.confidences or ():
        _probability(confidence)
    extra_rows = map(str, item.get("extra_rows") or ())
    rows = checked_extra_rows(extra_rows, len(sentence.words))
    set_layout(sentence, rows, bool(item.get("new_paragraph")), bool(item.get("space_after", True)))
    columns = dict(item.get("extra_columns") or {}).items()
    cells = {"_".join(k.split()): {i: str(c) for i, c in dict(v).items()} for k, v in columns}
    sentence._extra_columns = cells or None
    if (tree := item.get("tree")) is not None:
        nodes = attach_tree(sentence, tree["brackets"], source, line).walk()
        phrases = (node for node in nodes if node.word is None)
        for node, span in zip(phrases, tree.get("spans") or (), strict=False):
            node.confidence = (
                None if span["confidence"] is None else _probability(span["confidence"])
            )
    if item.get("tokens") and not rows:
        _restore_offsets(
            sentence, [Token(*[t[key] for key in Token._fields]) for t in item["tokens"]]
        )
    return sentence


def _probability(value: float) -> float:
    if not 0 <= value <= 1:
        raise InputError(f"a confidence is {value}: it must be from 0 to 1")
    return float(value)


def _restore_offsets(sentence: Sentence, tokens: list[Token]) -> None:
    """Restore the offsets of a sentence that came from the tokenizer. CoNLL-U's come from its
    rows."""
    text = sentence.text
    if text is None or tokens[0].start is None or (sentence.misc and tokens == sentence.tokens):
        return
    offset = index(tokens[0].start) - text.find(tokens[0].text)
    spans: list[int] = []
    done = 0
    for token in tokens:
        start = index(token.start) - offset if token.start is not None else -1
        if start < done or not token.words or not text.startswith(token.text, start):
            raise InputError(f"the token {token.text!r} is not at its offset in the text")
        done = start + len(token.text)
        spans += (start, done, len(token.words))
    if sum(spans[2::3]) != len(sentence.words):
        raise InputError('the words of the "tokens" are not the "words" of the sentence')
    sentence._surface = text, offset, spans
