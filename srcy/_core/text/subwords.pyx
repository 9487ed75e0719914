# No word of a treebank opens with either.
FIRST, LATER = "\t", "\n"

cdef enum:
    LONGEST_SUBWORD = 16
    HANGUL = 0xAC00
    N_SYLLABLES = 11172
    N_RHYMES = 21 * 28    # a syllable's vowel and its final consonant, if any


cdef int longest_match(
    HashTable words, uint64_t key, const Letters* letters, int start, int32_t* row
) noexcept nogil:
    # Finds the longest subword at `start`. Returns its end, or `start` if there is none.
    cdef uint64_t keys[<int> LONGEST_SUBWORD]
    cdef int i, count = min(letters.count - start, <int> LONGEST_SUBWORD)
    cdef int32_t found
    for i in range(count):
        key = keys[i] = mix(key, letters.folded[start + i])
    for i in range(count, 0, -1):
        found = words.find(keys[i - 1])
        if found >= 0:
            row[0] = found + 1
            return start + i
    return start


cdef void split(
    HashTable words, uint64_t seed, const Letters* letters, int slots, int32_t* rows
) noexcept nogil:
    cdef int32_t found[<int> MAX_LETTERS]
    cdef int i, end, count = 0
    found[0] = 0
    cdef int at = longest_match(words, mix(seed, c"\t"), letters, 0, found)
    count = at > 0
    while at < letters.count:
        end = longest_match(words, mix(seed, c"\n"), letters, at, found + count)
        count += end > at
        at = max(end, at + 1)
    for i in range(slots):
        rows[i] = found[i * count // slots]
    # Endings say the most about syntax.
    if count > slots > 1:
        rows[slots - 1] = found[count - 1]


cdef inline uint32_t script_of(uint32_t code) noexcept nogil:
    if 0x3041 <= code < 0x3100:
        return 1 if code < 0x30A0 else 2    # hiragana, katakana
    if 0x3400 <= code < 0xA000 or code >= 0x20000:
        return 3
    return 4 if HANGUL <= code < HANGUL + N_SYLLABLES else 0


cdef void hash_characters(const Letters* letters, uint64_t seed, uint64_t* keys) noexcept nogil:
    cdef const uint32_t* codes = &letters.folded[0]
    cdef int i, count = letters.count
    cdef uint32_t last = codes[count - 1] if count else 0
    keys[3] = mix(mix(seed, 3), codes[count - 2] if count > 1 else 0)
    # Korean endings fuse with the stem's last syllable: 한 is 하 and ㄴ.
    if script_of(last) == 4:
        keys[4] = mix(mix(seed, 4), (last - HANGUL) % N_RHYMES + MAX_LETTERS + 1)
    else:
        keys[4] = mix(mix(seed, 4), min(count, 8))
    keys[6] = mix(mix(seed, 6), codes[0] if count else 0)
    for i in range(count):
        if i == 0 or script_of(codes[i]) != script_of(codes[i - 1]):
            keys[7] = mix(keys[7], script_of(codes[i]))
