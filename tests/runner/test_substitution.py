"""A wrong function is charged once, however later code reaches it."""

import pytest

from tests.runner.builders import with_files
from tests.toy import APPLY, TALLY, TYPED, lost

WRONG = "def total(values):\n    return sum(values) + 1\n"
REGISTER = "TOOLS = {}\ndef register(f):\n    TOOLS['sum'] = f\n    return %s\n@register\n"
IMPORTS = "import functools\nfrom concurrent.futures import ThreadPoolExecutor\n"


def program(definition, call):
    mean = f"\ndef mean(values):\n    return {call} / len(values)\n"
    return IMPORTS + definition + mean + APPLY + TALLY + TYPED


@pytest.mark.parametrize(
    ("definition", "call"),
    [
        (WRONG, "sum(ThreadPoolExecutor(4).map(total, [[value] for value in values]))"),
        (REGISTER % "f" + WRONG, "TOOLS['sum'](values)"),
        (REGISTER % "lambda v: f(v)" + WRONG, "TOOLS['sum'](values)"),
        (WRONG + "def use(values, add=total): return add(values)", "use(values)"),
        (WRONG + "use = (lambda f: lambda v: f(v))(total)", "use(values)"),
        (WRONG + "use = functools.partial(total)", "use(values)"),
        (WRONG + "class Row(list):\n    add = total", "Row(values).add()"),
        (WRONG + "total.calls = 0", "(total(values) + total.calls)"),
        (WRONG.replace("total", "add") + "TOOLS = [add]\ntotal = add", "TOOLS[0](values)"),
        ("if True:\n    def total(v): return 1\n    TOOLS = [total]", "TOOLS[0](values)"),
        ("def make(n): return lambda v: sum(v) + n\nadd = total = make(1)", "add(values)"),
        ("@functools.singledispatch\n" + WRONG + "total.register(str, len)", "total(values)"),
    ],
)
def test_a_wrong_function_costs_only_its_own_points(grade_toy, definition, call):
    graded = grade_toy(program(definition, call))

    assert lost(graded) == ["total"]
    assert graded["mean"].forgiven == ["total"]


def test_a_registry_in_another_file_is_charged_once(grade_toy):
    source = program("from tools import TOOLS, add as total", "TOOLS[0](values)")
    work = with_files(source, tools=WRONG.replace("total", "add") + "TOOLS = [add]")

    assert lost(grade_toy(work)) == ["total"]


def test_the_judges_own_callable_can_be_called_from_many_threads(grade_toy):
    twice = "def twice(f, x):\n    return f(*set(ThreadPoolExecutor(8).map(f, [x] * 16)))\n"
    source = program("def total(values): return sum(values)", "total(values)")

    assert lost(grade_toy(source.replace(APPLY, "\n" + twice))) == []
