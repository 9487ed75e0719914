cimport cython
from libc.string cimport memcmp, memcpy

from srcy._core.text.casing cimport (
    CAPITAL,
    GROWTH,
    HAS_LOWER,
    HAS_UPPER,
    KEEP,
    LOWER,
    UPPER,
    cases_in,
    recase,
    straighten,
)
from srcy._core.text.lexicon cimport hash_bytes
from srcy._runtime.memory cimport release, reserve
from srcy._runtime.vector cimport text_of

from .endings cimport continues, ending_of, growth, joined, replaced
from .known_lemmas cimport LONGEST, SEARCH_ROOM

import numpy as np

cdef enum:
    PARTS = 5      # of the scratch memory: one for each spelling that is tried, two for the last
    ACRONYM = 4    # bytes. A name in capitals that is no longer keeps them.
    INITIALS = 2   # bytes. So short a word is not given the lexicon's capitals.


cdef Text by_rule(Text word, Rule rule, uint8_t* room, size_t part) noexcept nogil:
    # A word without the rule's ending only changes case, and no lemma is left empty.
    word = recase(word, rule.case, room)
    cdef Text lemma = replaced(word, rule.ending, room + part)
    return lemma if lemma.size else word


cdef bint is_address(Text word) noexcept nogil:
    # Whether it is a URL, an e-mail address, an @name or a hashtag. These are their own lemmas, as
    # another ending or case would change what they point to.
    cdef Py_ssize_t at
    cdef bint has_at_sign = False
    if word.size > 1 and word.data[0] in (c"@", c"#"):
        return True
    if word.size > 4 and (memcmp(word.data, b"www.", 4) == 0 or memcmp(word.data, b"WWW.", 4) == 0):
        return True
    for at in range(1, word.size - 2):
        has_at_sign |= word.data[at] == c"@"
        if memcmp(word.data + at, b"://", 3) == 0 or (has_at_sign and word.data[at] == c"."):
            return True
    return False


cdef Text changed_alike(Text word, Text low, Text lemma, uint8_t* room) noexcept nogil:
    # Gives the word the lemma's ending, but keeps the case of the stem that the two share.
    cdef Py_ssize_t shared = 0, stem = word.size, at
    while shared < min(low.size, lemma.size) and low.data[shared] == lemma.data[shared]:
        shared += 1
    while 0 < shared < low.size and continues(low.data, shared):
        shared -= 1
    for at in range(shared, low.size):
        if stem > 0 and not continues(low.data, at):
            stem -= 1
            while stem > 0 and continues(word.data, stem):
                stem -= 1
    memcpy(room, word.data, stem)
    memcpy(room + stem, lemma.data + shared, lemma.size - shared)
    return Text(room, stem + lemma.size - shared)


@cython.final
cdef class Lemmatizer:
    def __init__(
        self,
        list dictionary not None,
        list rules not None,
        dict exceptions not None,
        *,
        KnownLemmas known=None,
        Contractions contractions=None,
        contracted=(),
        Lexicon forms=None,
        int32_t name_upos=-1,
        common_tags=(),
    ):
        """`dictionary` is by tag. `contracted` has each contraction's tags, forms and lemmas."""
        cdef list keys = [], sources = []
        cdef Py_ssize_t number, tag
        cdef str form, lemma
        cdef Ending ending
        self.keep, self.stored = [], []
        # Of two equal keys, the first counts.
        for number, (tags, spellings, lemmas) in enumerate(contracted):
            self.stored += lemmas
            for form in spellings:
                keys += [joined(hash_bytes(text_of(form, self.keep)), tag + 1) for tag in tags]
                sources += [NOT_FOUND - 1 - number] * len(tags)
        for tag, by_form in enumerate([exceptions, *dictionary]):
            passing = []
            for form, lemma in (<dict?> by_form).items():
                if lemma:
                    keys.append(joined(hash_bytes(text_of(form, passing)), tag))
                    sources.append(MADE if lemma == form else len(self.stored))
                    if lemma != form:
                        self.stored.append(lemma)
        self.dictionary, self.sources = HashTable(keys), np.array(sources, np.int32)
        self.has_exceptions = bool(exceptions)
        self.rules = <Rule*> reserve(&self.buffer, len(rules) * sizeof(Rule))
        for number, (case, change) in enumerate(rules):
            ending = ending_of(change, self.keep)
            self.rules[number] = Rule(case, ending)
            self.longest_ending = max(self.longest_ending, growth(ending))
        self.known, self.contractions, self.forms = known, contractions, forms
        self.name_upos, self.common_tags = name_upos, np.array(common_tags, np.int32)

    def __dealloc__(self):
        release(&self.buffer)

    cdef int32_t recall(self, Text word, int32_t tag, Text* made) noexcept nogil:
        cdef int32_t found = self.dictionary.find(joined(hash_bytes(word), tag))
        if found < 0:
            return NOT_FOUND
        made[0] = word
        return self.sources[found]

    cdef int32_t find(
        self, Text word, int32_t tag, int32_t rule, bint shouted, Buffer* scratch, Text* made
    ) except? NOT_FOUND nogil:
        cdef int32_t source = self.recall(word, tag, made), exception
        if source != NOT_FOUND and not self.has_exceptions:
            return source
        cdef size_t part = GROWTH * (word.size + <int> SEARCH_ROOM) + self.longest_ending
        cdef uint8_t* room = <uint8_t*> reserve(scratch, PARTS * part)
        cdef Text straight = straighten(word, room)
        if self.has_exceptions:
            exception = self.recall(straight, 0, made)
            if exception == NOT_FOUND:
                exception = self.recall(recase(straight, LOWER, room + part), 0, made)
            if exception != NOT_FOUND:
                return exception
        if source != NOT_FOUND:
            return source
        if is_address(word):
            made[0] = word
            return MADE
        if self.known is None or word.size > LONGEST:
            made[0] = by_rule(word, self.rules[rule], room, part)
            return MADE
        return self.guess(straight, tag, self.rules[rule], shouted, room + part, part, made)

    cdef int32_t guess(
        self, Text word, int32_t tag, Rule rule, bint shouted, uint8_t* room, size_t part,
        Text* made,
    ) noexcept nogil:
        cdef int32_t upos = self.known.paradigms[tag - 1].upos
        cdef int cases = cases_in(word)
        cdef bint name = upos == self.name_upos, upper = cases == HAS_UPPER
        cdef bint mixed = cases == HAS_LOWER | HAS_UPPER
        cdef Text low = recase(word, LOWER, room), capital = word
        # A name keeps its capitals, unless the whole sentence is in capitals.
        if name and (mixed or (upper and not shouted and word.size <= ACRONYM)):
            rule.case, upper, mixed = KEEP, False, True
        if upper:
            capital = recase(word, CAPITAL, room + part)
        if name and upper and shouted:
            made[0] = self.as_common_word(word, capital, low, room + 2 * part)
            if made.size:
                return MADE
            rule.case = CAPITAL if word.size >= ACRONYM else rule.case

        cdef int32_t source = self.recall(word, tag, made)
        if source == NOT_FOUND and (rule.case == LOWER or (upper and not name)):
            source = self.recall(low, tag, made)
        if source == NOT_FOUND and upper:
            source = self.recall(capital, tag, made)
        if source != NOT_FOUND:
            return source

        # An acronym can look like an inflected word: `DUI` is not the plural of `duo`.
        cdef bint acronym = upper and not shouted and word.size <= ACRONYM
        cdef Text lemma = low
        if not acronym or self.known.paradigms[tag - 1].inflected:
            lemma = self.known.best(low, tag - 1, rule.ending, room + 2 * part)
        made[0] = self.known.lemmas.find(lemma, upos)
        if made.size <= INITIALS or (mixed and rule.case != LOWER):
            lemma = changed_alike(word, low, lemma, room + part)
            if cases == HAS_UPPER and rule.case == KEEP:
                rule.case = UPPER
            made[0] = recase(lemma, rule.case, room + 2 * part)
        return MADE

    cdef Text as_common_word(self, Text word, Text capital, Text low, uint8_t* room) noexcept nogil:
        # In an all-capitals sentence the tagger takes many words for names. Returns the lemma as a
        # common word, or an empty one if this really is a name.
        cdef Text lemma = Text(room, 0)
        cdef Ending nothing = Ending(lemma, lemma, lemma, 0)
        cdef uint32_t as_name = min(self.rank(word), self.rank(capital)), as_common = self.rank(low)
        cdef Py_ssize_t i
        cdef int32_t tag
        if as_name < as_common or (
            as_name == as_common and self.known.lemmas.find(low, self.name_upos).size
        ):
            return lemma
        for i in range(self.common_tags.shape[0]):
            tag = self.common_tags[i]
            lemma = self.known.known(low, tag, self.known.paradigms[tag].upos, nothing, room)
            if lemma.size:
                break
        return lemma

    cdef uint32_t rank(self, Text word) noexcept nogil:
        # The form's rank by frequency in training. An unseen form wraps round to the last rank.
        return <uint32_t> self.forms.find_form(hash_bytes(word)) - 1
