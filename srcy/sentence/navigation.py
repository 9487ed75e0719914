"""A sentence's dependents and tokens, remembered so that asking for each word's is cheap.

A sentence's lists may be edited in place, so what is remembered is checked against copies of them.
"""

from srcy.grammar.dependencies import dependents
from srcy.sentence._lists import same_items
from srcy.sentence.checks import checked_heads
from srcy.sentence.fields import Fields, fitting_surface
from srcy.tokens import Token, tokens_at_spans, tokens_in_text

# Remembering the tokens of ordinary sentences would double the memory of a corpus.
_LONG = 100


def dependents_in(sentence: Fields) -> list[list[int]]:
    """Each word's dependents. The lists are shared: copy one before handing it out."""
    known = sentence._known_dependents
    if not (
        known and len(known[0]) == len(sentence.words) and same_items(sentence.heads, known[0])
    ):
        heads = list(checked_heads(sentence))
        known = heads, dependents(heads)
        if len(heads) >= _LONG:
            sentence._known_dependents = known
    return known[1]


def tokens_of(sentence: Fields) -> list[Token]:
    words, layout = sentence.words, (sentence.text, sentence._surface, sentence._extra_rows)
    if known := sentence._known_tokens:
        old_layout, old_words, tokens, old_tokens = known
        if layout == old_layout and same_items(words, old_words) and same_items(tokens, old_tokens):
            return tokens
    if surface := fitting_surface(sentence):
        tokens = tokens_at_spans(surface[0], surface[1], words, surface[2])
    else:
        tokens = tokens_in_text(sentence.text, words, sentence._extra_rows)
    if len(words) >= _LONG:
        sentence._known_tokens = layout, list(words), tokens, list(tokens)
    return tokens
