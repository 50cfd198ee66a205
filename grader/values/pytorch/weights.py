"""Giving a student's `nn.Module` the weights that the reference's has.

Both get new random numbers on the scale of the reference's own, written as a short expression.
So nothing that the reference computed is sent or shown, and a large network can be pasted.
"""

import contextlib
import math
import re
import sys
from collections.abc import Callable, Iterator
from typing import Any

# This is text because it is shown with each case that uses it, and must run there as it does here.
USE_WEIGHTS = """\
def use_weights(model, weights, kept=()):
    # Copies each weight to your parameter of that name, or else to the next one of that shape.
    own, unsure = dict(model.named_parameters()), []
    for name, weight in weights.items():
        if torch.nn.parameter.is_lazy(own.get(name)):
            own[name].materialize(weight.shape)
    for shape in dict.fromkeys(weight.shape for weight in weights.values()):
        given = [name for name in weights if weights[name].shape == shape]
        yours = [name for name in own if own[name].shape == shape and name not in kept]
        numbered = {name for name in given + yours if any(map(str.isdigit, name))}
        named = [n for n in given if n in yours and (n not in numbered or {*given} == {*yours})]
        given, yours = ([name for name in each if name not in named] for each in (given, yours))
        if given:
            print("Matched in order, for want of these names or shapes:", *given)
        if len(given) != len(yours) or (given[1:] and {*given, *yours} - numbered):
            unsure += [name for name in given if name not in own]
        for source, target in [*zip(named, named), *zip(given, yours)]:
            own[target].data.copy_(weights[source])
    return unsure"""
_USE = re.compile(r"(?ms)^use_weights\((\w+), (\{\n.*?^\})[^\n]*\)$")

# Is given the names that `use_weights` may have misplaced. A runner puts its own function here.
on_guess: Callable[[str], None] = lambda names: None  # noqa: E731


def reporting(use_weights: Callable[..., list[str]]) -> Callable[..., None]:
    def use(*args: Any, **kwargs: Any) -> None:
        if unsure := use_weights(*args, **kwargs):
            on_guess(", ".join(unsure))

    return use


def by_name_alone(source: str) -> str:
    """Shorten a case for a module that has the reference's names: `use_weights` prints nothing."""
    source = source.replace(f"{USE_WEIGHTS}\n", "")
    return _USE.sub(r"\1.load_state_dict(\2, strict=False)", source)


Weights = dict[str, Any]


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


def loading(first: Weights, second: Weights) -> str | None:
    """Return a `Step`'s operation, from the weights that the reference has under two seeds.

    Weights that are the same under both are part of the solution, so students' code has to work
    them out. Only a uniform one, such as a zero bias, is given along with the random ones.
    """
    drawn, uniform = {}, {}
    for name, weight in first.items():
        other = second.get(name)
        if other is None or other.shape != weight.shape or not weight.is_floating_point():
            continue
        values = weight.detach()
        if not values.equal(other):
            low, high = _range(values, other.detach())
            drawn[name] = f"torch.empty({tuple(weight.shape)}).uniform_({low}, {high})"
        elif weight.requires_grad and _is_uniform(values):
            uniform[name] = f"torch.full({tuple(weight.shape)}, {_short(values.max().item(), 7)})"
    if not drawn:
        return None
    given = drawn | uniform
    lines = "".join(f"    {name!r}: {given[name]},\n" for name in first if name in given)
    kept = [name for name in first if name not in given]
    return f"use_weights({{}}, {{{{\n{lines}}}}}{f', kept={kept}' * bool(kept)})"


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
