"""Rebuilds the English models, from the data and the labels alone.

    python tools/build_models.py DATA [en-fast] [en-accurate] [en-large]

DATA holds the folders ewt, gum, masc, craft, ner, silver and text. The model-labelled part takes
only its text from there, and its labels from labels/. The lexicon and the word classes need
WordNet, which is Debian's `wordnet-base`, and the word vectors need `huggingface_hub`.

en-large grows from en-accurate: the one just built, or else the bundled one.

Each stage's result is kept in runs/, and a run that is stopped goes on from its checkpoint there.
Delete a file there to make it afresh.
"""

import argparse
import gc
import logging
import pickle
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from describe_model import with_test_scores
from english_data import DEV, NOT_GOLD, TEST, English
from english_lexicon import WORDNET, write_lexicon
from english_word_classes import write_word_classes
from languages import subwords
from languages.recipes import MODELS
from teachers.labels import LABELS
from widening import widened

from srcy.model import container, file
from srcy.model.config import Config
from srcy.model.file import BUNDLED, DEFAULT_MODEL, locate
from srcy.model.functions import FunctionModel
from srcy.model.model import Model
from srcy.model.presets import find_preset
from srcy.model.tokenizer import TokenizerModel
from srcy.training.epoch_log import EpochLog
from srcy.training.fitting import fit
from srcy.training.functions.run import functions_of
from srcy.training.lexicon import build_lexicon, read_lexicon
from srcy.training.run import read_corpus
from srcy.training.tokenizer.run import train_tokenizer
from srcy.training.treebanks import Treebank, kept, treebanks

_Result = TypeVar("_Result")

# The weight of the function tags in labels/. It is below that of MASC, whose conventions then hold.
MODEL_LABELLED_FUNCTIONS = 3
# Of 0 to 7, the best on EWT dev.
TOKENIZER_SEED = 1
ABOUT = {
    "tokenizer": True,
    "functions": True,
    # In place of their paths, which mean nothing on another machine.
    "lexicon": "WordNet 3.0",
    "word_classes": "WordNet 3.0",
    "word_vectors": subwords.ENGLISH_ENCODER,
    "language": "en",
    "licence": "CC-BY-SA-4.0 AND LicenseRef-WordNet",
    "credits": "UD English EWT, by Silveira et al. (CC BY-SA 4.0); GUM, by Zeldes et al. (CC BY "
    "and CC BY-SA); MASC, by Ide et al. (CC BY 3.0 US); CRAFT, by Verspoor, Cohen, Hunter et al. "
    "(CC BY 3.0); Universal NER, by Mayhew et al. (CC BY-SA 4.0)\n"
    "WordNet 3.0, Copyright 2006 by Princeton University\n"
    f"{subwords.ENGLISH_CREDITS}\n"
    "Model-labelled text, whose sources are credited in srcy/bundled/LICENSE.txt",
}

# With this much text, far less dropout is needed than the presets have.
_BOTH = {
    "tokenizer": False,
    "model_labelled": NOT_GOLD,
    "subwords": subwords.SLOTS,
    "vocabulary": 20_000,
    "batch_size": 3000,
    "exploration_start": 0.4,
}
_FAST = {"epochs": 11, "input_dropout": 0.04, "hidden_dropout": 0.02}
_ACCURATE = {"epochs": 8, "input_dropout": 0.07, "hidden_dropout": 0.04, "affix_buckets": 16_384}
_ACCURATE |= {"token_width": 96}
_WIDER = {"encoder_width": 256, "encoder_taper": 0.625, "hidden": 192, "tagger_hidden": 192}
_LARGE = {"epochs": 4, "learning_rate": 2.5e-3, "input_dropout": 0.1, "hidden_dropout": 0.05}
SETTINGS: dict[str, dict[str, Any]] = {
    # Larger tables parse a little faster, and take longer to fill at every start.
    "en-fast": _BOTH | _FAST | {"table_megabytes": 32},
    "en-accurate": _BOTH | _ACCURATE,
    "en-large": _BOTH | _ACCURATE | _WIDER | _LARGE | {"guidelines": True, "beam": 8},
}


def stage(path: Path, make: Callable[[], _Result]) -> _Result:
    """What `make` gives, which is kept at `path`."""
    if path.exists():
        return pickle.loads(path.read_bytes())
    container.write(path, pickle.dumps(result := make()))
    return result


def config_of(name: str) -> Config:
    return find_preset("fast" if name == "en-fast" else "accurate").with_fields(SETTINGS[name])


def word_vectors(english: English, width: int) -> Path:
    if not (path := english.runs / f"vectors-{width}.txt").exists():
        pieces = subwords.download(subwords.ENGLISH_ENCODER)
        sentences = [*english.gold_with_text, *english.sample]
        container.write(path, subwords.reduced(pieces, sentences, width).text().encode())
    return path


def networks(name: str, english: English, lexicon: Path, start: Model | None) -> Model:
    if not (path := english.runs / f"{name}.networks").exists():
        config = config_of(name)
        # The models differ in no setting that reading depends on.
        corpus = stage(english.runs / "corpus", lambda: read_corpus(config, english.treebanks()))
        if not start:
            vectors = word_vectors(english, config.token_width)
            config = config.with_fields({"lexicon": lexicon, "word_vectors": vectors})
        corpus.config, parent = config, start and widened(start, config)
        dev = kept(treebanks([english.data / part for part in DEV], "utf-8", "stop"))
        checkpoint = path.with_suffix(".checkpoint")
        log = EpochLog(path.with_suffix(".log"), checkpoint.exists())
        model, _ = fit(corpus, dev, parent=parent, checkpoint=checkpoint, resume=True, on_epoch=log)
        container.write(path, file.to_bytes(model))
        checkpoint.unlink()
    return file.load_model(path)


def function_tags(english: English, wordnet: Path) -> FunctionModel | None:
    write_word_classes(classes := english.runs / "classes.tsv", wordnet)
    config = find_preset("fast").with_fields({"functions": True, "word_classes": classes})
    config = replace(config, dependency_features="", morphology_features="", tokenizer=False)
    sets = [treebank for treebank in english.gold() if treebank.name.endswith(".mrg.gz")]
    sets.append(Treebank("labels", english.sample, MODEL_LABELLED_FUNCTIONS))
    return functions_of(read_corpus(config, sets))


def tokenizer(english: English) -> TokenizerModel | None:
    return train_tokenizer(
        english.gold_with_text, language="en", seed=TOKENIZER_SEED, model_labelled=english.sample
    )


def with_corrected_lemmas(model: Model, lexicon: Path) -> Model:
    """A piece of a word is its own lemma, and the lexicon overrules a treebank's misspelled one.

    GUM has `mimicking` as `mimick`.
    """
    old = model.vocabulary
    assert old.lexicon
    entries = read_lexicon(lexicon, old.upos)
    listed = {(lemma.lower(), upos) for _, lemma, upos in entries}
    irregular = {(form, upos): lemma for form, lemma, upos in reversed(entries) if form}

    def corrected(form: str, lemma: str, upos: str, xpos: str) -> str:
        if lemma.lower() == form.lower():
            return lemma
        if xpos in ("GW", "AFX"):
            return form
        return lemma if (lemma.lower(), upos) in listed else irregular.get((form, upos), lemma)

    lemmas = {
        key: {form: corrected(form, lemma, *key.split("\t")) for form, lemma in by_form.items()}
        for key, by_form in old.lemmas.items()
    }
    new = replace(old, lemmas=lemmas, lexicon=None)
    known = build_lexicon(new, entries, old.lexicon.contractions, model.config.lemma_edits)
    return replace(model, vocabulary=replace(new, lexicon=known))


def build(name: str, english: English, wordnet: Path, start: Model | None) -> Model:
    """A model that grows from `start` keeps its lexicon, function tags and tokenizer."""
    if not (lexicon := english.runs / "lexicon.tsv").exists():
        write_lexicon(lexicon, wordnet)
    model = networks(name, english, lexicon, start)
    model = replace(with_corrected_lemmas(model, lexicon), config=model.config.with_fields(ABOUT))
    if not start:
        model = replace(
            model,
            functions=stage(english.runs / "functions", lambda: function_tags(english, wordnet)),
            tokenizer=stage(english.runs / "tokenizer", lambda: tokenizer(english)),
        )
    # The dev scores of training are from before the lemmas and function tags changed.
    return with_test_scores(model, [str(english.data / path) for path in DEV + TEST])


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    arguments.add_argument("data", type=Path)
    arguments.add_argument("models", nargs="*", metavar="model", help=", ".join(SETTINGS))
    arguments.add_argument("--runs", type=Path, default=Path("runs"), help="default: %(default)s")
    arguments.add_argument("--labels", type=Path, default=LABELS, help="a folder like labels/")
    arguments.add_argument("--exclude", nargs="+", type=Path, default=[], help="more held-out text")
    arguments.add_argument("--wordnet", type=Path, default=WORDNET, help="default: %(default)s")
    arguments.add_argument("--output", type=Path, help="default: where the repository has each")
    options = arguments.parse_intermixed_args()
    if unknown := set(options.models) - SETTINGS.keys():
        arguments.error(f"there is no recipe for {min(unknown)}: use {', '.join(SETTINGS)}")
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    options.runs.mkdir(parents=True, exist_ok=True)
    english = English(options.data, options.labels, options.runs, options.exclude)
    paths = {name: locate(name) for name in BUNDLED}
    for name in (name for name in SETTINGS if name in (options.models or SETTINGS)):
        start = None if name in BUNDLED else file.load_model(paths[DEFAULT_MODEL])
        folder = options.output or (MODELS / name if start else paths[name].parent)
        folder.mkdir(parents=True, exist_ok=True)
        paths[name] = folder / f"{name}.srcy"
        container.write(paths[name], file.to_bytes(build(name, english, options.wordnet, start)))


if __name__ == "__main__":
    gc.disable()  # the corpus is millions of objects, with no cycles
    main()
