"""Finding a solution, or an answer, in what students would be given."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse
from typing import Any

from grader.author_tools.solution import Solution, asked_for
from grader.course.assignment import Assignment
from grader.course.authoring import TypedIn
from grader.course.cases.case import Case
from grader.course.loading.importing import instructors_code
from grader.course.questions import Concept, right_answer
from grader.syntax import local_names
from grader.values.compare import compare
from grader.values.plain import plain
from grader.values.script import Function
from grader.values.tolerance import Tolerance

# Brackets and quotes are left out: the same code can be written with other ones.
_TOKEN = re.compile(r"\w+|[^\w\s()'\"]")
_NUMBER = re.compile(r"(?<![\w.])\d{1,3}(?:,\d{3})+\b|(?<![\w.])\d{1,20}(?:\.\d{1,20})?\b")
_TELLING_STATEMENT = 14  # Tokens. A shorter one may be a hint, or a coincidence.
_TELLING_BODY = 4


@dataclass(frozen=True)
class Shown:
    """A text that students get."""

    place: str
    text: str
    is_data: bool = False  # Any number can turn up in it by chance.

    @cached_property
    def tokens(self) -> str:
        return f" {' '.join(_TOKEN.findall(self.text))} "


def leaks(assignment: Assignment, texts: list[Shown], scored: dict[str, list[Case]]) -> list[str]:
    """Describe each leak. Students also see the `Function`s in the `scored` cases."""
    handles = (h for cases in scored.values() for case in cases for h in case.handles.values())
    functions = {each.source: each for each in handles if isinstance(each, Function)}
    found = [
        *_copied_code(assignment, texts),
        *_stated_answers(assignment, texts),
        *_solving_functions(functions.values(), scored),
    ]
    return list(dict.fromkeys(found))


def _copied_code(assignment: Assignment, texts: list[Shown]) -> Iterator[str]:
    solution = Solution(assignment)
    for function in solution.functions():
        for shown in holding_code_of(function, solution, texts):
            yield f"{shown.place} holds code of the reference's {function.name}."


def holding_code_of(
    function: ast.FunctionDef, solution: Solution, texts: list[Shown], fewest: int = _TELLING_BODY
) -> Iterator[Shown]:
    """Yield each text with a long statement of it, or most of it and more than `fewest` tokens."""
    local = local_names(function)
    lines = [_TOKEN.findall(line) for line in _statements(function, solution)]
    whole = sum(map(len, lines))
    for shown in texts:
        copied = [line for line in lines if _occurs(line, local, shown)]
        most = sum(map(len, copied)) > max(whole * 2 / 3, fewest)
        # A loop's header is too common to count as a leak. Only its body does.
        if most or any(len(line) >= _TELLING_STATEMENT and line[0] != "for" for line in copied):
            yield shown


def _statements(function: ast.FunctionDef, solution: Solution) -> Iterator[str]:
    """Yield the first line of each statement, except those that a stub has too."""
    for node in filterfalse(solution.is_given, ast.walk(function)):
        is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if isinstance(node, ast.stmt) and not is_text and not isinstance(node, ast.FunctionDef):
            line = ast.unparse(node).partition("\n")[0]
            is_long_return = isinstance(node, ast.Return) and (
                len(_TOKEN.findall(line)) > _TELLING_STATEMENT
            )
            yield line.removeprefix("return ") if is_long_return else line


def _occurs(line: list[str], local: set[str], shown: Shown) -> bool:
    """Tell whether the line is in the text, with any names for its local variables."""
    if not all(token in shown.text for token in line if token not in local):
        return False
    groups: dict[str, str] = {}
    pattern = []
    for token in line:
        if token in groups:
            pattern.append(f"(?P={groups[token]})")
        elif token in local:
            groups[token] = f"name{len(groups)}"
            pattern.append(rf"(?P<{groups[token]}>[^\W\d]\w*)")
        else:
            pattern.append(re.escape(token))
    return re.search(f" {' '.join(pattern)} ", shown.tokens) is not None


def _stated_answers(assignment: Assignment, texts: list[Shown]) -> Iterator[str]:
    typed = [each for each in asked_for(assignment) if isinstance(each, TypedIn)]
    answers = [(each.name, each.value, each.tolerance) for each in typed]
    answers += [
        (question.name, right_answer(question), 0.0)
        for question in assignment.questions
        if isinstance(question, Concept)
    ]
    for shown in texts:
        for name, value, tolerance in answers:
            stated = _stated_values(name, shown.text) if name in shown.text else ()
            if any(compare(each, value, Tolerance(atol=tolerance)) is None for each in stated):
                yield f"{shown.place} gives the answer to {name}."
        for number in () if shown.is_data else _NUMBER.findall(shown.text):
            for each in typed:
                if _is_telling(number) and _is_among(number, plain(each.value), each.tolerance):
                    yield f"{shown.place} holds {number}, an answer to {each.name}."


def _stated_values(name: str, text: str) -> Iterator[Any]:
    """Yield each value that follows the name, as in `NAME = 3` or "`NAME` is 3"."""
    value = r"""-?\d+\.?\d*|"[^"\n]*"|'[^'\n]*'|\[[^]]*\]|\{[^}]*\}|True|False"""
    for written in re.findall(rf"\b{name}[`*]*\s*(?:==?|:|is)\s*[`*]*({value})", text):
        try:
            yield ast.literal_eval(written)
        except (ValueError, SyntaxError):
            continue


def _is_telling(number: str) -> bool:
    """Tell 784 and 0.94, which give an answer away, from 10 and 0.8, which are everywhere."""
    twentieths = float(number.replace(",", "")) * 20
    digits = re.sub(r"\D", "", number).strip("0")
    return len(digits) >= 3 or (len(digits) == 2 and abs(twentieths - round(twentieths)) > 1e-9)


def _is_among(number: str, value: Any, tolerance: float) -> bool:
    if isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        return any(_is_among(number, part, tolerance) for part in parts)
    is_number = isinstance(value, int | float)
    return is_number and abs(float(number.replace(",", "")) - abs(value)) <= tolerance


def _solving_functions(
    functions: Iterable[Function], scored: dict[str, list[Case]]
) -> Iterator[str]:
    for function in functions:
        for name, cases in scored.items():
            with instructors_code(f"{function.source} could not be tried"):
                solves = cases and all(_passes(function, case) for case in cases)
            if solves:
                yield f'The input Function("{function.source}") solves {name}.'


def _passes(function: Function, case: Case) -> bool:
    try:
        return case.difference(case.answer_of(function, lambda answer: answer)) is None
    except Exception:
        return False
