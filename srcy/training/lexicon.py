"""Makes a model's lexicon from its treebanks' lemmas and the file of the setting `lexicon`."""

import os
import reprlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from unicodedata import normalize

from srcy._core.text.casing import Case, recased, straightened
from srcy.errors import InputError
from srcy.formats.lines import read_lines
from srcy.formats.paths import StrPath
from srcy.grammar.labels import UPOS
from srcy.model.lemma_lexicon import MAX_ENDINGS, Contraction, LemmaLexicon, packed, unpacked
from srcy.model.lemmas import Change, find_change
from srcy.model.lemmatizer import NAME_UPOS
from srcy.model.vocabulary import Vocabulary

# An ending is usual once a tag has it in a hundredth of its words, within these bounds.
_USUAL = 2, 5

Entry = tuple[str | None, str, str]  # an irregular form or None, a lemma and a UPOS


def read_lexicon(path: StrPath, upos: list[str], encoding: str = "utf-8") -> list[Entry]:
    """The entries whose UPOS the model has. A line is `[FORM] LEMMA UPOS`, with tabs between."""
    entries: list[Entry] = []
    for number, line in enumerate(read_lines(path, encoding), 1):
        cells = [cell.strip() for cell in normalize("NFC", line).strip().split("\t")]
        if cells == [""] or (cells[0].startswith("#") and cells[-1] not in upos):
            continue
        if len(cells) not in (2, 3) or not all(cells):
            raise InputError(
                "expected a lemma and a UPOS, or a form, its lemma and a UPOS, with tabs between",
                *(os.fspath(path), number),
            )
        if cells[-1] in upos:
            entries.append((cells[0] if len(cells) == 3 else None, cells[-2], cells[-1]))
        elif cells[-1] not in UPOS:  # a small treebank may lack some
            cause = (
                f"{reprlib.repr(cells[-1])} is no UPOS: end each line with one of {', '.join(upos)}"
            )
            raise InputError(cause, os.fspath(path), number)
    if not entries:
        raise InputError("it has no entry for a UPOS of the treebanks", os.fspath(path))
    return entries


def build_lexicon(
    vocabulary: Vocabulary,
    entries: list[Entry],
    contractions: list[Contraction],
    edits: bool = False,
) -> LemmaLexicon:
    """Keeps the lemmas and irregular forms of any lexicon that the vocabulary has."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    irregular: dict[str, dict[str, str]] = defaultdict(dict)
    for form, lemma, upos in [*entries, *_entries(vocabulary.lexicon)]:
        spellings[upos].setdefault(lemma, 1)
        if form:
            irregular[upos].setdefault(_low(straightened(form)), lemma)
    endings, inflected = _endings(vocabulary.lemmas, edits)
    listed = {upos: set(found) for upos, found in spellings.items()}
    for key, known in vocabulary.lemmas.items():
        upos = key.partition("\t")[0]
        spellings[upos].update(
            lemma
            for lemma in known.values()
            if lemma.isprintable() and not _is_slip(lemma, listed.get(upos), endings.get(key, []))
        )
    return LemmaLexicon(
        lemmas={upos: packed(_commonest(found)) for upos, found in sorted(spellings.items())},
        irregular={
            upos: packed(map("\t".join, found.items())) for upos, found in sorted(irregular.items())
        },
        endings=endings,
        inflected=inflected,
        contractions=contractions,
    )


def _entries(lexicon: LemmaLexicon | None) -> Iterator[Entry]:
    if lexicon:
        for upos, text in (*lexicon.lemmas.items(), *lexicon.irregular.items()):
            for form, _, lemma in (line.rpartition("\t") for line in unpacked(text)):
                yield form or None, lemma, upos


def _is_slip(lemma: str, listed: set[str] | None, endings: list[list[str]]) -> bool:
    """Whether a treebank's lemma is an annotation error: the lexicon has it as an inflected
    form."""
    if not listed or lemma in listed:
        return False
    pairs = (change for change in endings if len(change) == 2)
    return any(
        lemma.endswith(old) and lemma.removesuffix(old) + new in listed for old, new in pairs
    )


def _commonest(spellings: Counter[str]) -> list[str]:
    """One spelling of each lemma."""
    chosen: dict[str, str] = {}
    for spelling, _ in spellings.most_common():
        chosen.setdefault(_low(spelling), spelling)
    return list(chosen.values())


def _endings(
    dictionary: dict[str, dict[str, str]], edits: bool
) -> tuple[dict[str, list[list[str]]], list[str]]:
    """Each tag's usual changes of ending, and the tags that are inflected."""
    usual: dict[str, Counter[Change]] = {}
    inflected = []
    for key, known in dictionary.items():
        pairs = {_low(straightened(form)): _low(lemma) for form, lemma in known.items()}
        changes = Counter(
            find_change(form, lemma, edits) for form, lemma in pairs.items() if form != lemma
        )
        least = min(max(len(pairs) // 100, _USUAL[0]), _USUAL[1])
        usual[key] = Counter({change: n for change, n in changes.items() if n >= least})
        if 2 * changes.total() > len(pairs):
            inflected.append(key)
    # A base-form tag on an inflected word may be the tagger's error, so it gets these endings too.
    # Names do not: `Williams` is not a plural.
    for key in usual.keys() - set(inflected):
        upos = key.partition("\t")[0]
        for other in inflected if upos != NAME_UPOS else ():
            if other.startswith(f"{upos}\t"):
                usual[key] += usual[other]
    endings = {
        key: [list(change) for change, _ in counts.most_common(MAX_ENDINGS)]
        for key, counts in usual.items()
        if counts
    }
    return endings, inflected


def _low(text: str) -> str:
    return recased(text, Case.LOWER)
