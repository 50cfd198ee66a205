"""An attempt as the gradebook remembers it."""

from msgspec import Struct
from msgspec.structs import replace

from grader.records.result import Outcome, Result
from grader.records.submission import Sender

PORTAL = "portal/"  # The origin of an upload starts so. That of a file is an absolute path.


class Brief(Struct, frozen=True, array_like=True, gc=False):
    """As much of a result as a grade needs."""

    outcomes: list[Outcome]
    flags: list[str]
    fault: str | None
    # By item, what earlier gradings of this work saw, oldest first. Marks made then still hold.
    former_behaviours: dict[str, list[str]]
    # By item and former behaviour, the id of the last edit made before the work left that group.
    left_at: dict[str, dict[str, int]] = {}
    # By item, the behaviour before the last regrade, where a TA would see no difference.
    same_as: dict[str, str] = {}


class Attempt(Struct, frozen=True, gc=False):
    id: int  # Rises in the order of arrival.
    sender: Sender
    origin: str
    work: str
    unreadable: str | None = None
    flags: list[str] = []  # From intake.
    brief: Brief | None = None
    current: bool = False
    isolation: str | None = None
    perhaps_replaced: bool = False  # The work of an earlier attempt came again after it.
    arrived: float | None = None  # When it was first seen in its place, in seconds since 1970.
    is_added: bool = False  # It came with no time and from no LMS, as a repaired file does.

    @property
    def upload(self) -> int:
        """Canvas's number for the uploaded file, which rises with time, or else 0."""
        return int(self.sender.lms.get("attachment", 0))

    @property
    def is_from_portal(self) -> bool:
        return self.origin.startswith(PORTAL)

    def is_same_upload(self, other: "Attempt") -> bool:
        """Say whether no time or number tells the two apart."""
        return (self.sender.submitted_at, self.upload) == (other.sender.submitted_at, other.upload)

    def is_same_delivery(self, other: "Attempt") -> bool:
        """Say whether they also lay in the same place."""
        return bool(self.origin) and self.origin == other.origin and self.is_same_upload(other)

    def flagged(self, *flags: str) -> "Attempt":
        return replace(self, flags=[*self.flags, *flags])

    def group(self, outcome: Outcome) -> str:
        """Return the key that students share when one mark on this item fits them all."""
        return outcome.behaviour or self.work

    def groups(self, outcome: Outcome) -> list[str]:
        """Return that key, then those that it had before regrades, newest first."""
        former = self.brief.former_behaviours.get(outcome.name, []) if self.brief else []
        return [self.group(outcome), *reversed(former)]

    def left_at(self, outcome: Outcome) -> dict[str, int]:
        """Return, for each group that a regrade took it out of, the last edit made until then."""
        left = self.brief.left_at.get(outcome.name, {}) if self.brief else {}
        return {key: edit for key, edit in left.items() if key != outcome.behaviour}


def brief_of(result: Result, before: Brief | None, last: Result | None, last_edit: int) -> Brief:
    """`before` and `last` are the work's previous result, in brief and in full."""
    outcomes = [
        Outcome(
            name=each.name,
            status=each.status,
            credit=each.credit,
            message=each.message,
            mistake=each.mistake,
            hint=each.hint,
            behaviour=each.behaviour,
            blank=each.blank,
            flags=each.flags,
            figures=each.figures,
        )
        for each in result.outcomes
    ]
    if before is None:
        return Brief(outcomes, result.flags, result.fault, {})
    former, left_at = dict(before.former_behaviours), dict(before.left_at)
    now = {each.name: each.behaviour for each in outcomes}
    for old in before.outcomes:
        if old.behaviour and old.behaviour != now.get(old.name):
            others = [each for each in former.get(old.name, []) if each != old.behaviour]
            former[old.name] = [*others, old.behaviour]
            left_at[old.name] = left_at.get(old.name, {}) | {old.behaviour: last_edit}
    same_as = _same_as(result, before, last) if last else {}
    return Brief(outcomes, result.flags, result.fault, former, left_at, same_as)


def _same_as(result: Result, before: Brief, last: Result) -> dict[str, str]:
    """Return the former group of each item that looks to a TA just as it did there."""
    now, same_as = {each.name: each for each in result.outcomes}, {}
    for old in last.outcomes:
        if (new := now.get(old.name)) and _as_marked(new) == _as_marked(old):
            key = before.same_as.get(old.name) if new.behaviour == old.behaviour else old.behaviour
            if key:
                same_as[old.name] = key
    return same_as


def _as_marked(outcome: Outcome) -> object:
    """Return what a mark rests on, besides the work itself."""
    return outcome.credit, outcome.answer, outcome.images
