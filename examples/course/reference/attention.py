"""Attention, as in "Attention Is All You Need"."""

import math

import torch
from torch import nn


def causal_mask(length):
    """Return a (length, length) boolean tensor that is True where position i may see j <= i."""
    return torch.ones(length, length, dtype=torch.bool).tril()


def scaled_dot_product(query, key, value, mask=None):
    """Return softmax(query @ key.T / sqrt(d)) @ value, over the last two axes.

    query is (..., n, d), key is (..., m, d) and value is (..., m, e). Where the (n, m) mask is
    False, that key gets no weight.
    """
    scores = query @ key.transpose(-2, -1) / math.sqrt(query.shape[-1])
    if mask is not None:
        scores = scores.masked_fill(~mask, -math.inf)
    return scores.softmax(dim=-1) @ value


class SelfAttention(nn.Module):
    """Multi-head self-attention.

    It has four nn.Linear(width, width) layers, named query, key, value and out. The first head
    takes the first width // heads features of each projection, the second the next, and so on.
    """

    def __init__(self, width, heads):
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(width, width)
        self.key = nn.Linear(width, width)
        self.value = nn.Linear(width, width)
        self.out = nn.Linear(width, width)

    def forward(self, x, mask=None):
        """Map (batch, length, width) to the same shape."""
        query, key, value = (
            layer(x).unflatten(-1, (self.heads, -1)).transpose(1, 2)
            for layer in (self.query, self.key, self.value)
        )
        return self.out(scaled_dot_product(query, key, value, mask).transpose(1, 2).flatten(2))
