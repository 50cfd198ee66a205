"""What the judge makes of a piece of work. It holds no points, so they can change at no cost."""

from typing import Literal

from msgspec import Struct

Isolation = Literal["landlock", "private root", "none"]
Status = Literal["passed", "failed", "error", "timeout", "missing", "manual"]


class Excerpt(Struct, frozen=True):
    """Lines of the student's code."""

    place: str  # "knn.py" or "cell 4".
    first_line: int
    source: str


class Pointer(Struct, frozen=True):
    """A line of the student's to look at. It never holds the fix."""

    place: str
    line: int
    source: str
    reason: str


class GroupResult(Struct, frozen=True, array_like=True):
    title: str
    passed: bool


class Picture(Struct, frozen=True):
    svg: str  # It may hold a student's text: show it only through <img>.
    alt: str


class FailedCall(Struct, frozen=True, omit_defaults=True):
    call: str  # Python that can be pasted.
    got: str  # A value, or a line on what happened instead.
    expected: str
    difference: str = ""
    traceback: str = ""  # The student's own frames only.
    printed: str = ""
    picture: Picture | None = None
    endless_loop: Pointer | None = None


class StaffOnly(Struct, frozen=True, omit_defaults=True):
    """What came from a runner that saw scored inputs. It must never reach a student."""

    failures: dict[str, FailedCall] = {}  # The first failed scored case, by group title.
    output: str = ""
    diff: str = ""  # Of a repair that passes every case.
    repaired: str | None = None  # The whole text with that repair, for a module in one file.


class Figures(Struct, frozen=True):
    """A metric's values. The private one decides the credit, and is secret until release."""

    public: float | None  # None where the metric gives one figure only.
    private: float | None  # None only in a student's copy.


class Outcome(Struct, frozen=True, omit_defaults=True):
    """How one exercise or question went. Any text in it may be the student's own."""

    name: str
    status: Status
    credit: float = 0.0  # From 0 to 1.
    message: str = ""
    mistake: str | None = None
    hint: str | None = None  # Names the misconception; set together with `mistake`.
    groups: list[GroupResult] = []  # Left out where all passed.
    counterexample: FailedCall | None = None
    affects: list[str] = []  # Later questions that fail too, and use a name that this one tests.
    forgiven: list[str] = []  # Earlier exercises that the reference answered for this one.
    code: Excerpt | None = None  # Given where points were lost.
    answer: str | None = None  # A typed-in, concept or written answer.
    images: list[bytes] = []  # PNG or JPEG plots for a TA.
    unloaded: bool = False  # It is written, but a misspelt name or an error kept it from loading.
    blank: bool = False  # The work holds nothing that could be this written answer or plot.
    withheld: list[str] = []  # Explanations, shown once the answers are released.
    behaviour: str | None = None  # Equal for students who were wrong, or wrote, in the same way.
    flags: list[str] = []  # For staff: why a person should look.
    staff: StaffOnly | None = None
    figures: Figures | None = None
    pointers: list[Pointer] = []  # The lines that a repair changes. None is shown unchecked.


# Among a result's fingerprints, this names the record of any files that the others do not cover.
OTHER_READS = "other files"
OTHER_LIBRARIES = "other libraries"  # Another such key, for those that only this work imports.


class Result(Struct, frozen=True, omit_defaults=True):
    outcomes: list[Outcome]  # Empty for unreadable work, and after a fault.
    fingerprints: dict[str, str]  # Those of the items that it was graded against, by name.
    isolation: Isolation
    notes: list[str] = []  # For the student: what was skipped while loading, and why.
    flags: list[str] = []  # For staff: why a person should look.
    missing_libraries: list[str] = []  # Not installed here, and points were lost.
    fault: str | None = None  # Ours or the instructor's. There is no score, and it is tried again.
    load_output: str = ""  # What the top-level statements printed.
    grading_version: int = 0
    feedback: str = ""  # The fingerprint of the wording that its feedback has.
