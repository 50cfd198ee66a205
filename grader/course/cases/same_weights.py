"""Having each network that a script makes start from the same weights, whoever wrote it."""

import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from grader.course.cases.case import Case
from grader.values.pytorch.draw_order import Weights
from grader.values.pytorch.weights import loading, noting_new_weights, other_seeds
from grader.values.script import Step


def with_same_weights(case: Case) -> Case:
    """Return the case with steps that load weights, after each call that returns an `nn.Module`."""
    script = case.script
    if "torch" not in sys.modules or not case.is_script or script.own_weights:
        return case
    if not (first := _new_weights(case)):
        return case
    with other_seeds():
        second = _new_weights(replace(case, key=f"{case.key}/again", handles={}, placeholders=[]))
    is_odd = int(case.key.rpartition("/")[2]) % 2 == 1
    for number, (step, weights) in enumerate(first.items()):
        # Half of the cases check the values that a norm starts with, and half that it uses them.
        if operation := loading(weights, second.get(step, {}), tries_uniform=is_odd):
            script.follow(step, f"torch.manual_seed({case.seed % 1000 + number})", operation)
    ones = [weight.new_ones(()) for weights in first.values() for weight in weights.values()]
    return replace(case, handles={}, placeholders=[], weights=ones)


def _new_weights(case: Case) -> dict[Step, Weights]:
    """Return the weights of each network that a call of the reference makes."""
    found, steps = {}, iter(case.script.steps)

    def make(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        if not (step := next(steps)).calls_the_exercise:
            return function(*args, **kwargs)
        with noting_new_weights() as weights_of:
            made = function(*args, **kwargs)
            if weights := weights_of(made):
                found[step] = weights
        return made

    with case.running_the_reference():
        case.answer_of(case.exercise.reference, lambda answer: None, make)
    return found
