"""Tensors and networks, from the codec to a counterexample that can be pasted."""

import subprocess
import sys
from importlib import import_module

import numpy as np
import pytest

from grader.values.codec import Malformed, decode, encode, encode_answer
from grader.values.compare import compare
from grader.values.literal import literal
from grader.values.plain import snapshot
from grader.values.script import evaluate
from tests.pytorch import needs_torch

pytestmark = needs_torch

HEAD = (
    "import torch\nfrom torch import nn\nfrom torch.utils.data import DataLoader, TensorDataset\n"
)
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
def torch():
    return import_module("torch")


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
    "source",
    [
        "torch.tensor([[0.1, -2.5]], requires_grad=True) * 3",
        "torch.nn.Parameter(torch.ones(2))",
        "torch.nn.Parameter(torch.ones(2), requires_grad=False)",
        "torch.tensor(0.3, dtype=torch.bfloat16)",
        "torch.tensor([torch.inf, torch.nan], dtype=torch.float16)",
        "torch.empty(0, 3, dtype=torch.uint8)",
        "torch.eye(2).to_sparse()",
        "torch.tensor([1 + 2j]).conj()",
        "torch.arange(6).reshape(2, 3).T > 2",
    ],
)
def test_a_tensor_is_the_same_when_sent_pasted_or_copied(torch, source):
    tensor, scope = eval(source), {"torch": torch, "np": np}

    for same in decode(encode(tensor, None), None), eval(literal(tensor), scope), snapshot(tensor):
        assert (type(same), same.dtype) == (type(tensor), tensor.dtype)
        assert (same.shape, same.requires_grad) == (tensor.shape, tensor.requires_grad)
        assert compare(same, tensor) is None


def test_a_tensor_stands_for_an_array_and_the_reverse(torch):
    tensor = torch.tensor([1.0, 2.0], requires_grad=True)

    assert compare(tensor, np.array([1.0, 2.0])) is compare([1, 2], tensor) is None
    assert compare(tensor.sum(), 3.0) is compare(tensor.shape, (2,)) is None
    assert compare(tensor, torch.tensor([1.0, 2.5])).path == (1,)


def test_a_forged_dtype_reaches_nothing_else_in_pytorch(torch):
    with pytest.raises(Malformed):
        decode(encode(torch.float32, None).replace(b"float32", b"Storage"), None)


def test_an_answer_cannot_have_the_judge_import_pytorch(torch):
    code = f"""
import sys, grader.pipeline.stages
from grader.values.codec import decode
print(decode({encode_answer(torch.ones(2), None)!r}, None), "torch" in sys.modules)"""

    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[1. 1.] False\n"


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


def test_a_layer_that_is_written_as_a_matrix_gets_its_weights_transposed(torch):
    model = torch.nn.ParameterDict({"W": torch.zeros(2, 3), "b": torch.zeros(1, 3)})
    weights = {"layer.weight": torch.rand(3, 2), "layer.bias": torch.rand(3)}

    evaluate("lambda *given: use_weights(*given)")(model, weights)

    assert model["W"].equal(weights["layer.weight"].T)
    assert model["b"][0].equal(weights["layer.bias"])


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


def test_points_lost_for_want_of_a_gpu_are_flagged_and_a_second_import_is_not(graded):
    outcome = graded({"(w**2)": "(w.cuda() ** 2)", "def forest": "import os, torch.nn\ndef forest"})

    assert outcome["descend"].flags == [
        "Points were lost to something that the sandbox refuses: a GPU."
    ]


def test_a_student_may_use_pytorch_where_the_course_does_not(grade_toy):
    source = "import math, torch\ndef total(v):\n    return torch.tensor(v, dtype=float).sum()"

    assert grade_toy(source)["total"].credit == 1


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
