"""Where a function, class, method or variable is, in terms that hold for a student's code too."""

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

    def imports(self) -> list[str]:
        """Return the statements that pasted code needs before it can use `path`."""
        return [f"from {self.module} import {self.top}"] if self.module else []

    def within(self, module: object) -> Any:
        return reduce(getattr, filter(None, self.path.split(".")), module)
