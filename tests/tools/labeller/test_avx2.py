import pytest

torch = pytest.importorskip("torch", reason="the labeller needs PyTorch")
if not torch.cpu.get_capabilities().get("avx2"):
    pytest.skip("needs AVX2", allow_module_level=True)

from tools.labeller import avx2  # noqa: E402


@pytest.mark.parametrize(("rows", "inner", "columns"), [(1, 64, 16), (37, 96, 48), (130, 304, 32)])
def test_a_layer_and_its_gradients_are_close_to_those_in_floats(rows, inner, columns):
    torch.manual_seed(0)
    shapes = (rows, inner), (columns, inner), (columns,)
    given = [torch.randn(shape, requires_grad=True) for shape in shapes]
    sizes, gradient = torch.rand(inner) + 0.5, torch.randn(rows, columns)
    rounded = avx2.Linear.apply(*given, sizes, avx2.packed(given[1].detach(), True, sizes))
    exact = torch.nn.functional.linear(*given)
    found, expected = ([x, *torch.autograd.grad(x, given, gradient)] for x in (rounded, exact))
    for actual, right in zip(found, expected, strict=True):
        assert (actual - right).norm() < 0.05 * right.norm()
