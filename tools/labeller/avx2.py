"""Integer products for processors that have AVX2 but not VNNI, where PyTorch has no fast ones."""

import ctypes
import functools
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

COLUMNS = 16  # a product has a multiple of this many
_FLAGS = ("-O2", "-mavx2", "-mfma", "-ffp-contract=fast", "-fopenmp", "-shared", "-fPIC")


@functools.cache
def _library() -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "avx2.so"
        subprocess.run(["cc", *_FLAGS, "-o", path, Path(__file__).with_suffix(".c")], check=True)
        return ctypes.CDLL(str(path))


def _call(name: str, *arguments: Tensor | int | None) -> int:
    values = (x.data_ptr() if isinstance(x, Tensor) else x or 0 for x in arguments)
    return getattr(_library(), name)(*map(ctypes.c_long, values))


def packed(lines: Tensor, is_right: bool, weights: Tensor | None = None) -> Tensor:
    """A contiguous float32 matrix, or the transpose of one, as a factor of `product`."""
    result = torch.empty(_call("packed_bytes", *lines.shape, is_right), dtype=torch.uint8)
    _call("pack", lines, *lines.shape, *lines.stride(), weights, is_right, result)
    return result


def product(
    left: Tensor,
    right: Tensor,
    n_columns: int,
    weights: Tensor | None = None,
    bias: Tensor | None = None,
) -> Tensor:
    """`(left * weights) @ right.T + bias`, of which `right` is packed."""
    if n_columns % COLUMNS:
        raise ValueError(f"a product needs a multiple of {COLUMNS} columns, not {n_columns}")
    result = torch.empty(len(left), n_columns)
    rows = packed(left, False, weights)
    _call("multiply", rows, right, *result.shape, left.shape[1], bias, result)
    return result


class Linear(torch.autograd.Function):
    """The inputs are divided by `sizes`. `rounded` is the weight times those, packed."""

    @staticmethod
    def forward(
        ctx: Any, inputs: Tensor, weight: Tensor, bias: Tensor, sizes: Tensor, rounded: Tensor
    ) -> Tensor:
        inputs = inputs.contiguous()
        ctx.save_for_backward(inputs, weight)
        return product(inputs, rounded, len(weight), sizes.reciprocal(), bias)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor, None, None]:
        inputs, weight = ctx.saved_tensors
        gradient, width = gradient.contiguous(), inputs.shape[1]
        of_inputs = product(gradient, packed(weight.T, True), width)
        of_weight = product(gradient.T, packed(inputs.T, True), width)
        return of_inputs, of_weight, gradient.sum(0), None, None
