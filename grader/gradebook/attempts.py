"""An attempt as the gradebook remembers it."""

from msgspec import Struct
from msgspec.structs import replace

from grader.records.result import Outcome, Result
from grader.records.submission import Sender


class Brief(Struct, frozen=True, array_like=True, gc=False):
    """As much of a result as a grade needs."""

    outcomes: list[Outcome]
    flags: list[str]
    fault: str | None
    # By item, what earlier gradings of this work saw, oldest first. Marks made then still hold.
    former_behaviours: dict[str, list[str]]
    # By item and former behaviour, the id of the last edit made before the work left that group.
    left_at: dict[str, dict[str, int]] = {}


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


def brief_of(result: Result, before: Brief | None, last_edit: int) -> Brief:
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
        )
        for each in result.outcomes
    ]
    former = dict(before.former_behaviours) if before else {}
    left_at = dict(before.left_at) if before else {}
    now = {each.name: each.behaviour for each in outcomes}
    for old in before.outcomes if before else ():
        if old.behaviour and old.behaviour != now.get(old.name):
            others = [each for each in former.get(old.name, []) if each != old.behaviour]
            former[old.name] = [*others, old.behaviour]
            left_at[old.name] = left_at.get(old.name, {}) | {old.behaviour: last_edit}
    return Brief(outcomes, result.flags, result.fault, former, left_at)


def seen_before(new: Attempt, earlier: list[Attempt], *, is_alone: bool) -> Attempt | None:
    """Return the earlier attempt that `new` only repeats, with whatever `new` adds to it."""
    time = new.sender.submitted_at
    if time:
        # An untimed copy that stayed beside the timed one could count, and would never be late.
        same_time = [each for each in earlier if each.sender.submitted_at == time]
        candidates = [*same_time[::-1], *(e for e in earlier[::-1] if not e.sender.submitted_at)]
    elif is_alone or (earlier and earlier[-1].origin == new.origin):
        candidates = earlier[-1:]  # Earlier content is being put back on purpose.
    else:
        candidates = earlier[::-1]  # An old download, wherever it now lies, undoes no late file.
    for old in candidates:
        if old.work == new.work:
            sender = replace(
                new.sender,
                name=new.sender.name or old.sender.name,
                submitted_at=time or old.sender.submitted_at,
                lms=old.sender.lms | new.sender.lms,
                extended_to=(new if time else old).sender.extended_to,
            )
            return replace(old, sender=sender, origin=new.origin)
    return None
