"""Giving a student's `nn.Module` the weights that the reference's has.

Both get new random numbers on the scale of the reference's own, written as a short expression.
So nothing that the reference computed is sent or shown, and a large network can be pasted.
"""

# `grader release` copies this file for students, so it imports only what is copied with it.

import contextlib
import math
import re
import sys
from collections.abc import Callable, Iterator
from typing import Any

from grader.values.pytorch.draw_order import Weights, arranged

# This is text because it is shown with each case that uses it, and must run there as it does here.
USE_WEIGHTS = """\
def use_weights(model, weights, kept=()):
    # Copies each weight to your parameter of that name, or else to the next one of that shape.
    # Axes of length 1 do not count, and a matrix that is left over may go in transposed.
    own, left, unsure = dict(model.named_parameters()), dict(weights), []
    for name, weight in weights.items():
        if torch.nn.parameter.is_lazy(own.get(name)):
            own[name].materialize(weight.shape)
    free = {name: own[name].data.squeeze() for name in own if name not in kept}
    for turn in torch.squeeze, lambda weight: weight.T if weight.ndim == 2 else weight:
        left = {name: turn(weight) for name, weight in left.items()}
        for shape in dict.fromkeys(weight.shape for weight in left.values()):
            given, yours = ([n for n in each if each[n].shape == shape] for each in (left, free))
            numbered = {name for name in given + yours if any(map(str.isdigit, name))}
            named = [n for n in given if n in yours and (n not in numbered or {*given} == {*yours})]
            given, yours = ([name for name in each if name not in named] for each in (given, yours))
            for source, target in [*zip(named, named), *zip(given, yours)]:
                free.pop(target).copy_(left.pop(source))
                if (source, weights[source].shape) != (target, own[target].shape):
                    print("Matched in order, by its shape:", source, "as your", target)
                is_other_kind = source.endswith(".weight") != target.endswith(".weight")
                if len(yours) > len(given) or (is_other_kind and len(shape) == 2):
                    unsure += [source] * (source not in own)
    if left:
        print("Your network has no place for:", *left)
    return unsure + [n for n in left if n not in own or own[n].numel() == left[n].numel()]"""
_SAID = re.findall(r'print\("(.*?)"', USE_WEIGHTS)
_USE = re.compile(r"(?ms)^use_weights\((\w+), (\{\n.*?^\})[^\n]*\)$")

# Hears of a network with other names, and of the weights that may not have found their place.
Listener = Callable[[list[str]], None]
on_other_names: Listener = lambda unplaced: None  # noqa: E731


def reporting(
    use_weights: Callable[..., list[str]], listener: Listener | None = None
) -> Callable[..., None]:
    """Return a `use_weights` that follows `in_order`, and tells of other names."""

    def use(model: Any, weights: Weights, **options: Any) -> None:
        unplaced = use_weights(model, arranged(weights), **options)
        if unplaced or weights.keys() - dict(model.named_parameters()).keys():
            (listener or on_other_names)(unplaced)

    return use


def by_name_alone(source: str, printed: str) -> str:
    """Shorten a case for a module that has the reference's names: `use_weights` prints nothing."""
    if any(words in printed for words in _SAID):
        return source
    source = source.replace(f"{USE_WEIGHTS}\n", "")
    return _USE.sub(r"\1.load_state_dict(\2, strict=False)", source)


@contextlib.contextmanager
def noting_new_weights() -> Iterator[Callable[[Any], Weights]]:
    """Yield a function that copies the weights of a module that was made, and not trained, here."""
    torch, made, trained = sys.modules["torch"], [], []

    def note(module: Any, name: str, parameter: Any) -> None:
        if not torch.nn.parameter.is_lazy(parameter):
            made.append(parameter)
            if parameter.requires_grad:
                parameter.register_hook(lambda gradient: trained.append(name))

    def weights_of(module: Any) -> Weights:
        if trained or not isinstance(module, torch.nn.Module):
            return {}
        own = {n: p for n, p in module.named_parameters() if not torch.nn.parameter.is_lazy(p)}
        if not any(p is new for p in own.values() for new in made):
            return {}
        return {n: p.detach().clone().requires_grad_(p.requires_grad) for n, p in own.items()}

    with torch.nn.modules.module.register_module_parameter_registration_hook(note):
        yield weights_of


@contextlib.contextmanager
def other_seeds() -> Iterator[None]:
    """Within this, even code that seeds PyTorch itself draws other numbers."""
    torch: Any = sys.modules["torch"]
    manual_seed = torch.manual_seed
    torch.manual_seed = lambda seed: manual_seed(int(seed) ^ 1)
    try:
        yield
    finally:
        torch.manual_seed = manual_seed


def loading(first: Weights, second: Weights, *, tries_uniform: bool) -> str | None:
    """Return a `Step`'s operation, from the weights that the reference has under two seeds.

    Weights that are the same under both are part of the solution, so students' code has to work
    them out. Only a uniform one, such as a zero bias, is drawn too, near its value. As it stands,
    it would hide a bias that is never added, or one norm that is used in the place of two.
    In a module with no random weight, that is done only if it `tries_uniform`.
    """
    drawn, uniform = {}, {}
    for name, weight in first.items():
        other = second.get(name)
        if other is None or other.shape != weight.shape or not weight.is_floating_point():
            continue
        values = weight.detach()
        if not values.equal(other):
            low, high = _range(values, other.detach())
            drawn[name] = _drawing(weight, low, high)
        elif weight.requires_grad and _is_uniform(values):
            level = values.max().item()
            reach = abs(level or 1) / 4
            uniform[name] = _drawing(weight, _short(level - reach, 2), _short(level + reach, 2))
    if not (drawn or (uniform and tries_uniform)):
        return None
    given = drawn | uniform
    lines = "".join(f"    {name!r}: {given[name]},\n" for name in first if name in given)
    kept = [name for name in first if name not in given]
    return f"use_weights({{}}, {{{{\n{lines}}}}}{f', kept={kept}' * bool(kept)})"


def _drawing(weight: Any, low: float, high: float) -> str:
    return f"torch.empty({tuple(weight.shape)}).uniform_({low}, {high})"


def _is_uniform(values: Any) -> bool:
    levels = values.unique().tolist()
    return len(levels) == 1 and (values.numel() > 1 or levels[0] in (0, 1))


def _range(*samples: Any) -> tuple[float, float]:
    values = sys.modules["torch"].cat([sample.flatten().double() for sample in samples])
    mean, reach = values.mean().item(), math.sqrt(3) * values.std().item()
    low, high = max(mean - reach, values.min().item()), min(mean + reach, values.max().item())
    return _short(low, 2), _short(high, 2)


def _short(number: float, digits: int) -> float:
    return float(f"{number:.{digits}g}")
