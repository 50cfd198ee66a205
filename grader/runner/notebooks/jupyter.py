"""Stand-ins for what Jupyter builds in: its shell, which runs the magics, and `display`."""

import builtins
import importlib
import os
import re
import sys
from collections.abc import Callable
from importlib.util import decode_source
from itertools import dropwhile
from pathlib import Path
from typing import Any

from grader.runner.loading.parsing import split
from grader.runner.notebooks.magics import to_python
from grader.runner.notebooks.tool_modules import Inert

RunSource = Callable[[str, str, dict[str, Any]], None]

_ONLY_SET_UP_JUPYTER = "matplotlib", "config", "load_ext", "reload_ext"
_PYLAB = "import numpy as np, matplotlib.pyplot as plt\n"
_ALL_OF_PYLAB = "from matplotlib.pylab import *\nfrom numpy import *"


class _Captured(Inert):
    """What `%%capture NAME` sets. The output was not kept, so reading it is flagged."""

    def _attribute(self, name: str) -> Inert:
        self()
        return super()._attribute(name)


class Shell(Inert):
    """What `get_ipython()` returns."""

    def __init__(self, run_source: RunSource, not_run: Callable[[str], None]) -> None:
        super().__init__("shell")
        self._run_source, self._not_run = run_source, not_run
        self.written: dict[str, str] = {}  # By `%%writefile`.
        self._reloads = False

    def system(self, command: str) -> list[str]:
        self._not_run(f"!{command[:60]}")
        return []

    getoutput = system

    @property
    def capture(self) -> "_Captured":
        return _Captured("%%capture")

    def run_line_magic(self, name: str, line: str, *ignored: object) -> object:
        caller = sys._getframe(1)
        match name:
            case "time" | "prun":
                code = to_python(line.strip())
                try:
                    compiled = compile(code, f"%{name}", "eval")
                except SyntaxError:
                    compiled = compile(code, f"%{name}", "exec")
                return eval(compiled, caller.f_globals, caller.f_locals)
            case "run":
                self._run(line, caller.f_globals)
            case "env" | "set_env" if setting := re.match(r"(\w+) *[= ] *(.+)", line):
                os.environ[setting[1]] = setting[2]
            case "autoreload":
                self._reloads = True
            case "pylab":
                exec(_PYLAB + _ALL_OF_PYLAB * ("--no-import-all" not in line), caller.f_globals)
            case _ if name not in _ONLY_SET_UP_JUPYTER:
                self._not_run(f"%{name} {line[:60]}".strip())
        return None

    def _run(self, line: str, namespace: dict[str, Any]) -> None:
        words = map("".join, re.findall(r""""([^"]+)"|'([^']+)'|(\S+)""", line))
        arguments = list(dropwhile(lambda word: word.startswith("-"), words))
        file = Path(arguments[0]).with_suffix(".py")  # Intake converts notebooks.
        before, sys.argv = sys.argv, arguments
        try:
            self._run_source(decode_source(file.read_bytes()), file.name, namespace)
        finally:
            sys.argv = before

    def run_cell_magic(self, name: str, line: str, body: str) -> None:
        if name in ("time", "timeit", "capture", "prun"):  # As in a notebook exported to a module.
            namespace = sys._getframe(1).f_globals
            # What a timed cell assigns is local to it.
            local = [n for each in split(body, "") for n in each.binds] if name == "timeit" else []
            unchanged = {each: namespace[each] for each in local if each in namespace}
            self._run_source(body, f"%%{name}", namespace)
            namespace.update(unchanged)
        elif name in ("writefile", "file"):
            *options, word = line.split()
            file = Path(word.strip("\"'"))
            file = Path(file.name) if file.is_absolute() or ".." in file.parts else file
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("a" if "-a" in options else "w") as stream:
                stream.write(body)
            self.written[str(file)] = file.read_text()
            importlib.invalidate_caches()
            if self._reloads and file.suffix == ".py" and (module := sys.modules.get(file.stem)):
                importlib.reload(module)
        else:
            self._not_run(f"%%{name}")


def provide_builtins(shell: Shell, *, is_notebook: bool) -> None:
    vars(builtins).update(display=_display, get_ipython=lambda: shell, input=_input)
    if is_notebook:
        vars(builtins)["__IPYTHON__"] = True


def _display(*values: object, **options: object) -> Inert | None:
    print(*values, sep="\n")
    return Inert("display") if options.get("display_id") else None


def _input(prompt: object = "", /, ask: Callable[[object], str] = input) -> str:
    if sys.stdin is sys.__stdin__:
        raise EOFError("nobody is there to answer input()")
    return ask(prompt)
