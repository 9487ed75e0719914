cimport cython
from libc.stdint cimport uint8_t, uint32_t
from libc.stdlib cimport free

from srcy._core.batch.batch cimport count_characters
from srcy._core.text.characters cimport DIGIT, LETTER, LOWER, MARK, SPACE, UPPER, classify, decode
from srcy._core.text.lexicon cimport folded_hash
from srcy._core.text.plain cimport CUT_SHORT, Edit
from srcy._runtime.vector cimport add, equal, extend, put, since

from .lines cimport after_markers
from .tokenizer cimport MORE_TO_COME, ONE_SENTENCE, TokenSpan, WordSpan
from .units cimport AS_BREAK, MAX_UNIT_BYTES, step_back

cdef enum:
    BELL = 7
    ESCAPE = 0x1B
    SOFT_HYPHEN = 0xAD
    NO_JOINT = -1
    LONGEST_PART = 80    # bytes of a word on one side of a line's end
    UNKNOWN = 1 << 30
    # Ranks by frequency. A hyphen before a very common word is kept, as in "pre- and post-".
    CONJUNCTION = 12
    COMMON = 3000


cdef Py_ssize_t sequence_size(const uint8_t* text, Py_ssize_t size) noexcept nogil:
    # The size of the escape sequence of ECMA-48 that the text opens with, or 0, or CUT_SHORT.
    cdef Py_ssize_t end = 2, limit = min(size, MAX_UNIT_BYTES)
    if size == 1:
        return CUT_SHORT
    if text[1] == c"]":  # a link or a title
        while end < limit and text[end] >= c" ":
            end += 1
        if end < limit and text[end] == BELL:
            return end + 1
        if end < limit and text[end] == ESCAPE:
            end += 1
            if end < limit:
                return end + 1 if text[end] == c"\\" else 0
    elif text[1] == c"[" or text[1] == c"(":
        while end < limit and text[1] == c"[" and c"0" <= text[end] <= c"?":
            end += 1
        if end < limit and c"@" <= text[end] <= c"~":
            return end + 1
    else:
        return 0
    return CUT_SHORT if end == size < MAX_UNIT_BYTES else 0


cdef inline bint is_unspaced(uint32_t code) noexcept nogil:
    # Chinese and Japanese characters, with their punctuation and full-width forms.
    return (
        0x3001 <= code < 0x3100 or 0x3400 <= code < 0xA000 or 0xF900 <= code < 0xFB00
        or 0xFF01 <= code < 0xFFA0 or 0x20000 <= code < 0x40000
    )


cdef inline bint is_letter(uint32_t code) noexcept nogil:
    return classify(code) <= LETTER or classify(code) == MARK or code == SOFT_HYPHEN


cdef bint has_inner_capital(Text word) noexcept nogil:
    cdef Py_ssize_t at
    for at in range(1, word.size):
        if c"A" <= word.data[at] <= c"Z":
            return True
    return False


cdef inline uint32_t code_at(Text text, Py_ssize_t at) noexcept nogil:
    cdef uint32_t code = 0
    if at < text.size:
        decode(text.data + at, text.size - at, &code)
    return code


@cython.final
cdef class Layout(Normalizer):
    def __init__(self, Tokenizer tokenizer not None):
        self.tokenizer, self.reads_layout, self.at_line_start = tokenizer, True, True
        self.words = Normalizer.__new__(Normalizer)
        self.words.composer = self.composer

    def __dealloc__(self):
        free(self.mended.data)
        free(self.forms.data)
        free(self.spellings.data)

    cdef Py_ssize_t lay_out(self, Py_ssize_t at) except -1 nogil:
        cdef const uint8_t* text = self.written.data
        cdef Py_ssize_t size = self.written.size, line = at + 1, start, joint = NO_JOINT
        if at >= 0 and text[at] == ESCAPE:
            size = sequence_size(text + at, size - at)
            if size == CUT_SHORT and self.mode == MORE_TO_COME:
                self.written.size = at
                return CUT_SHORT
            if size > 0:
                self.replace(at, at + size, Text(text, 0), True)
            return at + max(size, 1)
        if at < 0:
            self.is_quoted, self.is_heading, self.is_blank = self.in_quote, False, True
        elif text[at] == c"\r" and line < size and text[line] == c"\n":
            line += 1
        if self.mode == ONE_SENTENCE:
            return line
        start = self.after_quote_marks(line) if at >= 0 or self.at_line_start else line
        if start == size > line and self.mode == MORE_TO_COME:
            self.written.size = line
            return CUT_SHORT
        self.is_quoted = start > line or (at < 0 and self.in_quote)
        cdef Py_ssize_t first = start
        while first < min(size, start + LONGEST_PART) and text[first] in b" \t":
            first += 1
        if at > 0 and first < size and self.tokenizer.rules.newlines != AS_BREAK:
            joint = NO_JOINT if self.is_heading else self.joint(at, first)
        if joint >= self.done:
            self.replace(joint, first, Text(text, 0), True)
            return first
        if start > line:
            self.replace(line, start, Text(text, 0), True)
        self.is_blank = first == size or text[first] in b"\n\r"
        self.is_heading = first + 1 < size and text[first] == c"#" and text[first + 1] in b"# "
        return start

    cdef Py_ssize_t after_quote_marks(self, Py_ssize_t line) noexcept nogil:
        cdef const uint8_t* text = self.written.data
        cdef Py_ssize_t size = self.written.size, end = line
        while end < size and (text[end] == c">" or (end > line and text[end] == c" ")):
            end += 1
        if end == line or end == size or text[end] in b"\n\r" or self.is_quoted:
            return end
        # It is a sign in ">=", ">_<" and ">100", and where wrapping has put "> 5" first in a line.
        if text[end - 1] == c">":
            return end if classify(code_at(self.written, end)) <= LETTER else line
        return end if self.is_blank or classify(code_at(self.written, end)) <= LETTER else line

    cdef Py_ssize_t joint(self, Py_ssize_t end, Py_ssize_t start) except -2 nogil:
        # If the line that ends at `end` joins the one at `start` with no space, returns where to
        # cut it.
        cdef Text text = self.written
        cdef Py_ssize_t last = step_back(text.data, 0, end), first, stop = start
        cdef uint32_t before = code_at(text, last), after = code_at(text, start), code
        cdef int wide = is_unspaced(before) + is_unspaced(after)
        # In Chinese and Japanese, numbers run on too. Latin words may have had a space.
        cdef bint in_number = DIGIT == min(classify(before), classify(after))
        if wide == 2 or (self.tokenizer.rules.unspaced and (wide or in_number)):
            if classify(before) >= SPACE or classify(after) >= SPACE:
                return NO_JOINT
            stop = min(text.size - start, LONGEST_PART)
            return NO_JOINT if after_markers(text.data + start, stop) else end
        while before == c" " and last > 0 and end - last < LONGEST_PART:
            last = step_back(text.data, 0, last)
            before = code_at(text, last)
        if before not in (c"-", 0x2010, SOFT_HYPHEN) or classify(after) > LETTER:
            return NO_JOINT
        first, end = last, last + decode(text.data + last, end - last, &code)
        while 0 < first > last - LONGEST_PART and is_letter(
            code_at(text, step_back(text.data, 0, first))
        ):
            first = step_back(text.data, 0, first)
        while stop < min(text.size, start + LONGEST_PART) and is_letter(code_at(text, stop)):
            stop += decode(text.data + stop, text.size - stop, &code)
        if first == last:
            # As in "10-year". After a space, it is a dash.
            return end if last > 0 and c"0" <= text.data[last - 1] <= c"9" else NO_JOINT
        code = code_at(text, step_back(text.data, 0, last))
        if before == SOFT_HYPHEN or (classify(code) == LOWER and classify(after) == UPPER):
            return end
        cdef Text left = Text(text.data + first, last - first), nothing = Text(text.data, 0)
        cdef Text right = Text(text.data + start, stop - start)
        cdef int32_t whole = self.rank(left, b"", right), hyphenated = self.rank(left, b"-", right)
        if min(whole, hyphenated) < UNKNOWN:
            return last if whole < hyphenated else end
        # For an unknown word, the hyphen stays only if both parts look like words.
        cdef int32_t head = self.rank(left, b"", nothing), tail = self.rank(right, b"", nothing)
        code = code_at(text, stop)
        if tail < CONJUNCTION and right.size == 3 and code == c" " and head < UNKNOWN:
            return NO_JOINT
        # Typesetters split no word after one letter, nor a name such as "mRNA", nor a compound.
        if (
            count_characters(left) == 1 or has_inner_capital(left)
            or code == c"-" or (first > 0 and text.data[first - 1] == c"-")
        ):
            return end
        if head < UNKNOWN and tail < (UNKNOWN if min(left.size, right.size) > 3 else COMMON):
            return end
        # A long second part is seldom a mere ending.
        if right.size > 6 and tail < UNKNOWN and (head < COMMON or left.size > 5):
            return end
        return last

    cdef int32_t rank(self, Text left, const char* between, Text right) except -1 nogil:
        # The word's rank in the model's vocabulary, from 0 for the commonest.
        if self.tokenizer.lexicon is None:
            return UNKNOWN
        self.cluster.size = 0
        add(&self.cluster, left)
        put(&self.cluster, between)
        add(&self.cluster, right)
        self.words.read_word(since(&self.cluster, 0))
        cdef int32_t found = self.tokenizer.lexicon.words.find(
            folded_hash(self.words.plain)
        )
        return UNKNOWN if found < 0 else found

    cdef Py_ssize_t edit_at(self, Py_ssize_t position, bint is_start) noexcept nogil:
        # The number of edits before a position in `plain`. A deletion counts as lying between
        # tokens.
        cdef const Edit* edits = <Edit*> self.edits.data
        cdef Py_ssize_t low = 0, high = self.edits.size // sizeof(Edit), middle
        while low < high:
            middle = (low + high) // 2
            if edits[middle].plain_start < position or (
                is_start and edits[middle].plain_end == position
            ):
                low = middle + 1
            else:
                high = middle
        return low

    cdef Py_ssize_t original(self, Py_ssize_t position, bint is_start) noexcept nogil:
        cdef Py_ssize_t count = self.edit_at(position, is_start)
        if count == 0:
            return position
        cdef const Edit* last = <Edit*> self.edits.data + count - 1
        return last.end + max(position - last.plain_end, 0)

    cdef int add_written(self, Vector* out, Py_ssize_t start, Py_ssize_t end) except -1 nogil:
        # Copies a span of `plain` as it was written, but without layout. Returns whether it had
        # any.
        cdef const Edit* edits = <Edit*> self.edits.data
        cdef Py_ssize_t at = self.original(start, True), first = at, number
        for number in range(self.edit_at(start, True), self.edit_at(end, False)):
            if edits[number].is_layout:
                add(out, Text(self.written.data + at, edits[number].start - at))
                at = edits[number].end
        add(out, Text(self.written.data + at, max(self.original(end, False) - at, 0)))
        return at > first

    cdef int restore(self, Segments* found) except -1 nogil:
        cdef Py_ssize_t count = self.edit_at(found.consumed, True), number, at, size, before
        cdef const Edit* last = <Edit*> self.edits.data + count - (count > 0)
        cdef bint is_all = found.consumed == self.plain.size
        found.consumed = self.original(found.consumed, True)
        if found.consumed:
            self.at_line_start = is_all and self.written.data[found.consumed - 1] in b"\n\r"
            self.in_quote = count and last.end == found.consumed and (
                self.written.data[last.start] == c">"
            )
        if not self.edits.size:
            return 0
        cdef WordSpan* words = found.words
        cdef TokenSpan* token
        cdef Mended* mended
        cdef bint words_add_up
        self.mended.size = self.forms.size = self.spellings.size = 0
        for number in range(found.token_count):
            token, before = found.tokens + number, self.forms.size
            if not (token.word_count > 1 and self.add_written(&self.forms, token.start, token.end)):
                self.forms.size = before
            mended = <Mended*> extend(&self.mended, sizeof(Mended))
            mended[0] = Mended(
                number + 1 < found.token_count and token[1].start > token.end, before,
                self.forms.size,
            )
            # If the words add up to their token, each gets its part of the token as written.
            size = words[token.word_count - 1].end - words.start
            words_add_up = equal(
                Text(found.spellings + words.start, size),
                Text(self.plain.data + token.start, token.end - token.start),
            )
            at = token.start
            for _ in range(token.word_count):
                size, before = words.end - words.start, self.spellings.size
                if words_add_up:
                    self.add_written(&self.spellings, at, at + size)
                if self.spellings.size == before:
                    add(&self.spellings, Text(found.spellings + words.start, size))
                words[0], at = WordSpan(before, self.spellings.size), at + size
                words += 1
            token.start = self.original(token.start, True)
            token.end = max(token.start, self.original(token.end, False))
        found.spellings = self.spellings.data
        return 0
