"""The messages between the judge and a runner. Those from a runner are untrusted input."""

import struct
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from grader.records.result import Excerpt, Isolation
from grader.rules.sightings import Focus
from grader.runner.failure import Failure, Obstacle
from grader.values.address import Address
from grader.values.calls import Call
from grader.values.containers import Containers
from grader.values.pytorch.draw_order import Order

LENGTH = struct.Struct("<Q")
_encoder = msgspec.msgpack.Encoder()


def frame(message: Struct) -> bytearray:
    """Return the message with its length in front."""
    buffer = bytearray(LENGTH.size)
    _encoder.encode_into(message, buffer, LENGTH.size)
    LENGTH.pack_into(buffer, 0, len(buffer) - LENGTH.size)
    return buffer


class _Message(Struct, tag=True, omit_defaults=True):
    pass


class Spawn(_Message):
    """To the fork server, with the new runner's end of its channel."""

    preload: list[str]


class Spawned(_Message):
    pid: int
    scratch: str
    isolation: Isolation
    provided_entries: int  # The links to provided data in its scratch folder, and their folders.
    is_pid_private: bool = False  # The judge's id for it then comes as the message's credentials.


class Retire(_Message):
    """To the fork server: end this runner, and remove its scratch folder."""

    pid: int
    report: bool = False


class Retired(_Message):
    exit_code: int | None  # Minus the signal that ended it; None if it was still alive.


class SetupFailed(_Message):
    """A runner could not be set up. It counts only before any student's code has run."""

    reason: str


class Ready(_Message):
    """A runner's first message: it is confined."""


MethodKind = Literal["plain", "static", "property"]


class ClassOutline(Struct, frozen=True):
    """What it takes to put the reference in the place of a class, even of one that is missing."""

    bases: list[Address]
    methods: dict[str, MethodKind]  # Those that the reference answers for.


class Starter(Struct, frozen=True):
    """A module as students are given it."""

    defined: list[str]  # Its public functions and classes.
    text: str


class Load(_Message):
    main: str
    cells: list[tuple[int, str]]  # The code cells, with their numbers.
    is_notebook: bool
    files: dict[str, bytes]
    functions: list[str]
    variables: list[str]
    banned: list[str]
    statement_seconds: float
    load_seconds: float
    output_limit: int
    variable_bytes: dict[str, int] = {}  # What each may take beyond `VARIABLE_BYTES`.
    provided: list[str] = []  # The data files that are already in the scratch folder.
    substitutes: list[str] = []  # Functions that the judge answers for.
    containers: dict[str, dict[str, Containers]] = {}  # For their answers, by name and method.
    lent: list[str] = []  # The student's functions that the reference calls in place of its own.
    classes: dict[str, ClassOutline] = {}  # For each exercise that is a class.
    own_design: list[Address] = []  # Classes whose methods are graded, and attributes are not.
    skip: dict[str, Failure] = {}  # Why not to run a statement again, by its place.
    definitions_only: bool = False
    plots: bool = False
    operands: bool = False  # Whether a traceback ends with the values in its last line.
    addresses: dict[str, Address] = {}  # Of each name that is not plainly in the graded file.
    untouched: dict[str, str] = {}  # The `essence` of each function as the template has it.
    starters: dict[str, Starter] = {}  # By module.
    given: list[str] = []  # The modules among `files` that are the course's.

    def seconds_for(self, place: str) -> float:
        """Drawing all the plots takes far longer than most statements may."""
        return max(self.statement_seconds, self.load_seconds * (place == PLOTS))

    def address(self, name: str) -> Address:
        """A name that is not listed may be written as `module:path`."""
        return self.addresses.get(name) or Address(*name.rpartition(":")[::2])


class RunOn(_Message):
    """Run more cells of a notebook. Like Jupyter, leave a cell at its first error."""

    cells: list[tuple[str, str]]  # With the place of each.
    before_each: str = ""  # Python, such as a seeding.
    plots: bool = False  # Of these cells alone.


class Running(_Message):
    """Sent before a top-level statement that might never end."""

    place: str


class Exhausted(_Message):
    """That statement ran out of memory, and may hold on to it: load again without it."""


VARIABLE_BYTES = 100_000
SUBSTITUTE = "reference:"  # Starts the key of a function that the judge answers for.
CALLER = "caller"  # The key with which the reference calls back the runner that it is answering.
PLOTS = "plots"  # The place that a runner announces while it draws them.
OBSERVER = "observer"  # The key of the judge's function that hears what an `Ask` observes.
GLOBAL = "global:"  # Starts the key of a name in the student's module. Alone, it is the module.
OPERATION = "operation:"  # Starts the key of a function in `runner/operations.py`.
# Python and the grader call these methods of their own accord, so no other runner answers for one.
PLUMBING = {
    *("__new__", "__del__", "__init_subclass__", "__repr__", "__eq__", "__hash__"),
    *("__getattr__", "__getattribute__", "__setattr__", "__delattr__"),
    *("__getstate__", "__setstate__"),
}


class LaterChange(Struct, frozen=True):
    """Code that changes a global after a function that uses it was defined."""

    subject: str
    place: str  # Empty where it is another exercise, which does so when it is graded.
    is_by_an_answer: bool  # It happens inside another exercise.


class Definition(Struct, omit_defaults=True):
    """What became of a name that the assignment asks for."""

    defined: bool
    value: bytes | None = None  # For a variable.
    code: Excerpt | None = None
    is_stub: bool = False
    is_literal: bool = False
    problem: Failure | None = None  # Why it is not defined.
    banned: str = ""  # The banned function that computed a variable.
    obstacles: list[Obstacle] = []  # Those met while loading that may bear on this name.
    later_changes: list[LaterChange] = []  # They are too usual to flag.
    skipped: list[str] = []  # The places of skipped statements that it may depend on.


class SkippedStatement(_Message):
    """A top-level statement that failed, was stopped, or was not started."""

    place: str
    source: str  # Its first line.
    reason: Failure


class NotRun(_Message):
    """A shell command, or a magic that has no stand-in."""

    place: str
    command: str


class PassedOver(_Message):
    """Another definition of a name that the assignment asks for."""

    place: str
    name: str
    graded: str  # The place of the one that counted.


class Restored(_Message):
    """A function's name that was reused for something else, and given back."""

    place: str
    name: str


class Redefined(_Message):
    """A helper that is set again after a graded function that uses it."""

    place: str
    name: str


class Redirected(_Message):
    """A path from the student's machine, for which a file of the same name was opened."""

    place: str
    path: str
    file: str


class Supplied(_Message):
    """A function or class of the starter code that the student's code no longer has."""

    name: str


Note = Supplied | Redefined | Redirected | SkippedStatement | NotRun | PassedOver | Restored


class Loaded(_Message):
    definitions: dict[str, Definition]
    notes: list[Note] = []  # Where loading departed from running the code as it stands.
    timed_out: list[str] = []  # The places of statements not to wait for again.
    output: str = ""
    plots: list[bytes] = []

    def definition(self, name: str) -> Definition:
        return self.definitions.get(name) or Definition(defined=False)

    @property
    def skipped(self) -> list[SkippedStatement]:
        return [note for note in self.notes if isinstance(note, SkippedStatement)]


class Ask(_Message):
    """Play cases on one function or class."""

    name: str
    cases: list[tuple[int, list[Call]]]  # With the seed of each.
    seconds: float | None = None  # None continues on the clock of the batch before.
    focus: Focus | None = None  # What to watch for, for the rules on how the code works.
    timed: bool = False  # Nothing is watched: `OBSERVER` is called around each call in focus.
    seeds_once: bool = False  # Whether the first case's seed serves them all.
    hand_over: bool = False  # Whether each answer is the `HandOver` of its case.
    order: Order | None = None  # If given, the cases are played `in_order`.


class Answer(Struct, array_like=True, gc=False):
    values: list[bytes]  # One for each checked call.
    failure: Failure | None = None
    printed: str = ""


class Answers(_Message):
    answers: list[Answer]  # They stop at a time-out.
    banned: str = ""  # A banned function that was called.
    obstacles: list[Obstacle] = []  # Besides those that a failure names.


class FunctionText(NamedTuple):
    """A function that has been loaded, and the text to run in its place."""

    file: str
    first_line: int
    name: str
    text: str


class TryEdits(_Message):
    """Play cases on each of many versions of the code."""

    name: str
    functions: list[FunctionText]
    edits: list[tuple[int, str]]  # Each gives one of the functions another text.
    cases: list[tuple[int, list[Call], int, int]]  # With the most steps, and bytes of answer.
    work: int  # Stop after this much.
    seconds_each: float
    seconds: float | None = None


class EditRun(Struct, array_like=True, gc=False):
    answers: list[list[bytes]]  # Empty where a case got none.
    lines: list[int]


class EditRuns(_Message):
    runs: list[EditRun]
    work: int


class Invoke(_Message):
    """Use the object behind a handle. Either side may send it, also while it awaits a reply."""

    key: str
    attribute: str | None = None  # The judge allows none on its own objects.
    arguments: bytes | None = None  # `(args, kwargs)`; None reads the attribute.
    seconds: float | None = None  # As for `Ask`.
    during: str = ""  # To the reference: the exercise whose code made this call.
    for_test: bool = False  # Keep every type as it is, and report what else the call did.
    tensors: bytes | None = None  # The `news` of `SharedTensors`, if tensors are shared.
    tracks_gradients: bool = True


class ObjectClass(Struct, frozen=True):
    """What a test may know of the class of an object that stays in the runner."""

    lineage: list[tuple[str, str]]  # The module and name of the class, and of each ancestor.
    methods: list[str] = []  # Those of `SPECIAL_METHODS` that it has.


class Effects(Struct, omit_defaults=True):
    """What a call did besides giving a value. Arguments are numbered, keywords last."""

    classes: dict[str, ObjectClass] = {}  # Of the objects in the reply, by their keys.
    exceptions: dict[str, ObjectClass] = {}  # For those that are themselves exception classes.
    raised: ObjectClass | None = None
    printed: str = ""
    changed: dict[str, bytes] = {}  # As in `values/in_place.py`.
    tensors: bytes | None = None  # As for `Invoke`.
    returned_argument: int | None = None
    has_rebound: bool = False  # A top-level name that was looked up now means something else.


class Returned(_Message):
    value: bytes | None
    failure: Failure | None = None
    banned: str = ""
    obstacles: list[Obstacle] = []
    effects: Effects | None = None


ToRunner = Load | RunOn | Ask | TryEdits | Invoke | Returned
FromRunner = (
    Ready | SetupFailed | Running | Exhausted | Loaded | Answers | EditRuns | Invoke | Returned
)
