"""`grader new` on a solution in PyTorch and SciPy."""

from grader.course.assignment import load_assignment
from grader.course.cases.drawing import scored_cases
from grader.course.config import find_course
from tests.pytorch import needs_torch

SOLUTION = """
import scipy.sparse as sp
import torch
from torch import nn

def loss(logits, y):
    return nn.functional.cross_entropy(logits, y)

class Net(nn.Module):
    def __init__(self, d):
        super().__init__()
        self.layer = nn.Linear(d, 3)
    def forward(self, x):
        return self.layer(x)

class Tagger(nn.Module):
    def __init__(self, vocabulary):
        super().__init__()
        self.embed = nn.Embedding(vocabulary, 2)
    def forward(self, tokens):
        return self.embed(tokens)

def mean_weight(counts):
    return counts.sum() / (1 + counts.nnz)

print(Tagger(9)(torch.tensor([8, 2, 0])), mean_weight(sp.csr_matrix([[0, 1.5], [2.5, 0], [0, 0]])))
model = Net(2)
print(loss(model(torch.randn(5, 2)), torch.tensor([0, 1, 2, 0, 1])))
"""


@needs_torch
def test_generators_are_written_from_the_tensors_that_a_solution_uses(make_course, run_grader):
    course = make_course({"solution.py": SOLUTION})

    done = run_grader("new", "hw", "--from", "solution.py", cwd=course)

    assert "Blank" not in done.stdout
    exercises = load_assignment(find_course(course), "hw").exercises
    assert [each.name for each in exercises if scored_cases(each, 1)] == [
        "loss",
        "Net",
        "Tagger",
        "mean_weight",
    ]
