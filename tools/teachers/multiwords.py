"""The words of a token. Treebanks and patterns offer a reading, and the teacher decides."""

import functools
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from languages import lemma_lists
from languages.recipes import Recipe

from srcy import Sentence

_ITALIAN = "(?:(me|te|ce|ve|se|glie)(l[oaie]|ne)|(mi|ti|ci|vi|si|gli|l[oaie]|ne))"
_PORTUGUESE = "(?:me|te|se|lhes?|[nv]os|[ln]?[oa]s?|m[oa]s?|lh[oa]s?)"
# The groups are a verb and its pronouns.
_CLITICS = {
    "es": re.compile(r"(\w{2,}?)(?:(me|te|se|nos|os)(l[oae]s?|me)|(me|te|se|nos|os|l[oae]s?))"),
    "it": re.compile(rf"(\w{{2,}}?){_ITALIAN}"),
    "pt": re.compile(rf"(\w+)-({_PORTUGUESE})(?:-({_PORTUGUESE}))?"),
}
# "Enviar-lhe-ei" is "enviarei lhe".
_MESOCLISIS = re.compile(rf"(\w+)-({_PORTUGUESE})-(ei|ás?|emos|eis|ão|ias?|íamos|iam)")
# "Sembravi" and "vinsi" are no verb with a pronoun: those two follow only some forms.
# Nor is "parla".
_ITALIAN_HOST = re.compile(r"(?:(?<!^pa)r|ndo|te|ecco) |[aeio] (?![vs]i)")
_MARKED = re.compile(r"\w+(?:[aei]r|ndo) \w+|\w{4,}a (?:mi|l[oa])")
_LEAST_COUNT = 3
# How sure the teacher must be of a split. Treebanks have so few commands that it underrates those,
# so it takes little where the raw text has the verb, and less where the spelling shows a pronoun.
_UNKNOWN_VERB, _KNOWN_VERB, _MARKED_VERB = 0.8, 0.02, 0.0005


class Multiwords:
    def __init__(
        self, recipe: Recipe, treebanks: Iterable[Iterable[Sentence]], counts: Mapping[str, int]
    ) -> None:
        """The main treebank comes first. `counts` has the words of the raw text."""
        self.language, self.counts = recipe.language, counts
        self.contractions: dict[str, list[str]] = {}
        self.whole: Counter[str] = Counter()
        self.split: Counter[str] = Counter()
        self.commands: set[str] = set()
        has_list = recipe.lemma_list and recipe.language in _CLITICS
        entries = getattr(lemma_lists, recipe.lemma_list)(recipe.language) if has_list else ()
        self._listed = functools.cache(lambda: {form.lower() for form, _, _ in entries})
        for treebank in treebanks:
            self._learn(treebank)
        for form, words in recipe.contractions.items():
            self.contractions.setdefault(form, words.split())

    def __call__(self, token: str, chances: list[float]) -> list[str]:
        form = token.lower().replace("’", "'")
        chance = 1 - chances[0]
        if words := self.contractions.get(form):
            always = self.whole[form] <= 0.02 * self.split[form]
            return _in_case_of(token, words) if always or chance > 0.5 else [token]
        words, least = self._clitics(form)
        return _in_case_of(token, words) if chance >= least or form in self.commands else [token]

    def find_commands(self, sentence: Sentence) -> bool:
        """Whether the teacher left a token whole that it tags as a verb, and that is none as it
        stands, such as "dame". Those are split from now on.
        """
        verbs = {
            w.lower() for w, tag in zip(sentence.words, sentence.upos, strict=True) if tag == "VERB"
        }
        found = {
            form
            for form in verbs.intersection(token.text.lower() for token in sentence.tokens)
            if self._clitics(form)[1] < _UNKNOWN_VERB and form not in self._listed()
        }
        self.commands |= found
        return bool(found)

    def _learn(self, treebank: Iterable[Sentence]) -> None:
        readings: defaultdict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        known = set(self.contractions)
        for sentence in treebank:
            position = 0
            for token in sentence.tokens:
                form = token.text.lower().replace("’", "'")
                if form not in known:
                    (self.split if len(token.words) > 1 else self.whole)[form] += 1
                    if len(token.words) > 1 and sentence.upos[position] == "ADP":
                        readings[form][tuple(map(str.lower, token.words))] += 1
                position += len(token.words)
        for form, counts in readings.items():
            ((words, count),) = counts.most_common(1)
            # The others are typing errors, such as "da" for "de la".
            if count >= 2 and count >= 0.05 * self.whole[form]:
                self.contractions[form] = list(words)

    def _clitics(self, form: str) -> tuple[list[str], float]:
        """A verb and its pronouns, and how sure the teacher must be of them."""
        if self.language == "pt" and (match := _MESOCLISIS.fullmatch(form)):
            return [match[1] + match[3], match[2]], 0
        if not (self.language in _CLITICS and (match := _CLITICS[self.language].fullmatch(form))):
            return [form], 2
        verb, *pronouns = filter(None, match.groups())
        if self.language == "pt":
            return [verb, *pronouns], 0
        is_plural = self.language == "it" and len(pronouns) == 2 and pronouns[0] == "te"
        if is_plural and verb[-1] in "aei" and self.counts.get(f"{verb}te"):  # "lasciate-lo"
            verb += pronouns.pop(0)
        written = verb
        if self.language == "es":
            verb = _without_added_stress(verb)
        elif re.fullmatch(f"(?:da|di|fa|sta|va){pronouns[0][0]}", verb):
            verb = verb[:-1]  # "dammi" and "fallo" double the pronoun's consonant
        infinitive = verb + "e" if self.language == "it" and verb.endswith("r") else verb
        count = self.counts.get(infinitive, 0) + self.counts.get(infinitive.capitalize(), 0)
        if self.language == "it" and not _ITALIAN_HOST.search(f"{verb} {pronouns[0]}"):
            return [form], 2
        if count < _LEAST_COUNT or self.whole[form] > 2 * self.split[form]:
            return [verb, *pronouns], _UNKNOWN_VERB
        is_marked = (
            verb != written or len(pronouns) > 1 or _MARKED.fullmatch(f"{verb} {pronouns[0]}")
        )
        return [verb, *pronouns], _MARKED_VERB if is_marked and form != "sólo" else _KNOWN_VERB


def _without_added_stress(verb: str) -> str:
    """The accent of "dámelo" is the pronouns' doing, unlike that of "oírlo"."""
    if re.search("[aeo]ír$", verb):
        return verb
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", verb).replace("\u0301", ""))


def _in_case_of(token: str, words: list[str]) -> list[str]:
    if token.isupper() and len(token) > 1:
        return [word.upper() for word in words]
    return [words[0].capitalize() if token[0].isupper() else words[0], *words[1:]]
