"""An encoder's layers with their matrix products in 8-bit integers, to train and label on a CPU.

Weights and their updates stay in float32. Each product, in the backward pass too, rounds its two
factors to int8, with a scale for each line that it sums along. A few inputs of a pretrained encoder
are far larger than the rest, so part of their size is first moved into the weights (SmoothQuant,
Xiao et al., 2023). There is no dropout, which a few epochs do not need and a CPU draws slowly.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import PreTrainedConfig

from . import avx2

_ARCHITECTURES = ("bert", "camembert", "roberta", "xlm-roberta")
# With it PyTorch has fast integer products. Without it they are those of `avx2`.
_VNNI = torch.cpu.get_capabilities().get("avx512_vnni", False)
# A narrower encoder gains too little to pay for compiling.
_LEAST_WIDTH = 256
# An input that is smaller than this on the calibration batch may be larger on other text.
_LEAST_INPUT = 0.5
# Of x¹³, x¹¹, ... x: a least-squares fit to the normal distribution function less 0.5, on [-4, 4].
_NORMAL_CDF = (
    *(2.1545167e-08, -1.5302408e-06, 4.6475575e-05, -0.00079822296),
    *(0.0086868922, -0.064358909, 0.39770201),
)


def suits(config: PreTrainedConfig) -> bool:
    """Whether these layers can run that encoder, and are the fastest way to do so here."""
    return (
        config.model_type in _ARCHITECTURES
        and config.hidden_act == "gelu"
        and config.hidden_size >= _LEAST_WIDTH
        and config.hidden_size % avx2.COLUMNS == config.intermediate_size % avx2.COLUMNS == 0
        and not torch.cuda.is_available()
        and torch.cpu.get_capabilities().get("avx2", False)
    )


class Matrix(NamedTuple):
    """One linear map, or several of the same input, with their weights rounded."""

    weights: list[Tensor]
    biases: list[Tensor]
    sizes: Tensor  # by which each input is divided, and its weights multiplied
    rounded: tuple[Tensor, ...]


def _rounded(matrix: Tensor, axis: int) -> tuple[Tensor, Tensor]:
    """The matrix in int8, and the value of one step in each line along that axis."""
    steps = matrix.abs().amax(axis, keepdim=True).clamp(min=1e-20) / 127
    return (matrix * steps.reciprocal()).round().to(torch.int8), steps


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, inputs: Tensor, weight: Tensor, sizes: Tensor, rounded: Tensor, steps: Tensor
    ) -> Tensor:
        rows, row_steps = _rounded(inputs * sizes.reciprocal(), 1)
        ctx.save_for_backward(rows, row_steps, sizes, rounded, steps)
        return torch._int_mm(rows, rounded.T) * row_steps * steps.T

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None, None, None]:
        inputs, input_steps, sizes, rounded, steps = ctx.saved_tensors
        rows, row_steps = _rounded(gradient * steps.T, 1)
        of_inputs = torch._int_mm(rows, rounded) * row_steps * sizes.reciprocal()
        columns, column_steps = _rounded(gradient * input_steps, 0)
        of_weight = torch._int_mm(columns.T, inputs) * column_steps.T * sizes
        return of_inputs, of_weight, None, None, None


@torch.compile(dynamic=False, disable=not _VNNI)
def _rounded_weights(weights: list[Tensor], sizes: Tensor) -> tuple[Tensor, ...]:
    weight = _joined(weights)
    return _rounded(weight * sizes, 1) if _VNNI else (avx2.packed(weight, True, sizes),)


def _joined(parts: list[Tensor]) -> Tensor:
    return torch.cat(parts) if len(parts) > 1 else parts[0]


def _product(inputs: Tensor, matrix: Matrix) -> Tensor:
    weight, bias = _joined(matrix.weights), _joined(matrix.biases)
    if _VNNI:
        return _Product.apply(inputs, weight, matrix.sizes, *matrix.rounded) + bias
    return avx2.Linear.apply(inputs, weight, bias, matrix.sizes, *matrix.rounded)


def _gelu(inputs: Tensor) -> Tensor:
    """For labelling, a polynomial that is within 0.0003 of it, as erf is slow."""
    if torch.is_grad_enabled() or not _VNNI:
        return functional.gelu(inputs)
    clamped = inputs.clamp(-4, 4)
    squares, total = clamped * clamped, _NORMAL_CDF[0]
    for coefficient in _NORMAL_CDF[1:]:
        total = total * squares + coefficient
    return inputs * (total * clamped + 0.5)


_before_attention = torch.compile(_product, dynamic=True, disable=not _VNNI)


@torch.compile(dynamic=True, disable=not _VNNI)
def _after_attention(
    states: Tensor, attended: Tensor, matrices: Sequence[Matrix], norms: Sequence[nn.Module]
) -> Tensor:
    output, up, down = matrices
    states = norms[0](states + _product(attended, output))
    return norms[1](states + _product(_gelu(_product(states, up)), down))


def _linears(layer: nn.Module) -> list[list[nn.Linear]]:
    attention = layer.attention.self
    rest = layer.attention.output.dense, layer.intermediate.dense, layer.output.dense
    return [[attention.query, attention.key, attention.value], *([linear] for linear in rest)]


def calibrated_sizes(encoder: nn.Module, pieces: Tensor, mask: Tensor) -> list[Tensor]:
    """Each `Matrix.sizes`, in the layers' order, from one batch."""
    sizes: list[Tensor] = []

    def record(linear: nn.Module, inputs: tuple[Tensor]) -> None:
        largest = inputs[0][mask.bool()].abs().amax(0).clamp(min=_LEAST_INPUT)
        sizes.append((largest / linear.weight.abs().amax(0).clamp(min=1e-6)).sqrt())

    firsts = [group[0] for layer in encoder.encoder.layer for group in _linears(layer)]
    hooks = [linear.register_forward_pre_hook(record) for linear in firsts]
    with torch.no_grad():
        encoder.eval()(input_ids=pieces, attention_mask=mask)
    for hook in hooks:
        hook.remove()
    return sizes


class Layers:
    """The encoder's layers, with their weights as they are now."""

    def __init__(self, encoder: nn.Module, sizes: Sequence[Tensor]) -> None:
        self.n_heads = encoder.config.num_attention_heads
        self.layers = []
        remaining = iter(sizes)
        for layer in encoder.encoder.layer:
            matrices = []
            for group, size in zip(_linears(layer), remaining, strict=False):
                weights, biases = [x.weight for x in group], [x.bias for x in group]
                with torch.no_grad():
                    matrices.append(Matrix(weights, biases, size, _rounded_weights(weights, size)))
            norms = layer.attention.output.LayerNorm, layer.output.LayerNorm
            self.layers.append((matrices, norms))

    def __call__(self, embedded: Tensor, mask: Tensor) -> Tensor:
        """`embedded` and the result are [sentence, piece, width]."""
        states, visible = embedded.flatten(0, 1).clone(), mask.bool()[:, None, None]
        with torch.autocast("cpu", enabled=False):
            for (first, *rest), norms in self.layers:
                parts = _before_attention(states, first).view(*mask.shape, 3, self.n_heads, -1)
                query, key, value = (part.transpose(1, 2) for part in parts.unbind(2))
                attended = functional.scaled_dot_product_attention(query, key, value, visible)
                attended = attended.transpose(1, 2).reshape(states.shape)
                states = _after_attention(states, attended, rest, norms)
        return states.view(embedded.shape)
