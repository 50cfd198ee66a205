"""Whether a reference's numbers rest on a draw, a tolerance or a sign that could be another."""

import ast
import re
from functools import lru_cache

from grader.course.authoring import Exercise
from grader.course.cases.case import Case
from grader.course.cases.reached_code import functions_reached, words_of, words_reached
from grader.syntax import definition_of
from grader.values.generators import kind_of

# These stop at a tolerance of their own.
_SOLVE = {
    *("brentq", "curve_fit", "ElasticNet", "fsolve", "Lasso", "least_squares", "LinearSVC"),
    *("LogisticRegression", "Logit", "minimize", "minimize_scalar", "NMF", "SVC", "SVR"),
}
_A_THRESHOLD = re.compile(r"(?i)\b(eps|\w?tol|allclose|converg|\de-\d|0\.00\d)")
_SET_A_SEED = {"default_rng", "manual_seed", "Random", "random_state", "RandomState", "seed"}
_DRAW = {
    *("bernoulli", "binomial", "choice", "choices", "dropout", "integers", "multinomial", "normal"),
    *("permutation", "rand", "rand_like", "randint", "randn", "randn_like", "random", "randperm"),
    *("randrange", "sample", "shuffle", "standard_normal", "uniform"),
}
_DRAW_WEIGHTS = {"normal", "randn", "shuffle", "uniform"}  # Or batches, which a loader orders.
_DECOMPOSE = {"eig", "eigh", "eigs", "eigsh", "PCA", "qr", "svd", "svds", "TruncatedSVD"}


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
