"""PyTorch is optional, so the tests that need it are skipped without it. In CI they never are."""

import os
from importlib.util import find_spec

import pytest

needs_torch = pytest.mark.skipif(
    not find_spec("torch") and not os.environ.get("CI"), reason="PyTorch is not installed"
)

HEAD = (
    "import torch\nfrom torch import nn\nfrom torch.utils.data import DataLoader, TensorDataset\n"
)
