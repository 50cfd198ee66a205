"""A call on copies of the arguments changes the caller's as it would in plain Python."""

import copy
import itertools

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.runner.observed_call import ObservedCall
from grader.values.in_place import changed_parts, overwrite

STEPS = {
    "append": lambda rows, i, j: rows[i].append(j),
    "replace": lambda rows, i, j: rows.__setitem__(i, [*rows[j], 0]),
    "alias": lambda rows, i, j: rows.__setitem__(i, rows[j]),
    "reverse": lambda rows, i, j: rows.reverse(),
}


def call_on_copies(function, *arguments):
    call = ObservedCall(None, shares_tensors=False)
    call.run(function, copy.deepcopy(arguments), {})
    for own, content in changed_parts(arguments, call.changes(None).changed, None):
        overwrite(own, content)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(sorted(STEPS)), *[st.integers(0, 2)] * 2), max_size=5))
def test_each_old_part_ends_as_it_would_and_where_it_would(steps):
    def change(state):
        for name, i, j in steps:
            STEPS[name](state["rows"], i, j)

    def after(call):
        old = [[], [], [1]]
        call(change, state := {"rows": list(old), "weights": (weights := np.ones(2))})
        places = [[row is each for each in old] for row in state["rows"]]
        return old, state["rows"], places, state["weights"] is weights

    assert after(call_on_copies) == after(lambda function, state: function(state))


def test_a_change_that_stands_for_a_vast_value_is_not_taken_over():
    def double(rows):
        for row, following in itertools.pairwise(rows):
            row += [following, following]

    call_on_copies(double, rows := [[] for _ in range(40)])

    assert rows[0] == []


def test_a_part_that_now_holds_itself_does_not_cost_the_other_changes():
    def grow(tree, log):
        tree["child"] = {"parent": tree}
        log.append(1)

    call_on_copies(grow, {}, log := [])

    assert log == [1]
