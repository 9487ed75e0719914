"""The files of the setting `word_list`: for segmenters, and for cutting off Italian clitics.

Chinese words come from jieba (MIT licence), and are listed in both scripts by way of OpenCC.
Japanese words come from UniDic 2.1.2, by the UniDic Consortium (BSD licence), in unidic-lite.
Those that wordfreq has seen are kept (its data is CC BY-SA 4.0, by Robyn Speer).
Italian words come from Morph-it!.
"""

import re
import struct
from collections.abc import Iterator

import numpy as np

from .lemma_lists import morph_it, package_file

MOST_WORDS = 170_000  # at four bytes each in a model

# By a tag's longest start that is here.
_JIEBA_UPOS = {
    **dict.fromkeys(["n", "vn", "an", "s", "t", "j"], "NOUN"),
    **dict.fromkeys(["nr", "ns", "nt", "nz"], "PROPN"),
    **dict.fromkeys(["a", "b", "z"], "ADJ"),
    **{"c": "CCONJ", "d": "ADV", "f": "ADP", "p": "ADP", "m": "NUM", "r": "PRON", "v": "VERB"},
}
_UNIDIC_UPOS = {
    **{"名詞": "NOUN", "名詞,固有名詞": "PROPN", "名詞,数詞": "NUM", "代名詞": "PRON"},
    **{"動詞": "VERB", "形容詞": "ADJ", "形状詞": "ADJ", "副詞": "ADV", "連体詞": "DET"},
    **{"接続詞": "CCONJ", "感動詞": "INTJ", "助詞": "ADP", "助動詞": "AUX"},
    **{"接頭辞": "PART", "接尾辞": "PART"},
}
_CLITICS = re.compile("(?:[mtcvs]i|gli|(?:(?:[mtcvs]|gli)e)?(?:l[oaie]|ne))$")
_MECAB_HEADER = struct.Struct("<10I32x")
_MECAB_ENTRY = np.dtype([("ids", "<u2", 3), ("cost", "<i2"), ("features", "<u4"), ("", "<u4")])


def text(name: str) -> str:
    """The commonest words of `chinese`, `italian` or `japanese`, each with its UPOS."""
    tags: dict[str, str] = {}
    for word, tag in {"chinese": _chinese, "italian": _italian, "japanese": _japanese}[name]():
        tags.setdefault(word, tag)
        if len(tags) == MOST_WORDS:
            break
    return "".join(f"{word}\t{tag}\n" for word, tag in tags.items())


def _upos(tag: str, table: dict[str, str]) -> str:
    return table.get(
        max((start for start in table if tag.startswith(start)), key=len, default=""), "X"
    )


def _chinese() -> Iterator[tuple[str, str]]:
    from opencc import OpenCC

    traditional = OpenCC("s2tw").convert
    lines = package_file("jieba", "jieba/dict.txt").read_text(encoding="utf-8").splitlines()
    for word, _, tag in sorted(map(str.split, lines), key=lambda cells: -int(cells[1])):
        upos = _upos(tag, _JIEBA_UPOS)
        yield from ((word, upos), (traditional(word), upos))


def _italian() -> Iterator[tuple[str, str]]:
    """Words that only look as if they had a clitic ("corsi"), and verbs that can take one."""
    entries = list(morph_it("it"))
    verbs = [(form, lemma) for form, lemma, upos in entries if upos == "VERB"]
    # An infinitive loses its ending before a clitic: "dirlo", "porlo".
    hosts = {re.sub("(?<=r)r?e$", "", lemma) for _, lemma in verbs}
    hosts |= {form for form, _ in verbs if form.endswith("ndo")}
    yield from ((host, "VERB") for host in sorted(hosts))
    for form, _, upos in entries:
        if (stem := _CLITICS.sub("", form)) != form and not (upos == "VERB" and stem in hosts):
            yield form, upos


def _japanese() -> Iterator[tuple[str, str]]:
    from wordfreq import get_frequency_dict

    frequencies = get_frequency_dict("ja")
    known = (pair for pair in _unidic() if pair[0] in frequencies)
    yield from sorted(known, key=lambda pair: -frequencies[pair[0]])


def _unidic() -> Iterator[tuple[str, str]]:
    """Read MeCab's compiled dictionary. An entry with a lower cost is more likely."""
    data = package_file("unidic-lite", "unidic_lite/dicdir/sys.dic").read_bytes()
    _, _, _, count, _, _, trie_size, entries_size, _, _ = _MECAB_HEADER.unpack_from(data)
    entries = np.frombuffer(data, _MECAB_ENTRY, count, _MECAB_HEADER.size + trie_size)
    features = _MECAB_HEADER.size + trie_size + entries_size
    for offset in entries["features"][np.argsort(entries["cost"], kind="stable")].tolist():
        line = data[features + offset : data.index(0, features + offset)].decode()
        if (word := line.split(",")[8]).isalpha():
            yield word, _upos(line, _UNIDIC_UPOS)
