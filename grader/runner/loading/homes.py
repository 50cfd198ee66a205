"""The modules in which the assignment's names live: the graded file, or those of a project."""

from collections.abc import Callable
from typing import Any

from grader.runner.failure import Failure
from grader.runner.loading.definitions import Definitions
from grader.runner.loading.history import History
from grader.runner.loading.imports import PACKAGE, own_module
from grader.runner.loading.statements import Statement
from grader.runner.protocol import Definition, Load
from grader.runner.substitutes import Substitutes
from grader.values.address import Address

Namespace = dict[str, Any]


class Homes:
    def __init__(
        self,
        request: Load,
        main: Any,
        history: History,
        is_banned: Callable[[Any], bool],
        substitutes: Substitutes,
    ) -> None:
        self._request, self._main, self._substitutes = request, main, substitutes
        self._history, self._is_banned = history, is_banned
        self.names = sorted([*request.functions, *request.variables])
        self._wanted = {request.address(name).module for name in self.names}
        self._namespaces: dict[str, Namespace] = {}
        self._definitions: dict[str, Definitions] = {}
        self._open("", vars(main), "")

    @property
    def main(self) -> Definitions:
        return self._definitions[""]

    def modules(self) -> list[str]:
        """Return those to import, in the order of the exercises."""
        asked = [*self._request.functions, *self._request.variables]
        return [m for m in dict.fromkeys(self._request.address(n).module for n in asked) if m]

    def start(self, namespace: Namespace, file: str) -> None:
        """Take note of a module that is about to run."""
        module = str(namespace.get("__name__")).removeprefix(f"{PACKAGE}.")
        if module in self._wanted and self._home_of(namespace) is None:
            self._open(module, namespace, file)

    def substitute(self, statement: Statement, namespace: Namespace, names: set[str]) -> None:
        if not self._request.substitutes:
            return
        # The graded file may import its answers from any other, or from a copy of a module.
        module = self._home_of(namespace) or self._module_in(statement.file)
        self._substitutes.replace(module, namespace, names, statement.code)

    def record(self, statement: Statement, namespace: Namespace, banned: Callable[[], str]) -> None:
        if (module := self._home_of(namespace)) is not None:
            self._definitions[module].record(statement, banned())

    def unset(self, namespace: Namespace) -> list[str]:
        """Return the names that are asked of this module, and that no statement has set."""
        module = self._home_of(namespace)
        return [] if module is None else self._definitions[module].unset()

    def finish(self, namespace: Namespace) -> None:
        """Put in place the definitions that count, before another module takes them."""
        if (module := self._home_of(namespace)) is not None:
            self._definitions[module].settle()
            self._substitutes.install(module, namespace)

    def describe(self, name: str, encode: Callable[[Any], bytes | Failure]) -> Definition:
        address = self._request.address(name)
        if definitions := self._definitions.get(address.module):
            return definitions.describe(address, encode, self._request.untouched.get(name))
        package = address.module.partition(".")[0]
        lost = self._history.lost(package) or Failure("ImportError")
        cause = f"`{address.module}` could not be imported. {lost.cause}".strip()
        return Definition(False, problem=Failure(lost.kind, cause=cause, obstacle=lost.obstacle))

    def find(self, address: Address) -> Any:
        return address.within(own_module(address.module) if address.module else self._main)

    def address_of(self, kind: type) -> Address | None:
        """Return where a class is, if it is one of the student's or a provided one."""
        module = kind.__module__.removeprefix(f"{PACKAGE}.")
        if vars(self._main).get(kind.__qualname__) is kind and not self.modules():
            is_own = module in (self._main.__name__, "__main__") or module.startswith("reference.")
            return Address("", kind.__qualname__) if is_own else None
        is_own = self._file_of(module) is not None and "<" not in kind.__qualname__
        return Address(module, kind.__qualname__) if is_own else None

    def _open(self, module: str, namespace: Namespace, file: str) -> None:
        request = self._request

        def here(names: list[str]) -> set[str]:
            return {each.top for each in map(request.address, names) if each.module == module}

        self._namespaces[module] = namespace
        self._substitutes.install(module, namespace)
        self._definitions[module] = Definitions(
            here(request.functions),
            here(request.variables),
            namespace,
            file,
            self._history,
            self._is_banned,
        )

    def _home_of(self, namespace: Namespace) -> str | None:
        return next((name for name, known in self._namespaces.items() if known is namespace), None)

    def _module_in(self, file: str) -> str:
        return next((module for module in self._wanted if self._file_of(module) == file), "")

    def _file_of(self, module: str) -> str | None:
        stem = module.replace(".", "/")
        return next(
            (f for f in (f"{stem}/__init__.py", f"{stem}.py") if f in self._request.files), None
        )
