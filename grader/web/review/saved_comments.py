"""The comments that TAs have given on an item, each with a key that never changes."""

from collections import Counter
from collections.abc import Iterable
from itertools import zip_longest
from string import ascii_lowercase

from grader.gradebook.edits import Edit, Mark
from grader.policy.decisions import Decisions

KEYS = "123456789" + ascii_lowercase


def saved_comments(decisions: Decisions, item: str) -> list[tuple[str | None, str]]:
    """Return (key, comment) for those in use. Keys are given out in the order of first use.

    Once the keys have run out, a comment is offered without one if it was given twice.
    """
    uses = Counter(_comments(decisions.standing(), item))
    ever_given = dict.fromkeys(_comments(decisions.log, item))
    keyed = zip_longest(KEYS[: len(ever_given)], ever_given)
    return [(key, comment) for key, comment in keyed if uses[comment] >= (1 if key else 2)]


def _comments(edits: Iterable[Edit], item: str) -> list[str]:
    marks = (edit.decision for edit in edits if edit.subject.item == item)
    return [mark.comment for mark in marks if isinstance(mark, Mark) and mark.comment]
