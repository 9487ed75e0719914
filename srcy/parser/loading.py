"""Opening a model with a caller's choices."""

import os
from collections.abc import Iterable, Mapping, Sequence

from srcy.model import file
from srcy.model.lemmatizer import with_lemma_exceptions
from srcy.model.model import with_beam
from srcy.model.quantization import with_precision
from srcy.model.tokenizer_options import with_newlines, with_token_exceptions
from srcy.parser.parser import Parser


def load(
    model: str | os.PathLike[str] = file.DEFAULT_MODEL,
    *,
    layers: Iterable[str] | None = None,
    precision: str | None = None,
    beam: int | None = None,
    newlines: str = "auto",
    token_exceptions: Mapping[str, Sequence[str]] | None = None,
    lemma_exceptions: Mapping[str, str] | None = None,
) -> Parser:
    """Open a model.

    Args:
        model: "en-accurate", "en-fast", the name of an installed model package, such as "pt", or
            the path of a model file.
        layers: Those to compute: some of "tags", "morphology", "lemmas", "dependencies",
            "constituents", "entities", "confidence", "functions" and "enhanced". By default, all
            that the model has but the last three.
        precision: "int8", which is quicker and gives the same result on every machine, or
            "float32", on BLAS. By default, the one that the model was saved with.
        beam: How many derivations of each tree to follow at once. 1 is greedy decoding. By
            default it is the model's setting, which is 1 in the bundled models.
        newlines: When one line break ends a sentence: "auto", at list items and Markdown
            headings; "space", never; or "sentence", always.
        token_exceptions: Tokens, each with its words, such as `{"gimme": ["gim", "me"]}`. One in
            lower case matches any case.
        lemma_exceptions: Words, each with its lemma, such as `{"data": "data"}`.

    Returns:
        A parser.

    Raises:
        SrcyError: The model is missing or damaged, or lacks a layer, or a choice is not valid.

    Examples:
        >>> srcy.load("en-fast", layers=["tags"])
        <Parser fast: tags>
    """
    chosen = with_beam(with_precision(file.load_model(model), precision), beam)
    chosen = with_token_exceptions(with_newlines(chosen, newlines), token_exceptions)
    return Parser(with_lemma_exceptions(chosen, lemma_exceptions), layers)
