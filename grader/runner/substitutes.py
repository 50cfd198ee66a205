"""Having the judge answer for a student's wrong function, however their code reaches it."""

import contextlib
import gc
import inspect
from collections.abc import Callable, Collection, Iterator
from importlib import import_module
from numbers import Number
from types import CodeType, FunctionType, SimpleNamespace, new_class
from typing import Any

from grader.runner.protocol import ClassOutline, Load
from grader.values.address import Address
from grader.values.calls import content_of

CallJudge = Callable[[str, tuple[Any, ...], dict[str, Any]], Any]
_COPIED = Number, str, tuple  # Any other argument comes back from the reference as itself.


class JudgeFunction:
    """A callable of the judge's, as a student's code meets it."""

    def __init__(self, call_judge: CallJudge, key: str, name: str) -> None:
        self._call_judge, self._key = call_judge, key
        self._replaced: object = None
        self._signature: inspect.Signature | None = None
        self.__name__ = self.__qualname__ = name

    def imitate(self, own: Callable[..., Any]) -> None:
        """Take calls as the student's own function would, whatever they named its parameters."""
        self._replaced = own
        with contextlib.suppress(TypeError, ValueError):
            self._signature = inspect.signature(own)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        given = [*args, *kwargs.values()]
        if self._signature:
            with contextlib.suppress(TypeError):  # Then the reference refuses the call too.
                args, kwargs = _without_defaults(self._signature.bind(*args, **kwargs))
        result = self._call_judge(self._key, args, kwargs)
        if self.__name__ == "__init__" and given:
            _restore_identities(*given)
        return result

    def __getattr__(self, name: str) -> Any:
        """Such as the `cache_clear` that a decorator gave the student's own."""
        if name.startswith("_"):
            raise AttributeError(name)
        if self._replaced is None:
            raise AttributeError(
                f"this argument can only be called, so it has no `{name}`. A course that passes "
                'a whole model makes it in a Script, as in script.apply("torch.nn.Linear", 3, 2)'
            )
        return getattr(self._replaced, name)

    def __deepcopy__(self, memo: object) -> "JudgeFunction":
        return self


class Substitutes:
    """Changes function objects in place, so registries, defaults, closures and aliases follow."""

    def __init__(
        self, functions: dict[Address, JudgeFunction], request: Load, files: Collection[str]
    ) -> None:
        self._functions, self._student_files = functions, files
        self._wanted = {at.method or at.path for at in map(request.address, request.functions)}
        self._classes = {request.address(name): each for name, each in request.classes.items()}

    def install(self, module: str, namespace: dict[str, Any]) -> None:
        """Make sure that each name is substituted, even if the student has not defined it."""
        for address, substitute in self._within(module):
            if address.method:
                self._replace_method(address, namespace, substitute)
            elif not _forwards_to(namespace.get(address.path), substitute):
                namespace[address.path] = substitute

    def replace(
        self, module: str, namespace: dict[str, Any], names: set[str], code: CodeType | None
    ) -> None:
        """Substitute what a statement, compiled to `code`, has just bound to these names."""
        for address, substitute in self._within(module):
            if (name := address.top) not in names:
                continue
            if address.method:
                self._replace_method(address, namespace, substitute)
                continue
            own = namespace.get(name)
            if not callable(own) or own is substitute or _forwards_to(own, substitute):
                continue
            substitute.imitate(own)
            # A decorator may have stored the function that it was given, and returned another.
            for function in [own, *_undecorated(name, code)]:
                if self._is_own_function(function, name):
                    _forward(function, substitute)
            if not _forwards_to(own, substitute):
                namespace[name] = substitute

    def _within(self, module: str) -> list[tuple[Address, JudgeFunction]]:
        return [pair for pair in self._functions.items() if pair[0].module == module]

    def _replace_method(
        self, address: Address, namespace: dict[str, Any], substitute: JudgeFunction
    ) -> None:
        name, outline = address.method or "", self._classes.get(address.subject)
        kind = outline and outline.methods.get(name)
        if outline and kind:
            with contextlib.suppress(AttributeError, ImportError, TypeError):  # A base is missing.
                _provide_class(address.top, outline, namespace)
        # The class may be missing, or be a library's that cannot be changed.
        with contextlib.suppress(AttributeError, TypeError):
            owner = address.subject.within(SimpleNamespace(**namespace))
            own = vars(owner).get(name)
            if isinstance(own, property):
                setattr(owner, name, own.getter(substitute))
            elif kind == "property":
                setattr(owner, name, property(substitute))
            elif kind == "static" or isinstance(own, staticmethod | classmethod):
                if getattr(own, "__func__", None) is not substitute:
                    if own is not None:
                        substitute.imitate(getattr(owner, name))
                    setattr(owner, name, staticmethod(substitute))
            elif not _forwards_to(own, substitute):
                if isinstance(own, FunctionType) and self._is_own_function(own, name):
                    substitute.imitate(own)
                else:
                    own = lambda *args, **kwargs: None  # noqa: E731 - its code is replaced
                    setattr(owner, name, own)
                _forward(own, substitute)

    def _is_own_function(self, value: object, name: str) -> bool:
        """After `precision = recall`, the function must stay as it is for `recall`."""
        return (
            isinstance(value, FunctionType)
            and value.__code__.co_filename in self._student_files
            and (value.__name__ == name or value.__name__ not in self._wanted)
        )


def _provide_class(name: str, outline: ClassOutline, namespace: dict[str, Any]) -> None:
    """Make sure that there is such a class, with the bases that the reference's has."""
    module, own = SimpleNamespace(**namespace), namespace.get(name)
    bases = [at.within(import_module(at.module) if at.module else module) for at in outline.bases]
    if isinstance(own, type):
        bases = [own, *(base for base in bases if not issubclass(own, base))]
    if bases != [own]:
        namespace[name] = new_class(name, tuple(bases))
        namespace[name].__module__ = namespace.get("__name__")


def _undecorated(name: str, statement: CodeType | None) -> Iterator[Any]:
    for constant in statement.co_consts if statement else ():
        if isinstance(constant, CodeType) and constant.co_name == name:
            yield from gc.get_referrers(constant)


def _forward(function: Any, substitute: JudgeFunction) -> None:
    # New code must have as many free variables as the function's closure has cells.
    cells = [f"cell{number}" for number in range(len(function.__closure__ or ()))]
    source = (
        f"lambda {', '.join(cells)}: lambda *args, _substitute, **kwargs: "
        f"(_substitute(*args, **kwargs), {', '.join(cells)})[0]"
    )
    function.__signature__ = inspect.signature(function)
    function.__name__ = substitute.__name__  # A lambda or a wrapper has lost it.
    function.__code__ = eval(source)(*cells).__code__
    function.__defaults__, function.__kwdefaults__ = None, {"_substitute": substitute}


def _forwards_to(value: object, substitute: JudgeFunction) -> bool:
    defaults = isinstance(value, FunctionType) and value.__kwdefaults__
    return bool(defaults and defaults.get("_substitute") is substitute)


def _restore_identities(made: object, *arguments: object) -> None:
    """scikit-learn refuses an estimator that holds only an equal copy of what it was given."""
    given = {content_of(each): each for each in arguments if isinstance(each, _COPIED)}
    attributes = getattr(made, "__dict__", {})
    for name, value in attributes.items():
        if isinstance(value, _COPIED):
            attributes[name] = given.get(content_of(value), value)


def _without_defaults(call: inspect.BoundArguments) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """Drop a `base=2` that the student added to the signature, and passes as it stands."""
    for name, value in reversed(list(call.arguments.items())):
        default = call.signature.parameters[name].default
        if not (isinstance(value, str | int | float | None) and value == default):
            break
        del call.arguments[name]
    return call.args, call.kwargs
