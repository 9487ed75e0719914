"""A compact spelling of segmented text, for the tokenizer's tests.

`¦` starts a sentence, `·` parts tokens with no space between them, and `+` parts the words of a
token. `du=de+le` is a token that its words do not spell, and `_` is a space inside a word.
"""

import re
from collections.abc import Iterable
from functools import cache
from itertools import cycle

from srcy.model.tokenizer import TokenizerModel
from srcy.parser._batcher import Batcher
from srcy.sentence import Sentence
from srcy.sentence._from_batch import sentences_of
from srcy.training.tokenizer.run import train_tokenizer


def plain(marked: str) -> str:
    return re.sub(r"=[\w+]+|[¦·+]", "", marked).replace("_", " ")


def treebank(marked: str) -> list[Sentence]:
    sentences = []
    for part in marked.split("¦"):
        words: list[str] = []
        multiwords = []
        for token in re.split(r"[\s·]+", part.strip()):
            parts = token.rpartition("=")[2].replace("_", " ").split("+")
            if len(parts) > 1:
                multiwords.append((plain(token), len(words), len(words) + len(parts)))
            words += parts
        sentence = Sentence(words, text=plain(part).strip(), multiword_tokens=multiwords)
        sentence._space_after = part[-1].isspace()
        sentences.append(sentence)
    return sentences


def mark(sentences: Iterable[Sentence]) -> str:
    parts: list[str] = []
    end = 0
    for sentence in sentences:
        for i, token in enumerate(sentence.tokens):
            if parts:
                parts.append(" " if token.start > end else "·" if i else "")
                parts.append("" if i else "¦")
            words = "+".join(token.words).replace(" ", "_")
            spelled = "".join(token.words) == " ".join(token.text.split())
            parts.append(words if spelled else f"{token.text}={words}")
            end = token.end
    return "".join(parts)


ENGLISH = """Dr. Lee did+n't come·. ¦Why not·? ¦She said·, "·It+'s late·.·" ¦We can+not wait·.
¦The fee is $·5·, or 1,000.50 a year·. ¦Ann+'s dog is+n't here (·yet·)·. ¦Come at 3:30·! ¦I do+n't
know·. ¦Tom+'s cat sat·. ¦They met Dr. Ray·, and left·. ¦Is it far·? ¦It is 2.5 km·. ¦Go home·."""


@cache
def english_model() -> TokenizerModel:
    model = train_tokenizer(treebank(ENGLISH.replace("\n", " ")))
    assert model is not None
    return model


CHINESE = "我们·喜欢·猫·。 ¦他们·吃·米饭·。 ¦猫·喜欢·鱼·。 ¦我们·吃·鱼·。 ¦他们·看·熊猫·。 "
_VERBS = ["toma", "compra", "pasa", "manda", "canta", "habla", "saca", "llama", "paga", "gana"]
_NOUNS = ["caramelo", "pelo", "cielo", "suelo", "abuelo", "modelo", "perfume", "informe"]


def tagged(marked: str, upos: str) -> list[Sentence]:
    """The treebank, with one UPOS for all words."""
    sentences = treebank(marked)
    for sentence in sentences:
        sentence.upos = [upos] * len(sentence.words)
    return sentences


@cache
def chinese_model() -> TokenizerModel:
    with_latin = f"{CHINESE}¦他们·看·Tom·和·a@b.cn·的·猫·。"
    model = train_tokenizer(tagged("¦".join([with_latin] * 200), "NOUN"), language="zh")
    assert model is not None
    return model


@cache
def spanish_model() -> TokenizerModel:
    """It has seen `da` and `lanza`, but with no clitics."""
    parts = ["Ana da pan·. ", "Eva lo da·. ", "Me lanza uno·. ", "Leo lanza·. "]
    for verb, noun in zip(_VERBS, cycle(_NOUNS)):
        stressed = re.sub("[ao]", lambda vowel: {"a": "á", "o": "ó"}[vowel[0]], verb, count=1)
        parts += [f"Ahora {stressed}melo={verb}+me+lo·. ", f"Pues {stressed}me={verb}+me ya·. "]
        parts += [f"Ana {verb} el {noun}·. ", f"Me lo {verb}·. ", f"Es del=de+el {noun}·. "]
    model = train_tokenizer(treebank("¦".join(parts)), language="es")
    assert model is not None
    return model


def in_blocks(segmenter, text, size):
    """The sentences of a text that the tokenizer tries after every so many characters."""
    batcher, blocks = Batcher(segmenter), [text[i : i + size] for i in range(0, len(text), size)]
    batches = (batch for block in [*blocks, None] for batch in batcher.batches([(None, block)]))
    return [sentence for batch in batches for sentence in sentences_of(batch)]


def from_text(text, offset, words, spans):
    """A sentence as a tokenizer would cut it: three numbers a token, as in `Fields._surface`."""
    sentence = Sentence(words, text=text)
    sentence._surface = text, offset, spans
    return sentence
