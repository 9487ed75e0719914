"""The tokenizer: units, then tokens, then sentences and words, a window at a time."""

cimport cython
from libc.stdint cimport uint32_t
from libc.stdlib cimport free, malloc

from srcy._core.tokenizer.affixes cimport Affixes
from srcy._core.tokenizer.dictionary cimport Dictionary
from srcy._core.tokenizer.expansion cimport MAX_WORDS, Expansion
from srcy._core.tokenizer.features cimport gap_class, mark_joins
from srcy._core.tokenizer.lines cimport after_markers
from srcy._core.tokenizer.output cimport add_plain_word, add_sentence, add_token, add_word
from srcy._core.tokenizer.sentences cimport after_citations
from srcy._core.tokenizer.units cimport (
    ARRAY_END,
    AS_BREAK,
    AS_SPACE,
    AUTO,
    CAPITAL,
    LINE_END,
    MAX_UNIT_BYTES,
    NUMBER,
    PADDING,
    SMALL,
    STOP,
    TEXT_END,
    Scan,
    join,
    pad,
    scan_units,
    skip_gap,
)
from srcy._core.tokenizer.unspaced cimport Cell

# A window starts at a sentence and looks at nothing before it. That is what lets a stream resume.
cdef enum:
    WINDOW = 4096  # units
    MARGIN = 32    # units at the end of a full window that lack their right context

MOST_WORDS = MAX_WORDS


cdef Py_ssize_t join_units(
    const uint8_t* text, const Unit* units, Py_ssize_t count, bint revised, Unit* tokens
) noexcept nogil:
    cdef const Unit* first = units
    cdef const Unit* unit
    cdef Py_ssize_t made = 0, i
    for i in range(1, count + 1):
        unit = units + i
        if not unit.joined or unit.end - first.start > MAX_UNIT_BYTES:
            tokens[made] = first[0] if first + 1 == unit else join(text, first, unit - 1, revised)
            made += 1
            first = unit
    pad(tokens, made)
    return made


cdef void join_names(const uint8_t* text, Unit* units, Py_ssize_t count) noexcept nogil:
    # Joins digits to the letters before and after them: "win32", "H1N1". A longer number is left
    # alone, as in "Rs200,000".
    cdef Unit* unit = units + 1
    cdef bint in_name = False
    while unit < units + count:
        if unit.spaced:
            in_name = False
        elif unit.kind == NUMBER and SMALL <= (unit - 1).kind <= CAPITAL:
            in_name = (unit - 1).plain and text[(unit - 1).start] < 0x80 and (
                unit[1].spaced or unit[1].plain or unit[2].spaced or unit[2].kind != NUMBER
            )
        else:
            in_name = in_name and unit.plain and SMALL <= unit.kind <= CAPITAL
        unit.joined |= in_name
        unit += 1


cdef inline bint is_bracket(uint32_t shape, int closing) noexcept nogil:
    return shape & 1 == closing and (
        0x3008 <= shape <= 0x3011
        or 0x3014 <= shape <= 0x301B
        or shape in (c"(", c")", 0xFF08, 0xFF09)
    )


cdef inline bint is_held(const Unit* token) noexcept nogil:
    # In text without spaces, a stop or a bracket still stays with the text that it closes or opens.
    return (
        token.kind == STOP
        or is_bracket(token.shape, True)
        or is_bracket((token - 1).shape, False)
    )


@cython.final
cdef class Tokenizer:
    """Made from the arrays and settings of a TokenizerModel, which has checked them."""

    def __cinit__(self, dict arrays, dict settings, Lexicon lexicon):
        self.lexicon = lexicon
        self.rules.split_caseless = settings["split_caseless"]
        self.rules.revised = settings.get("revised", False)
        newlines = settings.get("newlines", "auto")
        self.rules.newlines = {"auto": AUTO, "space": AS_SPACE, "sentence": AS_BREAK}[newlines]
        self.joinable = arrays["joinable"].ravel()
        self.joins = arrays["joins"]
        self.rules.unspaced = "positions" in arrays
        if self.rules.unspaced:
            self.segmenter = WordSegmenter(arrays)
        affixes = None
        if "affixes" in settings:
            affixes = Affixes(settings["affixes"], arrays["readings"], Dictionary(arrays["stems"]))
        self.multiwords = Multiwords(
            settings["forms"], settings["suffixes"], arrays["multiwords"], self.rules.revised,
            affixes,
        )
        if settings.get("exceptions"):
            self.exceptions = Exceptions(settings["exceptions"])
        self.splitter = SentenceSplitter(arrays)

    cdef Outcome segment(
        self, const uint8_t* text, Py_ssize_t size, Mode mode, Segments* out
    ) noexcept nogil:
        cdef Py_ssize_t capacity = min(size, WINDOW), position, count, settled, markers_end = 0
        cdef Unit* scratch = <Unit*> malloc(2 * (capacity + 2 * PADDING) * sizeof(Unit))
        if scratch == NULL:
            return OUT_OF_MEMORY
        cdef Unit* units = scratch + PADDING
        cdef Unit* tokens = units + capacity + 2 * PADDING
        cdef const uint8_t* window
        cdef Scan scan
        cdef Rules rules = self.rules
        if mode == ONE_SENTENCE:
            rules.newlines = AS_SPACE
        out.sentence_count = out.token_count = out.word_count = out.spelling_count = 0
        position = skip_gap(text, size)
        while position < size:
            window = text + position
            scan = scan_units(window, size - position, rules, units, capacity)
            if mode == MORE_TO_COME and (
                scan.ending == TEXT_END
                or scan.ending == ARRAY_END and position + scan.position + 2 * MAX_UNIT_BYTES > size
            ):
                break
            if self.segmenter is not None:
                self.segmenter.mark_joins(units, scan.count, &self.joinable[0], <Cell*> tokens)
            else:
                mark_joins(
                    units, scan.count, &self.joinable[0], &self.joins[0], self.joins.shape[0],
                    rules.revised,
                )
                join_names(window, units, scan.count)
            if self.exceptions is not None:
                self.exceptions.bind(window, units, scan.count)
            settled = count = join_units(window, units, scan.count, rules.revised, tokens)
            if scan.ending == ARRAY_END:
                # No token has more than MAX_UNIT_BYTES units, so some tokens are left.
                while tokens[settled - 1].end > units[scan.count - MARGIN].start:
                    settled -= 1
            if mode == ONE_SENTENCE:
                self.write_tokens(window, position, tokens, tokens + settled, out)
            else:
                if rules.newlines != AS_SPACE:
                    markers_end = after_markers(window, units[scan.count - 1].end)
                settled = self.write_sentences(
                    window, position, tokens, settled, markers_end, scan.ending, out
                )
            position += tokens[settled].start if settled < count else scan.position
            position += skip_gap(text + position, size - position)
        free(scratch)
        if mode == ONE_SENTENCE and out.token_count:
            add_sentence(out, PARAGRAPH_BREAK)
        out.consumed = position
        if (
            out.sentence_count > out.sentence_capacity
            or out.token_count > out.token_capacity
            or out.word_count > out.word_capacity
            or out.spelling_count > out.spelling_capacity
        ):
            return NEEDS_ROOM
        return SEGMENTED

    cdef Py_ssize_t write_sentences(
        self, const uint8_t* text, Py_ssize_t offset, const Unit* tokens, Py_ssize_t count,
        Py_ssize_t markers_end, Ending ending, Segments* out,
    ) noexcept nogil:
        # Returns how many tokens it wrote. An unfinished sentence waits for the next window,
        # unless it has filled this one.
        cdef Py_ssize_t first = 0, i
        cdef const Unit* token
        cdef const Unit* cited = NULL  # the token after the citation marks that are being passed
        cdef bint starts
        for i in range(1, count):
            token = tokens + i
            if cited == NULL and self.rules.revised and (token.raised or token.shape == c"["):
                cited = after_citations(token)
            if token == cited:
                starts = token.kind == CAPITAL or token.spaced and token.kind != SMALL
                cited = NULL
            else:
                starts = (
                    self.splitter.breakable[gap_class(token)]
                    and cited == NULL
                    and token.start > markers_end
                    and not (self.rules.unspaced and is_held(token))
                    and self.splitter.starts(tokens + first, token)
                )
            if starts or i - first == MAX_SENTENCE_TOKENS:
                self.write_tokens(text, offset, tokens + first, token, out)
                add_sentence(out, SPACE_BREAK if token.spaced else NO_BREAK)
                first = i
        if first > 0 and ending == ARRAY_END:
            return first
        self.write_tokens(text, offset, tokens + first, tokens + count, out)
        if ending == ARRAY_END or ending == LINE_END:
            add_sentence(out, SPACE_BREAK if tokens[count].spaced else NO_BREAK)
        else:
            add_sentence(out, PARAGRAPH_BREAK)
        return count

    cdef void write_tokens(
        self, const uint8_t* text, Py_ssize_t offset, const Unit* first, const Unit* end,
        Segments* out,
    ) noexcept nogil:
        cdef const Unit* token = first
        cdef const uint8_t* end_byte = text + (end - 1).end
        cdef Expansion words
        cdef Py_ssize_t start, done
        cdef int i
        while token < end:
            start = offset + token.start
            if self.exceptions is None and self.multiwords.passes_over(token):
                add_plain_word(out, text + token.start, token.end - token.start, end_byte)
                add_token(out, start, offset + token.end, 1)
                token += 1
                continue
            if self.exceptions is None or not self.exceptions.expand(text, token, &words):
                self.multiwords.expand(text, token, &words)
            done = 0
            for i in range(words.count):
                add_word(out, words.spelling + done, words.ends[i] - done, token.gapped)
                if words.separate:
                    add_token(out, start + done, start + words.ends[i], 1)
                done = words.ends[i]
            if not words.separate:
                add_token(out, start, offset + token.end, words.count)
            token += 1
