"""Mistakes that can be read straight off the replies, such as a missing `return`."""

import re

from grader.feedback.causes.cause import ENOUGH_WRONG, Cause
from grader.feedback.causes.changed_answers import right_answer
from grader.feedback.evidence.evidence import Evidence
from grader.judge.trial import Reply
from grader.values.adapter import LabelledRows
from grader.values.plain import comparable, plain


def nothing_returned(evidence: Evidence) -> Cause | None:
    replies = evidence.replies
    if all(not reply.is_right and _is_nothing(reply) for reply in replies):
        if all(reply.printed for reply in replies[:ENOUGH_WRONG]):
            hint = "You print, but return nothing. Only what you `return` reaches the caller."
            return Cause("printed_instead_of_returned", hint)
        has_return = re.search(r"(?m)^\s*return \S", evidence.source)
        question = "Is what it returns ever set?" if has_return else "Is a `return` missing?"
        return Cause("no_return", f"Your code returns None. {question}")
    if all(_is_nothing(reply) and not reply.case.is_script for reply in evidence.wrong):
        hint = (
            "For some inputs your code returns None. Does a path end with no `return`, "
            "or return a variable that is still None?"
        )
        return Cause("no_return_on_some_paths", hint)
    return None


def incomplete_code(evidence: Evidence) -> Cause | None:
    """Recognise a blank, a name or a parameter that is missing, where it is all that goes wrong."""
    first = next((reply.failure for reply in evidence.failing), None)
    if not first or len({reply.failure and reply.failure.kind for reply in evidence.wrong}) > 1:
        return None
    if first.kind == "NotImplementedError":
        return Cause("unfinished", "The code reaches a blank that is not filled in yet.")
    if first.kind == "NameError" and not first.cause:
        hint = "The code uses a name that is not defined. Check its spelling and your imports."
        return Cause("undefined_name", hint)
    if first.kind == "TypeError" and " argument" in first.message and not first.traceback:
        hint = "Your parameters are not those in the handout. Keep the template's signature."
        return Cause("wrong_signature", hint)
    return None


def wrapped_answer(evidence: Evidence) -> Cause | None:
    wrong = evidence.wrong
    if len(wrong) < ENOUGH_WRONG or any(reply.failure or reply.case.is_script for reply in wrong):
        return None
    if all(_holds_the_answer(reply, range(1, 2)) for reply in wrong):
        hint = "The right answer is there, but inside a list or array. Return it by itself."
        return Cause("wrapped_answer", hint)
    # Only a tuple counts, since a list of neighbours may hold the answer by chance.
    if all(isinstance(r.value, tuple) and _holds_the_answer(r, range(2, 5)) for r in wrong):
        hint = "The right answer is one of several things that you return. Return only it."
        return Cause("extra_results", hint)
    return None


def wrong_labels(evidence: Evidence) -> Cause | None:
    tables = (isinstance(comparable(r.case.reference_answer), LabelledRows) for r in evidence.wrong)
    if evidence.failing and all(tables) and all(map(_has_the_right_values, evidence.wrong)):
        hint = "Your values are right, but their labels are not. Check the index and column names."
        return Cause("wrong_labels", hint)
    return None


def _has_the_right_values(reply: Reply) -> bool:
    if reply.failure or (reply.difference and reply.difference.kind == "type"):  # As a dtype is.
        return False
    right = plain(reply.case.reference_answer)
    return reply.case.compare(plain(reply.value), right) is None


def _is_nothing(reply: Reply) -> bool:
    values = reply.value if reply.case.is_script and not reply.failure else [reply.value]
    return not reply.failure and all(value is None for value in values)


def _holds_the_answer(reply: Reply, lengths: range) -> bool:
    items = plain(reply.value)
    if not isinstance(items, list) or len(items) not in lengths:
        return False
    return any(reply.case.compare(item, right_answer(reply.case)) is None for item in items)
