import pytest
import torch

from stgan_bench.runner import products

CASES = {
    "mm": lambda a, b, c: a[0] @ b[0],
    "addmm": lambda a, b, c: torch.addmm(c[0, 0], a[0], b[0], beta=2, alpha=3),
    "addmm_": lambda a, b, c: c[0].clone().addmm_(a[0], b[0], alpha=-1),
    "bmm": lambda a, b, c: a @ b,
    "baddbmm": lambda a, b, c: torch.baddbmm(c, a, b, beta=0.5),
}


@pytest.mark.parametrize("size", [8, 160])
@pytest.mark.parametrize("name", products.PRODUCTS)
def test_routed_products_keep_float32_accuracy(name, size):
    """In bfloat16 the errors would be a hundred times this bound."""
    torch.manual_seed(0)
    inputs, tilt, results = torch.randn(3, 2, size, size), torch.randn(size, size), []
    with products.fastest_products():
        for x in (inputs.double().requires_grad_(), inputs.requires_grad_()):
            output = CASES[name](*x)
            results.append([output.double(), torch.autograd.grad((output * tilt).sum(), x)[0].double()])
    torch.testing.assert_close(*results, atol=5e-4, rtol=0)


@pytest.mark.skipif(not products.onednn_is_faster(), reason="this CPU keeps torch's own choice")
def test_only_large_products_go_to_onednn_and_only_inside(capfd):
    def reaches_onednn(size):
        with torch.backends.mkldnn.verbose(torch.backends.mkldnn.VERBOSE_ON):
            torch.ones(size, size) @ torch.ones(size, size)
        return "matmul" in capfd.readouterr().out

    before = torch.backends.mkldnn.matmul.fp32_precision
    with products.fastest_products():
        assert reaches_onednn(160)
        assert not reaches_onednn(64)
        with pytest.raises(RuntimeError, match="shapes"):
            torch.ones(160, 160) @ torch.ones(161, 160)
        assert torch.backends.mkldnn.matmul.fp32_precision == before
    assert not reaches_onednn(160)
