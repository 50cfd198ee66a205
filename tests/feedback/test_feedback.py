"""The smallest failing call, and the cause."""

import numpy as np
import pytest

from tests.feedback.slips import total_does
from tests.toy import MEAN, RIGHT, TALLY, TOTAL

WRONG_TOTAL = TOTAL.replace("sum(values)", "sum(values[:-1])")
SHARED_EXAMPLES = """
class OnlineERM:
    seen = []

    def __init__(self, hypotheses, loss):
        self.hypotheses, self.loss = hypotheses, loss

    def update(self, x, y):
        self.seen.append((x, y))

    def best(self):
        return min(self.hypotheses, key=lambda h: sum(self.loss(h(x), y) for x, y in self.seen))
"""


def test_the_counterexample_is_small_unscored_and_fails_when_pasted(grade_toy):
    example = grade_toy(WRONG_TOTAL)["total"].counterexample
    theirs, ours = {}, {}
    exec(WRONG_TOTAL, theirs)
    exec(TOTAL, ours)

    assert repr(eval(example.call, theirs)) == example.got
    assert repr(eval(example.call, ours)) == example.expected
    assert example.call.count(",") == 0


def test_a_script_is_shown_as_its_calls(grade_toy):
    example = grade_toy(RIGHT.replace("+= amount", "-= amount"))["Tally"].counterexample
    *statements, expression = example.call.split("\n")
    namespace = {}
    exec(TALLY + "\n".join(statements), namespace)

    assert repr(eval(expression, namespace)) == example.expected


def test_an_exception_shows_only_the_students_own_lines(grade_toy):
    source = total_does("import numpy\n    return numpy.reshape(values, (7, 7))")
    example = grade_toy(source)["total"].counterexample

    assert "ValueError" in example.got
    place, line, operand = example.traceback.split("\n")
    assert (place, line) == ("toy.py, line 4, in total", "    return numpy.reshape(values, (7, 7))")
    assert operand.startswith("  values is [")


def test_an_exception_in_our_callable_is_the_students_and_has_none_of_our_frames(grade_toy):
    example = grade_toy(RIGHT.replace("f(f(x))", "f('text')"))["twice"].counterexample

    assert "TypeError" in example.got
    assert example.traceback == "toy.py, line 9, in twice\n    return f('text')"


def test_where_no_unscored_case_fails_the_group_is_named(grade_toy):
    outcome = grade_toy(total_does("return 0 if values == [1, 2] else sum(values)"))["total"]

    assert outcome.counterexample is None
    assert "The worked example" in outcome.message
    assert outcome.credit == 0.9


@pytest.mark.parametrize(
    ("body", "mistake"),
    [
        ("return sum(values[:-1])", "dropped_the_last"),
        ("return -sum(values)", "wrong_sign"),
        ("return sum(values) * 100", "percent_for_fraction"),
        ("return sum(values) ** 2", "squared"),
        ("return sum(values) * 1.7", "constant_factor"),
        ("return sum(values) + 2.5", "constant_offset"),
        ("return round(sum(values), 1)", "rounded"),
        ("return str(sum(values))", "text_for_number"),
        ("return [sum(values)]", "wrapped_answer"),
        ("return sum(values), len(values)", "extra_results"),
        ("print(sum(values))", "printed_instead_of_returned"),
        ("sum(values)", "no_return"),
        ("if values[0] > 0: return sum(values)", "no_return_on_some_paths"),
        ("return summ(values)", "undefined_name"),
        ("raise NotImplementedError", "untouched_template"),
        ("return max(values)", "largest_item"),
        ("return sum(values[:-1]) if len(values) < 9 else 0", None),
    ],
)
def test_a_mistake_is_named_only_where_it_explains_every_answer(grade_toy, body, mistake):
    assert grade_toy(total_does(body))["total"].mistake == mistake


def test_a_call_that_fails_only_after_others_says_so(grade_toy):
    source = "def total(values, seen=[]):\n    seen += values\n    return sum(seen)\n"

    assert grade_toy(source)["total"].mistake == "remembers_earlier_calls"


@pytest.mark.parametrize("imports", ["", "import random\n"])
def test_objects_that_share_state_get_a_counterexample_that_fails_when_pasted(grade, imports):
    source = imports + SHARED_EXAMPLES
    outcome = grade("erm", source)["OnlineERM"]
    *statements, expression = outcome.counterexample.call.split("\n")
    theirs = {"np": np}
    exec(source + "\n".join(statements), theirs)

    assert outcome.mistake == "objects_share_state"
    assert eval(expression, theirs) == eval(outcome.counterexample.got, theirs)
    assert eval(expression, theirs) != eval(outcome.counterexample.expected, theirs)


def test_code_that_fails_by_chance_is_not_said_to_remember(grade_toy):
    body = "import random\n    return sum(values) if random.SystemRandom().random() < 0.6 else 0"

    outcome = grade_toy(total_does(body))["total"]

    assert outcome.credit < 1
    assert outcome.mistake is None


@pytest.mark.parametrize(
    ("slip", "mistake"),
    [
        ("if np.array(values * 2) > 0: pass", "array_as_condition"),
        ("{values: 1}", "unhashable_key"),
        ("values.sort()[0]", "used_none"),
        ("values[len(values) / 2]", "float_as_index"),
        ("np.array(values)[np.concatenate([[], [0]])]", "index_array_of_another_type"),
        ("values.shape", "list_as_array"),
        ("np.array(values).append(0)", "array_as_list"),
        ("values.iloc[0]", "array_as_table"),
        ("range(1) + range(2)", "range_as_list"),
        ("sum = 0", "called_a_value"),
        ("values.copy[0]", "never_called"),
        ("count += 1", "unset_variable"),
        ("np.sum(values, axis=1)", "no_such_axis"),
        ("np.zeros(2, 2)", "shape_in_pieces"),
        ("counts = np.array([0]); counts += 0.5", "fractions_into_integers"),
        ("for key in (d := {0: 0}): d[key + 1] = 0", "changed_while_looping"),
        ("values.shape if values[0] > 0 else values.sort()[0]", None),
    ],
)
def test_an_exception_is_explained_only_if_every_failure_shows_it(grade_toy, slip, mistake):
    source = total_does(f"import numpy as np\n    {slip}\n    return sum(values)")

    assert grade_toy(source)["total"].mistake == mistake


@pytest.mark.parametrize(("extra", "mistake"), [("0", "wrapped_items"), ("1", None)])
def test_items_are_said_to_be_wrapped_only_if_they_are_right(grade, extra, mistake):
    source = f"""
        def discretize(values, edges):
            return [[sum(edge <= value for edge in edges) + {extra}] for value in values]
        """

    assert grade("id3", source)["discretize"].mistake == mistake


def test_students_who_are_wrong_alike_share_a_behaviour(grade_toy):
    bodies = "return max(values)", "return sorted(values)[-1] + 1e-13", "return min(values)"
    first, second, third = (grade_toy(total_does(body))["total"].behaviour for body in bodies)

    assert first == second != third


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (total_does("return summ(values)"), total_does("return not_done_yet")),
        (RIGHT.replace("def total", "def totl"), RIGHT.replace("def total", "def add_up")),
        (
            total_does("return summ(values)"),
            total_does("return sum(values) if values[0] > 0 else summ"),
        ),
    ],
)
def test_students_with_another_cause_or_score_do_not_share_one(grade_toy, one, other):
    assert grade_toy(one)["total"].behaviour != grade_toy(other)["total"].behaviour


def test_with_two_related_bugs_the_counterexample_is_what_the_students_own_file_gives(grade_toy):
    source = WRONG_TOTAL + MEAN.replace("return ", "return -")
    example, theirs = grade_toy(source)["mean"].counterexample, {}
    exec(source, theirs)

    assert repr(eval(example.call, theirs)) == example.got
