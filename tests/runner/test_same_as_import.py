"""A module's names have the same values here as under plain `import`."""

import random
import subprocess
import sys

import pytest

from tests.runner.builders import with_files
from tests.toy import APPLY, MEAN, RIGHT, TALLY, TOTAL, lost, notebook

SIBLINGS = {
    "src__init": "from .norms import size",
    "src__norms": "def size(x): return abs(x)",
    "src__dist": "from .norms import size\nfrom src.norms import size as s\nD = size(-2) + s(3)",
    "colorsys__init": "",
    "colorsys__mine": "from . import more\nM = more.N + 1",
    "colorsys__more": "N = 4",
    "optional": "import absent_lib\nSPEED = 'fast'",
}
# Each sets $a, most of them from $b. Both are drawn from a few names, so names get reused.
PIECES = [
    "$a = $b",
    "$a = [$b, 1]; $a.append(2)",
    "$a = [$b for $b in range(3)]",
    "'''A string, but no docstring.'''\n$a = __doc__",
    "def f_$a(x: int, y: list[str] = $b) -> float: pass\n$a = f_$a.__annotations__",
    "$a: int = 3\n$b = __annotations__['$a']",
    "@dataclasses.dataclass\nclass P:\n    x: int = 1\n$a = dataclasses.fields(P)[0].type",
    "@functools.singledispatch\ndef g(x): raise NotImplementedError\n"
    "@g.register\ndef _(x: int): return x + 1\n$a = g(1)",
    "def change():\n    global $a\n    $a = ($b,)\nchange()",
    "def $a(): return 5\n$a = $a()\ndef reads(): return $a\n$b = reads()",
    "for $a in range(3):\n    pass\nelse:\n    $b = 'done'",
    "try:\n    1 / 0\nexcept ZeroDivisionError as error:\n    $a = str(error)",
    "try:\n    from optional import SPEED as $a\nexcept ImportError:\n    $a = 'slow'",
    "from src.dist import D as $a",
    "import src.dist\n$a = src.size(-1), src.dist.__name__",
    "from colorsys.mine import M as $a",
    "builtins.shared = $b\n$a = shared",
    "class K:\n    'Doc.'\n$a = K.__module__, inspect.getsource(K)",
    "if __name__ == '__main__':\n    $a = 'script'",
    "match $b:\n    case [$a, *_]: pass\n    case _: $a = None",
    "$a = __spec__.name, __spec__.parent, __package__, __spec__.origin == __file__",
    "$a = __loader__.name, __loader__.get_source(__name__)[:9], __spec__.loader is __loader__",
    "max = 7\ndef limit(): return max\ndef pick(max): return max()\n$a = limit()",
]
NAMES = ["a", "b", "c", "d"]
SHOW = "\ndef total(values):\n    return repr([a, b, c, d, __doc__, globals().get('max')])\n"


def draw_module(seed):
    rng = random.Random(seed)
    future = "from __future__ import annotations\n" * (seed % 3 == 0)
    start = (
        f"'''Doc.'''\n{future}import builtins, dataclasses, functools, inspect\na = b = c = d = 0"
    )
    pieces = []
    for piece in rng.sample(PIECES, 6):
        first, second = rng.sample(NAMES, 2)
        pieces.append(piece.replace("$a", first).replace("$b", second))
        pieces.append(f"print({first}, {second})")
    return "\n".join([start, *pieces]) + SHOW


@pytest.mark.parametrize("seed", range(20))
def test_names_have_the_values_that_plain_import_gives(grade_toy, tmp_path, seed):
    source = draw_module(seed)
    work = with_files(source, **SIBLINGS)
    for path, content in {"toy.py": source.encode(), **work.files}.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_bytes(content)
    command = [sys.executable, "-S", "-c", "import toy; print(repr(toy.total([])), end='')"]
    plain = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)

    graded = grade_toy(work)

    assert graded.result.load_output + graded["total"].counterexample.got == plain.stdout


LAZY = """
def _total(values):
    return sum(values)

def __getattr__(name):
    if name == "total":
        return _total
    if name == "DATA_MEAN":
        return 8.5 / 3
    if name == "mean":
        return lambda values: _total(values) / len(values)
    raise AttributeError(name)
"""


def test_names_may_come_from_a_module_level_getattr(grade_toy):
    graded = grade_toy(LAZY + APPLY)

    assert lost(graded) == ["Tally"]
    assert graded.result.notes == graded.result.flags == []


def test_a_bug_behind_a_module_level_getattr_is_charged_once(grade_toy):
    graded = grade_toy(LAZY.replace("sum(values)", "sum(values[1:])") + APPLY + TALLY)

    assert lost(graded) == ["total"]


@pytest.mark.parametrize(
    "cells",
    [
        ["8.5 / 3", "DATA_MEAN = _"],
        ["x = 1\n8.5", "3", "None", "7;  # Not shown.", "9\ny = 2", "DATA_MEAN = __ / _"],
        [("markdown", "Text"), "", "8.5", "%time 1 + 2", "5", "DATA_MEAN = _2 / Out[3]"],
        ["8.5 / 3", "DATA_MEAN = eval(In[2])"],
        ["_ = 8.5 / 3", "5", "DATA_MEAN = _"],
    ],
)
def test_a_notebook_may_read_the_results_of_earlier_cells(grade_toy, cells):
    assert lost(grade_toy(notebook(TOTAL + MEAN + APPLY + TALLY, *cells))) == []


def test_a_result_that_is_lost_with_a_missing_library_is_flagged(grade_toy):
    graded = grade_toy(notebook(RIGHT, "import absent_lib", "absent_lib.mean()", "DATA_MEAN = _"))

    assert lost(graded) == ["DATA_MEAN"]
    assert "absent_lib" in graded["DATA_MEAN"].flags[0]
