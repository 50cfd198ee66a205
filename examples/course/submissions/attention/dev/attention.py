# An invented student. The outputs are right, but no gradient reaches the queries.
import torch
import torch.nn as nn


def causal_mask(length):
    positions = torch.arange(length)
    return positions[:, None] >= positions


def scaled_dot_product(query, key, value, mask=None):
    scores = torch.einsum("...nd,...md->...nm", query, key) * query.size(-1) ** -0.5
    if mask is not None:
        scores = torch.where(mask, scores, -1e9)
    return torch.softmax(scores, -1) @ value


class SelfAttention(nn.Module):
    def __init__(self, width, heads):
        super().__init__()
        self.out, self.value, self.key, self.query = (nn.Linear(width, width) for _ in range(4))
        self.heads = heads

    def forward(self, x, mask=None):
        projected = self.query(x).detach(), self.key(x), self.value(x)
        parts = [each.chunk(self.heads, -1) for each in projected]
        heads = zip(*parts, strict=True)
        return self.out(torch.cat([scaled_dot_product(*head, mask) for head in heads], -1))
