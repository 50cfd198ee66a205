"""What the reference answers while a student's layers are being matched with its own."""

from typing import Any
from weakref import WeakKeyDictionary

from grader.course.cases.case import Case
from grader.values.pytorch.draw_order import Draws, Order, Undecided, in_order

_draws: WeakKeyDictionary[Case, dict[bool, Draws]] = WeakKeyDictionary()
_answers: WeakKeyDictionary[Case, dict[tuple[bool, int, int], Any]] = WeakKeyDictionary()


def depends_on_order(case: Case, *, is_loaded: bool) -> bool:
    """Say whether right code that makes its layers in another order may give another answer."""
    if not case.exercise.accepts_one_answer:
        return False  # It accepts any draws already, so another try could only help a bug.
    # A runner says whether weights were loaded in order. Its word alone earns no second try.
    return is_loaded if case.weights else case.draws_from_torch and not is_loaded


def unmatched_order(case: Case, *, is_loaded: bool, however_many: bool = False) -> Order:
    """Return the reference's draws that are alike, with no match yet."""
    known = _draws.setdefault(case, {})
    if is_loaded not in known:
        with case.running_the_reference(), in_order(Order(is_loaded, [], [])) as draws:
            case.ask_the_reference()
        known[is_loaded] = draws
    return Order(is_loaded, known[is_loaded].alike(however_many=however_many), [])


def expected_in(case: Case, order: Order) -> Any:
    """Return the answer of right code, if the matches of this order are right."""
    known, count = _answers.setdefault(case, {}), len(order.matches)
    if (key := (order.is_loaded, len(order.alike), count)) not in known:
        try:
            with in_order(order.with_first(count)):
                known[key] = case.ask_the_reference()
        except Exception as error:  # Equal weights may make a matrix singular, say.
            raise Undecided from error
    return known[key]
