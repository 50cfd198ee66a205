"""Moving TAs' marks along with a group to which a regrade only gave another key."""

from collections import defaultdict
from itertools import chain

from msgspec.structs import replace

from grader.gradebook.attempts import Attempt, Brief
from grader.gradebook.blobs import encode
from grader.gradebook.book import Gradebook
from grader.gradebook.edits import Mark

Group = tuple[str, str]  # An item's name, and a key.


def follow_groups(book: Gradebook, assignment: str) -> None:
    """Move marks to their groups' new keys. New cases or a new release change most keys."""
    log, run = book.edits(assignment), book.database.run
    if not log.last_id():
        return
    with book.database.transaction():
        attempts = list(chain.from_iterable(book.attempts(assignment).values()))
        edits = log.since(0)
        marked = {(e.subject.item, e.subject.target) for e in edits if e.subject.topic == "group"}
        moves = {
            (item, old): new
            for (item, old), new in _moved_whole(attempts).items()
            if (item, new) not in marked
        }
        for edit in edits:
            item, target, mark = edit.subject.item, edit.subject.target, edit.decision
            if edit.subject.topic == "group":
                target = moves.get((item, target), target)
            if isinstance(mark, Mark):
                mark = replace(mark, group=moves.get((item, mark.group), mark.group))
            if (target, mark) != (edit.subject.target, edit.decision):
                sql = "UPDATE edits SET target = ?, decision = ? WHERE id = ?"
                run(sql, target, encode(mark), edit.id)
        for work, brief in {each.work: each.brief for each in attempts}.items():
            if brief and (settled := _without(brief, moves)) != brief:
                book.save_brief(assignment, work, settled)
        if moves:
            book.touch(assignment)


def _moved_whole(attempts: list[Attempt]) -> dict[Group, str]:
    """Return the new key of each group that was neither divided, merged nor changed."""
    went_to: defaultdict[Group, set[str | None]] = defaultdict(set)
    came_from: defaultdict[Group, set[str]] = defaultdict(set)
    for attempt in attempts:
        if not (brief := attempt.brief):
            continue
        for outcome in (each for each in brief.outcomes if each.status != "passed"):
            item, keys = outcome.name, attempt.groups(outcome)
            came_from[item, keys[0]].update(keys[1:2])
            for key in keys:
                went_to[item, key].add(keys[0] if brief.same_as.get(item) == key else None)
    return {
        (item, old): new
        for (item, old), (new, *others) in went_to.items()
        if new and not others and came_from[item, new] == {old}
    }


def _without(brief: Brief, moves: dict[Group, str]) -> Brief:
    """Drop the old keys, so that a later group with one of them inherits no mark."""
    gone = {(item, key) for item, key in brief.same_as.items() if (item, key) in moves}
    return replace(
        brief,
        former_behaviours={
            item: [key for key in keys if (item, key) not in gone]
            for item, keys in brief.former_behaviours.items()
        },
        left_at={
            item: {key: edit for key, edit in left.items() if (item, key) not in gone}
            for item, left in brief.left_at.items()
        },
        same_as=dict(brief.same_as.items() - gone),
    )
