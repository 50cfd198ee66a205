"""The reference answers for a wrong network, and the student's other code goes on."""

import pytest

from grader.values.compare import compare
from tests.pytorch import HEAD, needs_torch

pytestmark = needs_torch

BLOCKS = f"""{HEAD}
class Gate(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer, self.gain = nn.Linear(2, 2), nn.Parameter(torch.rand(2))
    def forward(self, x):
        return self.layer(x).sigmoid() * self.gain

class Twice(nn.Module):
    def __init__(self):
        super().__init__()
        self.gate = Gate()
    def forward(self, x):
        return self.gate(self.gate(x))
"""
BLOCK_EXERCISES = """
import torch
from grader import Script, exercise
from reference import blocks

@exercise(blocks.Gate.forward, points=1, cases=2)
def gate(rng, size):
    "Gate."
    script = Script()
    script.check(script.call()(torch.randn(2)))
    return script

@exercise(blocks.Twice, points=1, cases=2)
def twice(rng, size):
    "Twice."
    script = Script()
    model = script.call()
    torch.nn.MSELoss()(torch.ones(2) * model(torch.randn(2)), torch.ones(2)).backward()
    script.check(model.gate.layer.weight.grad)
    script.check(model.gate.gain.grad)
    return script
"""


@pytest.mark.parametrize("name", ["Gate.forward", "Gate"])
def test_gradients_reach_a_modules_layers_when_the_reference_answers_for_it(
    grade, make_course, name
):
    course = make_course(
        {
            "reference/blocks.py": BLOCKS,
            "assignments/blocks/assignment.yaml": "title: Blocks",
            "assignments/blocks/exercises.py": BLOCK_EXERCISES.replace("Gate.forward", name),
        }
    )

    found = grade("blocks", BLOCKS.replace("sigmoid", "tanh"), course)

    assert (found[name].credit, found["Twice"].credit) == (0, 1)


STACK = f"""{HEAD}
class Stack(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.ModuleList([nn.Linear(2, 3), nn.BatchNorm1d(3)])
    def forward(self, x):
        for layer in self.layers:
            x = layer(x).tanh()
        return x

def gradient(model, x):
    model(x).sum().backward()
    return next(model.parameters()).grad
"""
STACK_EXERCISES = """
import torch
from grader import exercise
from reference import stack

def used_model(rng, size):
    model = stack.Stack()
    model(torch.randn(3, 2))
    return model.eval(), torch.randn(size, 2)

exercise(stack.Stack.forward, points=1, cases=2)(used_model)
exercise(stack.gradient, points=1, cases=2)(used_model)
"""


@pytest.fixture(scope="module")
def stack_course(make_course):
    return make_course(
        {
            "reference/stack.py": f"{STACK}# BEGIN SOLUTION\nDONE = True\n# END SOLUTION\n",
            "assignments/stack/assignment.yaml": "title: Stack",
            "assignments/stack/exercises.py": STACK_EXERCISES,
        }
    )


def test_the_reference_can_loop_over_a_students_layers(grade, stack_course):
    source, scope = STACK.replace("tanh", "sigmoid"), {}

    found = grade("stack", source, stack_course)

    assert (found["Stack.forward"].credit, found["gradient"].credit) == (0, 1)
    shown = found["Stack.forward"].counterexample
    *statements, answer = shown.call.splitlines()
    exec("\n".join([source, *statements]), scope)
    assert compare(eval(answer, scope), eval(shown.got, scope)) is None
