# An invented student. The scores are not scaled, which costs marks only once.
import torch
import torch.nn as nn


def causal_mask(length):
    positions = torch.arange(length)
    return positions[:, None] >= positions


def scaled_dot_product(query, key, value, mask=None):
    scores = torch.einsum("...nd,...md->...nm", query, key)
    if mask is not None:
        scores = torch.where(mask, scores, -1e9)
    return torch.softmax(scores, -1) @ value


class SelfAttention(nn.Module):
    def __init__(self, width, heads):
        super().__init__()
        self.out, self.value, self.key, self.query = (nn.Linear(width, width) for _ in range(4))
        self.heads = heads

    def forward(self, x, mask=None):
        parts = [layer(x).chunk(self.heads, -1) for layer in (self.query, self.key, self.value)]
        heads = zip(*parts, strict=True)
        return self.out(torch.cat([scaled_dot_product(*head, mask) for head in heads], -1))
