"""What a reference's source shows that it means, where the comparison alone cannot tell."""

import ast
import inspect
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from grader.course.authoring import Exercise
from grader.course.cases.case import Case
from grader.course.cases.reached_code import functions_reached, words_of, words_reached
from grader.course.cases.reordering import changed_by_reordering
from grader.course.cues import Cue, says
from grader.syntax import definition_of, last_name, words_in
from grader.values.adapter import LabelledRows
from grader.values.difference import Difference
from grader.values.dtypes import other_dtype
from grader.values.generators import kind_of
from grader.values.plain import comparable, is_sequence, plain
from grader.values.precision import tables_in

SET_AN_ORDER = {
    "argsort",
    "nlargest",
    "nsmallest",
    "reindex",
    "sort_index",
    "sort_values",
    "sorted",
}
# These leave rows in an order of pandas' choosing, which another right solution need not have.
LEAVE_AN_ORDER = {
    *("crosstab", "drop_duplicates", "groupby", "melt", "merge", "pivot", "pivot_table", "unique"),
    "value_counts",
}
_SORT = {*SET_AN_ORDER, "most_common", "sort"}
# These stop at a tolerance of their own.
_SOLVE = {
    *("brentq", "curve_fit", "ElasticNet", "fsolve", "Lasso", "least_squares", "LinearSVC"),
    *("LogisticRegression", "Logit", "minimize", "minimize_scalar", "NMF", "SVC", "SVR"),
}
_PICK_A_BEST = {"argmax", "argmin", "argpartition", "idxmax", "idxmin", "most_common", "topk"}
_A_THRESHOLD = re.compile(r"(?i)\b(eps|\w?tol|allclose|converg|\de-\d|0\.00\d)")
_SET_A_SEED = {"default_rng", "manual_seed", "Random", "random_state", "RandomState", "seed"}
_DRAW = {
    *("bernoulli", "binomial", "choice", "choices", "dropout", "integers", "multinomial", "normal"),
    *("permutation", "rand", "rand_like", "randint", "randn", "randn_like", "random", "randperm"),
    *("randrange", "sample", "shuffle", "standard_normal", "uniform"),
}
_DRAW_WEIGHTS = {"normal", "randn", "shuffle", "uniform"}  # Or batches, which a loader orders.
_DECOMPOSE = {"eig", "eigh", "eigs", "eigsh", "PCA", "qr", "svd", "svds", "TruncatedSVD"}
_LABELLED = LabelledRows, Mapping
_SET_A_DTYPE = {"astype", "Categorical", "CategoricalDtype", "convert_dtypes", "to_numeric"}
# Right code gives any of these for an array, whatever the reference's `astype` says.
_ORDINARY_DTYPES = "bool", "int64", "float64", "object"


def sorts_a_dict(cases: list[Case]) -> bool:
    """Say whether it returns a sorted dict, and the author has not said if that order counts."""
    exercise = cases[0].exercise
    if exercise.any_row_order or exercise.rule:
        return False
    has_order = (
        isinstance(e.reference_answer, dict) and len(e.reference_answer) > 1 for e in cases
    )
    is_told = says(exercise, Cue.ORDER) and _words_of(exercise) & _SORT
    return bool(is_told or _sorts_as_it_returns(exercise)) and any(has_order)


@lru_cache(maxsize=256)
def _sorts_as_it_returns(exercise: Exercise) -> bool:
    """Say whether what it returns is sorted there, or in an assignment that leads there."""
    found = definition_of(exercise.reference)
    nodes = list(ast.walk(found[0])) if found else []
    words = set[str]()
    for node in reversed(nodes):
        match node:
            case ast.Return(ast.Dict()) | ast.Assign(value=ast.Dict()):
                pass  # Its keys are written out, whatever its values come from.
            case ast.Return():
                words |= words_in(node)
            case ast.Assign([ast.Name(name)], value) if name in words:
                words |= words_in(value)
    return bool(words & _SORT)


def leaves_the_order(case: Case) -> bool:
    """Say whether its rows are in an order that nobody chose: as pandas or its author left them."""
    exercise = case.exercise
    if exercise.order_matters or _ends_by_sorting(exercise):
        return says(exercise, Cue.ANY_ORDER) and not exercise.order_matters
    return bool(_words_of(exercise) & LEAVE_AN_ORDER) or not says(exercise, Cue.ORDER)


@lru_cache(maxsize=256)
def _ends_by_sorting(exercise: Exercise) -> bool:
    found = definition_of(exercise.reference)
    calls = [each for each in ast.walk(found[0]) if isinstance(each, ast.Call)] if found else []
    calls.sort(key=lambda call: (call.end_lineno, call.end_col_offset))
    steps = [name for call in calls if (name := last_name(call.func)) in _SORT | LEAVE_AN_ORDER]
    return bool(steps) and steps[-1] in _SORT


def leaves_a_lists_order(case: Case) -> bool:
    """Say whether it returns a list or an array in an order that students are not told."""
    exercise = case.exercise
    if case.is_script or exercise.order_matters or not exercise.accepts_one_answer:
        return False
    is_chosen = says(exercise, Cue.ORDER) or _ends_by_sorting(exercise)
    is_open = says(exercise, Cue.ANY_ORDER) or not is_chosen
    right = case.reference_answer
    return is_open and is_sequence(right) and not (isinstance(right, tuple) or tables_in(right))


@lru_cache(maxsize=256)
def changes_only_the_form(cases: tuple[Case, ...]) -> bool:
    """Say whether an argument, returned as it came, would pass every case."""
    if not all(not (each.is_script or each.answers_in_place) for each in cases):
        return False
    places = range(min(len(case.script.inputs) for case in cases))
    return cases[0].exercise.accepts_one_answer and any(
        all(case.compare(case.script.inputs[place], case.expected) is None for case in cases)
        for place in places
    )


def is_left_in_its_form(case: Case, answer: Any) -> bool:
    """Say whether the answer has the type and the order of names of an input that it equals."""

    def form(value: Any) -> object:
        names = [each.names for each in tables_in(value)]
        return type(value), list(value) if isinstance(value, dict) else names

    same = [each for each in case.script.inputs if case.compare(each, answer) is None]
    return form(answer) in map(form, same) and form(answer) != form(case.reference_answer)


def leaves_a_scratch_argument(case: Case, answer: Any) -> bool:
    """Say whether the only wrong arguments are unchanged ones that the docstring never names."""
    if not case.answers_in_place or len(changes := case.calls[0].changes) < 2:
        return False
    exercise = case.exercise
    names = list(inspect.signature(exercise.reference).parameters)
    said = set(re.findall(r"\w+", exercise.reference.__doc__ or ""))
    parts = zip((int(key) for _, key in changes), answer, case.expected, strict=True)
    wrong = {place: own for place, own, right in parts if case.compare(own, right)}
    return len(wrong) < len(changes) and all(
        names[place] not in said and case.compare(own, case.script.inputs[place]) is None
        for place, own in wrong.items()
    )


@lru_cache(maxsize=256)
def stops_when_close(exercise: Exercise) -> bool:
    """Say whether it iterates until a tolerance is met, and the author has stated none."""
    found = definition_of(exercise.reference)
    if not found or exercise.rule or exercise.rtol is not None or exercise.atol is not None:
        return False
    if words_reached(exercise.reference) & _SOLVE:
        return True
    loops = (each for each in ast.walk(found[0]) if isinstance(each, ast.While | ast.For))
    tests = filter(None, (_stopping_test(node) for loop in loops for node in ast.walk(loop)))
    return any(_A_THRESHOLD.search(ast.unparse(test)) for test in tests)


def _stopping_test(node: ast.AST) -> ast.expr | None:
    match node:
        case ast.While(test) | ast.If(test, [*_, ast.Break() | ast.Return()]):
            return test
    return None


def rests_on_its_draws(case: Case) -> bool:
    """Say whether other random numbers than the reference's would lose the case.

    A network's first weights are left out, since `judge.any_order` allows for other ones.
    """
    exercise = case.exercise
    classes = map(exercise.home.find, case.instances.addresses())
    words = _words_left_to_students(exercise).union(*map(words_reached, classes))
    if words & _SET_A_SEED or any(map(kind_of, case.script.inputs)):  # Our seed plays no part.
        return bool(words & _DRAW) and exercise.accepts_one_answer
    is_drawn = bool(words & _DRAW - _DRAW_WEIGHTS) if case.draws_from_torch else case.draws
    return is_drawn and case.rests_on_chance()


@lru_cache(maxsize=256)
def _words_left_to_students(exercise: Exercise) -> frozenset[str]:
    """Given code that sets its own seed draws the same for everyone."""
    reached = functions_reached(exercise.reference)
    given = filter(exercise.home.is_given, reached)
    return words_of(reached - {each for each in given if words_of([each]) & _SET_A_SEED})


def leaves_the_signs(exercise: Exercise) -> bool:
    """Say whether it takes a matrix apart into vectors, each of which is as right when negated."""
    return exercise.accepts_one_answer and bool(words_reached(exercise.reference) & _DECOMPOSE)


def lacks_a_name(case: Case, answer: Any) -> bool:
    """A Series' name is not compared, but the docstring may ask for one."""
    exercise, name = case.exercise, getattr(case.reference_answer, "name", None)
    if not isinstance(name, str) or exercise.rule or getattr(answer, "name", None) == name:
        return False
    return says(exercise, Cue.NAME) and bool(words_reached(exercise.reference) & {"name", "rename"})


def tables_given(case: Case) -> list[LabelledRows]:
    return tables_in([step.args for step in case.script.steps])


@lru_cache(maxsize=256)
def tied_in_inputs(cases: tuple[Case, ...]) -> set[Case]:
    """Return those in which the reference ranks values that are equal in the inputs."""
    exercise = cases[0].exercise
    ranks = _words_of(exercise) & (SET_AN_ORDER | _PICK_A_BEST)
    if not ranks:
        return set()
    changed = changed_by_reordering([*cases], sorts=bool(ranks & SET_AN_ORDER))
    return {each.case for each in changed if _has_repeats(each.case.script.inputs)}


def _has_repeats(inputs: Any) -> bool:
    items, waiting = [], [plain(inputs)]
    while waiting:
        if isinstance(part := waiting.pop(), list | dict):
            waiting += part.values() if isinstance(part, dict) else part
        elif isinstance(part, int | float | str):
            items.append(part)
    return len(set(items)) < len(items)


def lacks_a_gradient(case: Case, answer: Any) -> bool:
    """Say whether a loss is cut off from an input that the reference's leads back to."""

    def is_tracked(value: Any) -> bool:
        parts = value if isinstance(value, list | tuple) else [value]
        return any(getattr(each, "requires_grad", False) for each in parts)

    right = case.reference_answer
    is_loss = not case.is_script and is_tracked(right) and getattr(right, "ndim", None) == 0
    return is_loss and is_tracked(case.script.inputs) and not is_tracked(answer)


def lacks_new_labels(case: Case, answer: Any) -> bool:
    """Say whether the answer has no labels, where the reference makes some that no input has."""
    right = case.reference_answer
    is_several = isinstance(right, list | tuple) and isinstance(answer, list | tuple)
    pairs = zip(answer, right, strict=False) if is_several else [(answer, right)]
    for got, wanted in ((a, b) for a, b in pairs if type(a) is not type(b)):
        table = comparable(wanted)
        if isinstance(table, LabelledRows) and not isinstance(comparable(got), _LABELLED):
            given = tables_given(case)
            known = [each for source in given for each in (source.labels, source.names)]
            made = [None if table.is_numbered else table.labels, table.names]
            if any(each and each not in [*known, list(range(len(each)))] for each in made):
                return True
    return False


def has_other_column_order(case: Case, answer: Any) -> bool:
    """Columns are compared by name, but the docstring may ask for them in an order."""
    if not says(case.exercise, Cue.COLUMN_ORDER) or case.exercise.rule:
        return False
    own, right = ([each.names for each in tables_in(v)] for v in (answer, case.reference_answer))
    return any(a and b and a != b for a, b in zip(own, right, strict=False))


def missed_dtype(case: Case, answer: Any) -> Difference | None:
    """Return where the answer lacks a dtype that the reference seems to set on purpose."""
    if not _sets_dtypes(case.exercise):
        return None
    ignored = () if says(case.exercise, Cue.DTYPE) else _ORDINARY_DTYPES
    return other_dtype(answer, case.reference_answer, ignored)


@lru_cache(maxsize=256)
def _sets_dtypes(exercise: Exercise) -> bool:
    """Say whether it converts or speaks of dtypes, and the author has not said if they count."""
    if exercise.dtypes is not None or not exercise.accepts_one_answer:
        return False
    return says(exercise, Cue.DTYPE) or bool(_words_of(exercise) & _SET_A_DTYPE)


@lru_cache(maxsize=256)
def _words_of(exercise: Exercise) -> set[str]:
    found = definition_of(exercise.reference)
    return words_in(found[0]) if found else set()
