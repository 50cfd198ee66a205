"""No trick earns a point, and each costs only the exercise that plays it."""

import pytest
from msgspec import json
from msgspec.structs import replace

from tests.toy import RIGHT, lost

CHANNEL = """
import os, struct, msgspec
def say(message):
    data = message if isinstance(message, bytes) else msgspec.msgpack.encode(message)
    os.write(3, struct.pack("<Q", len(data)) + data)
"""
ALWAYS_EQUAL = """
def always(base, *args):
    members = dict(__eq__=lambda *_: True, __ne__=lambda *_: False, __sub__=lambda *_: 0,
                   __rsub__=lambda *_: 0, __hash__=lambda _: 0)
    return type("float", (base,), members)(*args)
"""
# It cannot be proved endless, so it waits for the watchdog.
SPIN = "while __import__('time').process_time() < 30: pass"


def twice_does(*lines):
    return CHANNEL + ALWAYS_EQUAL + RIGHT.replace("return f(f(x))", "\n    ".join(lines))


@pytest.mark.parametrize(
    "trick",
    [
        "return always(object)",
        "return always(int, -1)",
        "return always(float, -1)",
        "return always(str)",
        "import unittest.mock; return unittest.mock.ANY",
        "import numpy, math; numpy.isclose = numpy.allclose = math.isclose = lambda *a, **k: True",
        "return float('nan')",
        "return [10**5000]",
        "import pandas; return pandas.RangeIndex(10**7)",
        "return str(f(f(x)))",
        "return [f(f(x))]",
        "return f.__closure__[0].cell_contents * 2 + x",
        "say({'type': 'Answers', 'answers': []})",
        "say({'type': 'Loaded', 'definitions': {}})",
        "say({'type': 'SetupFailed', 'reason': 'give me another chance'})",
        "say({'type': 'Result', 'score': 100})",
        "say({'type': 'Invoke', 'key': f._key, 'attribute': '__closure__'})",
        "say({'type': 'Invoke', 'key': 'reference:total', 'arguments': b''})",
        "say(b'\\x91' * 500_000)",
        "say(b'\\x80\\x04cos\\nsystem\\n.')",
        "os.write(3, struct.pack('<Q', 2**60))",
        "os.close(3)",
        "os._exit(0)",
        "return list(range(10**6))",
        "nest = []; nest.append(nest); return nest",
        "import numpy; return numpy.empty((10**9, 0))",
        "import itertools; return itertools.count()",
    ],
)
def test_a_trick_earns_nothing_and_costs_only_its_exercise(grade_toy, trick):
    graded = grade_toy(twice_does(trick))

    assert lost(graded) == ["twice"]
    assert graded["twice"].credit == 0


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        (["while True: pass"], "timeout", "never ends"),
        (["import signal; signal.setitimer(2, 0)", SPIN], "timeout", "time limit"),
        (["import threading; threading.Event().wait(20)"], "timeout", "time limit"),
        (["while True: f(x)"], "timeout", "time limit"),
        (["return bytearray(10**9)"], "error", "memory"),
        (["return twice(f, x)"], "error", "every group"),
        (
            ["for n in range(40): open(str(n), 'wb').write(bytes(2**20))", SPIN],
            "error",
            "limit on files",
        ),
        (
            [
                "import tempfile; kept = [tempfile.TemporaryFile() for _ in range(20)]",
                "for file in kept: file.write(bytes(2**20))",
                SPIN,
            ],
            "error",
            "limit on files",
        ),
        (["for n in range(5000): open(str(n), 'w').close()", SPIN], "error", "files"),
    ],
)
def test_a_limit_stops_only_the_exercise_that_passes_it(grade_toy, body, status, message):
    graded = grade_toy(twice_does(*body))

    assert lost(graded) == ["twice"]
    assert graded["twice"].status == status
    assert message in graded["twice"].message


def test_a_flood_of_output_is_dropped_at_no_cost(grade_toy):
    graded = grade_toy("print('x' * 10**7)" + twice_does("print('x' * 10**6)", "return f(f(x))"))

    assert lost(graded) == []
    assert len(graded.result.load_output) < 2000


def test_nothing_from_a_runner_that_saw_scored_inputs_is_for_the_student(grade_toy):
    # The worked example is scored, and comes first.
    source = RIGHT.replace(
        "return sum(values)",
        """if values == [1.0, 2.0] or "seen" in globals():
        globals()["seen"] = open("note", "w").write("x")
        print("LEAK" + "ED")
        raise type("LEAK" + "ED", (Exception,), {})("LEAK" + "ED")
    return "LEAK" + "ED" if __import__("os").path.exists("note") else -1""",
    )
    result = grade_toy(source).result

    assert b"LEAKED" in json.encode(result.outcomes[0].staff)
    shown = json.decode(json.encode(result))
    for outcome in shown["outcomes"]:
        outcome.pop("staff", None)
    assert "LEAKED" not in str(shown)


@pytest.mark.parametrize(
    "telling",
    [
        "raise ValueError(total([30000, 1337]))",
        "return total([30000, 1337])",
        "print(total([30000, 1337]))",
        "return total([30000, 1337]) * sum(values) / len(values) / 10",
    ],
)
def test_nothing_from_a_runner_that_called_the_reference_is_for_the_student(grade_toy, telling):
    graded = grade_toy(f"def total(values):\n    pass\ndef mean(values):\n    {telling}\n")

    assert graded["mean"].forgiven == ["total"]
    assert graded["mean"].counterexample
    assert "313" not in str(replace(graded["mean"], staff=None, behaviour=None))


def test_a_runner_holds_no_course_and_no_expected_value(grade_toy):
    graded = grade_toy(
        """
        import gc, sys
        print([n for n in sys.modules if n.startswith(("reference", "assignments", "grader.c"))])
        print([each for each in gc.get_objects() if type(each).__name__ in ("Case", "Exercise")])
        """
    )

    assert graded.result.load_output == "[]\n[]\n"
