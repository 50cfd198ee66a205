"""PyTorch's tensors, which count as arrays, and its random generator."""

import sys
from collections.abc import Callable
from typing import Any

from ..adapter import Adapter, Array, Convert, Entropy, Malformed
from ..libraries.numpy_values import shortest_decimals

_INFERRED = "torch.bool", "torch.int64", "torch.float32"


def _torch() -> Any:
    """Return PyTorch if it is in use. No value, such as a student's answer, has it imported."""
    return sys.modules.get("torch")


class TorchAdapter(Adapter):
    package = "torch"
    tags = "torch", "torch.dtype", "torch.device"

    def comparable(self, value: Any) -> Any:
        if not _is_tensor(value):
            return value
        array = _as_array(value)
        return array if array.ndim else array.item()

    def copy(self, value: Any) -> Any:
        if not _is_tensor(value):
            return value
        return _like(value.detach().clone(), *_traits(value))

    def pack(self, value: Any, pack: Convert) -> Any:
        torch = _torch()
        if _is_tensor(value):
            return ["torch", pack(_as_array(value)), value.dtype == torch.bfloat16, *_traits(value)]
        if isinstance(value, torch.dtype | torch.device):
            return [f"torch.{type(value).__name__}", str(value)]
        return NotImplemented

    def unpack(self, tag: str, nodes: list[Any], unpack: Convert) -> Any:
        content, torch = unpack(nodes[0]), _torch()
        if torch is None:
            return content
        if tag == "torch.device":
            return torch.device(content)
        if tag == "torch.dtype":
            if isinstance(dtype := vars(torch).get(content.removeprefix("torch.")), torch.dtype):
                return dtype
            raise Malformed("it holds an unknown dtype")
        _, is_bfloat16, requires_grad, is_parameter = nodes
        tensor = torch.from_numpy(content)
        return _like(tensor.bfloat16() if is_bfloat16 else tensor, requires_grad, is_parameter)

    def source(self, value: Any, write: Callable[[Any], str]) -> str | None:
        if isinstance(value, _torch().device):
            return f"torch.device({str(value)!r})"
        if not _is_tensor(value):
            return None
        array, (requires_grad, is_parameter) = shortest_decimals(_as_array(value)), _traits(value)
        made = (
            f"torch.tensor({write(array.tolist())}" if array.size else f"torch.empty({array.shape}"
        )
        if str(value.dtype) not in _INFERRED or not array.size:
            made += f", dtype={value.dtype}"
        if is_parameter:
            return f"torch.nn.Parameter({made}){'' if requires_grad else ', requires_grad=False'})"
        return f"{made}{', requires_grad=True' * requires_grad})"

    def epsilon(self, value: Any) -> float:
        is_float = _is_tensor(value) and (value.is_floating_point() or value.is_complex())
        return float(_torch().finfo(value.dtype).eps) if is_float else 0.0

    def seed(self, seed: int) -> None:
        _torch().default_generator.manual_seed(seed)

    def use_entropy(self, entropy: Entropy) -> None:
        if "torch" in sys.modules:
            torch = _torch()
            torch.seed = torch.random.seed = lambda: torch.manual_seed(entropy(63)).initial_seed()


def _is_tensor(value: Any) -> bool:
    torch = _torch()
    has_data = isinstance(value, torch.Tensor) and not (value.is_meta or value.is_nested)
    return has_data and not torch.nn.parameter.is_lazy(value)


def _as_array(tensor: Any) -> Array:
    torch = _torch()
    tensor = tensor.detach().to_dense()
    if tensor.is_floating_point() and tensor.dtype not in (torch.float16, torch.float64):
        tensor = tensor.float()  # NumPy has no bfloat16.
    array: Array = tensor.numpy(force=True)
    return array


def _traits(tensor: Any) -> tuple[bool, bool]:
    return tensor.requires_grad, isinstance(tensor, _torch().nn.Parameter)


def _like(tensor: Any, requires_grad: bool, is_parameter: bool) -> Any:
    if is_parameter:
        return _torch().nn.Parameter(tensor, requires_grad)
    return tensor.requires_grad_(requires_grad)


ADAPTER = TorchAdapter()
