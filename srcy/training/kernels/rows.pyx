"""Gathering and scattering rows, dropout, and the first layer's products for all slots at once.

`noise` has a byte for each value, and dropout keeps those whose byte reaches `threshold`.
"""

from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from srcy._core.linalg.kernels cimport kernels
from srcy._core.transitions.features cimport MAX_SLOTS

from .loops cimport (
    activate_kept,
    add_kept,
    aligned,
    copy_kept,
    fill_noise,
    panel_product,
    panels_pay,
    product,
    require,
    scatter_rows,
    start,
    to_panels,
)

import numpy as np

start()
_ACTIVATIONS = ("relu", "cube", "tanh", "identity")


def empty(Py_ssize_t count, Py_ssize_t width):
    return aligned(count, width)


def noise(uint64_t seed, Py_ssize_t size):
    """Random bytes, several times as fast as NumPy's generators give them."""
    result = np.empty(size // 4 + 1, np.uint32)
    cdef uint32_t[::1] out = result
    with nogil:
        fill_noise(&out[0], <uint32_t> seed, seed >> 32, out.shape[0])
    return result.view(np.uint8)[:size]


def number_pairs(
    const int32_t[:, :] keys, const int32_t[::1] lookup, int32_t[:, :] numbers,
    int32_t first=0, int n_masks=1,
):
    """Numbers the distinct pairs of a slot and an id in lookup[keys[states, slots]], slot by slot.

    State i counts as seeing copy i % n_masks of each id. Fills `numbers`, counting from `first`.
    Returns each pair's id, and where each slot's pairs start.
    """
    cdef Py_ssize_t i, slot, place, n_states = keys.shape[0], n_slots = keys.shape[1]
    cdef int32_t key, copy, before, count = 0, n_ids = 0
    require(numbers.shape[0] == n_states and numbers.shape[1] == n_slots and n_masks > 0)
    for i in range(lookup.shape[0]):
        n_ids = max(n_ids, lookup[i] + 1)
    check(&lookup[0], lookup.shape[0], n_ids)
    all_ids, all_starts = np.empty(n_states * n_slots, np.int32), np.zeros(n_slots + 1, np.int32)
    cdef int32_t[::1] ids = all_ids, starts = all_starts
    # For each id and mask, the count just after its latest pair was numbered.
    cdef int32_t[::1] latest = np.zeros(<Py_ssize_t> n_ids * n_masks, np.int32)
    with nogil:
        for slot in range(n_slots):
            copy, before = 0, count
            for i in range(n_states):
                key = keys[i, slot]
                if not 0 <= key < lookup.shape[0]:
                    require(False)
                place = <Py_ssize_t> lookup[key] * n_masks + copy
                if latest[place] <= before:
                    ids[count] = lookup[key]
                    count += 1
                    latest[place] = count
                numbers[i, slot] = first + latest[place] - 1
                copy = 0 if copy + 1 == n_masks else copy + 1
            starts[slot + 1] = count
    return all_ids[:count], all_starts


cdef int check(const int32_t* ids, Py_ssize_t count, Py_ssize_t limit) except -1 nogil:
    cdef Py_ssize_t i
    cdef int32_t low = 0, high = -1
    for i in range(count):
        low, high = min(low, ids[i]), max(high, ids[i])
    return require(low >= 0 and high < limit)


def gather_sum(const float[:, ::1] table, const int32_t[:, ::1] ids):
    """table[ids].sum(axis=1)"""
    cdef const float* rows[MAX_SLOTS + 1]
    cdef Py_ssize_t i, slot, n_slots = ids.shape[1]
    result = aligned(ids.shape[0], table.shape[1])
    cdef float[:, ::1] out = result
    with nogil:
        require(0 < n_slots <= MAX_SLOTS + 1)
        check(&ids[0, 0], ids.shape[0] * n_slots, table.shape[0])
        for i in range(ids.shape[0]):
            for slot in range(n_slots):
                rows[slot] = &table[ids[i, slot], 0]
            kernels.sum_rows(&out[i, 0], rows, n_slots, table.shape[1])
    return result


def scatter_sum(Py_ssize_t size, const int32_t[:, ::1] ids, const float[:, ::1] d_out):
    """The gradient of gather_sum's table, which has `size` rows."""
    cdef Py_ssize_t width = d_out.shape[1]
    result = aligned(size, width)
    cdef float[:, ::1] table = result
    with nogil:
        require(d_out.shape[0] == ids.shape[0])
        check(&ids[0, 0], ids.shape[0] * ids.shape[1], size)
        memset(&table[0, 0], 0, size * width * sizeof(float))
        scatter_rows(&table[0, 0], &ids[0, 0], &d_out[0, 0], ids.shape[0], ids.shape[1], width)
    return result


def gather_dropout(
    const float[:, ::1] table, const int32_t[::1] ids, const uint8_t[::1] noise, int threshold
):
    """dropout(table[ids])"""
    cdef Py_ssize_t i, width = table.shape[1]
    result = aligned(ids.shape[0], width)
    cdef float[:, ::1] out = result
    with nogil:
        require(noise.shape[0] == ids.shape[0] * width)
        check(&ids[0], ids.shape[0], table.shape[0])
        for i in range(ids.shape[0]):
            copy_kept(&out[i, 0], &table[ids[i], 0], &noise[i * width], threshold, width)
    return result


def scatter_dropout(
    Py_ssize_t size, const int32_t[::1] ids, const float[:, ::1] d_out,
    const uint8_t[::1] noise, int threshold,
):
    """The gradient of gather_dropout's table, which has `size` rows."""
    cdef Py_ssize_t i, width = d_out.shape[1]
    result = np.zeros((size, width), np.float32)
    cdef float[:, ::1] table = result
    with nogil:
        require(d_out.shape[0] == ids.shape[0] and noise.shape[0] == ids.shape[0] * width)
        check(&ids[0], ids.shape[0], size)
        for i in range(ids.shape[0]):
            add_kept(&table[ids[i], 0], &d_out[i, 0], &noise[i * width], threshold, width)
    return result


def activate(str name, float[:, ::1] x, const uint8_t[::1] noise, int threshold):
    """Replaces x by dropout(activation(x)), and returns the derivative of that."""
    cdef int kind = _ACTIVATIONS.index(name)
    result = np.empty((x.shape[0], x.shape[1]), np.float32)
    cdef float[:, ::1] slope = result
    with nogil:
        require(noise.shape[0] == x.shape[0] * x.shape[1])
        activate_kept(kind, &x[0, 0], &slope[0, 0], &noise[0], threshold, noise.shape[0])
    return result


cdef int check_slots(
    const float[:, ::1] inputs, const float[:, :, ::1] weights, const int32_t[::1] starts,
    const float[:, ::1] rows,
) except -1 nogil:
    cdef Py_ssize_t slot, n_slots = weights.shape[0]
    require(inputs.shape[1] == weights.shape[1] and rows.shape[1] == weights.shape[2])
    require(starts.shape[0] == n_slots + 1)
    require(starts[0] == 0 and starts[n_slots] == inputs.shape[0] == rows.shape[0])
    for slot in range(n_slots):
        require(starts[slot] < starts[slot + 1])
    return 0


def slot_products(
    const float[:, ::1] inputs, const float[:, :, ::1] weights, const int32_t[::1] starts,
    float[:, ::1] rows,
):
    """rows = inputs @ weights[slot], for each slot's span from starts[slot]."""
    cdef Py_ssize_t slot, count, inner = weights.shape[1], width = weights.shape[2]
    cdef float[:, ::1] panels = aligned(inner, width)
    cdef const float* x
    cdef float* out
    with nogil:
        check_slots(inputs, weights, starts, rows)
        for slot in range(weights.shape[0]):
            x, out = &inputs[starts[slot], 0], &rows[starts[slot], 0]
            count = starts[slot + 1] - starts[slot]
            if panels_pay(width):
                to_panels(&panels[0, 0], &weights[slot, 0, 0], inner, width, width, 1)
                panel_product(x, inner, 1, &panels[0, 0], out, count, inner, width, False)
            else:
                product(x, b"N", &weights[slot, 0, 0], b"N", out, count, inner, width, 0)


def slot_gradients(
    float[:, ::1] inputs, const float[:, :, ::1] weights, const int32_t[::1] starts,
    const float[:, ::1] d_rows,
):
    """Returns the gradient of slot_products' weights, and replaces the inputs by theirs."""
    cdef Py_ssize_t slot, count, inner = weights.shape[1], width = weights.shape[2]
    cdef Py_ssize_t done, block = 96  # of the rows that d_weights sums over
    result = aligned(weights.shape[0] * inner, width).reshape(-1, inner, width)
    cdef float[:, :, ::1] d_weights = result
    cdef float[:, ::1] room = aligned(max(inner, block), width)
    cdef float* panels = &room[0, 0]
    cdef float* x
    cdef float* out
    cdef const float* d_out
    with nogil:
        check_slots(inputs, weights, starts, d_rows)
        for slot in range(weights.shape[0]):
            x, d_out = &inputs[starts[slot], 0], &d_rows[starts[slot], 0]
            count, out, done = starts[slot + 1] - starts[slot], &d_weights[slot, 0, 0], 0
            if not panels_pay(width):
                product(x, b"T", d_out, b"N", out, inner, count, width, 0)
                done = count
            while done < count:
                to_panels(panels, d_out + done * width, min(block, count - done), width, width, 1)
                panel_product(
                    x + done * inner, 1, inner, panels, out,
                    inner, min(block, count - done), width, done > 0,
                )
                done += block
            if panels_pay(inner):
                to_panels(panels, &weights[slot, 0, 0], width, inner, 1, width)
                panel_product(d_out, width, 1, panels, x, count, width, inner, False)
            else:
                product(d_out, b"N", &weights[slot, 0, 0], b"T", x, count, width, inner, 0)
    return result
