"""Character tables, filled from Python's Unicode database at import."""

from unicodedata import category

# Past the first two planes there are only ideographs, private use, and plane 14's tags
# and variation selectors.
cdef enum:
    TABLE_SIZE = 0x20000

cdef uint8_t classes[TABLE_SIZE]
cdef uint32_t foldings[TABLE_SIZE]


cdef void fill_tables() except *:
    cdef dict by_category = {"Ll": LOWER, "Lu": UPPER, "Lt": UPPER, "Nd": DIGIT}
    cdef uint32_t code
    cdef uint8_t last_class = LETTER
    last = None
    for names, kind in (
        ("Mn Mc Me", MARK),
        ("Pc Pd Ps Pe Pi Pf Po", PUNCTUATION),
        ("Sm Sc Sk So", SYMBOL),
        ("Zs Zl Zp", SPACE),
        ("Cc Cf", INVISIBLE),
    ):
        by_category.update(dict.fromkeys(names.split(), kind))
    for code in range(<uint32_t> TABLE_SIZE):
        classes[code], foldings[code] = LETTER, code
        # Ideographs, Hangul syllables, surrogates and private use are two fifths of the table.
        if 0x3400 <= code < 0x4DC0 or 0x4E00 <= code < 0xA000 or 0xAC00 <= code < 0xFB00:
            continue
        character = chr(code)
        kind = category(character)
        if kind != last:
            last, last_class = kind, by_category.get(kind, LETTER)
        classes[code] = last_class
        if classes[code] == UPPER:
            foldings[code] = ord(character.lower()[0])
        elif classes[code] == DIGIT:
            foldings[code] = ord("0")
        elif classes[code] == INVISIBLE and character.isspace():
            classes[code] = SPACE
    for code in (0x2018, 0x2019, 0x201B, 0x02BC):
        foldings[code] = ord("'")
    for code in (0x201C, 0x201D, 0x201E, 0x201F):
        foldings[code] = ord('"')


fill_tables()


cdef CharacterClass classify(uint32_t code) noexcept nogil:
    if code < TABLE_SIZE:
        return <CharacterClass> classes[code]
    return MARK if 0xE0000 <= code < 0xE1000 else LETTER


cdef uint32_t fold(uint32_t code) noexcept nogil:
    return foldings[code] if code < TABLE_SIZE else code


def folded(str text not None):
    """`fold` of each character."""
    return "".join([chr(fold(ord(character))) for character in text])
