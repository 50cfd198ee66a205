"""Grading PyTorch code, down to a counterexample that can be pasted."""

import pytest

from grader.judge.doubts.passes import GRADIENT_FLAG
from grader.values.compare import compare
from tests.pytorch import HEAD, needs_torch

pytestmark = needs_torch

LAYERS = "self.a = nn.Linear(d, d); self.b = nn.Linear(d, d); self.c = nn.Linear(d, 1)"
RIGHT = f"""{HEAD}
def squash(x):
    return x / (1 + x.abs())

class Net(nn.Module):
    def __init__(self, d):
        super().__init__()
        torch.manual_seed(0)
        {LAYERS}
        self.drop = nn.Dropout(0.25)
    def forward(self, x):
        return self.c(self.drop(self.b(squash(self.a(x)))))

class Scale(nn.Module):
    def __init__(self, d):
        super().__init__()
        self.mix = nn.Linear(d, d)
        self.steps = nn.Parameter(torch.arange(d) * 0.123)
    def forward(self, x):
        return self.mix(x) * self.steps

def train(X, y):
    device = "cuda" if torch.cuda.is_available() else "cpu"
    model = nn.Sequential(nn.Linear(2, 4), nn.ReLU(), nn.Linear(4, 1)).to(device)
    adam = torch.optim.Adam(model.parameters(), lr=0.1)
    for inputs, labels in DataLoader(TensorDataset(X, y), 2, shuffle=True, num_workers=0):
        (model(inputs) - labels).pow(2).mean().backward()
        adam.step()
        adam.zero_grad()
    return model

def descend(w):
    (w**2).sum().backward()
    with torch.no_grad():
        w -= 0.1 * w.grad
    return 0

def forest(X, y):
    from sklearn.ensemble import RandomForestRegressor
    return RandomForestRegressor(2, random_state=0).fit(X, y)
"""
EXERCISES = '''
import torch
from grader import Script, exercise
from reference import nets

@exercise(nets.squash, points=1, cases=4)
def squash(rng, size):
    """Squash."""
    return torch.randn(size + 1, dtype=torch.bfloat16 if size % 2 else torch.float64)

@exercise(nets.Net, points=1, cases=4)
def net(rng, size):
    """A network."""
    script, x = Script(), torch.randn(4, 3, requires_grad=True)
    x = script.variable(x)
    output = script.call(3)(x)
    script.check(output)
    output.sum().backward()
    script.check(x.grad)
    return script

@exercise(nets.Scale, points=1, cases=2)
def scale(rng, size):
    """Scale."""
    script = Script()
    script.check(script.call(3)(torch.randn(3)))
    return script

@exercise(nets.train, points=1, cases=2)
def train(rng, size):
    """Train."""
    script = Script()
    script.check(script.call(torch.randn(6, 2), torch.randn(6, 1))(torch.randn(2)))
    return script

@exercise(nets.descend, points=1, cases=2)
def descend(rng, size):
    """Take two steps."""
    script = Script()
    w = script.variable(torch.nn.Parameter(torch.randn(2)))
    for _ in range(2):
        script.call(w)
        script.check(w)
    return script

@exercise(nets.forest, points=1, cases=1)
def forest(rng, size):
    """Fit."""
    script = Script()
    script.check(script.call(rng.normal(size=(9, 2)), rng.normal(size=9)).feature_importances_)
    return script
'''


@pytest.fixture(scope="module")
def graded(grade, make_course):
    """Grade the right code with some replacements, where no library is listed."""
    course = make_course(
        {
            "config.yaml": "seed: 1",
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
        found.source = source
        found.lost = [each.name for each in found.result.outcomes if each.credit < 1]
        return found

    return graded


@pytest.mark.parametrize(
    "changes",
    [
        {LAYERS: "; ".join(reversed(LAYERS.split("; ")))},
        {"self.a": "self.first", "self.b": "self.second", "self.c": "self.third"},
        {"self.a = nn.Linear(d, d)": "self.a = nn.LazyLinear(d)"},
        {"self.drop =": "self.c.bias = nn.Parameter(torch.rand(1, 1)); self.drop ="},
        {"x / (1 + x.abs())": "x * (1 + x.abs()).reciprocal()"},
        {"num_workers=0": "num_workers=2, persistent_workers=True, pin_memory=True, timeout=5"},
        {"return model": "torch.save(model, 'm'); return torch.load('m', weights_only=False)"},
        {"random_state=0": "random_state=0, n_jobs=-1"},
    ],
    ids=["order", "names", "lazy", "axes", "rounding", "workers", "save", "n_jobs"],
)
def test_valid_code_gets_its_marks_with_default_settings(graded, changes):
    assert graded(changes).lost == []


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("squash", {"x.abs())": "x * x)"}),
        ("Net", {"squash(self.a(x))": "squash(self.a(x.detach()))"}),
        ("Net", {"self.a": "self.first", "self.b(squash(": "self.b(torch.relu("}),
        ("Scale", {"0.123": "0.5"}),
        ("train", {"adam.step()": "pass"}),
        ("descend", {"0.1 * w.grad": "0.2 * w.grad"}),
    ],
)
def test_a_bug_costs_once_and_its_counterexample_gives_what_it_says(graded, name, changes):
    found = graded(changes)

    assert found.lost == [name]
    shown, scope = found[name].counterexample, {}
    statements, _, answer = shown.call.rpartition("\n")
    exec(f"{found.source}\n{statements}", scope)
    assert compare(eval(answer, scope), eval(shown.got, scope)) is None
    assert "0.123" not in shown.call
    assert ("def use_weights" in shown.call) == ("self.first" in found.source)


SWAPPED = "self.y = nn.Linear(d, d); self.x = nn.Linear(d, d); self.c = nn.Linear(d, 1)"
OTHER_NAMES_AND_ORDER = {LAYERS: SWAPPED, "self.a": "self.x", "self.b": "self.y"}


def test_other_names_in_another_order_cost_nothing(graded):
    assert graded(OTHER_NAMES_AND_ORDER).lost == []


@pytest.mark.parametrize(
    "changes",
    [
        OTHER_NAMES_AND_ORDER | {"self.y(squash": "self.x(squash"},
        {"self.b(squash(self.a(x)))": "self.a(squash(self.b(x)))"},
    ],
    ids=["one layer twice", "named layers swapped"],
)
def test_using_the_wrong_one_of_two_like_layers_is_a_plain_bug(graded, changes):
    found = graded(changes)

    assert (found.lost, found["Net"].flags) == (["Net"], [])


def test_weights_that_cannot_be_placed_are_flagged_and_explained(graded):
    outcome = graded({"self.b = nn.Linear(d, d)": "self.b = nn.Identity()"})["Net"]

    assert "other names than b.weight, b.bias" in " ".join(outcome.flags)
    assert "no place for: b.weight b.bias" in outcome.counterexample.printed


def test_the_order_of_layers_that_a_graded_call_makes_costs_nothing(graded):
    made = "model = nn.Sequential(nn.Linear(2, 4), nn.ReLU(), nn.Linear(4, 1))"
    reordered = {made: "last = nn.Linear(4, 1); " + made.replace("nn.Linear(4, 1)", "last")}

    assert graded(reordered).lost == []
    buggy = graded(reordered | {"lr=0.1": "lr=0.2"})
    assert (buggy.lost, buggy["train"].flags) == (["train"], [])


def test_points_lost_for_want_of_a_gpu_are_flagged_and_a_second_import_is_not(graded):
    outcome = graded({"(w**2)": "(w.cuda() ** 2)", "def forest": "import os, torch.nn\ndef forest"})

    assert outcome["descend"].flags == [
        "Points were lost to something that the sandbox refuses: a GPU."
    ]


def test_a_student_may_use_pytorch_where_the_course_does_not(grade_toy):
    source = "import math, torch\ndef total(v):\n    return torch.tensor(v, dtype=float).sum()"

    assert grade_toy(source)["total"].credit == 1


@pytest.mark.parametrize(("ending", "flags"), [("", []), (".item()", [GRADIENT_FLAG])])
def test_a_loss_that_is_cut_off_from_its_input_is_flagged(grade, make_hw, ending, flags):
    source = "def loss(x): return (x * x).sum()"
    exercises = """
        import torch
        from grader import exercise
        from reference import hw
        exercise(hw.loss, points=1, cases=2)(lambda rng, size: torch.randn(3, requires_grad=True))
    """

    outcome = grade("hw", source + ending, make_hw(source, exercises))["loss"]

    assert (outcome.credit, outcome.flags) == (1, flags)


def test_a_seed_from_the_system_is_the_same_in_every_run(grade_toy):
    source = "import torch\nprint(torch.seed(), torch.rand(1))"

    first, second = (grade_toy(source).result.load_output for _ in range(2))

    assert first == second != ""
