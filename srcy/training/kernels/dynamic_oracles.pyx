"""Dynamic oracles: the best actions in a state that mistakes may have led to.

In a state that the gold actions reach, each gives the gold action alone.
"""

from libc.stdint cimport int8_t, uint8_t
from libc.string cimport memset

from srcy._core.transitions cimport arc_standard as arcs, shift_reduce as phrases
from srcy._core.transitions.state cimport FIRST_WORD, HEAD, LAST_WORD, ONLY_CHILD, stacked


cdef inline int32_t head_of(const State* state, int32_t word) noexcept nogil:
    return state.nodes[word].link[<int> HEAD]


cdef int arcs_in_reach(
    const State* tree, const int32_t* stack, int depth, int32_t front
) noexcept nogil:
    # The most gold arcs that can still be made, by the table of Goldberg, Sartorio and Satta
    # (2014). `stack` is bottom first, and the queue starts at the word `front`.
    cdef int32_t items[MAX_WORDS]
    cdef uint8_t waits[MAX_WORDS + 1]
    cdef int8_t rows[2][MAX_WORDS][MAX_WORDS]
    cdef int32_t word, head
    cdef int i, left, right, kept, joined, count = depth, total = 0
    cdef int8_t* cell
    cdef const int8_t* inner
    # A queued word can take its gold head at once, unless that head is outside the queue or the
    # word waits for a descendant on the stack.
    memset(waits, 0, sizeof(waits))
    for i in range(depth):
        items[i] = stack[i]
        head = head_of(tree, stack[i])
        while head >= front and not waits[head]:
            waits[head] = True
            head = head_of(tree, head)
    for word in range(front, tree.n_words + 1):
        if waits[word] or head_of(tree, word) < front:
            items[count] = word
            count += 1
        else:
            total += 1
    # The tree that holds the stack's top grows by one item a step, to the left or to the right.
    # A cell has the most gold arcs over items[left : right + 1], for each of them as the root.
    for left in range(depth - 1, -1, -1):
        for right in range(depth - 1, count):
            cell = rows[left & 1][right]
            memset(cell + left, 0, right - left + 1)
            if left < depth - 1:
                inner = rows[~left & 1][right]
                for i in range(left + 1, right + 1):
                    cell[i] = inner[i] + (head_of(tree, items[left]) == items[i])
                    joined = inner[i] + (head_of(tree, items[i]) == items[left])
                    cell[left] = max(cell[left], joined)
            if right >= depth:
                inner = rows[left & 1][right - 1]
                for i in range(left, right):
                    kept = inner[i] + (head_of(tree, items[right]) == items[i])
                    joined = inner[i] + (head_of(tree, items[i]) == items[right])
                    cell[i], cell[right] = max(cell[i], kept), max(cell[right], joined)
    kept = 0
    for i in range(count):
        kept = max(kept, rows[0][count - 1][i] + (head_of(tree, items[i]) == 0))
    return total + kept


cdef void arc_standard(
    const Gold* gold, const State* state, uint32_t legal, Advice* advice
) noexcept nogil:
    # For a projective gold tree. SWAP is never advised.
    cdef int32_t stack[MAX_WORDS + 1]
    cdef int reach[3]
    cdef int32_t top = stacked(state, 0), under = stacked(state, 1)
    cdef int32_t front = state.n_words - state.n_queued + 1
    cdef int i, most, depth = state.n_stacked
    cdef bint left_is_gold, right_is_gold
    advice.best, advice.like = legal, gold.actions[top] if legal >> arcs.ROOT & 1 else -1
    if depth < 2:
        return
    left_is_gold = head_of(gold.tree, under) == top
    right_is_gold = head_of(gold.tree, top) == under
    for i in range(depth):
        stack[i] = stacked(state, depth - 1 - i)
    stack[depth] = front
    reach[0] = arcs_in_reach(gold.tree, stack, depth + 1, front + 1) if state.n_queued else -1
    reach[2] = arcs_in_reach(gold.tree, stack, depth - 1, front) + right_is_gold
    stack[depth - 2] = top
    reach[1] = arcs_in_reach(gold.tree, stack, depth - 1, front) + left_is_gold
    most = max(reach[0], reach[1], reach[2])
    # As in the static oracle, a gold arc is made as soon as it costs nothing.
    if left_is_gold and reach[1] == most:
        advice.best, advice.like = 1 << arcs.LEFT_ARC, gold.actions[under]
    elif right_is_gold and reach[2] == most:
        advice.best, advice.like = 1 << arcs.RIGHT_ARC, gold.actions[top]
    else:
        advice.best = (
            (reach[0] == most) << arcs.SHIFT
            | (reach[1] == most) << arcs.LEFT_ARC
            | (reach[2] == most) << arcs.RIGHT_ARC
        )


cdef inline int32_t first_of(const State* state, int32_t node) noexcept nogil:
    return state.nodes[node].link[<int> FIRST_WORD]


cdef inline int32_t last_of(const State* state, int32_t node) noexcept nogil:
    return state.nodes[node].link[<int> LAST_WORD]


cdef inline uint32_t either(uint32_t wanted, uint32_t otherwise) noexcept nogil:
    return wanted if wanted else otherwise


cdef void shift_reduce(
    const Gold* gold, const State* state, uint32_t legal, Advice* advice
) noexcept nogil:
    # After Cross and Huang (2016): aim at the smallest gold node over the stack's top that can
    # still be built. A node that is not gold may be whole or temporary. Preferring temporary ones,
    # which leave no bracket, teaches a model to omit any phrase in doubt, such as a clause's VP.
    cdef const State* tree = gold.tree
    cdef uint8_t opens[MAX_WORDS + 1]
    cdef int32_t node, goal = 0, top = stacked(state, 0), under = stacked(state, 1)
    cdef int32_t first = first_of(state, top), last = last_of(state, top)
    cdef uint32_t whole = legal & (1 << phrases.LEFT | 1 << phrases.RIGHT), joins
    cdef uint32_t partial = legal & (1 << phrases.LEFT_TEMP | 1 << phrases.RIGHT_TEMP)
    cdef uint32_t onwards = legal & (1 << phrases.SHIFT | 1 << phrases.FINISH)
    cdef int i
    advice.like = -1
    memset(opens, 0, sizeof(opens))
    for i in range(state.n_stacked):
        opens[first_of(state, stacked(state, i))] = True
    # Children come before their parents.
    for node in range(tree.n_words + 1, tree.n_nodes):
        if not opens[first_of(tree, node)] or last_of(tree, node) < last:
            continue
        if first_of(tree, node) != first or last_of(tree, node) != last:
            goal = node
            break
        if tree.nodes[node].link[<int> ONLY_CHILD] and legal >> phrases.UNARY & 1:
            advice.best, advice.like = 1 << phrases.UNARY, gold.actions[node]
            return
    if not goal or first_of(tree, goal) == first or not whole:
        advice.best = onwards
        return
    if last_of(tree, goal) > last:
        # Two temporary nodes cannot be joined, so one under the top must not wait.
        advice.best = partial | whole | (0 if state.nodes[under].temporary else onwards)
    elif first_of(tree, goal) == first_of(state, under):
        joins = either(partial, whole) if tree.nodes[goal].temporary else whole
        advice.best = either(legal & 1 << gold.types[gold.actions[goal]], joins)
        advice.like = gold.actions[goal]
    elif state.nodes[stacked(state, 2)].temporary:
        advice.best = whole
    else:
        advice.best = partial | whole
