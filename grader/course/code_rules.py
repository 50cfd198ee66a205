"""Making the rules of an exercise from what its author wrote, and refusing what is misspelt."""

from __future__ import annotations

import builtins
import inspect
import math
import numbers
import sys
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any

from grader.rules.callees import named
from grader.rules.kinds import Forbid, KeepsInputs, MustCall, Within
from grader.rules.sightings import Focus

if TYPE_CHECKING:
    from grader.course.authoring import Exercise

_USUAL_ALIASES = {"np": "numpy", "pd": "pandas", "nn": "torch.nn", "F": "torch.nn.functional"}


def forbid(exercise: Exercise, things: tuple[object, ...], costs: float) -> Forbid:
    if not things:
        raise ValueError(f'{exercise.name}.forbid() needs something to forbid, such as "loops"')
    names, functions = [], []
    for thing in things:
        if function := _own_function(exercise, thing):
            functions.append(function)
        elif thing != "loops":
            names.append(_library_name(exercise, thing))
    return Forbid(_share(costs), "loops" in things, tuple(names), tuple(functions))


def keeps_inputs(costs: float) -> KeepsInputs:
    return KeepsInputs(_share(costs))


def must_call(exercise: Exercise, other: object, costs: float) -> MustCall:
    if not (function := _own_function(exercise, other)):
        raise ValueError(
            f"{exercise.name} cannot be required to call {other!r}: give another exercise, or "
            f"a function of the reference.{_nearest(str(other), list(_neighbours(exercise)))}"
        )
    return MustCall(_share(costs), function)


def within(times: float, on: Any, costs: float) -> Within:
    if not (isinstance(times, numbers.Real) and 1 <= times < math.inf):
        raise ValueError(f"within() takes a multiple of the time, from 1: not {times!r}")
    if not callable(on):
        raise TypeError("`on` has to be a generator(rng, size) that draws one large input")
    return Within(_share(costs), float(times), on)


def focus_of(exercise: Exercise, others: tuple[str, ...] = ()) -> Focus:
    """Return what to watch for. `others` are the keys of more functions whose calls to note."""
    focus = Focus(exercise.address.method, others)
    for rule in exercise.code_rules:
        focus = rule.widen(focus)
    return focus


def key_of(exercise: Exercise, definition: Any = None) -> str:
    """Return the name that a runner finds the exercise by, or another function of its reference."""
    address = exercise.home.address_of(definition or exercise.reference)
    return f"{address.module}:{address.path}".removeprefix(":")


def _share(costs: float) -> float:
    if not (isinstance(costs, numbers.Real) and 0 < costs <= 1):
        raise ValueError(f"`costs` is a share of the points, above 0 and up to 1: not {costs!r}")
    return float(costs)


def _own_function(exercise: Exercise, thing: object) -> str | None:
    if isinstance(thing, type(exercise)):
        return key_of(thing)
    found = _neighbours(exercise).get(thing) if isinstance(thing, str) else thing
    return key_of(exercise, found) if _is_own(exercise, found) else None


def _neighbours(exercise: Exercise) -> dict[str, Any]:
    """Return the reference's other functions that are in the same module or class, by name."""
    members = vars(sys.modules[exercise.reference.__module__])
    if exercise.address.method:
        members = members | dict(inspect.getmembers(exercise.subject))
    return {name: value for name, value in members.items() if _is_own(exercise, value)}


def _is_own(exercise: Exercise, value: Any) -> bool:
    if not (callable(value) and hasattr(value, "__qualname__")) or value is exercise.reference:
        return False
    module = str(getattr(value, "__module__", ""))
    return module.startswith("reference.") or exercise.home.owns(module)


def _library_name(exercise: Exercise, name: object) -> str:
    if not isinstance(name, str):
        raise TypeError(f'give {name!r} by its full name, in quotes, as in "numpy.linalg.norm"')
    if callable(found := _found(name)) or inspect.ismodule(found):
        return name
    first, dot, rest = name.partition(".")
    owner, _, last = (_USUAL_ALIASES.get(first, first) + dot + rest).rpartition(".")
    known = dir(_found(owner)) if owner else ["loops", *_neighbours(exercise), *vars(builtins)]
    advice = _nearest(last if owner else name, known, f"{owner}." if owner else "")
    raise ValueError(
        f'{exercise.name} cannot forbid "{name}": no function, class or module that is installed '
        f"here has that full name.{advice}"
    )


def _found(name: str) -> object:
    try:
        return named(name)
    except (ImportError, AttributeError, ValueError):
        return None


def _nearest(name: str, known: list[str], prefix: str = "") -> str:
    near = get_close_matches(name, known, 1)
    return f' Did you mean "{prefix}{near[0]}"?' if near else ""
