"""Trains the tokenizer and sentence splitter."""

from collections.abc import Iterable, Sequence

import numpy as np

from srcy._core.linalg.threads import one_blas_thread
from srcy.model.tokenizer import TokenizerModel
from srcy.sentence import Sentence
from srcy.training.tokenizer.joins import train_joiner, with_segmenter
from srcy.training.tokenizer.multiwords import train_multiwords
from srcy.training.tokenizer.phrases import phrase_lines
from srcy.training.tokenizer.recipes import guess_language, load_recipes
from srcy.training.tokenizer.sentences import Stream, train_splitter
from srcy.training.tokenizer.text import (
    careless_lines,
    has_text,
    jumbled,
    lay_out,
    run_together,
    token_tags,
    written_lines,
)
from srcy.training.tokenizer.unspaced import respaced, runs_words_together, train_segmenter
from srcy.training.tokenizer.variants import variant_lines


def train_tokenizer(
    sentences: Iterable[Sentence],
    *,
    language: str = "",
    word_list: Sequence[tuple[str, str]] = (),
    seed: int = 0,
    init: TokenizerModel | None = None,
    model_labelled: Sequence[Sentence] = (),
) -> TokenizerModel | None:
    """Learn from the sentences whose `text` aligns with their tokens, or return None if none does.

    Give them in the order of their files, once each. `language` chooses the altered sentences, and
    is guessed if empty. `word_list` has words and their UPOS, for the word segmenter or the ranker
    of clitics. `init` is a model to go on from. `model_labelled` is more text, as a model split and
    tagged it. Its altered copies teach the sentence splitter how sentences begin and end.
    """
    sentences = list(filter(has_text, sentences))
    if not sentences:
        return None
    random = np.random.default_rng(seed)
    written = run_together(written_lines(sentences))
    tags = [token for sentence in sentences for token in token_tags(sentence)]
    recipes = load_recipes(language or guess_language(written))
    unspaced = "positions" in init.arrays if init else runs_words_together(lay_out(written))
    if unspaced:
        written = respaced(written, random)
    altered = variant_lines(written, recipes, random)
    altered += phrase_lines(sentences, written, recipes, random)
    widened = lay_out(written + altered)
    # A model that is being fine-tuned was already trained on altered text.
    copies = [] if init else written + jumbled(written, random)
    copies += written_lines(filter(has_text, model_labelled))
    made_up = lay_out(careless_lines(copies, recipes.words["omitted_stop"], random))

    if unspaced:
        segmenter = train_segmenter(written, [token[0] for token in tags], word_list, random, init)
        joiner = with_segmenter(widened, segmenter, init)
    else:
        joiner = train_joiner(widened, random, init)
    listed = () if unspaced else word_list
    settings, arrays = train_multiwords(written, tags, joiner, recipes, listed, random, init)
    streams = (Stream(widened, joiner.tokens(widened)), Stream(made_up, joiner.tokens(made_up)))
    # The products are small, and the result must not depend on the number of threads.
    with one_blas_thread:
        tagged = [*sentences, *model_labelled]
        arrays |= train_splitter(*streams, tagged, random, init, small=unspaced)

    arrays |= joiner.arrays
    for name, array in arrays.items():
        if array.dtype == np.float32:
            # As the model file will store it.
            arrays[name] = array.astype(np.float16).astype(np.float32)
    settings["split_caseless"] = joiner.split_caseless
    if joiner.revised:
        settings["revised"] = True
    if init and "exceptions" in init.settings:
        settings["exceptions"] = init.settings["exceptions"]
    return TokenizerModel(arrays, settings)
