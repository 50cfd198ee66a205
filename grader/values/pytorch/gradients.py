"""Letting gradients flow through a function that another process answers for.

Without this, code that calls the reference in place of a failed exercise could not be trained.
The backward pass calls the function again, with the gradients of its result as one more argument.
"""

import sys
from collections.abc import Callable
from functools import cache
from typing import Any

Remote = Callable[[tuple[Any, ...], dict[str, Any]], Any]
_UPSTREAM = "upstream gradients"  # No parameter can have this name.


def call_remote(remote: Remote, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    if (torch := sys.modules.get("torch")) is None:
        return remote(args, kwargs)
    if inputs := _tracked((args, kwargs)):  # The backward pass needs them as they are now.
        with torch.enable_grad():
            args, kwargs = _replaced((args, kwargs), [each.clone() for each in inputs])
    result = remote(args, kwargs)
    if not (outputs := _tracked(result)):
        return result

    def backward(*upstream: Any) -> Any:
        with torch.enable_grad():  # The function may call back, as a method does its layers.
            return None, *remote(args, {**kwargs, _UPSTREAM: upstream})

    anchor = torch.zeros((), requires_grad=True)  # It stands for the weights on the other side.
    return _replaced(result, linked(outputs, [anchor, *inputs], backward))


def linked(outputs: list[Any], inputs: list[Any], backward: Callable[..., Any]) -> tuple[Any, ...]:
    """Return copies of tensors that another process computed, as if computed here from `inputs`.

    `backward` takes the gradient of each output, and returns that of each input.
    """
    copies: tuple[Any, ...] = _link().apply(outputs, backward, *inputs)
    return copies


@cache
def _link() -> Any:
    class Remote(sys.modules["torch"].autograd.Function):  # type: ignore[misc]
        @staticmethod
        def forward(context: Any, outputs: list[Any], backward: Any, *inputs: Any) -> Any:
            context.remote = backward
            return tuple(each.detach().clone() for each in outputs)

        @staticmethod
        def backward(context: Any, *upstream: Any) -> Any:
            return None, None, *context.remote(*upstream)

    return Remote


def answer_remote(function: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
    """Make a call that came from `call_remote`."""
    if (upstream := kwargs.pop(_UPSTREAM, None)) is None:
        return function(*args, **kwargs)
    inputs = _tracked((args, kwargs))
    outputs = _tracked(function(*args, **kwargs))
    for each in inputs:  # What it had gathered before is the caller's already.
        each.grad = None
    sys.modules["torch"].autograd.backward(outputs, upstream)
    return [each.grad for each in inputs]


def _is_tracked(value: Any) -> bool:
    return isinstance(value, sys.modules["torch"].Tensor) and value.requires_grad


def _tracked(value: Any) -> list[Any]:
    return list(filter(_is_tracked, sys.modules["torch.utils._pytree"].tree_leaves(value)))


def _replaced(value: Any, tensors: Any) -> Any:
    """Put these, in order, in the place of the tensors that require gradients."""
    left = iter(tensors)
    tree_map = sys.modules["torch.utils._pytree"].tree_map
    return tree_map(lambda leaf: next(left) if _is_tracked(leaf) else leaf, value)
