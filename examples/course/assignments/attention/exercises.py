import torch

from grader import Script, exercise
from reference import attention


def numbers(*shape):
    return torch.randn(*shape).round(decimals=1)


@exercise(attention.causal_mask, points=2, cases=4)
def causal_mask(rng, size):
    """Let each position see itself and the earlier ones."""
    return int(rng.integers(size + 1, 3 * size + 2))


@exercise(attention.scaled_dot_product, points=8, order_matters=True)
def scaled_dot_product(rng, size):
    """Weigh the values by how well their keys match each query."""
    d = int(rng.integers(2, 5))
    return numbers(size, d), numbers(size + 1, d), numbers(size + 1, 1)


@scaled_dot_product.edge
def masked(rng, size):
    """There is a batch, and a mask hides some keys."""
    n = size // 2 + 2
    return numbers(2, n, 2), numbers(2, n, 2), numbers(2, n, 1), attention.causal_mask(n)


@scaled_dot_product.mistake("The scores grow with d. What does the formula divide them by?")
def unscaled(query, key, value, mask=None):
    return attention.scaled_dot_product(query * query.shape[-1] ** 0.5, key, value, mask)


@exercise(attention.SelfAttention, points=10)
def self_attention(rng, size):
    """Attend with several heads, and let the gradients through."""
    script, heads, length = Script(), 2 + size // 8, size // 3 + 2
    layer = script.call(2 * heads, heads)
    mask = attention.causal_mask(length) if rng.integers(2) else None
    output = layer(numbers(1 + size // 4, length, 2 * heads), mask)
    script.check(output)
    (output**2).sum().backward()
    script.check(layer.query.weight.grad)
    return script
