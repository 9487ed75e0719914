"""English dates, times, sums and measures, from spaCy's `en_core_web_lg`."""

import re
from collections.abc import Sequence

from labeller import bio

from srcy import Sentence

MODEL = "en_core_web_lg"
LABELS = ("DATE", "TIME", "MONEY", "PERCENT", "QUANTITY")
# spaCy sees only the sentences that have a number or one of these, which is a third of them.
_CUES = re.compile(
    r"\d|\b(?:second|minute|hour|morning|noon|afternoon|evening|night|week|fortnight|month|quarter"
    r"|year|decade|centur|millenni|season|spring|summer|autumn|fall|winter|jan|feb|mar\b|march|apr"
    r"|(?-i:May)|jun|jul|aug|sep|oct|nov|dec\b|december|christmas|easter|halloween|thanksgiving"
    r"|tonight|tomorrow|overnight|midnight|daily|annual|half|dollar|cent\b|cents|percent|mile|ton"
    r"|pound|inch|f[oe]{2}t|hundred|thousand|million|billion|\w*days?\b|\w*ties\b)",
    re.IGNORECASE,
)


class Amounts:
    def __init__(self) -> None:
        import spacy

        self.nlp = spacy.load(MODEL, enable=["ner"])

    def add(self, sentences: Sequence[Sentence]) -> None:
        """Where a span overlaps a name that the sentence has, the name stays."""
        from spacy.tokens import Doc

        likely = [s for s in sentences if "NUM" in s.upos or _CUES.search(" ".join(s.words))]
        docs = self.nlp.pipe(Doc(self.nlp.vocab, sentence.words) for sentence in likely)
        for sentence, doc in zip(likely, docs, strict=True):
            if found := [(e.start, e.end, e.label_) for e in doc.ents if e.label_ in LABELS]:
                names = bio.to_spans(bio.tags_of(sentence) or ())
                bio.set_tags(sentence, bio.to_tags(names + found, len(sentence.words)))
