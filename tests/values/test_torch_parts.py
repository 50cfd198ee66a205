"""Optimisers, norms and layers that students build from PyTorch's parts."""

import pytest

from tests.pytorch import needs_torch

pytestmark = needs_torch

RIGHT = """
import torch
from torch import nn

class Norm(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.gain = nn.Parameter(torch.ones(width))
    def forward(self, x):
        return x / x.norm() * self.gain

class Dense(nn.Module):
    def __init__(self, width, out):
        super().__init__()
        self.weight = nn.Parameter(torch.randn(out, width))
    def forward(self, x):
        return x @ self.weight.T

def halve(weights):
    for each in weights:
        each.data /= 2

def shrink(model):
    halve(model.parameters())
"""
EXERCISES = """
import torch
from grader import Script, exercise
from reference import hw

def applying(*sizes):
    def draw(rng, size):
        script = Script()
        script.check(script.call(*sizes)(torch.randn(size, 3)))
        return script
    return draw

exercise(hw.Norm, points=1, cases=4)(applying(3))
exercise(hw.Dense, points=1, cases=4)(applying(3, 2)).forbid("torch.nn.Linear")
exercise(hw.halve, points=1, cases=4)(lambda rng, size: [torch.randn(size)])

@exercise(hw.shrink, points=1, cases=4, order_matters=True)
def shrink(rng, size):
    script = Script()
    script.call(model := script.apply("torch.nn.Linear", 3, size))
    script.check(model.weight)
    return script
"""


@pytest.fixture(scope="module")
def lost(grade, make_hw):
    course = make_hw(RIGHT, EXERCISES)

    def lost(source):
        outcomes = grade("hw", source, course).result.outcomes
        return [each.name for each in outcomes if each.credit < 1]

    return lost


@pytest.mark.parametrize(("right", "wrong"), [(" * self.gain", ""), ("ones(", "zeros(")])
def test_a_norm_has_to_start_as_ones_and_to_use_them(lost, right, wrong):
    assert lost(RIGHT.replace(right, wrong)) == ["Norm"]


def test_a_bug_costs_once_in_a_helper_that_takes_a_networks_parameters(lost):
    assert lost(RIGHT.replace("/= 2", "/= 3")) == ["halve"]


def test_a_subclass_of_a_forbidden_layer_breaks_the_rule(lost):
    inherits = "class Dense(nn.Linear):\n    def __init__(self, *a): super().__init__(*a, False)"

    assert lost(RIGHT + inherits) == ["Dense"]
