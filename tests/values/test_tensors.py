"""Tensors as values: sent, pasted and compared."""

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


@pytest.fixture(scope="module")
def torch():
    return import_module("torch")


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


def test_a_layer_that_is_written_as_a_matrix_gets_its_weights_transposed(torch):
    model = torch.nn.ParameterDict({"W": torch.zeros(2, 3), "b": torch.zeros(1, 3)})
    weights = {"layer.weight": torch.rand(3, 2), "layer.bias": torch.rand(3)}

    evaluate("lambda *given: use_weights(*given)")(model, weights)

    assert model["W"].equal(weights["layer.weight"].T)
    assert model["b"][0].equal(weights["layer.bias"])
