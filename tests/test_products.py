import pytest
import torch

from stgan_bench.nn.fast import products

CASES = {
    "product": lambda a, b, c: products.product(a, b),
    "transposed": lambda a, b, c: products.product(a, b.T, plus=c),
    "bias": lambda a, b, c: products.product(a, b, plus=c[0]),
}


@pytest.mark.parametrize("name", CASES)
def test_values_and_two_derivatives_keep_float32_accuracy(name, monkeypatch):
    """In bfloat16 the errors would be a hundred times this bound. float64 takes torch's own path."""
    if not torch.cpu.get_capabilities().get("amx_bf16"):
        monkeypatch.setattr(products, "onednn_is_faster", lambda: True)
    torch.manual_seed(0)
    inputs, results = torch.randn(3, 160, 160) / 4, []
    for x in (inputs.double().requires_grad_(), inputs.requires_grad_()):
        output = CASES[name](*x)
        [first] = torch.autograd.grad(output.sin().sum(), x, create_graph=True)
        results.append([part.double() for part in (output, first, *torch.autograd.grad(first.square().mean(), x))])
    torch.testing.assert_close(*results, atol=1e-4, rtol=0)


def test_the_layer_is_torchs():
    layer, x = products.Linear(160, 170), torch.randn(4, 40, 160)
    torch.testing.assert_close(layer(x), torch.nn.functional.linear(x, layer.weight, layer.bias))


@pytest.mark.skipif(not products.onednn_is_faster(), reason="this CPU keeps torch's own choice")
def test_only_our_large_products_go_to_onednn(capfd):
    def reaches_onednn(multiply, size):
        with torch.backends.mkldnn.verbose(torch.backends.mkldnn.VERBOSE_ON):
            multiply(torch.ones(size, size), torch.ones(size, size))
        return "matmul" in capfd.readouterr().out

    assert reaches_onednn(products.product, 160)
    assert not reaches_onednn(products.product, 64)
    with pytest.raises(RuntimeError, match="shapes"):
        products.product(torch.ones(160, 160), torch.ones(161, 160))
    assert not reaches_onednn(torch.mm, 160)
