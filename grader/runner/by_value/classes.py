"""Which class an object has on the other side of a call."""

import contextlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache
from importlib import import_module
from types import FunctionType
from typing import Any

from grader.runner.loading.homes import Homes
from grader.runner.protocol import PLUMBING, Load
from grader.values.address import Address

# A class and its ancestors. Each has a module, a path, and members that say if they are methods.
Lineage = tuple[tuple[str, str, tuple[tuple[str, bool], ...]], ...]
# Calls a method of an object's class on the other side, or reads a member if given no arguments.
Borrow = Callable[[Any, str, tuple[Any, ...] | None, dict[str, Any]], Any]

# A student chooses the objects that the reference gets. Those of these classes only hold data.
_CONTAINERS = {
    "builtins": ("object", "list", "dict", "set", "tuple", "int", "float"),
    "collections": ("Counter", "OrderedDict", "defaultdict", "deque"),
    "types": ("SimpleNamespace",),
}
_TORCH_PARTS = (
    *("torch.nn.modules.", "torch.optim."),
    *(f"torch.utils.data.{each}." for each in ("dataset", "dataloader", "sampler")),
)
_UNSHARED = "<unshared>"  # The module of a class that only the student can run.


def is_plain(kind: type) -> bool:
    """Say whether this is a library's class whose objects cross as their state."""
    module = kind.__module__
    if module.startswith("sklearn."):
        return module == "sklearn.base" or hasattr(kind, "get_params")
    return kind.__name__ in _CONTAINERS.get(module, ()) or f"{module}.".startswith(_TORCH_PARTS)


def library_class(address: Address) -> type | None:
    if address.module in _CONTAINERS or f"{address.module}.".startswith(
        (*_TORCH_PARTS, "sklearn.")
    ):
        with contextlib.suppress(ImportError, AttributeError):
            kind = address.within(import_module(address.module))
            return kind if isinstance(kind, type) and is_plain(kind) else None
    return None


class SharedClasses(ABC):
    """The classes of one runner, as it names them and finds them in a call."""

    def __init__(self, request: Load, homes: Homes, is_own: Callable[[Any], bool]) -> None:
        """`is_own` tells whether a class or function was defined by the code in this runner."""
        self._request, self._homes, self.is_own = request, homes, is_own
        # Of the classes that stand in for the other side's.
        self._origins: dict[type, Lineage] = {}
        self.lineage: Callable[[Any], Lineage | None] = cache(self._lineage)
        self.find = cache(self._find)

    def _lineage(self, kind: type) -> Lineage | None:
        """Return None if objects of this class cannot cross as their state."""
        if kind in self._origins:
            return self._origins[kind]
        if not self.is_own(kind):
            return ((kind.__module__, kind.__qualname__, ()),) if is_plain(kind) else None
        makers = [each for each in kind.__mro__ if "__new__" in vars(each)]
        if not all(self.is_own(each) or is_plain(each) for each in makers):
            return None
        if issubclass(kind, int | float):
            return None
        return tuple(name for each in kind.__mro__ for name in self._names(each))

    def _names(self, kind: type) -> Lineage:
        if not self.is_own(kind):
            return ((kind.__module__, kind.__qualname__, ()),) * is_plain(kind)
        address = self._homes.address_of(kind)
        return ((*address, ()),) if address else ()

    @abstractmethod
    def _find(self, lineage: Lineage) -> type: ...

    @abstractmethod
    def remote(self, number: int) -> Any:
        """Return the object of the student's that could not be copied, or what stands for it."""

    def _derived(self, lineage: Lineage, bases: list[type], members: dict[str, Any]) -> type:
        made = type(bases[0].__name__, tuple(dict.fromkeys(bases)), members)
        self._origins[made] = lineage
        return made

    def _own_class(self, address: Address) -> type | None:
        modules = {
            each.removesuffix(".py").removesuffix("/__init__") for each in self._request.files
        }
        if address.module.replace(".", "/") in {"", *modules}:
            with contextlib.suppress(ImportError, AttributeError):
                kind = self._homes.find(address)
                if isinstance(kind, type) and self._homes.address_of(kind) == address:
                    return kind
        return None


class StudentsClasses(SharedClasses):
    def __init__(self, request: Load, homes: Homes, is_own: Callable[[Any], bool]) -> None:
        super().__init__(request, homes, is_own)
        self._unshared: list[type] = []
        self._kept: list[Any] = []
        # A student chooses the attributes of such a class, so only their own methods can use them.
        self._own_design = {
            request.address(name) for name in request.classes if name not in request.substitutes
        }.union(request.own_design)

    def keep(self, value: Any) -> int:
        self._kept.append(value)
        return len(self._kept) - 1

    def remote(self, number: int) -> Any:
        return self._kept[number]

    def _names(self, kind: type) -> Lineage:
        if not self.is_own(kind):
            return super()._names(kind)
        if kind not in self._unshared:
            self._unshared.append(kind)
        members = tuple(
            (name, isinstance(member, FunctionType))
            for name, member in vars(kind).items()
            if _can_be_borrowed(name) and (isinstance(member, FunctionType) or name[:2] != "__")
            if type(member).__name__ != "member_descriptor"  # A slot, which is an attribute.
        )
        unshared = _UNSHARED, str(self._unshared.index(kind)), members
        address = self._homes.address_of(kind)
        if address is None:
            return (unshared,)
        shared = (*address, members)
        return (unshared, shared) if address in self._own_design else (shared,)

    def _find(self, lineage: Lineage) -> type:
        module, path, _ = lineage[0]
        if module == _UNSHARED:
            return self._unshared[int(path)]
        addresses = [Address(module, path) for module, path, _ in lineage]
        found = [library_class(each) or self._own_class(each) for each in addresses]
        if found[0] and addresses[0] not in self._own_design:
            return found[0]
        # The reference made this object, so it goes back as one of the reference's class.
        return self._derived(lineage, list(filter(None, found)), {})


class ReferencesClasses(SharedClasses):
    """For calls to the exercise `name` that are made `during` another, if that is known."""

    def __init__(
        self,
        request: Load,
        homes: Homes,
        is_own: Callable[[Any], bool],
        name: str,
        during: str,
        borrow: Borrow,
    ) -> None:
        super().__init__(request, homes, is_own)
        self._borrow = borrow
        later = [during] if during else request.functions[request.functions.index(name) + 1 :]
        answering = getattr(homes.find(request.address(name).subject), "__mro__", ())
        # With an object of one of these, a student could have the reference do the exercise.
        self._withheld = [
            owner
            for each in later
            if (owner := homes.find(request.address(each).subject)) not in answering
        ]

    def remote(self, number: int) -> Any:
        return Remote(self._borrow, number)

    def _find(self, lineage: Lineage) -> type:
        """Members of a class that the reference lacks, or withholds, are run by the student."""
        bases: list[type] = []
        members: dict[str, Any] = {}
        for module, path, own_members in lineage:
            kind = library_class(Address(module, path)) or self._own_class(Address(module, path))
            if kind and not any(each in kind.__mro__ for each in self._withheld):
                if (module, path, own_members) == lineage[0]:
                    return kind
                bases.append(kind)
                continue
            for name, is_method in own_members:
                if _can_be_borrowed(name) and not any(name in vars(each) for each in bases):
                    make = _borrowed_method if is_method else _BorrowedValue
                    members.setdefault(name, make(self._borrow, name))
        return self._derived(lineage, bases or [object], members)


def _forwarded(method: str) -> Callable[..., Any]:
    return lambda self, /, *args, **kwargs: self._borrow(self, method, args, kwargs)


class Remote:
    """An object that stays in the student's runner, such as an open file or a fitted tree."""

    _borrow: Borrow
    _number: int

    def __init__(self, borrow: Borrow, number: int) -> None:
        vars(self).update(_borrow=borrow, _number=number)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self._borrow(self, name, None, {})

    def __deepcopy__(self, memo: object) -> Any:
        return self

    __call__, __setattr__, __len__ = map(_forwarded, ("__call__", "__setattr__", "__len__"))
    __iter__, __getitem__, __setitem__ = map(_forwarded, ("__iter__", "__getitem__", "__setitem__"))

    def __bool__(self) -> bool:
        return True


def _borrowed_method(borrow: Borrow, name: str) -> Callable[..., Any]:
    return lambda self, /, *args, **kwargs: borrow(self, name, args, kwargs)


class _BorrowedValue:
    """A property or a constant of a student's class. An object's own attribute comes before it."""

    def __init__(self, borrow: Borrow, name: str) -> None:
        self._borrow, self._name = borrow, name

    def __get__(self, owner: object, kind: type) -> Any:
        return self if owner is None else self._borrow(owner, self._name, None, {})


def _can_be_borrowed(name: str) -> bool:
    return name not in PLUMBING and name not in ("__init__", "_abc_impl")
