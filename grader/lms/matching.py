"""Finding the students whom we graded among those that an LMS lists."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from grader.intake.ids import student_id
from grader.lms.accounts import NAME_ORDERS, Account, Id, Skipped, label
from grader.lms.moodle.download import is_someone_else, names_in_download
from grader.policy.people import by_id
from grader.records.grade import Enrolled, Grade
from grader.records.names import ClassNames, name_key
from grader.tables import without_zeros

# Ids that a download carries, most reliable first. They are valid only in that download's LMS.
OWN_KINDS = (
    *("user", "anonymous", "attachment", "other user", "login"),
    *("number", "folder", "group", "team"),
)
SHARED_KINDS = "attachment", "group", "team"  # These may reach all members of one group.
# Ids after which people name folders and roster rows.
PUBLIC_KINDS = "login", "sis", "email", "mailbox", "user", "identifier"

A = TypeVar("A", bound=Account)


@dataclass
class Matches(Generic[A]):
    pairs: dict[A, Grade] = field(default_factory=dict)  # In the LMS's order.
    only_ours: list[Skipped] = field(default_factory=list)
    only_theirs: list[A] = field(default_factory=list)


def match(
    grades: Sequence[Grade], accounts: Sequence[A], lms: str, roster: Sequence[Enrolled]
) -> Matches[A]:
    """Pair grades with accounts. Where there is any doubt, the student is left unmatched."""
    finder = _Finder(grades, accounts, lms, roster)
    matches: Matches[A] = Matches()
    claims: dict[A, list[Grade]] = defaultdict(list)
    for grade in grades:
        found, doubt = finder.find(grade)
        if doubt:
            matches.only_ours.append(Skipped(label(grade), doubt))
        for account in found:
            claims[account].append(grade)
    for account in accounts:
        if len(claimants := claims[account]) == 1:
            matches.pairs[account] = claimants[0]
            continue
        matches.only_theirs.append(account)
        if claimants:
            remove = f"`grader forget ID -a {claimants[0].assignment}`"
            why = f"all match {account.label}. Keep one: {remove} removes the work under an id"
            matches.only_ours.append(Skipped(" and ".join(map(label, claimants)), why))
    return matches


def known_ids(grade: Grade, roster: dict[str, Enrolled]) -> list[str]:
    """Return the ids, of unknown kind, by which an LMS may list the student."""
    sender = grade.sender
    ids = sender.account_ids
    if enrolled := roster.get(sender.student.casefold()):
        ids += [each for each in (enrolled.student, *enrolled.other_ids) if each != sender.student]
    # An LMS's internal number may well be a classmate's SIS id.
    if sender.lms.get("lms") not in ("canvas", "moodle", "brightspace"):
        ids.append(sender.student)
    return list(dict.fromkeys(filter(None, ids)))


class _Finder(Generic[A]):
    def __init__(
        self, grades: Sequence[Grade], accounts: Sequence[A], lms: str, roster: Sequence[Enrolled]
    ) -> None:
        self._lms = lms
        self._exact: dict[Id, list[A]] = defaultdict(list)
        self._as_typed: dict[Id, list[A]] = defaultdict(list)
        self._as_number: dict[Id, list[A]] = defaultdict(list)
        for account in accounts:
            mailboxes = [("mailbox", v.partition("@")[0]) for k, v in account.ids if k == "email"]
            for kind, value in dict.fromkeys([*account.ids, *mailboxes]):
                if value:
                    self._exact[kind, value].append(account)
                    self._as_typed[kind, _typed(value)].append(account)
                    self._as_number[kind, _numeric(value)].append(account)
        self._our_names = names_in_download(grade.sender for grade in grades)
        self._their_names = ClassNames(dict(account.ids).get("full name") for account in accounts)
        enrolled = by_id(roster)
        self._hits = {g.student: self._public_hits(known_ids(g, enrolled)) for g in grades}
        self._votes = Counter(kind for hits in self._hits.values() for kind in hits)
        # "Wei Li" is not "Li Wei", so only the order that fits most of the class counts.
        names = [name_key(name) for g in grades if "," not in (name := g.sender.name or ",")]
        fits = {order: sum((order, each) in self._exact for each in names) for order in NAME_ORDERS}
        self._name_orders = [order for order in fits if fits[order] == max(fits.values())]

    def find(self, grade: Grade) -> tuple[list[A], str]:
        """Return the student's account or their group's accounts, or else why there are none."""
        own = grade.sender.lms if grade.sender.lms.get("lms") == self._lms else {}
        found, kind = self._own(own, OWN_KINDS)
        if kind == "number" and (ours := self._our_names.get(own[kind])):
            # Moodle numbers each assignment anew, so the name must agree too.
            theirs = dict(found[0].ids).get("full name")
            if theirs and is_someone_else(ours, theirs, self._their_names):
                return [], f"that number is {found[0].label} there. Download and grade again"
        if not found and (hits := self._hits[grade.student]):
            # "1001" may be one student's SIS id and another's user id. Prefer the kind of id
            # that matches most of the class.
            most = max(self._votes[each] for each in hits)
            likeliest = (hits[each] for each in hits if self._votes[each] == most)
            found = list(dict.fromkeys(account for each in likeliest for account in each))
            if found and self._is_mistyped(grade, found[0]):
                return [], f"the SID that they typed is that of {found[0].label}. Correct it there"
        if not found and own:
            found = self._named(grade.sender.name or "")
        if not found:
            found, kind = self._own(own, ["first word"])
        if not found:
            anonymous = "anonymous" in own
            return [], "marked anonymously: use `grader push`" if anonymous else "not listed there"
        groups = {account.group for account in found}
        if len(found) == 1 or (kind in SHARED_KINDS and len(groups) == 1 and all(groups)):
            return found, ""
        rivals = " or ".join(account.label for account in found[:5])
        return [], f"could be {rivals}. A roster row with both of the student's ids settles it"

    def _named(self, name: str) -> list[A]:
        orders = NAME_ORDERS[1:] if "," in name else self._name_orders
        found = (each for order in orders for each in self._exact.get((order, name_key(name)), []))
        return list(dict.fromkeys(found))

    def _is_mistyped(self, grade: Grade, account: A) -> bool:
        """In Gradescope, students type their own number."""
        ours, theirs = grade.sender.name, dict(account.ids).get("full name")
        is_typed = grade.sender.lms.get("lms") == "gradescope"
        return bool(is_typed and ours and theirs and self._their_names.is_anothers(ours, theirs))

    def _own(self, own: dict[str, str], kinds: Sequence[str]) -> tuple[list[A], str]:
        """Return the accounts with the first of these ids that is listed, and its kind."""
        for kind in kinds:
            listed_as = "user" if kind == "other user" else kind
            if found := self._exact.get((listed_as, own.get(kind, ""))):
                return found, kind
        return [], ""

    def _public_hits(self, ids: list[str]) -> dict[str, list[A]]:
        """Return the accounts with any of these ids, by kind. Failing that, ignore zeros."""
        for index, spelling in (self._as_typed, _typed), (self._as_number, _numeric):
            spellings = list(map(spelling, ids))
            hits = {
                kind: [account for each in spellings for account in index.get((kind, each), [])]
                for kind in PUBLIC_KINDS
            }
            if any(hits.values()):
                return {kind: found for kind, found in hits.items() if found}
        return {}


def _typed(value: str) -> str:
    return student_id(value).casefold().replace(" ", "_")


def _numeric(value: str) -> str:
    return _typed(without_zeros(value))
