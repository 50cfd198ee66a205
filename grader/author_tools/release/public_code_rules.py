"""The rules on how the code works, as the public tests and the handout state them."""

import ast
import re
from collections.abc import Callable, Iterator

from grader.author_tools.release.checker import PublicCase
from grader.author_tools.release.public_timing import timed_case
from grader.course.assignment import Assignment
from grader.course.authoring import Exercise
from grader.course.code_rules import focus_of
from grader.rules.kinds import Within
from grader.rules.wording import stated


class PublicCodeRules:
    def __init__(self, assignment: Assignment) -> None:
        code = (each for each in assignment.exercises if isinstance(each, Exercise))
        self.exercises = [each for each in code if each.code_rules]
        self._given = [name for name in assignment.data_files if name.endswith(".py")]
        self._large: dict[str, dict[int, PublicCase]] = {}
        self._times: dict[str, dict[int, float]] = {}
        self._untimed: list[Within] = []
        before = _released_times(assignment)
        for exercise in self.exercises:
            name = exercise.name
            large, times = self._large[name], self._times[name] = {}, {}
            for at, rule in enumerate(exercise.code_rules):
                if not isinstance(rule, Within):
                    continue
                if timed := timed_case(exercise, rule, before.get(name, {}).get(at, 0)):
                    large[at], times[at] = timed
                else:
                    self._untimed.append(rule)

    def handout_section(self) -> str:
        items = (
            f"- `{exercise.name}`: {stated(rule)}"
            + " Only grading checks this." * (rule in self._untimed)
            for exercise in self.exercises
            for rule in exercise.code_rules
        )
        listed = "\n".join(items)
        return listed and f"\n## Rules on how your code works\n\n{listed}\n"

    def imports(self) -> set[str]:
        kinds = {type(rule).__name__ for each in self.exercises for rule in each.code_rules}
        lines = {
            f"from .rules.kinds import {', '.join(sorted(kinds))}",
            "from .rules.public import PublicRuleCheck",
            "from .rules.sightings import Focus",
        }
        return lines if kinds else set()

    def statements(self, case_source: Callable[[PublicCase], str]) -> Iterator[str]:
        yield f"GIVEN = {self._given if self.exercises else []!r}"
        yield f"TIMES = {self._times!r}"
        yield "RULES = {}"
        for exercise in self.exercises:
            name = exercise.name
            large = "".join(
                f"\n{at}: {case_source(c).strip()}" for at, c in self._large[name].items()
            )
            parts = repr(exercise.code_rules), repr(focus_of(exercise)), f"{{{large}}}"
            yield f"RULES[{name!r}] = PublicRuleCheck({', '.join(parts)}, TIMES[{name!r}])"


def _released_times(assignment: Assignment) -> dict[str, dict[int, float]]:
    path = assignment.template_folder / f"{assignment.name}_checks" / "cases.py"
    text = path.read_text("utf-8", errors="replace") if path.is_file() else ""
    try:
        times: dict[str, dict[int, float]] = ast.literal_eval(
            "".join(re.findall(r"(?m)^TIMES = (\{.*\})$", text))
        )
    except (ValueError, SyntaxError):
        return {}
    return times
