"""Summing up an assignment for the stages that never run its code."""

from grader.course.assignment import Assignment
from grader.course.authoring import Exercise, TypedIn
from grader.course.fingerprint import GRADING_VERSION, digest, fingerprints
from grader.course.metrics.scored import Scored
from grader.course.notebooks.guessable import is_guessable
from grader.course.notebooks.master import MasterNotebook, MasterQuestion
from grader.course.questions import Concept, Matching, Number, Plot, Question, Written, right_answer
from grader.records.outline import Item, ItemKind, Outline, RubricItem
from grader.values.difference import brief


def outline_of(assignment: Assignment) -> Outline:
    current = fingerprints(assignment)
    prints = current.credit
    notebooks = assignment.master.notebooks if assignment.master else []
    items = [_imported(q, each, prints[q.name]) for each in notebooks for q in each.questions]
    items += [_exercise(each, prints[each.name]) for each in assignment.exercises]
    items += [Item(t.name, "code", t.title, t.points, prints[t.name]) for t in assignment.tests]
    items += [_question(each, prints[each.name]) for each in assignment.questions]
    settings = assignment.settings
    return Outline(
        name=assignment.name,
        title=settings.title,
        items=[item for item in items if item.name not in settings.drop],
        answers_released=settings.answers_released,
        lateness=settings.lateness,
        grading_version=GRADING_VERSION,
        feedback=current.feedback,
        slip_days=assignment.course.config.slip_days,
        teams=settings.team_column,
        dropped=settings.drop,
        course=digest(assignment.course.config.seed),
    )


def _imported(question: MasterQuestion, notebook: MasterNotebook, fingerprint: str) -> Item:
    name, kind, points = question.name, question.kind, question.points
    if kind == "code":
        is_typed = is_guessable(name, notebook)
        return Item(name, "typed" if is_typed else kind, question.title, points, fingerprint)
    rubric = [RubricItem("right", "Right", points), RubricItem("half", "Half right", points / 2)]
    return Item(name, kind, question.title, points, fingerprint, question.prompt, rubric=rubric)


def _exercise(exercise: Exercise | TypedIn | Scored, fingerprint: str) -> Item:
    name, title, points = exercise.name, exercise.title, float(exercise.points)
    if isinstance(exercise, TypedIn):
        return Item(name, "typed", title, points, fingerprint, right_answer=brief(exercise.value))
    if isinstance(exercise, Scored):
        return Item(name, "scored", title, points, fingerprint, curve=exercise.curve)
    return Item(name, "code", title, points, fingerprint)


def _question(question: Question, fingerprint: str) -> Item:
    name, title, points, prompt = question.name, question.title, question.points, question.prompt
    if isinstance(question, Written | Plot):
        kind: ItemKind = "written" if isinstance(question, Written) else "plot"
        return Item(name, kind, title, points, fingerprint, prompt, rubric=question.rubric)
    prompt = "\n".join([prompt, "", *_options(question)])
    return Item(name, "concept", title, points, fingerprint, prompt, repr(right_answer(question)))


def _options(question: Concept) -> list[str]:
    if isinstance(question, Number):
        return []
    if isinstance(question, Matching):
        pairs = [f"- `{key}`: {pair.text}" for key, pair in question.pairs.items()]
        return [*pairs, "", "with:", "", *(f"- `{k}`: {t}" for k, t in question.options.items())]
    return [f"- `{key}`: {option.text}" for key, option in question.options.items()]
