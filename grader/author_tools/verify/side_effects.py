"""Noticing a change that the reference makes to an argument, and that nothing checks."""

from collections.abc import Iterator
from typing import Any

from grader.author_tools.verify.findings import Check, Finding
from grader.course.cases.case import Case
from grader.pipeline.stages import Grader
from grader.values.calls import content_of


def check_side_effects(grader: Grader) -> Iterator[Finding]:
    for name, scorer in grader.judge.case_scorers.items():
        single_calls = (c for c in scorer.scored.cases if not (c.is_script or c.calls[0].changes))
        if any(map(_changes_what_it_does_not_return, single_calls)):
            yield Finding(
                Check.SIDE_EFFECTS,
                f"{name} changes an argument, but only its result is checked. If students must "
                "change it too,\ndraw a Script that checks both. If not, have the reference "
                "work on a copy.",
            )


def _changes_what_it_does_not_return(case: Case) -> bool:
    found: list[int] = []

    def make(function: Any, /, *args: Any, **kwargs: Any) -> Any:
        data = [each for each in args if isinstance(each, list | dict | set) or _is_array(each)]
        before = list(map(content_of, data))
        result = function(*args, **kwargs)
        returned = map(id, result if isinstance(result, tuple) else [result])
        changed = {id(e) for e, old in zip(data, before, strict=True) if content_of(e) != old}
        found.extend(changed.difference(returned))
        return result

    case.ask_the_reference(make)
    return bool(found)


def _is_array(value: object) -> bool:
    return hasattr(value, "shape")
