"""Stand-ins for the packages that notebooks import: Colab's, nbgrader's and Otter's."""

import functools
import re
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.runner.failure import Obstacle
from grader.runner.obstacles import OBSTACLES


class Inert(ModuleType):
    """Has every attribute. Calling one gives None, and flags the points that may be lost to it."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self._attribute(name)

    def __call__(self, *args: object, **kwargs: object) -> Any:
        OBSTACLES.add(Obstacle("stand-in", self.__name__))

    def _attribute(self, name: str) -> "Inert":
        return Inert(name)


class Absent(Inert):
    """Calling it gives itself, so calls can be chained. As a decorator it changes nothing."""

    def _attribute(self, name: str) -> "Absent":
        return Absent(name)

    def __call__(self, *args: Any, **kwargs: object) -> Any:
        if len(args) == 1 and callable(args[0]) and not kwargs:
            return args[0]
        super().__call__()
        return self


def provide_notebook_modules(source: str, scratch: str, data: list[str]) -> None:
    sys.modules["import_ipynb"] = Inert("import_ipynb")  # Intake makes modules of notebooks.
    if "colab" in source:
        _provide_colab(scratch, data)


def _provide_colab(scratch: str, data: list[str]) -> None:
    google = sys.modules.setdefault("google", Inert("google"))
    colab = sys.modules["google.colab"] = vars(google)["colab"] = Inert("google.colab")
    for name in "auth", "data_table", "drive", "files", "output", "patches", "userdata":
        sys.modules[f"google.colab.{name}"] = vars(colab)[name] = Inert(f"google.colab.{name}")

    def upload(*args: object, **kwargs: object) -> dict[str, bytes]:
        if len(data) != 1:  # The student may have chosen only some of them.
            OBSTACLES.add(Obstacle("stand-in", "upload"))
        return {name: Path(scratch, name).read_bytes() for name in data}

    vars(colab.files)["upload"] = upload


def _provide_plain_bars() -> None:
    """tqdm's bars for notebooks need widgets."""
    import tqdm

    class Bar(tqdm.tqdm):  # type: ignore[type-arg]
        def __init__(self, *args: Any, display: bool = True, **options: Any) -> None:
            super().__init__(*args, **options)

    bars = {"tqdm": Bar, "tqdm_notebook": Bar, "trange": tqdm.trange, "tnrange": tqdm.trange}
    vars(notebook := _provide(ModuleType("tqdm.notebook"))).update(bars)
    vars(tqdm).update(notebook=notebook, tqdm_notebook=Bar, tnrange=tqdm.trange)


def provide_tool_modules(source: str) -> None:
    """Provide those that the source mentions."""
    if "tqdm" in source:
        _provide_plain_bars()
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
