"""Puts the compiled engine together from a model's layers."""

from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from srcy._core.linalg.linear import input_rows
from srcy._core.network.embedder import Embedder
from srcy._core.network.encoder import EncoderLayer
from srcy._core.network.output import Hierarchical, Output
from srcy._core.network.scorer import FeedForward, Scorer, TransitionLstm
from srcy._core.pipeline.beam import BeamDecoder
from srcy._core.pipeline.decoder import Decoder
from srcy._core.pipeline.engine import Engine, encoded
from srcy._core.pipeline.tagger import Morphologizer, Tagger
from srcy.model import templates
from srcy.model.architecture import Head, Network
from srcy.model.arrays import Array, Floats
from srcy.model.float32_layers import Float32Layers
from srcy.model.int8_layers import Int8Layers
from srcy.model.model import Model

_NETWORK_OF_LAYER = {"tags": "tagger", "lemmas": "morphology", "entities": "morphology"}
# The int8 tables' scales are set from this many of the commonest words, read as sentences of 16.
_TYPICAL_WORDS = 1024
# An encoder's table rows are long. For a rarer form, or for token vectors no wider than this,
# fetching a row costs as much as computing it.
_ENCODER_FORMS, _NARROW = 4096, 64


class _Words(NamedTuple):
    """Where a network's word slots get their vectors."""

    embedder: Embedder
    tabled: Floats  # those of the forms that have rows in the tables
    typical: Array  # as input rows; only int8 has any


class Assembly:
    """The networks for these layers, with tables of the weights as they are now.

    Without `tables`, int8 still has those of tags and labels. `int16_rows` is for float32 only.
    """

    def __init__(
        self, model: Model, layers: Collection[str], *, tables: bool = True, int16_rows: bool = True
    ) -> None:
        self._model = model
        self._int8 = model.precision == "int8"
        self._make = (
            Int8Layers(model)
            if self._int8
            else Float32Layers(model, tables=tables, int16_rows=int16_rows)
        )
        networks = [model.networks[name] for name in self._networks_for(layers)]
        self._lstms = [
            [self._make.lstm(f"encoder.{number}", way) for way in (0, 1)]
            for number in range(model.config.encoder_layers)
        ]
        self._encoder = None
        for forwards, backwards in reversed(self._lstms):
            self._encoder = EncoderLayer(forwards, backwards, self._encoder)

        # An encoder's outputs depend on the sentence, so the tables hold rows of its inputs.
        form_bytes = sum(
            self._make.row_bytes(network) * network.slots.words
            for network in networks
            if network.separate_words or not self._encoder
        )
        if self._encoder:
            form_bytes += 2 * 4 * model.config.encoder_widths[0] * np.float32().itemsize
        room = (model.config.table_megabytes << 20) // form_bytes if tables else 0
        forms = model.vocabulary.forms[:room]
        wide = model.config.token_width > _NARROW
        shared_forms = forms[: _ENCODER_FORMS * wide] if self._encoder else forms
        shared = separate = self._words("tokens", shared_forms, self._encoder)
        if any(network.separate_words for network in networks):
            separate = self._words("parsers", forms, None)
        self._closed_tags = model.restrictions.closed_tags(model.vocabulary)
        rules = {
            "dependencies": model.restrictions.of_arcs,
            "constituents": model.restrictions.of_phrases,
        }
        self._restrictions = {name: rules[name](model.vocabulary) for name in rules.keys() & layers}
        self._embedder = shared.embedder
        self._parser_embedder = None if separate is shared else separate.embedder
        self._scorers = {
            network.name: self._scorer(network, separate if network.separate_words else shared)
            for network in networks
        }
        self._outputs = {
            head.name: self._output(network, head) for network in networks for head in network.heads
        }

    def engine(self, layers: Collection[str], beam: int = 1, k_best: bool = False) -> Engine:
        """An engine for some of the layers. It costs little, as all share the tables.

        Its beam is the wider of `beam` and the model's. With `k_best` it takes one sentence, and
        keeps as many derivations.
        """
        model, scorers, outputs = self._model, self._scorers, self._outputs
        networks = self._networks_for(layers)
        morphologizer = None
        if "morphology" in networks:
            morphologizer = Morphologizer(
                templates.window(model.config.morphology_features).window,
                scorers["morphology"],
                model.vocabulary.tags.types,
                outputs["morphology.feats"] if "morphology" in layers else None,
                outputs["morphology.lemmas"] if "lemmas" in layers else None,
                outputs["morphology.entities"] if "entities" in layers else None,
            )
        decoders = {
            name: self._decoder(name, "confidence" in layers, max(beam, model.beam), k_best)
            for name in networks
            if name in ("dependencies", "constituents")
        }
        window = templates.window(model.config.tagger_features).window
        return Engine(
            embedder=self._embedder,
            encoder=self._encoder,
            tagger=Tagger(window, scorers["tagger"], outputs["tagger.tags"], self._closed_tags),
            morphologizer=morphologizer,
            parser_embedder=self._parser_embedder if decoders else None,
            dependencies=decoders.get("dependencies"),
            constituents=decoders.get("constituents"),
            unbinarizer=model.vocabulary.unbinarizer(),
        )

    def _decoder(self, name: str, recording: bool, beam: int, k_best: bool) -> Decoder:
        model, output = self._model, self._outputs[f"{name}.actions"]
        scoring = model.system(name), model.extractor(name), self._scorers[name], output
        parts = *scoring, self._restrictions.get(name), recording
        return BeamDecoder(*parts, width=beam, k_best=k_best) if beam > 1 else Decoder(*parts)

    def _networks_for(self, layers: Collection[str]) -> list[str]:
        wanted = {"tagger", *(_NETWORK_OF_LAYER.get(layer, layer) for layer in layers)}
        return [name for name in self._model.networks if name in wanted]

    def _words(self, name: str, forms: list[str], encoder: EncoderLayer | None) -> _Words:
        model, form = self._model, self._make.form
        words, affixes = self._make.embeddings(f"{name}.words"), None
        if f"{name}.affixes" in model.parameters:
            affixes = self._make.embeddings(f"{name}.affixes")
        embedder = Embedder(model.lexicon, words, affixes, form, len(forms))
        tabled = embedder.vectors(forms)
        if encoder and forms:
            for lstm in self._lstms[0]:
                lstm.tabulate(input_rows(form, tabled))
            tabled = tabled[:0]
        typical: Array = np.empty(0)
        if self._int8:
            common = ["", *model.vocabulary.forms][:_TYPICAL_WORDS]
            if encoder:
                sentences = [common[start : start + 16] for start in range(0, len(common), 16)]
                typical = encoded(embedder, encoder, sentences)
            else:
                typical = input_rows(form, embedder.vectors(common))
        return _Words(embedder, tabled, typical)

    def _scorer(self, network: Network, words: _Words) -> Scorer:
        first = self._make.first_layer(network, words.tabled, words.typical)
        if network.scorer != "lstm":
            return FeedForward(first, network.scorer, self._make.hidden_form(network))
        peepholes = self._model.parameters[f"{network.name}.peepholes"]
        return TransitionLstm(first, self._make.recurrent(f"{network.name}.recurrent"), peepholes)

    def _output(self, network: Network, head: Head) -> Output:
        name, offsets, weights = head.name, head.classes.offsets, self._model.parameters
        form = self._make.hidden_form(network)
        bias = weights[f"{name}.bias"]
        if name == "morphology.feats":
            barred = self._model.restrictions.barred_feats(self._model.vocabulary)
            bias = np.where(barred, np.float32(-1e30), bias)
        heads = [self._make.classes(name, form, bias, slice(*ends)) for ends in pairwise(offsets)]
        labels = offsets, self._make.classes(name, form, bias), heads, bias
        if head.kind != "hierarchical":
            return Output(*labels)
        bias = weights[f"{name}.types.bias"]
        return Hierarchical(*labels, self._make.classes(f"{name}.types", form, bias), bias)


def assemble(model: Model, layers: Collection[str], **options: bool) -> Engine:
    """An engine for these layers and no others."""
    return Assembly(model, layers, **options).engine(layers)
