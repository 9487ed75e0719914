"""`nlp.add_pipe("srcy")`, and the tokenizer `srcy.Tokenizer.v1`.

spaCy imports this entry point for every pipeline, with srcy in it or not, so it imports little.
"""

from collections.abc import Callable

from srcy.errors import require

require("spacy", "spacy")

from spacy.language import Language  # noqa: E402
from spacy.tokens import Doc  # noqa: E402
from spacy.util import registry  # noqa: E402

from srcy.interop.spacy.chunks import use_universal_chunks, watch_arriving_documents  # noqa: E402

watch_arriving_documents()


@Language.factory(
    "srcy",
    default_config={"model": "en-accurate", "layers": None},
    assigns=[
        *("token.tag", "token.pos", "token.morph", "token.lemma", "token.head", "token.dep"),
        *("token.is_sent_start", "doc.sents", "doc.ents", "span._.constituents", "span._.tree"),
    ],
)
def make_component(
    nlp: Language, name: str, model: str, layers: list[str] | None
) -> Callable[[Doc], Doc]:
    from srcy.interop.spacy.component import Component
    from srcy.interop.spacy.tokenizer import Tokenizer

    # With n_process, this process only reads back documents that others have parsed.
    if layers is None or "dependencies" in layers:
        use_universal_chunks(nlp.vocab)
    component = Component(name, model, layers)
    # Without spaces, another tokenizer's words are not those that the model knows.
    if component.is_unspaced and not isinstance(nlp.tokenizer, Tokenizer):
        nlp.config["nlp"]["tokenizer"] = {"@tokenizers": "srcy.Tokenizer.v1", "model": model}
        nlp.tokenizer = Tokenizer(nlp.vocab, model)
    component.home = nlp.vocab
    return component


@registry.tokenizers("srcy.Tokenizer.v1")  # type: ignore[untyped-decorator]
def make_tokenizer(model: str = "en-accurate") -> Callable[[Language], Callable[[str], Doc]]:
    from srcy.interop.spacy.tokenizer import Tokenizer

    return lambda nlp: Tokenizer(nlp.vocab, model)
