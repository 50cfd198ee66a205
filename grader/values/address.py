"""Where a function, class, method or variable is, in terms that hold for a student's code too."""

from collections.abc import Collection
from functools import reduce
from typing import Any, NamedTuple


class Address(NamedTuple):
    module: str  # Such as `tiny.layers`. It is empty for the one graded file.
    path: str  # Such as `relu`, or `Net.loss`. It is empty for the module itself.

    @property
    def top(self) -> str:
        """The name that the module itself has for it, or for its class."""
        return self.path.partition(".")[0]

    @property
    def method(self) -> str | None:
        return self.path.rpartition(".")[2] if "." in self.path else None

    @property
    def subject(self) -> "Address":
        """What cases are played on: for a method, its class."""
        return Address(self.module, self.path.rpartition(".")[0] or self.path)

    def within(self, module: object) -> Any:
        return reduce(getattr, filter(None, self.path.split(".")), module)


def imports_for(addresses: Collection[Address]) -> list[str]:
    """Return the statements that pasted code needs before it can use each `path`."""
    modules = sorted({each.module for each in addresses} - {""})
    names = {m: sorted({each.top for each in addresses if each.module == m}) for m in modules}
    return [f"from {module} import {', '.join(tops)}" for module, tops in names.items()]
