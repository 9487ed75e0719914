"""Rebuilds the bundled English models.

    python tools/build_models.py DATA [en-fast] [en-accurate] [--start FOLDER]

DATA holds the folders ewt, gum, masc, craft, ner, silver, text and bench. The model-labelled part
takes only its text from there, and its labels from labels/. The lexicon and the word classes need
WordNet, which is Debian's `wordnet-base`.

Networks are trained in two stages: on gold transitions, and then with exploration. `--start` names
a folder of models that stand for the first stage. Each stage's result is kept in runs/, and a run
that is stopped goes on from its checkpoint there. Delete a model's files to start it afresh.
"""

import argparse
import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from pathlib import Path
from random import Random
from typing import Any

from describe_model import with_test_scores
from english_lexicon import WORDNET, write_lexicon
from english_word_classes import write_word_classes
from labeller.alterations import altered_copies, with_altered_copies
from labeller.fragments import fragments
from labeller.sources import HeldOut, paragraphs, text_of
from teachers.conventions import settle
from teachers.entities import add_entities
from teachers.labels import ENGLISH, LABELS, held_out_text, model_labelled

import srcy
from srcy import Parser, Sentence
from srcy.model import container, file
from srcy.model.file import BUNDLED, locate
from srcy.model.model import Model
from srcy.model.presets import find_preset
from srcy.training.functions.run import functions_of
from srcy.training.lexicon import build_lexicon, read_lexicon
from srcy.training.run import read_corpus
from srcy.training.tokenizer.run import train_tokenizer
from srcy.training.treebanks import Treebank

Weighted = list[tuple[Path | Iterable[Sentence], float]]

# Each file, and how many times an epoch its sentences come. The weights lean towards gold
# labels and everyday text, and away from biomedical articles and the encyclopedia.
GOLD = {
    "ewt/train.conllu.gz": 3,
    "gum/train.conllu.gz": 2,
    "masc/train.mrg.gz": 2,
    "craft/train-unwrapped.mrg.gz": 0.5,
}
ENTITIES = "ner/en/uner-train.iob2.xz"  # for the sentences of EWT
# The other kind of tree for gold sentences. In the third of CRAFT that gains dependencies, the
# model-labelled tags replace the gold XPOS, whose conventions differ from EWT's.
ADD_CONSTITUENTS = ["ewt/train", "gum/train"]
ADD_DEPENDENCIES = ["silver/craft-train"]
MODEL_LABELLED = {
    "silver/dialogue": 0.7,
    "silver/fiction": 1,
    "silver/masc": 1,
    "silver/news": 1,
    "silver/questions": 1,
    "silver/stackexchange": 1,
    "silver/wikipedia": 0.7,
    "text/blogs": 1,
    "text/chat": 0.7,
    "text/forums": 1,
    "text/health": 0.7,
    "text/howto": 1,
    "text/law": 1,
    "text/news": 1,
    "text/reviews": 1,
    "text/science": 0.7,
    "text/speeches": 1,
    "text/technical": 0.7,
}
RAW = [name for name in MODEL_LABELLED if name.startswith("text/")]
# The weight of the function tags in labels/. It is below that of MASC, whose conventions then hold.
MODEL_LABELLED_FUNCTIONS = 1.5
# The share of sentences that also come in title case, in upper case, without punctuation, or as
# chat. Gold copies teach the lemmas of such words, which model-labelled text does not have.
ALTERED_GOLD = 0.25
ALTERED_MODEL_LABELLED = 0.05
# Only the EWT and GUM files teach restrictions. srcy names an iterable "the given sentences".
NO_RESTRICTIONS = "the?given?sentences *.mrg.gz"
DEV = ["ewt/dev.conllu.gz", "gum/dev.conllu.gz", "masc/dev.mrg.gz", "ner/en/uner-dev.iob2.xz"]
TEST = [path.replace("dev", "test") for path in DEV]
# Commands and headlines are cut out of these.
FRAGMENTED = ["silver/stackexchange", "silver/news", "silver/masc", "silver/wikipedia"]
# Of 0 to 7, the best on EWT dev.
TOKENIZER_SEED = 1
ABOUT = {
    "tokenizer": True,
    "functions": True,
    # In place of their paths, which mean nothing on another machine.
    "lexicon": "WordNet 3.0",
    "word_classes": "WordNet 3.0",
    "language": "en",
    "licence": "CC-BY-SA-4.0 AND LicenseRef-WordNet",
    "credits": "UD English EWT, by Silveira et al. (CC BY-SA 4.0); GUM, by Zeldes et al. (CC BY "
    "and CC BY-SA); MASC, by Ide et al. (CC BY 3.0 US); CRAFT, by Verspoor, Cohen, Hunter et al. "
    "(CC BY 3.0); Universal NER, by Mayhew et al. (CC BY-SA 4.0)\n"
    "WordNet 3.0, Copyright 2006 by Princeton University\n"
    "Model-labelled text, whose sources are credited in srcy/bundled/LICENSE.txt",
}

# With this much text, far less dropout is needed than the presets have.
_FAST = {"batch_size": 3000, "input_dropout": 0.06, "hidden_dropout": 0.04}
_ACCURATE = {"batch_size": 2000, "input_dropout": 0.12, "hidden_dropout": 0.08, "vocabulary": 20000}
FIRST_STAGE: dict[str, dict[str, Any]] = {
    # Larger tables parse a little faster, and take longer to fill at every start.
    "en-fast": _FAST | {"epochs": 8, "exploration": 0, "table_megabytes": 32},
    "en-accurate": _ACCURATE | {"epochs": 7, "exploration": 0},
}
SECOND_STAGE: dict[str, dict[str, Any]] = {
    "en-fast": _FAST | {"epochs": 12, "exploration": 0.9, "learning_rate": 0.002},
    "en-accurate": _ACCURATE | {"epochs": 10, "exploration": 0.9, "learning_rate": 0.002},
}


def constituents(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    return (Sentence(sentence.words, tree=sentence.tree) for sentence in sentences)


def dependencies(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    for sentence in sentences:
        sentence.tree = None
        yield sentence


@cache
def gold_files(data: Path, runs: Path) -> dict[str, Path]:
    """The files of GOLD. EWT and GUM are copies that agree, and EWT's has entities."""
    files = {name: data / name for name in GOLD}
    both = {name: list(srcy.read(files[name])) for name in GOLD if ".conllu" in name}
    settle(*both.values())
    add_entities(both["ewt/train.conllu.gz"], srcy.read(data / ENTITIES))
    for name, sentences in both.items():
        files[name] = runs / name.replace("/", "-")
        srcy.write(sentences, files[name])
    return files


def labelled_text(name: str, data: Path, labels: Path, held_out: HeldOut) -> Iterator[Sentence]:
    sentences = model_labelled(name, data / ENGLISH[name], labels)
    return (sentence for sentence in sentences if sentence.words not in held_out)


def treebanks(data: Path, runs: Path, labels: Path, held_out: HeldOut) -> Weighted:
    """The training data, to be read once. The same arguments always give the same sentences."""
    labelled = partial(labelled_text, data=data, labels=labels, held_out=held_out)
    gold = gold_files(data, runs)
    sets: Weighted = [(gold[name], weight) for name, weight in GOLD.items()]
    # A merged sentence takes the greater weight, which is the gold file's.
    least = min(GOLD.values())
    sets += [(constituents(labelled(name)), least) for name in ADD_CONSTITUENTS]
    sets += [(dependencies(labelled(name)), least) for name in ADD_DEPENDENCIES]
    for name, weight in GOLD.items():
        copies = altered_copies(srcy.read(gold[name]), ALTERED_GOLD, Random(name))
        sets.append((copies, min(weight, 1)))
    for name, weight in MODEL_LABELLED.items():
        sentences = with_altered_copies(labelled(name), ALTERED_MODEL_LABELLED, Random(name))
        sets.append((sentences, weight))
    cut = fragments(chain.from_iterable(map(labelled, FRAGMENTED)), Random(0))
    return [*sets, ((sentence for sentence in cut if sentence.words not in held_out), 1)]


def stage(path: Path, train: Callable[..., Parser]) -> Path:
    """Trains the networks at `path`, unless they are there already."""
    if not path.exists():
        checkpoint = path.with_name(f"{path.name}.checkpoint")
        train(checkpoint=checkpoint, resume=True).save(path)
        checkpoint.unlink()
    return path


@cache
def lexicon_file(runs: Path, wordnet: Path) -> Path:
    write_lexicon(path := runs / "english.tsv", wordnet)
    return path


def networks(name: str, options: argparse.Namespace) -> Model:
    data, runs = options.data, options.runs

    def train(init: Path | None, settings: dict[str, Any], **more: Any) -> Parser:
        held_out = held_out_text(data, "en", options.exclude)
        return srcy.train(
            name.removeprefix("en-"),
            treebanks(data, runs, options.labels, held_out),
            [data / path for path in DEV],
            init=init,
            lexicon=lexicon_file(runs, options.wordnet),
            restrictions=True,
            model_labelled=NO_RESTRICTIONS,
            tokenizer=False,
            **settings | more,
        )

    if options.start:
        first = options.start / f"{name}.srcy"
    else:
        first = stage(runs / f"{name}.first", partial(train, None, FIRST_STAGE[name]))
    return file.load_model(
        stage(runs / f"{name}.second", partial(train, first, SECOND_STAGE[name]))
    )


@cache
def shared_parts(
    data: Path, runs: Path, wordnet: Path, labels: Path, exclude: tuple[Path, ...]
) -> dict[str, Any]:
    """The tokenizer and the function tags, which both models have."""
    write_word_classes(classes := runs / "classes.tsv", wordnet)
    config = find_preset("fast").with_fields({"functions": True, "word_classes": classes})
    held_out = held_out_text(data, "en", exclude)
    gold = {name: list(srcy.read(path)) for name, path in gold_files(data, runs).items()}
    sets = [Treebank(name, gold[name], weight) for name, weight in GOLD.items()]
    tagged = (s for name in RAW for s in labelled_text(name, data, labels, held_out))
    sets.append(Treebank("labels", tagged, MODEL_LABELLED_FUNCTIONS))
    functions = functions_of(read_corpus(config, sets))

    texts = (found[0] for name in RAW for found in paragraphs(text_of(data / ENGLISH[name])))
    split = chain.from_iterable(srcy.load("en-fast", layers=["tags"]).pipe(texts))
    tokenizer = train_tokenizer(
        chain.from_iterable(gold.values()),
        language="en",
        seed=TOKENIZER_SEED,
        model_labelled=[sentence for sentence in split if sentence.words not in held_out],
    )
    return {"functions": functions, "tokenizer": tokenizer}


def with_corrected_lemmas(model: Model, lexicon: Path) -> Model:
    """A piece of a word is its own lemma, and the lexicon overrules a treebank's misspelled one.

    Models of format 1 have `pre` as `preorder`, and GUM has `mimicking` as `mimick`.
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
        key: {form: corrected(form, lemma, *key.split("\t")) for form, lemma in own.items()}
        for key, own in old.lemmas.items()
    }
    new = replace(old, lemmas=lemmas, lexicon=None)
    known = build_lexicon(new, entries, old.lexicon.contractions, model.config.lemma_edits)
    return replace(model, vocabulary=replace(new, lexicon=known))


def finished(model: Model, options: argparse.Namespace) -> Model:
    data, runs, wordnet = options.data, options.runs, options.wordnet
    parts = shared_parts(data, runs, wordnet, options.labels, tuple(options.exclude))
    model = replace(model, config=model.config.with_fields(ABOUT), **parts)
    model = with_corrected_lemmas(model, lexicon_file(runs, wordnet))
    # The dev scores of training are from before the lemmas and function tags changed.
    return with_test_scores(model, [str(data / path) for path in DEV + TEST])


def main() -> None:
    arguments = argparse.ArgumentParser(description="Rebuild the bundled English models.")
    arguments.add_argument("data", type=Path)
    arguments.add_argument("models", nargs="*", metavar="model", help=" or ".join(BUNDLED))
    arguments.add_argument("--runs", type=Path, default=Path("runs"), help="default: %(default)s")
    arguments.add_argument("--start", type=Path, help="a folder of first-stage models")
    arguments.add_argument("--labels", type=Path, default=LABELS, help="a folder like labels/")
    arguments.add_argument("--exclude", nargs="+", type=Path, default=[], help="more held-out text")
    arguments.add_argument("--wordnet", type=Path, default=WORDNET, help="default: %(default)s")
    options = arguments.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    options.runs.mkdir(parents=True, exist_ok=True)
    for name in options.models or BUNDLED:
        container.write(locate(name), file.to_bytes(finished(networks(name, options), options)))


if __name__ == "__main__":
    main()
