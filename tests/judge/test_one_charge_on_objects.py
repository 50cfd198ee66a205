"""One charge, where the failed exercise makes, takes or changes objects."""

import pytest

from tests.pytorch import needs_torch

pytestmark = needs_torch

RIGHT = """
import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset

class Cube(torch.autograd.Function):
    @staticmethod
    def forward(context, x):
        context.save_for_backward(x)
        return x**3
    @staticmethod
    def backward(context, upstream):
        return 3 * context.saved_tensors[0] ** 2 * upstream

class Block(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.memory = nn.GRU(width, width)
        self.layers = nn.Sequential(nn.Linear(width, width), nn.BatchNorm1d(width), nn.Dropout(0.2))
        self.register_buffer("shift", torch.ones(width))
        self.squash = torch.tanh
    def forward(self, x):
        return self.squash(self.layers(self.memory(x)[0])) + self.shift

class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.block, self.head = Block(2), nn.Linear(2, 1)
    def forward(self, x):
        return Cube.apply(self.head(self.block(x).relu_()))

class Rows(Dataset):
    def __init__(self, x):
        self.x = x
    def __len__(self):
        return len(self.x)
    def __getitem__(self, row):
        return self.x[row], self.x[row].sum()

def clip(model, most):
    for weight in model.parameters():
        weight.grad.clamp_(-most, most)

def loss_of(model, x, y):
    return (model(x).flatten() - y).pow(2).mean()

def descend(loss, optimiser):
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
    return loss.item()

def optimiser_for(model):
    optimiser = torch.optim.Adam(model.parameters(), lr=0.05)
    return optimiser, torch.optim.lr_scheduler.StepLR(optimiser, 1, 0.5)

def jitter(x):
    return x + np.random.normal()

def train(x):
    model = Net()
    optimiser, schedule = optimiser_for(model)
    for _ in range(2):
        for inputs, labels in DataLoader(Rows(x + jitter(0.0)), 4, shuffle=True):
            descend(loss_of(model, inputs, labels), optimiser)
            clip(model, 0.1)
        schedule.step()
    return model.head.weight, model.head.weight.grad, model.eval()(x), np.random.normal()
"""
EXERCISES = """
import torch
from grader import Script, exercise
from reference import nets

def graded(subject):
    def declare(steps):
        def draw(rng, size):
            script = Script()
            for result in steps(script, torch.randn(8, 2)):
                script.check(result)
            return script
        exercise(subject, points=1, cases=1, rtol=1e-2, atol=1e-3)(draw)
    return declare

@graded(nets.Cube)
def cube(script, x):
    x = script.variable(x.requires_grad_())
    script.subject.apply(x).sum().backward()
    return [x.grad]

graded(nets.Block)(lambda script, x: [script.call(2)(x)])

@graded(nets.Net)
def net(script, x):
    model, x = script.call(), script.variable(x.requires_grad_())
    model(x).sum().backward()
    return [x.grad, model.head.weight.grad]

graded(nets.Rows)(lambda script, x: [script.call(x)[1]])

@graded(nets.clip)
def clip(script, x):
    model = script.apply("torch.nn.Linear", 2, 1)
    model(x).sum().backward()
    script.call(model, 0.1)
    return [model.bias.grad]

graded(nets.loss_of)(lambda s, x: [s.call(s.apply("torch.nn.Linear", 2, 1), x, x[:, 0])])

@graded(nets.descend)
def descend(script, x):
    model = script.apply("torch.nn.Linear", 2, 1)
    script.call(model(x).sum(), script.apply("torch.optim.SGD", model.parameters(), 0.1))
    return [model.weight]

graded(nets.optimiser_for)(lambda s, x: [s.call(s.apply("torch.nn.Linear", 2, 1))[1].get_last_lr()])
graded(nets.jitter)(lambda script, x: [script.call(1.0)])
graded(nets.train)(lambda script, x: [script.call(x)])
"""
OTHER_NAMES = {"self.block": "self.body", "self.memory": "self.gru"}
BUGS = {
    "Cube": {"3 * context": "2 * context"},
    "Block": {"nn.Linear(width, width), ": ""},
    "Net": {"nn.Linear(2, 1)": "nn.Linear(3, 1)"},
    "Rows": {".sum()": ".mean()"},
    "clip": {"clamp_": "clamp"},
    "loss_of": {".mean()\n\ndef descend": ".sum()\n\ndef descend"},
    "descend": {"    optimiser.step()\n": ""},
    "optimiser_for": {"lr=0.05": "lr=0.5"},
    "jitter": {"x + np.random.normal()": "x"},
}


@pytest.fixture(scope="module")
def graded(grade, make_course):
    course = make_course(
        {
            "reference/nets.py": RIGHT,
            "assignments/nets/assignment.yaml": "title: Networks",
            "assignments/nets/exercises.py": EXERCISES,
        }
    )

    def graded(changes):
        source = RIGHT
        for old, new in changes.items():
            assert old in source
            source = source.replace(old, new)
        found = grade("nets", source, course)
        found.lost = [each.name for each in found.result.outcomes if each.credit < 1]
        return found

    return graded


@pytest.mark.parametrize("name", ["Block", "descend"])
def test_a_bug_costs_only_its_own_exercise(graded, name):
    found = graded(BUGS[name])

    assert found.lost == [name]
    assert found["train"].forgiven == [name]


def test_every_bug_at_once_spares_the_exercise_that_has_none(graded):
    changes = {old: new for bug in BUGS.values() for old, new in bug.items()}

    assert graded(changes).lost == list(BUGS)


@pytest.mark.parametrize(
    "changes",
    [
        {"__init__(self, width):": "__init__(self, width)"},
        {"class Block(nn.Module)": "class Block"},
    ],
    ids=["syntax", "base"],
)
def test_a_network_that_cannot_even_be_made_costs_once(graded, changes):
    assert graded(changes).lost == ["Block"]


def test_a_students_own_names_for_layers_do_not_matter(graded):
    assert graded(BUGS["loss_of"] | OTHER_NAMES).lost == ["loss_of"]


def test_the_order_of_a_right_networks_layers_costs_nothing_where_it_is_trained(graded):
    made = "self.block, self.head = Block(2), nn.Linear(2, 1)"

    found = graded({made: "self.head, self.block = nn.Linear(2, 1), Block(2)"})

    assert (found.lost, found["train"].forgiven) == ([], [])


def test_another_order_costs_nothing_around_a_network_that_failed(graded):
    made = "self.block, self.head = Block(2), nn.Linear(2, 1)"

    found = graded(BUGS["Block"] | {made: "self.head, self.block = nn.Linear(2, 1), Block(2)"})

    assert found.lost == ["Block"]


def test_a_review_is_asked_where_code_needs_attributes_that_the_reference_lacks(graded):
    found = graded(BUGS["Rows"] | {"self.x": "self.data", "Rows(x + jitter(0.0))": "Rows(x).data"})

    assert "`Rows` may be charged twice" in found["train"].flags[0]
