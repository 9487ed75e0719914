"""The most probable distinct trees of one sentence."""

from collections.abc import Hashable

from srcy._core.pipeline.beam import MAX_BEAM_WORDS
from srcy._core.transitions.unbinarize import Phrases
from srcy._core.workspace import Workspace
from srcy.grammar.head_rules import unless_english
from srcy.model.model import Model
from srcy.model.settings import MAX_BEAM
from srcy.model.vocabulary import Vocabulary
from srcy.parser.annotator import Annotator
from srcy.parser.inputs import copied_sentence
from srcy.sentence import Sentence
from srcy.sentence.checks import error_in

_LEAST_WIDTH = 8


def k_best(
    annotator: Annotator, model: Model, parsed: Sentence, k: int, layer: str
) -> list[tuple[Sentence, float]]:
    """Several derivations can give one tree, so the beam widens until it has found k trees."""
    if len(parsed.words) > MAX_BEAM_WORDS:
        raise error_in(
            parsed,
            f"the sentence has {len(parsed.words):,} words, and the limit for k_best is "
            f"{MAX_BEAM_WORDS:,}: split it",
        )
    if not parsed.words:
        return [(parsed, 0.0)]
    annotator.annotate([parsed])
    width = min(max(model.beam, 2 * k, _LEAST_WIDTH), MAX_BEAM)
    while True:
        workspace = annotator.derivations(parsed.words, layer, width)
        found = _distinct(workspace, parsed, k, layer, model.vocabulary)
        if len(found) == k or workspace.alternatives.count < width or width == MAX_BEAM:
            break
        width = min(4 * width, MAX_BEAM)
    if layer == "constituents":
        annotator.add_functions(sentence for sentence, _ in found)
    else:
        annotator.enhance(sentence for sentence, _ in found)
    return found


def _distinct(
    workspace: Workspace, parsed: Sentence, k: int, layer: str, vocabulary: Vocabulary
) -> list[tuple[Sentence, float]]:
    states, phrases, scores = workspace.alternatives, Phrases(), workspace.log_probabilities()
    if layer == "constituents":
        vocabulary.unbinarizer().run(states, phrases)
        assert parsed.tree is not None
        tags = tuple(node.label for node in parsed.tree.walk() if node.word is not None)
    found: dict[Hashable, tuple[Sentence, float]] = {}
    for index in sorted(range(len(scores)), key=scores.__getitem__, reverse=True):
        sentence = copied_sentence(parsed)
        key: Hashable
        if layer == "constituents":
            tree = phrases.tree(index, vocabulary.phrase_labels, tuple(parsed.words), tags)
            tree.rules = unless_english(vocabulary.head_rules)
            sentence.tree, key = tree, tree.phrases
        else:
            heads, deprels = states.arcs(index, tuple(vocabulary.dependency_labels))
            sentence.heads, sentence.deprels, sentence.confidences = heads, deprels, None
            key = (*heads, *deprels)
        found.setdefault(key, (sentence, scores[index]))
        if len(found) == k:
            break
    return list(found.values())
