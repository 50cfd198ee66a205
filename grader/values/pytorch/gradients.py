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
    torch = sys.modules.get("torch")
    if torch is None or not (inputs := _tracked((args, kwargs))):
        return remote(args, kwargs)
    if not torch.is_grad_enabled():
        return remote(*_replaced((args, kwargs), [each.detach() for each in inputs]))
    args, kwargs = _replaced((args, kwargs), [each.clone() for each in inputs])
    result = remote(args, kwargs)
    outputs = _tracked(result)

    def forward(context: Any, *inputs: Any) -> tuple[Any, ...]:
        return tuple(each.detach() for each in outputs)

    def backward(context: Any, *upstream: Any) -> tuple[Any, ...]:
        return tuple(remote(args, {**kwargs, _UPSTREAM: upstream}))

    methods = {"forward": staticmethod(forward), "backward": staticmethod(backward)}
    link: Any = type("Remote", (torch.autograd.Function,), methods)
    return _replaced(result, link.apply(*inputs)) if outputs else result


def answer_remote(function: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
    """Make a call that came from `call_remote`."""
    if (upstream := kwargs.pop(_UPSTREAM, None)) is None:
        return function(*args, **kwargs)
    inputs = _tracked((args, kwargs))
    outputs = _tracked(function(*args, **kwargs))
    return sys.modules["torch"].autograd.grad(outputs, inputs, upstream, allow_unused=True)


def _is_tracked(value: Any) -> bool:
    return isinstance(value, sys.modules["torch"].Tensor) and value.requires_grad


def _tracked(value: Any) -> list[Any]:
    return list(filter(_is_tracked, sys.modules["torch.utils._pytree"].tree_leaves(value)))


def _replaced(value: Any, tensors: Any) -> Any:
    """Put these, in order, in the place of the tensors that require gradients."""
    left = iter(tensors)
    tree_map = sys.modules["torch.utils._pytree"].tree_map
    return tree_map(lambda leaf: next(left) if _is_tracked(leaf) else leaf, value)
