"""A loop is stopped early only where it is sure never to end."""

import textwrap

import pytest

from tests import toy

ENDLESS = {
    "the counter is never moved": """
        i = result = 0
        while i < len(values):
            result += values[i]
        """,
    "it prints and collects": """
        i, seen = 0, []
        while i < len(values):
            print(i, len(values))
            seen.append(values[i])
        """,
    "the counter moves only in a branch": """
        i = 0
        while i < 5:
            if i > 2:
                i += 1
        """,
    "it goes round": """
        i = 0
        while i < 10:
            i = (i + 1) % 3
        """,
    "the counter goes the wrong way": """
        i = 0
        while i < len(values):
            i -= 1
        """,
    "an array stands still, in a helper too": """
        w, step = np.ones(3), lambda w: 0 * np.abs(w)
        while np.linalg.norm(w) > 0.1:
            w = w - step(w)
        """,
    "an object stands still": """
        tally = Tally(0)
        while tally.add(0) < 5:
            pass
        """,
    "the list grows as it is walked": """
        result = values
        for value in values:
            result.append(value)
        """,
    "the counter is forgotten, while the weights move on": """
        i, w, w0 = 0, np.ones(3), np.ones(2)
        while i < w0.shape[0] + STEPS:
            w = w + np.sin(w) + 2
        """,
    "the counter steps over its bound": """
        i = 1
        while i != 10 and len(values) > 0:
            i += 2
        """,
    "the counter goes the wrong way, among other changes": """
        k, seen = 3, set()
        while 0 != k:
            seen.add(k % 7)
            k = k + 1
        """,
    "the list grows as fast as its index": """
        i = 0
        while i < len(values):
            values.append(values[i] + i)
            i += 1
        """,
    "the list grows by ever new items": """
        values = [1]
        for i, value in enumerate(values):
            values.insert(i, value + i)
        """,
    "a generator that is added up": """
        def each(n):
            while n > 0:
                yield n % 10
        sum(each(5))
        """,
    "a generator that is looped over": """
        def each(n):
            while True:
                yield n
                n += 1
        for item in each(5):
            last = item
        """,
    "a generator that is returned": """
        def each(n):
            while n < 10:
                yield n
        return each(5)
        """,
}
# Each runs for long enough to be looked at, with variables that seem to stand still.
SLOW = {
    "an iterator": "steps = iter([1] * N + [0])\nwhile next(steps):\n    pass",
    "an exception ends it": (
        "i, data = 0, range(N)\ntry:\n    while True:\n        last = data[i]\n        i += 1\n"
        "except IndexError:\n    pass"
    ),
    "a helper counts": (
        "left = [N]\ndef more():\n    left[0] -= 1\n    return left[0]\nwhile more():\n    pass"
    ),
    "an object counts": "tally = Tally(0)\nwhile tally.add(1) < N:\n    pass",
    "chance": "draw = random.Random(1).randrange\nwhile draw(N // 4):\n    pass",
    "the clock": "end = time.process_time() + 0.05\nwhile time.process_time() < end:\n    pass",
    "an inner loop starts again": "for _ in [0] * N:\n    i = 0\n    while i < 1:\n        i += 1",
    "a tally is read by another name": (
        "log = queue = []\ni = 0\nwhile True:\n    i += 1\n    log.append(i)\n"
        "    if queue.pop() > N:\n        break"
    ),
    "a list grows for a while": (
        "todo, n = [0], 0\nfor _ in todo:\n    n += 1\n    if n < N:\n        todo.append(0)"
    ),
    "a list grows more slowly than its index": (
        "todo, i = [0] * N, 0\nwhile i < len(todo):\n    todo.append(i)\n    i += 2"
    ),
    "a list shrinks under another name": (
        "todo = same = [0] * 4 * N\nwhile len(todo) > 0:\n    same.pop()"
    ),
    "a counter that goes the wrong way is caught by an exception": (
        "i = 0\ntry:\n    while i < 1:\n        i -= 1\n        1 / (i + 3 * N)\n"
        "except ZeroDivisionError:\n    pass"
    ),
    "a pattern sets the counter": (
        "n = N\nwhile n > 0:\n    match n - 1:\n        case n:\n            pass"
    ),
    "a helper lowers a global bound": (
        "def lower():\n    global N\n    N -= 1\nwhile 0 < N:\n    lower()"
    ),
    "a generator's first items are enough": (
        "def ones():\n    while True:\n        yield 1\n"
        "sum(a for a, _ in zip(ones(), range(N)))\nsum(itertools.islice(ones(), 4 * N))\n"
        "n = 0\nfor one in ones():\n    n += one\n    if n > N:\n        break"
    ),
}


def with_total(body):
    body = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    rest = f"import numpy as np\nSTEPS = 9\n{toy.TALLY}"
    return f"def total(values):\n{body}\n    return sum(values)\n{rest}"


@pytest.mark.parametrize("body", ENDLESS.values(), ids=ENDLESS)
def test_an_endless_loop_is_stopped_with_no_need_for_review(grade_toy, body):
    total = grade_toy(with_total(body))["total"]

    assert (total.status, total.credit, total.flags) == ("timeout", 0, [])
    assert "never ends, because of the loop at toy.py, line 3" in total.counterexample.got


@pytest.mark.parametrize("body", SLOW.values(), ids=SLOW)
def test_a_slow_loop_is_left_to_finish(grade_toy, body):
    once = "if values == [1.0, 2.0]:\n" + textwrap.indent(body, "    ")
    source = with_total(once) + "import itertools, random, time\nN = 1_000_000\n"

    assert grade_toy(source)["total"].credit == 1


def test_a_loop_that_cannot_be_proved_endless_is_still_flagged(grade_toy):
    total = grade_toy(with_total("n = 1\nwhile n % 2:\n    n += 2"))["total"]

    assert total.flags == ["Points were lost to the time limit."]
    assert (3, "Your code was still in this loop") in [
        (p.line, p.reason[:32]) for p in total.pointers
    ]


def test_endless_recursion_names_the_line_that_calls(grade_toy):
    total = grade_toy(with_total("values = values[::-1]\ntotal(values)"))["total"]

    assert total.mistake == "recursion_too_deep"
    assert "many calls from this line" in next(p.reason for p in total.pointers if p.line == 3)
