"""Finding state that one answer hands to another in a layout that each student chooses."""

import ast
import re
from collections.abc import Callable, Iterator, Mapping

from grader.syntax import names_in

MarkedFunction = tuple[ast.FunctionDef, Callable[[int], bool]]  # With its test for a marked line.
_FREE_FORM = re.compile(
    r"(?i)\b(whatever|any) (data ?type|data structure|format|form)\b.{0,20}\byou"
)


def private_state(functions: Mapping[str, MarkedFunction]) -> Iterator[tuple[str, str]]:
    """Yield each function that makes or takes such state, as a forward pass makes its cache.

    It comes with the state's name. A call's inputs and results would fix the reference's layout.
    """
    made = {key: _made_by(*each) for key, each in functions.items()}
    taken = {key: _taken_by(*each) for key, each in functions.items()}
    packed = {n for each in made.values() for n, v in each.items() if isinstance(v, ast.Tuple)}
    state = packed & {name for names in taken.values() for name in names}
    for key in functions:
        if names := state & {*made[key], *taken[key]}:
            yield key, min(names)


def of_a_free_form(docstrings: Mapping[str, str]) -> list[str]:
    """Return those whose docstring lets students choose a form, or that speak of one that does."""
    free = {key for key, text in docstrings.items() if _FREE_FORM.search(" ".join(text.split()))}
    names = {key.rpartition(".")[2] for key in free}
    return [k for k, text in docstrings.items() if k in free or names & {*re.split(r"\W", text)}]


def _made_by(function: ast.FunctionDef, is_solution: Callable[[int], bool]) -> dict[str, ast.expr]:
    """Return the variables that are returned beside others, and that a region sets last."""
    nodes = list(ast.walk(function))
    results = (n.value for n in nodes if isinstance(n, ast.Return))
    returned = names_in(*(each for each in results if isinstance(each, ast.Tuple)))
    assignments = sorted((n for n in nodes if isinstance(n, ast.Assign)), key=lambda n: n.lineno)
    last = {name: each for each in assignments for name in names_in(*each.targets) & returned}
    return {name: each.value for name, each in last.items() if is_solution(each.lineno)}


def _taken_by(function: ast.FunctionDef, is_solution: Callable[[int], bool]) -> set[str]:
    """Return the parameters of which the given code shows nothing."""
    names = (each for each in ast.walk(function) if isinstance(each, ast.Name))
    return {each.arg for each in function.args.args} - {
        each.id for each in names if not is_solution(each.lineno)
    }
