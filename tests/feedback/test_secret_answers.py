"""No failing call shows an answer that students have to type in."""

import pytest

REFERENCE = """
def bound(n): return (1 + n) ** -0.37
def widest(table): return max(table, key=table.get)
def label(x): return "spam" if x > 0 else "mail"
BOUNDS = [round(bound(n), 3) for n in range(1, 6)]
WIDEST, LABEL = "income", "spam"
"""
EXERCISES = """
from grader import exercise, typed_in
from reference import hw

exercise(hw.bound, points=1)(lambda rng, size: int(rng.integers(1, 9 + 9 * size)))
exercise(hw.widest, points=1)(lambda rng, size: {"age": rng.random(), "income": 9 + rng.random()})
exercise(hw.label, points=1)(lambda rng, size: rng.normal())
for name in "BOUNDS", "WIDEST", "LABEL":
    typed_in(hw, name, "What is it?", points=1)
"""


@pytest.fixture(scope="module")
def shown(grade, make_hw):
    course = make_hw(REFERENCE, EXERCISES)
    return lambda name, body: grade("hw", f"def {name}(x): return {body}", course)[name]


def test_not_one_entry_of_a_rounded_list(shown):
    assert shown("bound", "(1 + x) ** -0.37 if x > 5 else 0").counterexample is None
    assert shown("bound", "0").counterexample


def test_not_a_word_that_nearly_every_call_gives(shown):
    assert shown("widest", "'age'").counterexample is None


def test_a_common_word_only_if_no_other_call_fails(shown):
    assert shown("label", "'other'").counterexample.expected == "'mail'"
    assert shown("label", "'mail'").counterexample.expected == "'spam'"
