"""Holding an answer against the form of the reference's, before a metric sees it.

A metric trusts its input: NumPy broadcasts a wrong shape, `zip` stops at a short list, and pandas
skips NaN. Each could turn a useless answer into a good figure.
"""

from typing import Any, NoReturn

import numpy as np

from grader.values.plain import plain


class Unusable(BaseException):
    """An answer has the wrong form. Not an `Exception`, so that no metric swallows it."""

    def __init__(self, expected: str, got: str, *, is_near: bool = False) -> None:
        super().__init__(expected, got)
        self.expected = expected
        self.got = got  # This tells of the answer, so it is as secret as the inputs.
        self.is_near = is_near  # Only an axis of length one is wrong.


class _UnusablePart:
    """Stands for a part of the wrong form. It costs nothing unless the metric uses it."""

    def __init__(self, problem: Unusable) -> None:
        self.problem = problem

    def refuse(self, *args: object, **kwargs: object) -> NoReturn:
        raise self.problem


_USES = """
    getattr getitem call len iter bool int float array index hash abs neg round eq ne lt gt le ge
    add radd sub rsub mul rmul matmul rmatmul truediv rtruediv floordiv rfloordiv mod rmod pow rpow
"""
for _use in _USES.split():
    setattr(_UnusablePart, f"__{_use}__", _UnusablePart.refuse)


def in_form(answer: Any, like: Any) -> Any:
    """Return the answer in the container that the reference used, or raise `Unusable`."""
    if isinstance(like, dict):
        if not isinstance(answer, dict) or answer.keys() != like.keys():
            raise Unusable(f"a dict with {len(like)} particular keys", _words(answer))
        return {key: _part(answer[key], like[key], f"under {key!r}") for key in like}
    if isinstance(like, tuple):
        if not isinstance(answer, tuple | list | np.ndarray) or _length(answer) != len(like):
            raise Unusable(f"a tuple of {len(like)} parts", _words(answer))
        parts = enumerate(zip(answer, like, strict=True), 1)
        return tuple(_part(*pair, f"as part {number}") for number, pair in parts)
    if (expected := _array(like)) is None:
        return answer
    given = _array(answer)
    if given is None or _words(given) != _words(expected):
        is_near = given is not None and _words(given.squeeze()) == _words(expected.squeeze())
        raise Unusable(_words(expected), _words(answer), is_near=is_near)
    if _has_nan(given) and not _has_nan(expected):
        raise Unusable(f"{_words(expected)}, with no NaN", "NaN")
    if isinstance(like, np.ndarray):
        return given
    if hasattr(like, "iloc"):  # pandas would align on a foreign index, and skip the other rows.
        has_same_rows = hasattr(answer, "iloc") and answer.index.is_unique
        if has_same_rows and set(answer.index) == set(like.index):
            return answer.loc[like.index]
        return type(like)(given, *like.axes)
    return given.tolist() if isinstance(like, list) else answer


def problems_of_parts(formed: Any) -> list[Unusable]:
    """Return what is wrong with the parts of an answer that has been put `in_form`."""
    if type(formed) is _UnusablePart:
        return [formed.problem]
    parts = formed.values() if type(formed) is dict else formed if type(formed) is tuple else ()
    return [problem for part in parts for problem in problems_of_parts(part)]


def _part(answer: Any, like: Any, place: str) -> Any:
    try:
        return in_form(answer, like)
    except Unusable as problem:
        problem.expected += f" {place}"
        return _UnusablePart(problem)


def _length(answer: Any) -> int | None:
    return None if isinstance(answer, np.ndarray) and not answer.ndim else len(answer)


def _array(value: Any) -> "np.ndarray[Any, Any] | None":
    """Return the value as a regular array of real numbers or of text, if it is one."""
    try:
        array = np.asarray(plain(value) if hasattr(value, "requires_grad") else value)
        array = np.asarray(array.tolist()) if array.dtype.kind == "O" else array
    except ValueError:
        return None
    return array if array.dtype.kind in "biufU" else None


def _has_nan(array: "np.ndarray[Any, Any]") -> bool:
    return array.dtype.kind == "f" and bool(np.isnan(array).any())


def _words(value: Any) -> str:
    if (array := _array(value)) is None:
        return "None" if value is None else "something that is not an array of numbers or text"
    is_text = array.dtype.kind == "U"
    if not array.ndim:
        return "one string" if is_text else "one number"
    return f"{'strings' if is_text else 'numbers'} in the shape {array.shape}"
