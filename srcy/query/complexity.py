"""Measures of a document's syntactic complexity.

The counts and ratios are those of Xiaofei Lu, "Automatic analysis of syntactic complexity in second
language writing" (2010). They suppose English, with the Penn Treebank's labels. A language with no
constituents has only the counts of words and sentences, and the measures of dependencies.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from itertools import accumulate

from srcy.query._graph import Graph
from srcy.query.pattern import Pattern, tregex
from srcy.sentence import Sentence
from srcy.sentence.checks import error_in

_TENSED = "/^(MD|VB[DPZ])$/"
_CLAUSE = "@/^S(Q|INV)?$/"
_CLAUSE_OR_QUESTION = "@/^S(Q|INV|BARQ)?$/"
# Only verb phrases stand between a clause and its own verb.
_FINITE = f"({_CLAUSE} <+(@VP) {_TENSED})"
_IMPERATIVE = "(@S > _ROOT_ <1 (@VP < VB))"
_FRAGMENT = "(@FRAG > _ROOT_)"
# A sentence opens one T-unit, and each further main clause another.
_T_UNIT = f"({_CLAUSE_OR_QUESTION} !>> @/^(SBAR|VP)$/ [> _ROOT_ | $,, {_CLAUSE_OR_QUESTION}])"
_DEPENDENT = f"({_FINITE} > @SBAR)"
_MODIFIER = "(@/^(JJ|VBG|POS|PP|S)$/)"
_APPOSITIVE = "(@NP $,, (@NP !$. CC))"
_COMPLEX_NOMINALS = (
    f"@NP > !@NP [<< {_MODIFIER} | << {_APPOSITIVE}]",
    # A clause as subject or object, unless a word such as "because" makes it adverbial.
    "@SBAR [> @VP | $. @VP] <1 (@WHNP|S|IN !< (!/^(?i)(that|for)$/ > IN))",
    # A gerund or an infinitive as subject.
    "@S $. @VP < (@VP < TO|VBG)",
)

# Each is a count of distinct nodes.
STRUCTURES = {
    "W": "__ !< __ > (/^[A-Z]/ !== HYPH|NFP)",
    "S": "_ROOT_",
    # In "Is it red?" the verb has no phrase of its own.
    "VP": f"@VP > {_CLAUSE} | @SQ < {_TENSED} !< @VP",
    "C": f"{_FINITE} | {_IMPERATIVE} | {_FRAGMENT} !<< {_FINITE}",
    "T": f"{_T_UNIT} | {_FRAGMENT} !<< {_T_UNIT}",
    "DC": _DEPENDENT,
    "CT": f"{_T_UNIT} << {_DEPENDENT}",
    "CP": "@/^(N|V|ADJ|ADV)P$/ < CC",
    "CN": " | ".join(_COMPLEX_NOMINALS),
}
RATIOS = {
    "MLS": ("W", "S"),
    "MLT": ("W", "T"),
    "MLC": ("W", "C"),
    **{
        name: (name.partition("/")[0], name.partition("/")[2])
        for name in "C/S VP/T C/T DC/C DC/T T/S CT/T CP/T CP/C CN/T CN/C".split()  # noqa: SIM905
    },
    "tree_depth": ("phrase levels", "S"),
}
# An intermediate count has a space in its name, so that it cannot clash with a user's column.
DEPENDENCY_RATIOS = {
    "MDD": ("arc lengths", "arcs measured"),
    "dependency_depth": ("arc levels", "dependency trees"),
}
# The Penn Treebank's labels, with those of its revised guidelines and of CRAFT.
_PENN = (
    "ADJP|ADVP|CONJP|FRAG|INTJ|LST|NAC|NML|NP|NX|PP|PRN|PRT|QP|RRC|S|SBAR|SBARQ|SINV|SQ|UCP|VP|X|"
    "WH(ADJP|ADVP|NP|PP)|CAPTION|CIT|CODE|EDITED|HEADING|META|TITLE|TOP|ROOT|ADD|AFX|CC|CD|DT|EX|FW|"
    r"GW|HYPH|IN|JJ[RS]?|LS|MD|NFP|NNP?S?|PDT|POS|PRP\$?|RB[RS]?|RP|SYM|TO|UH|VB[DGNPZ]?|W(DT|P\$?|RB)"
)
_LABELS = {"Penn labels": f"@/^({_PENN})$/ < __ > __", "all labels": "/^[A-Za-z]/ < __ > __"}
_LEAST_PENN_SHARE = 0.8
COLUMNS = (*STRUCTURES, *RATIOS, *DEPENDENCY_RATIOS)
_OF_PHRASES = {*STRUCTURES, *RATIOS} - {"W", "S", "MLS"}


class Measures:
    """The measures for the `kinds` of tree, and then a count for each of the user's `patterns`."""

    def __init__(self, kinds: Collection[str], patterns: Mapping[str, Pattern]) -> None:
        phrases, arcs = "constituents" in kinds, "dependencies" in kinds
        counts = {name: tregex(text) for name, text in STRUCTURES.items() if phrases}
        labels = {name: tregex(text) for name, text in _LABELS.items() if phrases}
        self._patterns = counts | labels | dict(patterns)
        self._ratios = (RATIOS if phrases else {}) | (DEPENDENCY_RATIOS if arcs else {})
        self._phrases = Graph("constituents") if phrases else None
        self._arcs = Graph("dependencies") if arcs else None
        self.columns = [*counts, *self._ratios, *patterns]
        needed = [layer for pattern in patterns.values() for layer in pattern.layers]
        self.layers = list(dict.fromkeys([*kinds, *needed]))
        self.optional = ["constituents"] if arcs and "constituents" not in needed else []

    def of(self, sentences: Iterable[Sentence]) -> list[float | None]:
        """A value for each column. A ratio with nothing to divide by is None."""
        counts: Counter[str] = Counter()
        for sentence in sentences:
            counts.update(self._counts(sentence))
        if counts["Penn labels"] < _LEAST_PENN_SHARE * counts["all labels"]:
            raise error_in(
                sentence,
                "these measures need constituents with the Penn Treebank's labels, and this "
                "document has others: measure its text, or give --tree dependencies",
            )
        ratios = {
            name: counts[above] / counts[below] if counts[below] else None
            for name, (above, below) in self._ratios.items()
        }
        unknown = _OF_PHRASES if counts["without phrases"] else ()
        return [None if x in unknown else ratios.get(x, counts[x]) for x in self.columns]

    def _counts(self, sentence: Sentence) -> dict[str, int]:
        counts: dict[str, int] = {}
        if lacks_phrases := self._phrases and self.optional and not sentence._tree:
            n_words = len(sentence.words) - (sentence.deprels or []).count("punct")
            counts = {"W": n_words, "S": 1, "without phrases": 1}
        for name, pattern in self._patterns.items():
            if not (lacks_phrases and (name in STRUCTURES or name in _LABELS)):
                counts[name] = pattern.count(sentence)
        if self._phrases and not lacks_phrases:
            # The outer node, the tag and the word are not phrases.
            counts["phrase levels"] = self._phrases.depth(sentence) - 3
        if self._arcs:
            counts["arc levels"], counts["dependency trees"] = self._arcs.depth(sentence) - 1, 1
            distances = _distances(sentence)
            counts["arc lengths"], counts["arcs measured"] = sum(distances), len(distances)
        return counts


def _distances(sentence: Sentence) -> list[int]:
    """How far each word is from its head, in the sentence without its punctuation."""
    heads = sentence.heads or []
    is_word = [deprel != "punct" for deprel in sentence.deprels or [""] * len(heads)]
    places = list(accumulate(is_word, initial=0))
    return [
        abs(places[word] - places[head])
        for word, head in enumerate(heads, 1)
        if head and is_word[word - 1] and is_word[head - 1]
    ]
