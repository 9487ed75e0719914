"""What the page at `/` shows of a text: pictures with doubtful parts marked, and tables."""

import json
from itertools import islice
from typing import Any

from srcy.draw.figure import KINDS
from srcy.draw.glyphs import visible
from srcy.draw.svg import svg
from srcy.parser import segmenter_of
from srcy.sentence import Sentence
from srcy.sentence._from_batch import sentences_of
from srcy.sentence.figure import figure_of, kinds_in
from srcy.server.json_api import json_fields
from srcy.server.models import Models
from srcy.server.work import Reply, Request, Step, Work, slices

DOUBTFUL = 0.8
MOST_SENTENCES = 30


def trees(models: Models, request: Request) -> Work:
    fields = json_fields(request, ("text",), ("model",))
    name = models.name(fields.get("model"))
    layers = models.parser(name).layers
    parser = models.parser(name, [*layers, "confidence"] if {*layers} & {*KINDS} else None)
    sentences = segmenter_of(parser).stream([fields["text"]])
    views: list[dict[str, Any]] = []
    for batch in slices(
        ((None, sentence) for sentence in islice(sentences, MOST_SENTENCES)), parser
    ):
        yield Step(parser, False, batch)
        views += map(_view, sentences_of(batch))
    result = {"sentences": views, "more": any(sentences), "threshold": f"{DOUBTFUL:.0%}"}
    return Reply("application/json", [json.dumps(result).encode()])


def _view(sentence: Sentence) -> dict[str, Any]:
    confidences = sentence.confidences or []
    arcs = [word for word, confidence in enumerate(confidences) if confidence < DOUBTFUL]
    phrases = sentence.tree.constituents() if sentence.tree else []
    nodes = [n for n in phrases if n.confidence is not None and n.confidence < DOUBTFUL]
    figures = {k: figure_of(sentence, [k], arcs=arcs, nodes=nodes) for k in kinds_in(sentence)}
    pictures = [
        {
            "kind": kind,
            "svg": svg([figure]),
            "direction": "rtl" if figure.runs_leftwards() else "ltr",
            "description": f"Constituents: {sentence.tree}"
            if kind == "constituents"
            else "Dependencies, as in the table of the words",
        }
        for kind, figure in figures.items()
    ]
    columns = {
        "ID": range(1, len(sentence.words) + 1),
        "Form": sentence.words,
        "Lemma": sentence.lemmas,
        "UPOS": sentence.upos,
        "XPOS": sentence.xpos,
        "Head": sentence.heads,
        "Relation": sentence.deprels,
        # Rounded down, so that no marked figure reaches the threshold.
        "Confidence": [f"{int(100 * confidence)}%" for confidence in confidences],
        "Entity": next(iter(figures.values())).entity_tags() if figures else None,
        "Features": sentence.feats,
    }
    return {
        "text": visible(" ".join((sentence.text or "").split())),
        "pictures": pictures,
        "columns": {k: [visible(str(cell)) for cell in v] for k, v in columns.items() if v},
        "doubtful": arcs,
    }
