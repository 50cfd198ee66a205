"""Reading the list of enrolled students."""

from collections import Counter
from pathlib import Path

from msgspec.structs import replace

from grader.errors import GraderError
from grader.intake.ids import student_id
from grader.records.grade import Enrolled
from grader.records.names import ClassNames
from grader.records.submission import Sender
from grader.tables import Table, heading_key, is_rounded_id, plain_id, read_table

# The first of these that a row fills in is the student's id.
IDS = (
    *("id", "student id", "username", "user id", "login", "login id", "netid", "sis login id"),
    *("sis user id", "id number", "student number", "org defined id", "sid"),
)
EMAILS = "email", "email address", "student email"
NAMES = "name", "full name", "student name"
FIRST_NAMES = "first name", "given name", "forename", "first"
LAST_NAMES = "last name", "surname", "family name", "last"
GITHUB = "github username", "github"
# Our own files call the id "student", while Canvas puts the name there.
EITHER = "student"


def read_roster(path: Path) -> list[Enrolled]:
    if not path.is_file():
        raise GraderError(f'{path}: no such file. Correct or remove "roster" in config.yaml.')
    table = read_table(path, [*IDS, *EMAILS, *NAMES, *FIRST_NAMES, *LAST_NAMES, *GITHUB, EITHER])
    has_name = table.column(*NAMES, *FIRST_NAMES, *LAST_NAMES) is not None
    student_is_name = table.column(*IDS) is not None and not has_name
    id_columns = _columns(table, [*IDS, *EMAILS] if student_is_name else [EITHER, *IDS, *EMAILS])
    if github := _columns(table, [*GITHUB]):  # Classroom's "identifier" is the school's own id.
        id_columns += github + _columns(table, ["identifier"])
    if not id_columns:
        raise GraderError(
            f'{path}, line {table.header.line}: no column of ids. Head one "id", "username" or '
            '"email", and fill it with the names of the students\' submissions.'
        )
    whole = table.column(*NAMES, *([EITHER] if student_is_name else []))
    parts = table.column(*FIRST_NAMES), table.column(*LAST_NAMES)
    headings = dict(enumerate(map(heading_key, table.header.cells)))
    teams = {key: at for at, key in headings.items() if "team" in key or "group" in key}

    roster: dict[str, Enrolled] = {}
    width = max(len(table.header.cells), min((len(row.cells) for row in table.rows), default=0))
    for row in table.rows:
        # An empty cell too many still shifts the others, unless every row ends in one.
        if len(row.cells) > width or any(row.cells[len(table.header.cells) :]):
            raise GraderError(
                f"{path}, line {row.line}: it has more cells than there are headings. Put "
                f'quotation marks around a name with "{table.delimiter}" in it.'
            )
        name = " ".join((row[whole] or " ".join(row[part] for part in parts)).split())
        if row.cells == table.header.cells or heading_key(name) == "pointspossible":
            continue
        if not (given := [plain_id(row[c]) for c in id_columns if heading_key(row[c])]):
            if name:
                raise GraderError(f'{path}, line {row.line}: "{name}" has no id. Fill it in.')
            continue
        if is_rounded_id(given[0]):
            raise GraderError(
                f"{path}, line {row.line}: a spreadsheet has rounded an id to {given[0]}. "
                "Download the list again."
            )
        ids = _ids(given)
        entry = Enrolled(ids[0], name or None, tuple(ids[1:]), {k: row[teams[k]] for k in teams})
        if roster.setdefault(entry.student.casefold(), entry) != entry:
            raise GraderError(f'{path}, line {row.line}: a second student has the id "{ids[0]}".')
    return _without_shared_ids(list(roster.values()))


def refuse_chance_matches(from_moodle: list[Sender], roster: list[Enrolled]) -> None:
    """Moodle numbers the participants of each assignment, so small ids match those by chance."""
    listed = {each: row.name for row in roster for each in row.ids}
    names = ClassNames(listed.values())
    for sender in from_moodle:
        theirs = listed.get(sender.student)
        if sender.name and theirs and names.is_anothers(sender.name, theirs):
            raise GraderError(
                f'Moodle\'s participant {sender.student} is "{sender.name}", but the roster gives '
                f'that id to "{theirs}". Moodle numbers each assignment anew, so take the numbers '
                "out of the roster, and let emails or usernames be its ids."
            )


def _columns(table: Table, headings: list[str]) -> list[int]:
    return [column for column in map(table.column, headings) if column is not None]


def _ids(given: list[str]) -> list[str]:
    """Return the ids that a row gives, then the part of each email address before its @."""
    mailboxes = [text.partition("@")[0] for text in given if "@" in text[1:]]
    return list(dict.fromkeys(map(student_id, given + mailboxes)))


def _without_shared_ids(roster: list[Enrolled]) -> list[Enrolled]:
    """Drop each second id that two students have, such as the same mailbox at two hosts."""
    holders = Counter(each for row in roster for each in set(row.ids))
    return [
        replace(row, other_ids=tuple(i for i in row.other_ids if holders[i.casefold()] == 1))
        for row in roster
    ]
