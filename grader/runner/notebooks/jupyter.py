"""Stand-ins for what Jupyter and Colab provide."""

import builtins
import importlib
import re
import sys
from collections.abc import Callable
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.runner.notebooks.magics import to_python

RunSource = Callable[[str, str, dict[str, Any]], None]

_ONLY_SET_UP_JUPYTER = "matplotlib", "config", "load_ext", "reload_ext", "autoreload"
# Each branch starts with a plain character, which makes the search many times faster.
_HISTORY_NAME = re.compile(r"In\b|Out\b|_(?<![\w.]_)(?:_{0,2}|i?\d+|i{1,3}|[io]h)\b(?! in )")
_PYLAB = "import numpy as np, matplotlib.pyplot as plt\nfrom numpy import *"


class Inert(ModuleType):
    """Takes any call or attribute, and does nothing."""

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("__"):
            raise AttributeError(name)
        return Inert(name)

    def __call__(self, *args: object, **kwargs: object) -> None:
        return None


class Shell(Inert):
    """What `get_ipython()` returns."""

    def __init__(self, run_source: RunSource, not_run: Callable[[str], None]) -> None:
        super().__init__("shell")
        self._run_source, self._not_run = run_source, not_run
        self.written: dict[str, str] = {}  # By `%%writefile`.

    def system(self, command: str) -> list[str]:
        self._not_run(f"!{command[:60]}")
        return []

    getoutput = system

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
                words = re.findall(r"""(?:"([^"]+)"|'([^']+)'|(?<!\S)([^\s-]\S*))""", line)
                file = Path("".join(words[0])).with_suffix(".py")  # Intake converts notebooks.
                self._run_source(decode_source(file.read_bytes()), file.name, caller.f_globals)
            case "pylab":
                exec(_PYLAB, caller.f_globals)
            case _ if name not in _ONLY_SET_UP_JUPYTER:
                self._not_run(f"%{name} {line[:60]}".strip())
        return None

    def run_cell_magic(self, name: str, line: str, body: str) -> None:
        if name in ("time", "timeit", "capture", "prun"):  # As in a notebook exported to a module.
            self._run_source(body, f"%%{name}", sys._getframe(1).f_globals)
        elif name in ("writefile", "file"):
            *options, word = line.split()
            file = Path(word.strip("\"'"))
            file = Path(file.name) if file.is_absolute() or ".." in file.parts else file
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("a" if "-a" in options else "w") as stream:
                stream.write(body)
            self.written[str(file)] = file.read_text()
            importlib.invalidate_caches()
        else:
            self._not_run(f"%%{name}")


class CellHistory:
    """`In`, `Out`, `_` and the like, numbered as in a run from top to bottom.

    They are built-in names, so a student's own `_` hides ours, as it does in Jupyter.
    """

    def __init__(self) -> None:
        self._inputs = [""]
        self._outputs: dict[int, object] = {}

    @staticmethod
    def may_be_read_in(source: str) -> bool:
        return bool(_HISTORY_NAME.search(source))

    def start_cell(self, source: str) -> set[str]:
        """Return the names that the cell's result will have. An empty cell gets no number."""
        if not source.strip():
            return set()
        inputs, names = self._inputs, vars(builtins)
        if len(inputs) == 1:
            names.update(In=inputs, _ih=inputs, Out=self._outputs, _oh=self._outputs)
            names.update(_="", __="", ___="")
        names["_iii"], names["_ii"], names["_i"] = ["", "", *inputs[-3:]][-3:]
        names[f"_i{len(inputs)}"] = source
        inputs.append(source.rstrip("\n"))
        return {"_", "__", "___", f"_{len(inputs) - 1}", "Out", "_oh"}

    def show(self, result: object) -> None:
        if result is not None:
            names, number = vars(builtins), len(self._inputs) - 1
            names.update(_=result, __=names["_"], ___=names["__"])
            names[f"_{number}"] = self._outputs[number] = result


def provide_builtins(shell: Shell) -> None:
    vars(builtins).update(display=display, get_ipython=lambda: shell, input=no_input)


def display(*values: object, **options: object) -> None:
    print(*values, sep="\n")


def no_input(prompt: object = "") -> str:
    raise EOFError("nobody is there to answer input()")


def provide_notebook_modules(source: str, scratch: str, data: list[str]) -> None:
    sys.modules["import_ipynb"] = Inert("import_ipynb")  # Intake makes modules of notebooks.
    if "colab" in source:
        _provide_colab(scratch, data)
    if "tqdm" in source:
        import tqdm  # Its notebook bars need widgets.

        sys.modules["tqdm.notebook"] = tqdm.std
        vars(tqdm).update(notebook=tqdm.std, tqdm_notebook=tqdm.tqdm, tnrange=tqdm.trange)


def _provide_colab(scratch: str, data: list[str]) -> None:
    google = sys.modules.setdefault("google", Inert("google"))
    colab = sys.modules["google.colab"] = vars(google)["colab"] = Inert("google.colab")
    for name in "auth", "data_table", "drive", "files", "output", "patches", "userdata":
        sys.modules[f"google.colab.{name}"] = vars(colab)[name] = Inert(f"google.colab.{name}")
    vars(colab.files)["upload"] = lambda *args, **kwargs: {
        name: Path(scratch, name).read_bytes() for name in data
    }
