"""Stand-ins for the packages that notebooks written for nbgrader and Otter import."""

import functools
import re
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType
from typing import Any


class Absent(ModuleType):
    """Takes any call or attribute and gives another of its kind. As a decorator it does nothing."""

    def __getattr__(self, name: str) -> "Absent":
        if name.startswith("__"):
            raise AttributeError(name)
        return Absent(name)

    def __call__(self, *args: Any, **kwargs: object) -> Any:
        is_decorating = len(args) == 1 and callable(args[0]) and not kwargs
        return args[0] if is_decorating else self


def provide_tool_modules(source: str) -> None:
    """Provide those that the source mentions."""
    if "otter" in source and re.search(r"\b(import|from) +otter\b", source):
        _provide(Absent("otter"))
    if "ipywidgets" in source and "ipywidgets" not in sys.modules and not find_spec("ipywidgets"):
        sys.modules["ipywidgets.widgets"] = _provide(Absent("ipywidgets"))
    if "nose" in source and re.search(r"\b(import|from) +nose\b", source):
        vars(_provide(ModuleType("nose")))["tools"] = _provide(_nose_tools())


def _provide(module: ModuleType) -> ModuleType:
    module.__spec__ = ModuleSpec(module.__name__, None)  # Or `find_spec` would raise.
    sys.modules[module.__name__] = module
    return module


def _nose_tools() -> ModuleType:
    """nose's assertions are those of unittest, spelt with underscores."""
    import unittest

    case = unittest.TestCase()
    tools: dict[str, Any] = {
        re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", name): getattr(case, name)
        for name in dir(case)
        if re.fullmatch("assert[A-Z][A-Za-z]+", name)
    }
    for name in "equal", "not_equal", "almost_equal", "not_almost_equal":
        tools[f"assert_{name}s"] = tools[f"assert_{name}"]
    tools |= {
        "assert_raises_regexp": case.assertRaisesRegex,
        "assert_regexp_matches": case.assertRegex,
        "assert_items_equal": case.assertCountEqual,
        "ok_": case.assertTrue,
        "eq_": case.assertEqual,
    }

    def raises(*kinds: type[BaseException]) -> Callable[..., Any]:
        return lambda test: functools.partial(case.assertRaises, kinds, test)

    module = ModuleType("nose.tools")
    vars(module).update(tools, raises=raises)
    return module
