"""Scans UTF-8 text into units."""

from libc.string cimport memset

from srcy._core.text.characters cimport (
    DIGIT,
    INVISIBLE,
    LETTER,
    LOWER,
    MARK,
    PUNCTUATION,
    SPACE,
    UPPER,
    CharacterClass,
    classify,
    decode,
    fold,
)
from srcy._core.tokenizer.lines cimport line_opens_sentence
from srcy._core.tokenizer.marks cimport (
    is_currency,
    is_fence,
    is_guillemet,
    is_stop,
    is_superscript_digit,
    repeats,
    resembles_apostrophe,
)
from srcy._core.tokenizer.patterns cimport (
    is_alphanumeric,
    is_inner_backtick,
    match_address,
    match_date,
    match_emoji,
    match_emoticon,
    match_superscript,
)

cdef enum:
    SHAPE_SYMBOLS = 10  # of a longer shape, only the start counts

# A call into another module costs more than the rest of the work on an ASCII character.
cdef uint8_t ascii_classes[128]
cdef uint8_t ascii_folded[128]
cdef uint8_t ascii_symbols[128]
cdef uint8_t ends_word[256]      # bytes that no unit of letters goes on through
cdef uint32_t word_shapes[2][4]  # of x, xx, xxx and X, Xx, Xxx, by their length


cdef inline uint32_t shape_symbol(uint32_t folded, int character_class) noexcept nogil:
    if character_class == LOWER:
        return c"x"
    if character_class == UPPER:
        return c"X"
    return c"c" if character_class == LETTER else folded


cdef void fill_tables() noexcept:
    cdef uint32_t code
    for code in range(128):
        ascii_classes[code] = classify(code)
        ascii_folded[code] = c" " if classify(code) == SPACE else fold(code)
        ascii_symbols[code] = shape_symbol(ascii_folded[code], classify(code))
        ends_word[code] = classify(code) > LETTER and code not in b"_+#"
    word_shapes[0][1], word_shapes[1][1] = c"x", c"X"
    word_shapes[0][2] = word_shapes[0][3] = <uint32_t> c"x" * 8191 + c"x"
    word_shapes[1][2] = <uint32_t> c"X" * 8191 + c"x"
    word_shapes[1][3] = word_shapes[1][2] * 8191 + c"x"


fill_tables()


cdef inline CharacterClass class_of(uint32_t code) noexcept nogil:
    if code < 128:
        return <CharacterClass> ascii_classes[code]
    # Hangul fillers and the empty Braille cell are letters and a symbol that draw nothing.
    if code in (0x115F, 0x1160, 0x2800, 0x3164, 0xFFA0):
        return INVISIBLE
    return classify(code)


cdef inline bint is_gap(uint32_t code) noexcept nogil:
    # Variation selectors and their like are visible only through the character before them.
    if code < 128:
        return ascii_classes[code] >= SPACE
    return (
        class_of(code) >= SPACE
        or 0xFE00 <= code <= 0xFE0F
        or 0x180B <= code <= 0x180F
        or 0xE0000 <= code < 0xE1000
        or code in (0x034F, 0x17B4, 0x17B5)
    )


cdef Py_ssize_t skip_gap(const uint8_t* text, Py_ssize_t size) noexcept nogil:
    cdef Py_ssize_t position = 0
    cdef uint32_t code
    cdef int length
    while position < size:
        length = decode(text + position, size - position, &code)
        if not is_gap(code):
            break
        position += length
    return position


cdef inline Py_ssize_t run_end(
    const uint8_t* text, Py_ssize_t position, Py_ssize_t limit, int lowest, int highest,
    bint revised,
) noexcept nogil:
    # Skips characters whose class is in the range, and combining marks. A soft hyphen, a joiner or,
    # among letters, an underscore is skipped too if the run goes on after it.
    cdef Py_ssize_t end = position
    cdef uint32_t code
    cdef int found
    while position < limit:
        if text[position] < 128:
            if not lowest <= ascii_classes[text[position]] <= highest and not (
                text[position] == c"_" and lowest == LOWER and position + 1 < limit
                and c"a" <= text[position + 1] | 0x20 <= c"z"
            ):
                break
            position += 1
            end = position
            continue
        position += decode(text + position, limit - position, &code)
        found = class_of(code)
        if 0x1F000 <= code < 0x1FB00 or revised and resembles_apostrophe(code):
            break
        if lowest <= found <= highest or found == MARK:
            end = position
        elif code not in (0x00AD, 0x200C, 0x200D, 0x2060):
            break
    return end


cdef inline Py_ssize_t unit_limit(
    const uint8_t* text, Py_ssize_t start, Py_ssize_t size
) noexcept nogil:
    cdef Py_ssize_t limit = start + MAX_UNIT_BYTES
    if limit >= size:
        return size
    while text[limit] & 0xC0 == 0x80 and limit > start + MAX_UNIT_BYTES - 3:
        limit -= 1
    return limit


cdef inline bint read_revised_unit(
    const uint8_t* text, Py_ssize_t limit, uint32_t code, Py_ssize_t position, Unit* unit
) noexcept nogil:
    # Matches the units that only the revised rules have. Their first character ends at position.
    cdef Py_ssize_t start = unit.start, end = 0
    cdef Kind kind = FENCE
    if c"0" <= code <= c"9":
        kind, end = NUMBER, match_date(text, start, limit)
    elif c"A" <= code <= c"G" or code == c"c" or code == c"f":  # C#, and the other notes
        if position < limit and text[position] == c"#":
            if position + 1 == limit or not is_alphanumeric(text[position + 1]):
                kind, end = CAPITAL if code < c"a" else SMALL, position + 1
    elif code == c"`" and (unit.spaced or not is_inner_backtick(text, start, limit)):
        end = position
        while end < limit and text[end] == c"`":
            end += 1
    elif resembles_apostrophe(code):
        kind, end = SIGN, position
    elif is_guillemet(code):
        end = position
    elif is_superscript_digit(code) and not unit.spaced and STOP <= (unit - 1).kind <= SIGN:
        end, unit.raised = match_superscript(text, start, limit), True
    if end:
        unit.kind, unit.end = kind, <int32_t> run_end(text, end, limit, MARK, MARK, True)
    return end > 0


cdef inline void read_unit(
    const uint8_t* text, Py_ssize_t size, Rules rules, Unit* unit
) noexcept nogil:
    # Fills in end and kind from start and spaced.
    cdef Py_ssize_t start = unit.start, limit = unit_limit(text, start, size), end = 0
    cdef uint32_t code
    cdef Py_ssize_t position = start + decode(text + start, limit - start, &code)
    cdef CharacterClass found = class_of(code)
    cdef bint revised = rules.revised
    if revised and read_revised_unit(text, limit, code, position, unit):
        return
    if code >= 0x2300 or (found >= DIGIT and position < limit and text[position] == 0xEF):
        end = match_emoji(text, start, limit)
    elif code in (c":", c";", c"=", c"<", c">", c"^", c"-"):
        end = match_emoticon(text, start, limit, unit.spaced)
    if end:
        unit.kind = PICTURE
    elif found <= UPPER:
        unit.kind = SMALL if found == LOWER else CAPITAL
        end = run_end(
            text, position, limit, LOWER, UPPER if rules.split_caseless else LETTER, revised
        )
        if end == start + 1 and end + 1 < limit and text[end] == text[end + 1] == c"+":  # C++
            end += 2
    elif found == LETTER:
        unit.kind = CASELESS
        if rules.split_caseless:
            end = run_end(text, position, limit, MARK, MARK, revised)
        else:
            end = run_end(text, position, limit, LOWER, LETTER, revised)
    elif found == DIGIT:
        unit.kind = NUMBER
        end = run_end(text, position, limit, DIGIT, DIGIT, revised)
    else:
        unit.kind = STOP if is_stop(code) else FENCE if is_fence(code) else SIGN
        if repeats(code):
            while position < limit and text[position] == code:
                position += 1
        end = run_end(text, position, limit, MARK, MARK, revised)
    unit.end = <int32_t> end


cdef inline bint read_word(const uint8_t* text, Py_ssize_t size, Unit* unit) noexcept nogil:
    # What read_unit and describe do, in one pass, for the commonest unit: an ASCII letter and
    # then lower-case ones. Returns False for any other.
    cdef Py_ssize_t position = unit.start, limit = min(size, position + 255), length
    cdef uint32_t code = text[position] | 0x20, suffix = 0
    cdef bint capital = text[position] < c"a"
    cdef uint64_t key = 0
    while c"a" <= code <= c"z":
        key = extend_key(key, code)
        suffix = suffix << 10 ^ code
        position += 1
        if position == limit:
            return False
        code = text[position]
    length = position - unit.start
    if length == 0 or not ends_word[code]:
        return False
    unit.key = key
    unit.shape = word_shapes[capital][min(length, 3)]
    unit.suffix = suffix & 0x3FFFFFFF
    unit.end = <int32_t> position
    unit.kind = SMALL + capital
    unit.length = <uint8_t> length
    unit.plain = True
    return True


cdef Py_ssize_t first_caseless(
    const uint8_t* text, Py_ssize_t position, Py_ssize_t end
) noexcept nogil:
    cdef uint32_t code
    cdef int length
    while position < end:
        length = decode(text + position, end - position, &code)
        if class_of(code) == LETTER:
            break
        position += length
    return position


cdef Py_ssize_t gather_address(
    const uint8_t* text, Py_ssize_t size, Unit* units, Py_ssize_t last, Rules rules
) noexcept nogil:
    # If units[last] is the mark that shows an address, such as its "@", merges the address's units
    # into one. Returns the index of the last unit.
    cdef Py_ssize_t first = last, mark = units[last].start, start, end, limit
    while first > 0 and last - first < 24 and not units[first].spaced:
        if units[first - 1].kind >= ADDRESS:
            break
        first -= 1
    if units[last].end - units[first].start >= MAX_UNIT_BYTES // 2:
        return last
    limit = unit_limit(text, units[first].start, size)
    end = match_address(text, units[first].start, mark, limit, rules.revised, &start)
    if end and rules.unspaced:
        limit = first_caseless(text, mark, end)
        if limit < end:
            end = match_address(text, units[first].start, mark, limit, rules.revised, &start)
    if end == 0:
        return last
    while first < last and units[first].end <= start:
        first += 1
    units[first].end = <int32_t> end
    units[first].kind = ADDRESS
    return first


cdef void turn_quote(const uint8_t* text, Unit* unit) noexcept nogil:
    # Without spaces, only a quote's shape says whether it opens. So it is read as a corner bracket.
    cdef uint32_t code
    decode(text + unit.start, unit.end - unit.start, &code)
    if code == 0x201C or code == 0x201D:
        unit.shape = unit.suffix = code - 0x201C + 0x300C
        unit.key, unit.kind = extend_key(0, unit.shape), SIGN


cdef Scan scan_units(
    const uint8_t* text, Py_ssize_t size, Rules rules, Unit* units, Py_ssize_t capacity
) noexcept nogil:
    cdef Py_ssize_t position = 0, count = 0, gap_start, line_start = 0
    cdef Ending ending = TEXT_END
    cdef bint spaced = True
    cdef uint32_t code
    cdef int length, line_breaks
    while position < size:
        if count == capacity:
            ending = ARRAY_END
            break
        units[count].start = <int32_t> position
        units[count].spaced = spaced
        units[count].gapped = units[count].joined = units[count].raised = False
        if not read_word(text, size, units + count):
            read_unit(text, size, rules, units + count)
            if text[position] in (c".", c":", c"@", c"#", c"/") and units[count].kind != PICTURE:
                count = gather_address(text, size, units, count, rules)
            describe(text, units + count, rules.revised)
            if rules.unspaced and units[count].shape == c'"':
                turn_quote(text, units + count)
        position = gap_start = units[count].end
        count += 1

        if position + 1 < size:
            spaced = text[position] == c" "
            if c" " < text[position + spaced] < 127:
                position += spaced
                continue
        line_breaks = 0
        while position < size:
            length = decode(text + position, size - position, &code)
            if code != c" ":
                if not is_gap(code):
                    break
                if code == c"\n":
                    line_breaks += text[position - 1] != c"\r"
                elif code in (c"\r", 0x85, 0x2028):
                    line_breaks += 1
                elif code == 0x2029:
                    line_breaks += 2
            position += length
            if line_breaks >= 2 or position - gap_start >= MAX_UNIT_BYTES:
                pad(units, count)
                return Scan(count, position, PARAGRAPH_END)
        spaced = position > gap_start
        if line_breaks and position < size and rules.newlines != AS_SPACE:
            if rules.newlines == AS_BREAK or line_opens_sentence(
                text, size, line_start, gap_start, position
            ):
                ending = LINE_END
                break
            line_start = position
    pad(units, count)
    return Scan(count, position, ending)


cdef void describe(const uint8_t* text, Unit* unit, bint revised) noexcept nogil:
    # Fills in key, shape, suffix, length and plain from start, end and kind.
    cdef Py_ssize_t position = unit.start, end = unit.end
    cdef uint64_t key = 0
    cdef uint32_t code = 0, symbol, previous = 0, shape = 0, suffix = 0
    cdef int found, highest = LOWER, length = 0, run = 0, symbols = 0
    while position < end:
        if text[position] < 128 and text[position] != c"`":
            found = ascii_classes[text[position]]
            symbol = ascii_symbols[text[position]]
            code = ascii_folded[text[position]]
            position += 1
        else:
            position += decode(text + position, end - position, &code)
            found = classify(code)
            if revised and resembles_apostrophe(code) and unit.kind != FENCE:
                code, found = c"'", PUNCTUATION
            code = fold(code)
            symbol = c"$" if is_currency(code) else shape_symbol(code, found)
            if found == MARK:
                found, symbol = LETTER, previous
        key = extend_key(key, code)
        suffix = (suffix << 10 ^ code) & 0x3FFFFFFF
        highest = max(highest, found)
        length += 1
        run = run + 1 if symbol == previous else 1
        previous = symbol
        if run <= (4 if found == DIGIT else 2) and symbols < SHAPE_SYMBOLS:
            shape = shape * 8191 + symbol
            symbols += 1
    if length == 1 and code == 0x2026:
        # Treebanks mostly spell an ellipsis with three stops.
        key = extend_key(extend_key(extend_key(0, c"."), c"."), c".")
        shape = <uint32_t> c"." * 8192
        suffix = <uint32_t> c"." * 0x100401
    elif length == 1 and is_currency(code):
        key, suffix = extend_key(0, c"$"), c"$"
    elif unit.raised:
        # No treebank has these marks, so they are read as a closing bracket, which occurs in the
        # same places.
        key, shape, suffix, highest = extend_key(0, c")"), c")", c")", PUNCTUATION
    if unit.kind >= ADDRESS:
        # One address or picture behaves like any other.
        shape = suffix = unit.kind
        key = unit.kind
        if revised and text[unit.start] == c"@":
            # An @name stands inside a sentence, where an address often stands alone.
            key = shape = suffix = c"@"
    unit.key = key
    unit.shape = shape
    unit.suffix = suffix
    unit.length = min(length, 255)
    unit.plain = highest <= LETTER


cdef Unit join(
    const uint8_t* text, const Unit* first, const Unit* last, bint revised
) noexcept nogil:
    cdef Unit token = first[0]
    token.end = last.end
    while last > first:
        token.gapped |= last.spaced
        last -= 1
    if token.kind == ADDRESS:
        token.kind = SMALL
    token.raised = False
    describe(text, &token, revised)
    return token


cdef uint64_t key_of(str word) except? 0:
    cdef bytes text = word[:MAX_UNIT_BYTES].encode("utf-8", "surrogatepass")
    cdef Unit unit
    unit.start, unit.end, unit.kind, unit.raised = 0, <int32_t> len(text), SMALL, False
    describe(text, &unit, False)
    return unit.key


cdef void pad(Unit* units, Py_ssize_t count) noexcept nogil:
    cdef int i
    memset(units - PADDING, 0, PADDING * sizeof(Unit))
    memset(units + count, 0, PADDING * sizeof(Unit))
    for i in range(PADDING):
        units[-1 - i].spaced = units[count + i].spaced = True
