"""The order of one student's attempts, and the doubts that it leaves."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from datetime import UTC, datetime

from msgspec.structs import replace

from grader.gradebook.attempts import Attempt
from grader.policy.lateness import anchored
from grader.records.lateness import Terms
from grader.records.submission import Sender

WHICH_IS_ACTIVE = (
    "Gradescope's exports differ on which submission is active, and do not show which is newer."
)
CHANGED_IN_PLACE = (
    "These files changed since they were first graded, and now replace an attempt that came "
    "after them. Nothing shows whether the student sent the change."
)
PERHAPS_REPLACED = (
    "An earlier attempt's files came again in another download, with no time. If that download is "
    "the newer, grade the student's entry in it by itself."
)
PERHAPS_OLDER = (
    "This came from the LMS with no time, and is taken as newer than the work sent to the portal, "
    "and as late. `grader pull` fetches the times."
)
PERHAPS_LEFT = "Another export from Gradescope lists this group's submission without this student."
PERHAPS_A_PART = "This attempt leaves out work that earned points in another. It may be a part."
PERHAPS_ON_TIME = "An attempt came without a time, so it is unclear which is the last one on time."
ADDED_DOES_NOT_COUNT = "A file was graded by hand after this attempt, and does not count."
PERHAPS_A_REPAIR = "It counts as the repair of an unreadable attempt, but may be a later one."

_NEVER = datetime.min.replace(tzinfo=UTC)


def without_withdrawn(attempts: list[Attempt]) -> list[Attempt]:
    """Leave out what a student withdrew in Gradescope, by making an earlier submission active."""
    exported = [
        (each, sent)
        for each in attempts
        if each.sender.lms.get("lms") == "gradescope" and (sent := each.sender.submitted_at)
    ]
    if len(exported) < 2:
        return attempts

    def recency(pair: tuple[Attempt, datetime]) -> tuple[float, float]:
        # A new submission is active at once, so of two that are level, the earlier was chosen last.
        attempt, sent = pair
        return (attempt.sender.active_at or sent).timestamp(), -sent.timestamp()

    active, time = max(exported, key=recency)
    withdrawn = [each for each, sent in exported if sent.timestamp() > time.timestamp()]
    rivals = withdrawn + [each for each, sent in exported if each.id > active.id and sent != time]
    is_unsure = any(each.sender.active_at == active.sender.active_at for each in rivals)
    standing = [each for each in attempts if each not in withdrawn]
    return [each.flagged(WHICH_IS_ACTIVE) for each in standing] if is_unsure else standing


def with_leavers_flagged(sent: Mapping[str, list[Attempt]]) -> Mapping[str, list[Attempt]]:
    """Flag a group's submission in Gradescope where a later export lists fewer who share it."""
    shared = [e.sender.lms for own in sent.values() for e in own if "submitters" in e.sender.lms]
    if not shared:
        return sent
    listings = defaultdict(set)
    for each in shared:
        listings[each.get("group")].add(each["submitters"])

    def checked(attempt: Attempt) -> Attempt:
        lms = attempt.sender.lms
        lists = listings[lms["group"]] if "submitters" in lms and "group" in lms else ()
        is_left_out = any(lms["email"] not in each.split() for each in lists)
        return attempt.flagged(PERHAPS_LEFT) if is_left_out and len(lists) > 1 else attempt

    return {student: [*map(checked, own)] for student, own in sent.items()}


def with_changes_flagged(attempts: list[Attempt]) -> list[Attempt]:
    """Flag the doubts that a copy of an old download leaves, whether it was changed or not."""
    attempts = [e.flagged(PERHAPS_REPLACED) if e.perhaps_replaced else e for e in attempts]
    flagged = attempts[:2]
    for number, attempt in enumerate(attempts[2:], 2):
        *earlier, last = attempts[:number]
        works = {each.work for each in earlier if each.is_same_delivery(attempt)}
        is_change = works and attempt.work not in works and not last.is_same_delivery(attempt)
        flagged.append(attempt.flagged(CHANGED_IN_PLACE) if is_change else attempt)
    return flagged


def with_parts_flagged(attempts: list[Attempt]) -> list[Attempt]:
    """Flag one that lacks an answer which earned points before it, or that has none at all."""
    outcomes = [each.brief.outcomes if each.brief else [] for each in attempts]
    has_credit = any(each.credit for own in outcomes for each in own)
    flagged, earned = [], set[str]()
    for attempt, own in zip(attempts, outcomes, strict=True):
        is_empty = {each.status for each in own} - {"manual"} == {"missing"}
        lacks_one = any(each.status == "missing" and each.name in earned for each in own)
        is_part = lacks_one or (is_empty and has_credit)
        flagged.append(attempt.flagged(PERHAPS_A_PART) if is_part else attempt)
        earned.update(each.name for each in own if each.credit)
    return flagged


def with_downloads_flagged(attempts: list[Attempt]) -> list[Attempt]:
    """Flag one from a download without times that was graded after an upload to the portal."""
    flagged, has_upload = [], False
    for attempt in attempts:
        has_upload |= attempt.is_from_portal
        is_unsure = has_upload and attempt.sender.lms and not attempt.sender.submitted_at
        flagged.append(attempt.flagged(PERHAPS_OLDER) if is_unsure else attempt)
    return flagged


def by_time(attempts: list[Attempt], terms: Terms) -> list[Attempt]:
    """An attempt without a time follows all that arrived before it."""
    newest, order = _NEVER, {}
    for attempt in attempts:
        sent = attempt.sender.submitted_at
        order[attempt.id] = anchored(sent, terms) if sent else newest
        newest = max(newest, order[attempt.id])
    return sorted(attempts, key=lambda attempt: order[attempt.id])


def first_or_its_repair(attempts: list[Attempt]) -> tuple[list[Attempt], int]:
    """Return the history under `counts: first`, and the index of the attempt that counts."""
    attempts, index = _with_repair(attempts, 0)
    if not index and any(_is_from_staff(each, attempts[0]) for each in attempts[1:]):
        attempts = [attempts[0].flagged(ADDED_DOES_NOT_COUNT), *attempts[1:]]
    return attempts, index


def latest_on_time(
    attempts: list[Attempt], is_late: Callable[[Sender], bool], *, has_extra_time: bool
) -> tuple[list[Attempt], int]:
    """As above, under `counts: latest_on_time`. An LMS knows nothing of our extra time."""
    untimed = [each for each in attempts if not each.sender.submitted_at]
    is_marked = any(each.sender.marked_late for each in untimed)
    # Moodle's download does not even say what is late.
    is_silent = sum(e.sender.lms.get("lms") == "moodle" and not e.is_added for e in untimed) > 1
    if is_silent or (is_marked and has_extra_time):
        attempts = [each.flagged(PERHAPS_ON_TIME) for each in attempts]
    on_time = [index for index, each in enumerate(attempts) if not is_late(each.sender)]
    return _with_repair(attempts, on_time[-1] if on_time else len(attempts) - 1)


def _with_repair(attempts: list[Attempt], index: int) -> tuple[list[Attempt], int]:
    """If the attempt that counts is unreadable, a repair of it counts, and is just as late."""
    broken, before, later = attempts[index], attempts[: index + 1], attempts[index + 1 :]
    repairs = [each for each in later if each.is_added or each.is_same_upload(broken)]
    if not (broken.unreadable and repairs):
        return attempts, index
    repair = next((each for each in repairs if not each.unreadable), repairs[-1])
    later.remove(repair)
    if not _is_from_staff(repair, broken):
        repair = repair.flagged(PERHAPS_A_REPAIR)
    return [*before, replace(repair, sender=broken.sender), *later], index + 1


def _is_from_staff(later: Attempt, attempt: Attempt) -> bool:
    """Say whether `later` would have a time or a number of its own if the student had sent it."""
    if later.is_added:
        return not attempt.is_added
    return later.is_same_upload(attempt) and bool(later.sender.submitted_at or later.upload)
