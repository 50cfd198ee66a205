"""The large input of a `within` rule, for the public tests, with the reference's time on it.

The author's generator stays secret. Students get random arrays like those that it draws.
"""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from grader.author_tools.release.checker import PublicCase
from grader.author_tools.release.public_cases import MAX_CHARACTERS, PUBLIC_SEED, helpers_for
from grader.course.authoring import Exercise
from grader.course.cases.drawing import large_cases
from grader.course.cases.source import source_of
from grader.course.code_rules import focus_of
from grader.course.loading.importing import instructors_code
from grader.rules.kinds import Within
from grader.rules.public import best_time, yardstick
from grader.values.libraries import adapter_for
from grader.values.plain import comparable

_WRITTEN_OUT = 50  # An array with more numbers is drawn.


def timed_case(exercise: Exercise, rule: Within, before: float) -> tuple[PublicCase, float] | None:
    """Return a case and the reference's time in yardsticks, if short source gives one that works.

    `before` is the time in the last release. It stays if it is near, since no two timings agree.
    """
    [case] = large_cases(exercise, rule.on, PUBLIC_SEED, "public", 1)
    inputs = [(step.args, step.kwargs) for step in case.script.steps]
    setup, call = source_of(case, dict(_drawn_arrays(inputs)))
    written = PublicCase(case.group, call, setup, seed=case.seed)
    if len(repr(written)) > MAX_CHARACTERS:
        return None
    play = written.player(exercise.address.top, exercise.subject, helpers_for(exercise))
    with instructors_code(f"{exercise.name} could not be timed"), exercise.home.entered():
        try:
            taken = max(best_time(play, focus_of(exercise)) / yardstick(), 0.01)
        except Exception:
            return None
    is_near = before and abs(math.log2(taken / before)) < 1.5
    return written, before if is_near else float(f"{taken:.1g}")


def _drawn_arrays(value: Any) -> Iterator[tuple[int, str]]:
    """Yield the id of each large array of numbers, and source that draws one like it."""
    if source := _like(value):
        yield id(value), source
    elif isinstance(value, list | tuple | Mapping):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _drawn_arrays(item)


def _like(value: Any) -> str | None:
    adapter = adapter_for(value)
    is_list = isinstance(value, list) and all(isinstance(v, int | float | list) for v in value)
    try:
        array = np.array(value) if is_list else comparable(value) if adapter else None
    except ValueError:  # Its rows differ in length.
        return None
    if not isinstance(array, np.ndarray) or array.dtype.kind not in "biuf":
        return None
    if array.size <= _WRITTEN_OUT:
        return None
    if array.dtype.kind == "f":
        source = f"np.random.uniform({array.min():.2g}, {array.max():.2g}, {array.shape})"
    else:
        source = f"np.random.randint({int(array.min())}, {int(array.max()) + 1}, {array.shape})"
    source += f".astype('{array.dtype}')"
    if (np.sort(array) == array).all():
        source = f"np.sort({source})"
    if adapter and adapter.package == "torch":
        return f"torch.tensor({source}, requires_grad={value.requires_grad})"
    return source + ".tolist()" * is_list
