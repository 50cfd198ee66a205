"""Pointing out where points were lost by code that uses given code which the student changed."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy

from msgspec.structs import replace

from grader.blanks import essence
from grader.course.assignment import Assignment
from grader.course.starters.regions import MarkedText
from grader.course.suite import parse_suite_file
from grader.judge.scorers import Score
from grader.reachability import reachable
from grader.records.submission import Work
from grader.runner.loading.parsing import split
from grader.sentences import first_few
from grader.syntax import defined_by, definitions_in, words_in


def flag_changed_given_code(assignment: Assignment, work: Work, scores: list[Score]) -> list[str]:
    """Flag each such loss, and return a note on them for the student.

    The student's copy is the one that runs, since their answers may rely on their changes.
    """
    lost = [each for each in scores if each.outcome.status in ("failed", "error", "timeout")]
    if not (lost and assignment.marked):
        return []
    changed: list[str] = []
    mentions = defaultdict[str, set[str]](set)
    for file, marked in assignment.marked.items():
        cells = [cell.source for cell in work.cells if cell.kind == "code"]
        module = work.files.get(file, b"").decode(errors="replace")
        texts = [module] if assignment.project else cells
        body = [each.node for text in texts for each in split(text, file) if each.node]
        changed += _changed(marked, body)
        for path, node in (_parts(body) | dict(definitions_in(body))).items():
            code = node.bases if isinstance(node, ast.ClassDef) else [node]
            mentions[_names_to_reach(path)[-1]] |= words_in(*code)
    suspects: set[str] = set()
    for score in lost if changed else ():
        used = reachable(_names_called(assignment, score), mentions.__getitem__)
        if paths := {path for path in changed if used.issuperset(_names_to_reach(path))}:
            score.outcome = replace(score.outcome, flags=[*score.outcome.flags, _sentence(paths)])
            suspects |= paths
    return [_sentence(suspects)] if suspects else []


def _sentence(paths: set[str]) -> str:
    names = first_few([f"`{path}`" for path in sorted(paths)], 5)
    return f"Points may have been lost because given code is not as it was handed out: {names}."


def _changed(marked: MarkedText, body: list[ast.stmt]) -> Iterator[str]:
    """A function or class that is wholly deleted is put back, so it is no change."""
    own, defined = _parts(body), {name for each in body for name in defined_by(each)}
    for path, given in _parts(ast.parse(marked.text).body).items():
        is_given = not marked.holds_solution(given.lineno, given.end_lineno or given.lineno)
        is_to_check = is_given and path.partition(".")[0] in defined
        if is_to_check and not (path in own and _is_same(own[path], given)):
            yield path


def _is_same(own: ast.stmt, given: ast.stmt) -> bool:
    try:
        return essence(own) == essence(given) or _up_to_names(own) == _up_to_names(given)
    except RecursionError:  # No given code is nested so deep.
        return False


def _up_to_names(node: ast.stmt) -> str:
    """Return its `essence`, with a function's variables numbered. Callers may name a parameter."""
    if not isinstance(node := deepcopy(node), ast.FunctionDef):
        return essence(node)
    parameters = {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)}
    names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
    own = [e.id for e in names if isinstance(e.ctx, ast.Store) and e.id not in parameters]
    for name in names:
        name.id = str(own.index(name.id)) if name.id in own else name.id
    return essence(node)


def _parts(body: list[ast.stmt]) -> dict[str, ast.stmt]:
    """Return a module's constants, functions and methods."""
    constants = {name: each for each in body for name in defined_by(each) if name.isupper()}
    parts = constants | dict(definitions_in(body))
    return {path: each for path, each in parts.items() if not isinstance(each, ast.ClassDef)}


def _names_to_reach(path: str) -> list[str]:
    """Some methods are run without being named, so to use their class is to use them."""
    top, *inner = path.split(".")
    return [top, *(name for name in inner if name != "forward" and not name.startswith("__"))]


def _names_called(assignment: Assignment, score: Score) -> Iterator[str]:
    name = score.outcome.name
    if address := assignment.addresses.get(name):
        yield from address.path.split(".")
    for reply in score.trial.wrong if score.trial else ():
        yield from (each.top for each in reply.case.instances.addresses())
        yield from (step.method for step in reply.case.script.steps if step.method)
    files = [test.file for test in assignment.tests if test.name == name]
    if any(each.name == name for each in assignment.scored()):
        files += assignment.folder.glob("*.py")
    yield from words_in(*map(parse_suite_file, files))
