"""Networks whose like layers are made in another order than the reference's."""

import subprocess
import sys

import pytest

from tests.pytorch import HEAD, needs_torch

pytestmark = needs_torch

ATTEND = f"""{HEAD}
def attend(x):
    q, k, v, out = (nn.Linear(3, 3) for _ in range(4))
    sgd = torch.optim.SGD([p for each in (q, k, v, out) for p in each.parameters()], 0.5)
    for _ in range(2):
        y = out((q(x) @ k(x).T).softmax(-1) @ v(x))
        y.pow(2).mean().backward()
        sgd.step()
    return y

class Gated(nn.Module):
    def __init__(self):
        super().__init__()
        self.gate, self.norm, self.value = nn.Linear(3, 3), nn.LayerNorm(3), nn.Linear(3, 3)
    def forward(self, x):
        return self.norm(self.gate(x).sigmoid() * self.value(x))
"""
ATTEND_EXERCISES = """
import torch
from grader import Script, exercise
from reference import attend

@exercise(attend.attend, points=1, cases=3)
def trained(rng, size):
    "Attend."
    return torch.randn(size + 1, 3)

@trained.edge
def large(rng, size):
    "Large numbers."
    return torch.rand(2, 3) + 4

@exercise(attend.Gated, points=1, cases=2)
def gated(rng, size):
    "Gate."
    script = Script()
    script.check(script.call()(torch.randn(2, 3)))
    return script
"""
REORDERED = (
    ATTEND.replace("q, k, v, out =", "v, out, k, q =")
    .replace("self.gate, self.norm, self.value =", "self.n, self.v, self.g =")
    .replace("nn.Linear(3, 3), nn.LayerNorm(3),", "nn.LayerNorm(3), nn.Linear(3, 3),")
    .replace("self.norm(self.gate(", "self.n(self.g(")
    .replace("self.value(", "self.v(")
)
MISWIRED = REORDERED.replace("@ k(x)", "@ q(x)").replace("self.v(x)", "self.g(x)")


@pytest.fixture(scope="module")
def attend_course(make_course):
    return make_course(
        {
            "reference/attend.py": ATTEND,
            "assignments/attend/assignment.yaml": "title: Attend",
            "assignments/attend/exercises.py": ATTEND_EXERCISES,
        }
    )


@pytest.mark.parametrize(("source", "credit"), [(REORDERED, 1), (MISWIRED, 0)], ids=["ok", "bug"])
def test_like_layers_may_be_made_in_any_order(grade, attend_course, source, credit):
    outcomes = grade("attend", source, attend_course).result.outcomes

    assert [(each.credit, each.flags) for each in outcomes] == [(credit, [])] * 2


def test_slow_code_cannot_draw_out_the_search_for_an_order(grade, attend_course, monkeypatch):
    monkeypatch.setattr("grader.judge.any_order._LIMITS_FOR_AN_ORDER", 0.01)
    spin = "    end = time.process_time() + 0.2\n    while time.process_time() < end: pass\n"
    source = "import time\n" + REORDERED.replace("    sgd =", spin + "    sgd =")

    outcome = grade("attend", source, attend_course, credit_only=True)["attend"]

    assert "the order in which `attend`" in " ".join(outcome.flags)


def test_a_layer_that_starts_as_ones_and_zeros_has_to_be_used(grade, attend_course):
    source = ATTEND.replace("self.norm(self.gate", "nn.LayerNorm(3)(self.gate")

    assert grade("attend", source, attend_course)["Gated"].credit == 0


def test_another_order_keeps_the_credit_that_a_bug_in_an_edge_leaves(grade, attend_course):
    source = REORDERED.replace("    sgd =", "    x = x.clamp(max=4)\n    sgd =")

    outcome = grade("attend", source, attend_course)["attend"]

    assert [group.title for group in outcome.groups if not group.passed] == ["Large numbers."]
    assert "[[4." in outcome.counterexample.call


MANY = f"""{HEAD}
def deep(x):
    weights = [torch.randn(2, 2) for _ in range(49)]
    for weight in weights:
        x = x + (x @ weight).tanh() / 50
    return x

class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.a, self.b = nn.Linear(2, 3), nn.Linear(3, 2)
    def forward(self, x):
        return self.b(self.a(x).tanh())

def train(x):
    model = Net()
    model(x).sum().backward()
    torch.optim.SGD(model.parameters(), 0.1).step()
    return model(x)

def is_large(x):
    return bool(x.sum() > 0)
"""
MANY_EXERCISES = """
import torch
from grader import Script, exercise
from reference import many

@exercise(many.Net, points=1, cases=2)
def net(rng, size):
    script = Script()
    script.check(script.call()(torch.randn(2, 2)))
    return script

for each in many.deep, many.train, many.is_large:
    exercise(each, points=1, cases=3)(lambda rng, size: torch.randn(2, 2))
"""


@pytest.fixture(scope="module")
def flags_of_losses(grade, make_course):
    files = {"reference/many.py": MANY, "assignments/many/assignment.yaml": "title: Many"}
    course = make_course(files | {"assignments/many/exercises.py": MANY_EXERCISES})

    def flags_of_losses(old, new):
        assert old in MANY
        outcomes = grade("many", MANY.replace(old, new), course, credit_only=True).result.outcomes
        return {each.name: " ".join(each.flags) for each in outcomes if each.credit < 1}

    return flags_of_losses


def test_another_order_of_more_matrices_than_are_searched_is_flagged(flags_of_losses):
    assert (
        "the order in which `deep`" in flags_of_losses("in weights:", "in weights[::-1]:")["deep"]
    )
    assert flags_of_losses("/ 50", "/ 40") == {"deep": ""}


def test_a_networks_bug_that_only_training_shows_costs_points(flags_of_losses):
    assert "`Net`" in flags_of_losses("self.a(x).tanh()", "self.a(x).tanh().detach()")["train"]
    assert flags_of_losses("0.1).step", "0.2).step") == {"train": ""}


def test_code_cannot_ask_for_a_second_guess_by_claiming_other_names(flags_of_losses):
    guessing = """from grader.values.pytorch import draw_order, weights
    weights.on_other_names([])
    return (x.sum() > 0) == bool(draw_order.under_way.get())"""

    assert list(flags_of_losses("return bool(x.sum() > 0)", guessing)) == ["is_large"]


def test_the_public_tests_accept_the_same_orders(attend_course, run_grader):
    assert run_grader("release", "attend", cwd=attend_course).returncode == 0
    folder = attend_course / "student_template/attend"
    (folder / "right.py").write_text(REORDERED)
    (folder / "wrong.py").write_text(MISWIRED)
    code = """
import right, wrong
from attend_checks.cases import CHECKS
print([bool(CHECKS.failure(name, vars(m))) for m in (right, wrong) for name in CHECKS.cases])"""

    printed = subprocess.check_output([sys.executable, "-c", code], cwd=folder, text=True)

    assert printed.splitlines()[-1] == "[False, False, True, True]"
