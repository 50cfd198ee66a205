"""Guessing how to draw an argument. Each guess is an expression in `rng`, `n` and `d`."""

import ast
import inspect
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from grader.values.literal import literal

SIZES = {"n": "size + 2", "d": "int(rng.integers(2, 5))"}

MATRIX = "rng.normal(size=(n, d)).round(2)"
COLUMN = "rng.normal(size=n).round(2)"
POINT = "rng.normal(size=d).round(2)"
POSITIVE = "rng.uniform(0.05, 0.95, size=n).round(2)"
SHARES = "rng.dirichlet(np.ones(n))"
LABELS = "rng.permutation(np.arange(n) % rng.integers(2, 4))"
BINARY = "rng.integers(0, 2, size=n)"
COUNT = "int(rng.integers(1, n + 1))"
FRACTION = "round(rng.uniform(0.05, 0.95), 2)"
NUMBER = "round(rng.normal(scale=3), 2)"
FLAG = "bool(rng.integers(2))"
WORDS = 'rng.choice(["a", "cat", "Dog", "level", "the"], size=n).tolist()'
TEXT = f'" ".join({WORDS})'
COUNTS = '{key: int(rng.integers(1, 9)) for key in "abcde"[:d]}'
TABLE = 'pd.DataFrame(rng.choice(["p", "q", "r"], size=(n, 3)), columns=["a", "b", "y"])'
NUMBER_TABLE = 'pd.DataFrame(rng.normal(size=(n, 3)).round(2), columns=["a", "b", "y"])'
ONE_ARGUMENT = 'Function(f"lambda x: np.sum(x) * {rng.integers(1, 9)}")'
TWO_ARGUMENTS = 'Function(f"lambda a, b: np.sum(np.abs(a - b)) * {rng.integers(2, 9)}")'
_FEW_POINTS = "rng.normal(size=(rng.integers(2, 5), d)).round(2)"
_SQUARE = "rng.normal(size=(d, d)).round(2)"
_FEW_NAMES = '["a", "b"]'

_BY_NAME = {
    r"X\w*|points|samples|features|rows|inputs|matrix|[AM]": [MATRIX, TABLE],
    r"[BW]|cov\w*|sigma": [_SQUARE, FRACTION],
    r"cent(roid|er|re)s|means|prototypes": [_FEW_POINTS],
    r"data|df|table|frame|dataset": [MATRIX, TABLE, NUMBER_TABLE, COLUMN],
    r"y\w*|labels?\w*|\w+_labels|classes|targets|assignments?|pred\w*": [LABELS, BINARY, POSITIVE],
    r"[pq]|probs?\w*|distribution": [SHARES, FRACTION],
    r"w|weights?|theta|beta|coef\w*|query|point|cent(roid|er|re)|mu": [POINT, COLUMN],
    r"[abuvxz]\d?|values|scores|logits|xs|vector|numbers": [COLUMN, POINT, NUMBER],
    r"[kmn]|n_\w+|num_\w+|\w*(count|size|steps|iters?|iterations|epochs|degree|seed)": [COUNT],
    r"lr|alpha|lam\w*|eps\w*|tol\w*|\w*(rate|fraction|ratio|threshold)": [FRACTION],
    r"bias|intercept": [NUMBER],
    r"s|text|word|sentence|string|doc\w*": [TEXT],
    r"words|tokens|vocab\w*": [WORDS],
    r"positive": ["1"],
    r"target": ['"y"'],
    r"attribute|column|col|feature": ['"a"', "int(rng.integers(d))"],
    r"attributes|columns": [_FEW_NAMES],
    r"[fgh]|fn|func\w*|model": [ONE_ARGUMENT],
    r"loss|dist\w*|kernel": [TWO_ARGUMENTS],
}
_BY_ANNOTATION = {
    r"Callable": [ONE_ARGUMENT, TWO_ARGUMENTS],
    r"DataFrame": [TABLE, NUMBER_TABLE],
    r"Series": [f"pd.Series({LABELS})", f"pd.Series({COLUMN})"],
    r"(?i)dict|Mapping": [COUNTS],
    r"(?i)array|matrix": [COLUMN, MATRIX, POINT, LABELS, POSITIVE, SHARES, _FEW_POINTS, _SQUARE],
    r"\[str\b": [WORDS, _FEW_NAMES],
    r"(?i)list|tuple|Sequence|Iterable": [COLUMN, LABELS, MATRIX, POINT, SHARES, WORDS],
    r"\bbool\b": [FLAG],
    r"\bfloat\b": [NUMBER, FRACTION],
    r"\bint\b": [COUNT, "1"],
    r"\bstr\b": [TEXT, '"a"', '"y"'],
}
_ANYTHING = [COLUMN, MATRIX, POINT, COUNT, FRACTION, LABELS, POSITIVE, TEXT, WORDS, COUNTS, TABLE]


def guesses(parameter: inspect.Parameter, seen: list[Any], code: ast.AST) -> list[str]:
    """Return ways to draw the argument, likeliest first. `seen` are values that it was given."""
    default = parameter.default
    found = _choices(parameter.name, [*seen, default], code)
    found += [guess for value in seen for guess in _like(value)]
    named = next((g for key, g in _BY_NAME.items() if re.fullmatch(key, parameter.name)), [])
    annotation = "" if parameter.annotation is parameter.empty else str(parameter.annotation)
    typed = next((g for key, g in _BY_ANNOTATION.items() if re.search(key, annotation)), [])
    if default is not parameter.empty:
        found += _like(default)
    elif typed:
        ranked = sorted(typed, key=lambda guess: guess not in named)
        as_list = re.search(r"(?i)list|Sequence|Iterable", annotation)
        found += [_as_list(guess) if as_list else guess for guess in ranked]
    else:
        found += [*named, *_ANYTHING]
    found += [literal(value) for value in seen if len(literal(value)) < 200 and not callable(value)]
    return list(dict.fromkeys(found))


def _as_list(guess: str) -> str:
    return guess if guess in (WORDS, _FEW_NAMES) else f"{guess}.tolist()"


def _choices(name: str, values: list[Any], code: ast.AST) -> list[str]:
    """Draw from the words that the code compares the parameter with, as in `metric == "l1"`."""
    words = [
        constant.value
        for node in ast.walk(code)
        if isinstance(node, ast.Compare) and ast.unparse(node.left) in (name, f"self.{name}")
        for constant in ast.walk(node)
        if isinstance(constant, ast.Constant) and isinstance(constant.value, str)
    ]
    known = sorted({*words, *(value for value in values if isinstance(value, str))})
    return [f"str(rng.choice({known}))"] if words and len(known) > 1 else []


def _like(value: Any) -> Iterator[str]:
    """Yield guesses that draw values of the same kind as `value`."""
    match value:
        case bool():
            yield FLAG
        case int() | np.integer():
            yield from [COUNT] if value <= 20 else [f"int(rng.integers(1, {min(value, 50)}))"]
        case float() if value == 0:
            yield from [NUMBER, FRACTION]
        case float() if 0 < value < 0.05:
            yield f"{value} * int(rng.integers(1, 4))"
        case float():
            yield FRACTION if 0 < value < 1 else f"round({value} * rng.uniform(0.5, 1.5), 2)"
        case str() if " " in value:
            yield f'" ".join(rng.choice({sorted(set(value.split()))[:8]}, size=n))'
        case str():
            yield from [repr(value), f'"".join(rng.choice({sorted(set(value))[:8]}, size=n))']
        case pd.DataFrame():
            columns = (f"{name!r}: {next(_like_array(c.tolist()))}" for name, c in value.items())
            yield f"pd.DataFrame({{{', '.join(columns)}}})"
        case pd.Series():
            yield from (f"pd.Series({guess})" for guess in _like_array(value.tolist()))
        case np.ndarray():
            yield from _like_array(value)
        case list() | tuple():
            yield from (f"{guess}.tolist()" for guess in _like_array(value))
        case dict() if value and all(isinstance(v, int | float) for v in value.values()):
            yield f"{{key: {next(_like(max(value.values())))} for key in {list(value)[:8]}}}"
        case _ if callable(value):
            yield from [ONE_ARGUMENT, TWO_ARGUMENTS]


def _like_array(value: Any) -> Iterator[str]:
    try:
        array = np.asarray(value)
    except ValueError:  # Rows of different lengths.
        return
    if array.ndim == 2 and array.dtype.kind in "iuf":
        yield from [MATRIX, _FEW_POINTS, _SQUARE]
    elif array.ndim != 1:
        return
    elif array.dtype.kind == "f":
        if ((array >= 0) & (array <= 1)).all():
            yield SHARES if np.isclose(array.sum(), 1) else POSITIVE
        yield from [COLUMN, POINT]
    elif array.dtype.kind in "iu" and not set(array.tolist()) <= {-1, 0, 1}:
        low, high = min(int(array.min()), 0), int(array.max()) + 1
        yield from [f"rng.integers({low}, {high}, size={size})" for size in "nd"]
        yield LABELS
    else:
        values = sorted(set(array.tolist()), key=repr)[:8]
        yield from [f"rng.choice({literal(values)}, size={size})" for size in "nd"]
