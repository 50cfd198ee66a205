"""How a runner tells the judge that code gave no value, and what may have been in its way."""

import builtins
from typing import Literal

from msgspec import Struct

# Kinds of failure that are no exception.
TIMEOUT = "out of time"
NO_TIME_LEFT = "not started"
CRASH = "crashed"
UNSENDABLE = "cannot be sent"
OVER_LIMIT = "over a limit"
# What code raises for an object that is not of the kind that it was written for.
OF_AN_UNUSABLE_OBJECT = "AttributeError", "TypeError", "RuntimeError"


class Obstacle(Struct, frozen=True, omit_defaults=True):
    """Something that may have stopped right code here, and not on the student's machine."""

    kind: Literal[
        "library",
        "import",
        "file",
        "encoding",
        "syntax",
        "refusal",
        "limit",
        "stand-in",
        "namesake",
        "name clash",
        "other version",
        "set again",
        "margin",
        "weights",
        "order",
        "network",
        "passed helper",
        "helper",
    ]
    subject: str = ""  # The library, module, file, limit or name.
    place: str = ""  # The top-level statement, if it happened while loading.


# Weights were loaded into layers in order, for want of their names. The judge tries other orders.
OTHER_NAMES = Obstacle("order")


class EndlessLoop(Struct, frozen=True):
    """A loop that was shown never to end, and the variables that keep it going."""

    file: str
    line: int
    source: str
    how: Literal["unchanged", "goes round", "moves away", "grows"]
    names: list[str]


class StuckAt(Struct, frozen=True):
    """The loop or the recursive call that code was in when it was stopped. It may have an end."""

    file: str
    line: int
    source: str
    what: Literal["loop", "call"]


class Failure(Struct, omit_defaults=True):
    """An exception, or what else kept a call from giving a value."""

    kind: str
    message: str = ""
    traceback: str = ""
    cause: str = ""  # For an undefined name, the earlier error behind it.
    about: str = ""  # The name that `cause` is a whole sentence about, if any.
    builtin: str = ""  # The nearest built-in class of the exception; empty if none was raised.
    obstacle: Obstacle | None = None
    endless: EndlessLoop | None = None  # With it, a time-out did not have to wait for the limit.
    stuck: StuckAt | None = None
    is_from_input: bool = False  # It was raised inside a `Function`.

    @property
    def library(self) -> str:
        """The missing library behind it, if any."""
        return self.obstacle.subject if self.obstacle and self.obstacle.kind == "library" else ""

    def as_exception(self) -> Exception:
        """Return an exception to raise on the other side, with none of this side's frames."""
        kind = getattr(builtins, self.builtin, None)
        if not (isinstance(kind, type) and issubclass(kind, Exception)):
            return RuntimeError(f"{self.kind}: {self.message}")
        try:
            return kind(self.message)
        except TypeError:  # It needs more than a message, as UnicodeDecodeError does.
            return ValueError(self.message)

    def as_instance_of(self, kind: type[Exception]) -> Exception:
        """Return an exception of that class, whatever arguments its `__init__` wants."""
        members = {
            "__init__": Exception.__init__,
            "__str__": lambda error: self.message,
            "__module__": "builtins",
        }
        try:
            subclass: type[Exception] = type(kind.__name__, (kind,), members)
            return subclass(self.message)
        except TypeError:
            return self.as_exception()


def builtin_class(error: BaseException) -> str:
    return next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins").__name__


def sendable(text: str) -> str:
    """Return `text` without the lone surrogates that msgpack cannot carry."""
    return text.encode(errors="replace").decode()
