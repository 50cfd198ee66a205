"""A plain pytest suite sees gradients and weights as it would in one process."""

from importlib import import_module

import pytest

from grader.values.pytorch.shared_tensors import SharedTensors
from tests.pytorch import needs_torch

pytestmark = needs_torch

SOLUTION = """
import torch
from torch import nn

def swish(x):
    return x * torch.sigmoid(x)

def stats(xs):
    both = torch.stack(xs)
    return {"mean": both.mean(), "largest": both.max()}

class Cube(torch.autograd.Function):
    @staticmethod
    def forward(context, x):
        context.save_for_backward(x)
        return x**3
    @staticmethod
    def backward(context, upstream):
        return 3 * context.saved_tensors[0] ** 2 * upstream

class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.hidden, self.out = nn.Linear(2, 4), nn.Linear(4, 1)
    def forward(self, x):
        return self.out(self.hidden(x).tanh())

def descend(weights, rate):
    with torch.no_grad():
        for weight in weights:
            weight -= rate * weight.grad
            weight.grad.zero_()

def train_step(model, optimiser, x, y):
    optimiser.zero_grad()
    loss = (model(x) - y).pow(2).mean()
    loss.backward()
    optimiser.step()
    return loss.item()

def rectify(x):
    return x.relu_()
"""
TESTS = """
import pytest
import torch
from torch import nn

import nets

pytestmark = pytest.mark.points(1)

def test_input_gradient():
    x = torch.tensor([0.0, 1.0], requires_grad=True)
    y = nets.swish(2 * x)
    assert y.requires_grad and y.grad_fn is not None
    y.sum().backward()
    assert x.grad.tolist() == pytest.approx([1, 2.1816], abs=1e-3)

def test_no_grad():
    with torch.no_grad():
        assert not nets.Net()(torch.ones(2)).requires_grad

def test_gradcheck():
    x = torch.randn(2, dtype=torch.float64, requires_grad=True)
    assert torch.autograd.gradcheck(nets.Cube.apply, x)

def test_second_derivative():
    x = torch.tensor(0.0, requires_grad=True)
    (slope,) = torch.autograd.grad(nets.swish(x), x, create_graph=True)
    assert torch.autograd.grad(slope, x)[0].item() == pytest.approx(0.5)

def test_containers():
    a, b = (torch.tensor(v, requires_grad=True) for v in (1.0, 2.0))
    found = nets.stats([a, b])
    (found["mean"] + found["largest"]).backward()
    assert (a.grad, b.grad) == (0.5, 1.5)

def test_every_parameter_learns():
    model = nets.Net()
    model(torch.randn(3, 2)).sum().backward()
    assert all(p.grad is not None and p.grad.any() for p in model.parameters())
    assert model.out.bias.grad == 3
    model.zero_grad()
    assert model.out.bias.grad is None

def test_seed():
    torch.manual_seed(3)
    model = nets.Net()
    torch.manual_seed(3)
    assert model.hidden.weight.equal(nn.Linear(2, 4).weight)

def test_set_weights():
    model = nets.Net()
    nn.init.zeros_(model.out.weight)
    model.out.bias.data.fill_(7)
    assert model(torch.ones(2)) == 7

def test_own_optimiser():
    model, x = nets.Net(), torch.randn(8, 2)
    adam = torch.optim.Adam(model.parameters(), 0.1)
    for _ in range(30):
        adam.zero_grad()
        (loss := (model(x) - 1).pow(2).mean()).backward()
        adam.step()
    assert loss < 0.1

def test_update():
    w = torch.ones(2, requires_grad=True)
    for _ in range(2):
        (w * w).sum().backward()
        nets.descend([w], 0.25)
    assert (w.tolist(), w.grad.tolist()) == ([0.25, 0.25], [0, 0])

@pytest.mark.parametrize("make", [lambda: nn.Linear(2, 1), nets.Net])
def test_train_step(make):
    model, x = make(), torch.randn(8, 2)
    sgd = torch.optim.SGD(model.parameters(), 0.05, momentum=0.5)
    for _ in range(30):
        nets.train_step(model, sgd, x, torch.ones(8, 1))
    assert (model(x) - 1).pow(2).mean() < 0.1

def test_in_place():
    x = torch.tensor([-1.0, 1.0], requires_grad=True)
    nets.rectify(x * 3).sum().backward()
    assert x.grad.tolist() == [0, 3]
"""
BUGS = {
    "x * torch.sigmoid(x)": "x * torch.sigmoid(x).detach()",
    "3 * context": "2 * context",
    "self.hidden(x).tanh()": "self.hidden(x).tanh().detach()",
    "weight.grad.zero_()": "pass",
    "    optimiser.step()\n": "",
}


@pytest.fixture(scope="module")
def failed(make_course, grade):
    files = {"assignments/nets/assignment.yaml": "title: N", "reference/nets.py": SOLUTION}
    course = make_course(files | {"assignments/nets/test_nets.py": TESTS})
    return lambda source: {
        each.name: each.staff
        for each in grade("nets", source, course).result.outcomes
        if not each.credit
    }


def test_right_code_passes_what_it_would_in_one_process(failed):
    assert failed(SOLUTION) == {}


def test_a_wrong_gradient_fails_the_tests_that_look_at_it(failed):
    source = SOLUTION
    for old, new in BUGS.items():
        source = source.replace(old, new)

    assert [name.removeprefix("test_") for name in failed(source)] == [
        *("input_gradient", "gradcheck", "second_derivative"),
        *("every_parameter_learns", "update", "train_step"),
    ]


def test_a_tests_own_tensor_is_put_back_whatever_a_runner_made_of_it():
    torch = import_module("torch")
    tests, runners, count = SharedTensors(backward=print), SharedTensors(), torch.tensor(3)
    key = tests.key_of(count)
    runners.take_in(tests.news())
    runners.by_key[key].data = torch.ones(2)
    runners.by_key[key].requires_grad_()
    tests.take_in(runners.news())

    tests.restore()

    assert (count.item(), count.dtype) == (3, torch.int64)


def test_a_runner_cannot_have_the_judge_hold_more_tensors_than_it_could_itself():
    torch = import_module("torch")
    tests, runners = SharedTensors(backward=print, room=30_000), SharedTensors()

    def send():
        runners.key_of(torch.zeros(5000, requires_grad=True))
        tests.take_in(runners.news())

    send()
    with pytest.raises(MemoryError):
        send()
