"""The names under which Jupyter keeps the cells that have run, and their results."""

import builtins
import re

# Each branch starts with a plain character, which makes the search many times faster.
_HISTORY_NAME = re.compile(r"In\b|Out\b|_(?<![\w.]_)(?:_{0,2}|i?\d+|i{1,3}|[io]h)\b(?! in )")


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
