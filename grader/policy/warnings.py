"""Lines for staff about settings and marks that have no effect, and so may be mistakes."""

from collections.abc import Iterator

from grader.policy.decisions import Decisions
from grader.policy.people import People
from grader.records.lateness import Lateness
from grader.records.outline import Outline
from grader.sentences import first_few


def stranded_items(outline: Outline, decisions: Decisions) -> Iterator[str]:
    """Name each exercise or question that has marks, but is gone."""
    name, marked = outline.name, {each.subject.item for each in decisions.standing()}
    for item in sorted(marked - {"", *outline.fingerprints(), *outline.dropped}):
        yield (
            f'{name} no longer has "{item}", so TAs\' marks on it do not count. If you renamed it, '
            f"carry them over with `grader rename {item} NEW_NAME -a {name}`."
        )


def unlinked_ids(name: str, people: People, earlier: str, theirs: People) -> Iterator[str]:
    """Say so if nobody is known in the `earlier` assignment, on which slip days were spent."""
    senders = [people.enrolled(each).student for each in people.attempts]
    if theirs.students and senders and not any(each in theirs for each in senders):
        yield (
            f"No id in {name} is also in {earlier}, so slip days that were spent there do not "
            "count here. Give each student's ids in the roster."
        )


def missing_times(name: str, people: People, rules: Lateness) -> Iterator[str]:
    newest = [attempts[-1].sender for attempts in people.attempts.values()]
    if rules.penalty and (untimed := sum(not each.submitted_at for each in newest)):
        yield untimed_work(f"{untimed} of {len(newest)} students in {name}")
    added = [
        s for s, own in people.attempts.items() if own[-1].is_added and own[-1].sender.submitted_at
    ]
    if rules.penalty and added:
        yield (
            f"In {name}, the last file of {first_few(added, 5)} came without a time, and is as "
            "late as the attempt before it. If it was sent later, override the score in review."
        )


def idle_lateness(name: str, people: People, rules: Lateness) -> Iterator[str]:
    """Name each extension and excusal that cannot be applied."""
    for student, due in rules.terms.extensions.items():
        if rules.terms.deadline and due < rules.terms.deadline:
            yield f'The extension of "{student}" in {name} ends before the deadline.'
    for student in [*rules.extensions, *rules.excused]:
        if student not in people:
            yield (
                f'The lateness of {name} names "{student}", who has not submitted and is on no '
                "roster."
            )


def untimed_work(whom: str) -> str:
    return (
        f"No late penalty can be worked out for {whom}, whose work came without a time. "
        "`grader pull` fetches times from Canvas and Moodle."
    )
