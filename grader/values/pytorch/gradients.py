"""Letting gradients flow through a function that another process answers for.

Without this, code that calls the reference in place of a failed exercise could not be trained.
The backward pass calls the function again, with the gradients of its result as one more argument.
"""

import sys
from collections.abc import Callable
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

    def forward(context: Any, *inputs: Any) -> tuple[Any, ...]:
        return tuple(each.detach().clone() for each in outputs)

    def backward(context: Any, *upstream: Any) -> tuple[Any, ...]:
        with torch.enable_grad():  # The function may call back, as a method does its layers.
            return None, *remote(args, {**kwargs, _UPSTREAM: upstream})

    methods = {"forward": staticmethod(forward), "backward": staticmethod(backward)}
    link: Any = type("Remote", (torch.autograd.Function,), methods)
    anchor = torch.zeros((), requires_grad=True)  # It stands for the weights on the other side.
    return _replaced(result, link.apply(anchor, *inputs))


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
