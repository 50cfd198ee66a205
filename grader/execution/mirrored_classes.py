"""The judge's counterparts of classes in a runner. A runner cannot make it import one."""

import keyword
import sys
import types
from typing import Any

from grader.execution.object_stand_in import stand_in_class
from grader.runner.protocol import ObjectClass

Lineage = tuple[tuple[str, str], ...]

_LONGEST_LINEAGE = 40
# Such as `function` and `generator`, which `builtins` does not hold.
_UNNAMED = {kind.__name__: kind for kind in vars(types).values() if isinstance(kind, type)}
_STEER_TESTS = "grader", "_pytest", "bdb", "unittest"  # Their exceptions stop or skip a run.


class MirroredClasses:
    def __init__(self) -> None:
        self._stand_ins: dict[tuple[Lineage, tuple[str, ...]], type[Any]] = {}
        self._exceptions: dict[Lineage, type[Exception]] = {}

    def stand_in(self, described: ObjectClass) -> type[Any]:
        lineage = tuple(described.lineage[:_LONGEST_LINEAGE])
        key = lineage, tuple(described.methods)
        if key not in self._stand_ins:
            known = (kind for each in lineage if (kind := library_class(*each)))
            nearest = next((kind for kind in known if kind is not object), None)
            self._stand_ins[key] = stand_in_class(_name(lineage), described.methods, nearest)
        return self._stand_ins[key]

    def exception(self, described: ObjectClass) -> type[Exception]:
        """Return a class that `except` and `pytest.raises` treat as they would the student's."""
        return self._exception(tuple(described.lineage[:_LONGEST_LINEAGE]))

    def _exception(self, lineage: Lineage) -> type[Exception]:
        if not lineage:
            return RuntimeError
        known = library_class(*lineage[0])
        if known and issubclass(known, Exception):
            return known
        if lineage not in self._exceptions:
            self._exceptions[lineage] = type(_name(lineage), (self._exception(lineage[1:]),), {})
        return self._exceptions[lineage]


def library_class(module: str, name: str) -> type | None:
    """Return the class of that name, if the judge has already imported it."""
    if module == "__main__" or module.partition(".")[0] in _STEER_TESTS:
        return None
    imported = sys.modules.get(module)
    found = vars(imported).get(name) if type(imported) is types.ModuleType else None
    found = found or (_UNNAMED.get(name) if module == "builtins" else None)
    return found if issubclass(type(found), type) else None


def _name(lineage: Lineage) -> str:
    name = lineage[0][1][:60] if lineage else ""
    return name if name.isidentifier() and not keyword.iskeyword(name) else "object"
