"""Finding the seeds in a student's code, which must not depend on the moment."""

import ast

from grader.syntax import last_name

_SEED_NAMES = {"seed", "manual_seed", "random_state", "default_rng", "Random", "RandomState"}
_SOME_MOMENT = "__import__('random').SystemRandom().uniform(1e9, 2e9)"  # It repeats in a runner.


def calls_in_seeds(node: ast.AST) -> list[ast.Call]:
    """Return the calls that go into a seed which this very node sets."""
    parts = (part for seed in _seeds_in(node) for part in ast.walk(seed))
    return [each for each in parts if isinstance(each, ast.Call)]


def replace_now_in_seeds(statement: ast.stmt) -> None:
    """`datetime.now` is compiled, so it cannot be replaced as `time.time` is."""
    for call in [call for node in ast.walk(statement) for call in calls_in_seeds(node)]:
        if isinstance(call.func, ast.Attribute) and call.func.attr == "now":
            moment = ast.parse(_SOME_MOMENT, mode="eval").body
            for part in ast.walk(moment):
                ast.copy_location(part, call)
            call.func.attr, call.args = "fromtimestamp", [moment, *call.args]


def _seeds_in(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.Assign([target], value) if last_name(target).lower() in _SEED_NAMES:
            return [value]
        case ast.Call(function, arguments, keywords):
            named = [keyword.value for keyword in keywords if keyword.arg in _SEED_NAMES]
            return named + (arguments if last_name(function) in _SEED_NAMES else [])
    return []
