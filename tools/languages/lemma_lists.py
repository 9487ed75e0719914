"""Open lists of forms and their lemmas. requirements.txt has the packages that hold them."""

import gzip
import json
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import distribution
from pathlib import Path

# A form, its lemma, and its UPOS if the list has that.
Entries = Iterator[tuple[str, str, str | None]]

OPENTAAL = Path("/usr/share/hunspell/nl.dic")  # Debian's hunspell-nl
_OPENCORPORA_UPOS = {
    **dict.fromkeys(["VERB", "INFN", "PRTF", "PRTS", "GRND"], "VERB"),
    **{"NOUN": "NOUN", "ADJF": "ADJ", "ADJS": "ADJ", "COMP": "ADJ", "ADVB": "ADV"},
}
_OPENCORPORA_NAMES = frozenset(["Name", "Surn", "Patr", "Geox", "Orgn", "Trad"])
_COMMON_RUSSIAN = 250_000  # forms


def package_file(package: str, name: str) -> Path:
    return Path(str(distribution(package).locate_file(name)))


def _spacy_table(name: str) -> dict:
    path = package_file("spacy-lookups-data", f"spacy_lookups_data/data/{name}.json.gz")
    return json.loads(gzip.decompress(path.read_bytes()))


def mechura(language: str) -> Entries:
    """Michal Měchura's lemmatization lists (ODbL 1.0), of de, es, fr, pt and sv."""
    for form, lemmas in _spacy_table(f"{language}_lemma_lookup").items():
        for lemma in [lemmas] if isinstance(lemmas, str) else lemmas:
            yield form, lemma, None
            if "ß" in form and "ß" not in lemma:  # the German list is in the spelling before 1996
                yield form.replace("ß", "ss"), lemma, None


def morph_it(language: str) -> Entries:
    """Morph-it!, by Baroni and Zanchetta (CC BY-SA 2.0)."""

    def mended(word: str) -> str:
        """Some of the copy's UTF-8 was read as Latin-1."""
        with suppress(UnicodeError):
            return word.encode("latin-1").decode()
        return word

    for upos in "ADJ", "ADV", "NOUN", "VERB":
        for form, lemma in _spacy_table(f"it_lemma_lookup_{upos.lower()}").items():
            yield mended(form), mended(lemma), upos


def opentaal(language: str) -> Entries:
    """The word list of Stichting OpenTaal (CC BY 3.0). It tells only what is a word."""
    for line in OPENTAAL.read_text(encoding="utf-8").splitlines()[1:]:
        word = line.partition("/")[0].replace("ĳ", "ij").replace("Ĳ", "IJ")
        yield word, word, None


def opencorpora(language: str) -> Entries:
    """The dictionary of OpenCorpora (CC BY-SA 3.0), for the forms that wordfreq has seen.

    Lemmas are spelled with е for ё, as in UD Russian Taiga.
    """
    from pymorphy3 import MorphAnalyzer
    from wordfreq import top_n_list

    analyzer = MorphAnalyzer()
    for form in filter(analyzer.word_is_known, top_n_list("ru", _COMMON_RUSSIAN)):
        for reading in analyzer.parse(form):
            lemma, upos = reading.normal_form, _OPENCORPORA_UPOS.get(reading.tag.POS)
            if _OPENCORPORA_NAMES & reading.tag.grammemes:
                lemma, upos = lemma.title(), "PROPN"
            for spelling in {form, reading.word} if upos else ():
                yield spelling, lemma.replace("ё", "е").replace("Ё", "Е"), upos
