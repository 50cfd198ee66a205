"""Who takes part in a Moodle assignment, and which submission and due date is whose."""

from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property

from grader.errors import GraderError
from grader.lms.accounts import Id
from grader.lms.http import RequestRefused
from grader.lms.moodle.client import MoodleClient
from grader.lms.moodle.download import as_in_download, download_ids
from grader.lms.moodle.replies import (
    MoodleAssignment,
    MoodleDates,
    MoodleGroup,
    MoodleGroups,
    MoodleParticipant,
    MoodleRecordsByAssignment,
    MoodleSubmission,
)
from grader.lms.moodle.wording import DEFAULT_GROUP
from grader.records.submission import Sender

_NO_GROUP = MoodleGroup(0, DEFAULT_GROUP)


class Participants:
    def __init__(self, client: MoodleClient, assignment: MoodleAssignment) -> None:
        self._client = client
        self._assignment = assignment
        self._submissions: dict[tuple[int, int], MoodleSubmission] = {}  # By user and group.
        self._ungrouped_senders: list[int] = []

    @cached_property
    def by_user(self) -> dict[int, MoodleParticipant]:
        # Under separate groups, a TA who asks for everyone gets an empty list.
        listed = self._listed(0) or [p for g in self._allowed_groups() for p in self._listed(g.id)]
        if not listed:
            raise GraderError(
                f'Moodle shows this token no student of "{self._assignment.name}". Under separate '
                "groups, join the students' groups or use a teacher's token."
            )
        return {each.id: each for each in listed}

    def read_submissions(self) -> None:
        listed = self._client.records("get_submissions", self._assignment.id).submissions
        self._submissions = {(each.userid, each.groupid): each for each in listed}
        ungrouped = [user for user in self.by_user if self.group(user) == _NO_GROUP]
        # Whoever pressed Submit also has a submitted record of their own.
        own = (self._submissions.get((user, 0)) for user in ungrouped)
        pressed = [each.userid for each in own if each and each.status == "submitted"]
        self._ungrouped_senders = pressed if len(pressed) == 1 else ungrouped

    def submission(self, user: int) -> MoodleSubmission | None:
        """Return the latest attempt of the student, or of their group."""
        group = self.group(user)
        if group == _NO_GROUP and user not in self._ungrouped_senders:
            return None
        return self._submissions.get((0, group.id) if group else (user, 0))

    def is_sender_unknown(self, user: int) -> bool:
        """Say whether several students in no group may have sent the work that they all share."""
        return len(self._ungrouped_senders) > 1 and self.group(user) == _NO_GROUP

    def joined_late(self, user: int) -> bool:
        """Say whether the student joined a group after it had submitted."""
        return bool(self.group(user)) and (user, 0) not in self._submissions

    def group(self, user: int) -> MoodleGroup | None:
        participant = self.by_user[user]
        if not self._assignment.teamsubmission:
            return None
        if participant.groupid:
            return MoodleGroup(participant.groupid, participant.groupname)
        any_group_counts = not self._assignment.teamsubmissiongroupingid
        is_plain = any_group_counts and len(participant.groups) == 1
        return participant.groups[0] if is_plain else _NO_GROUP

    def ids(self, user: int) -> list[Id]:
        participant, group = self.by_user[user], self.group(user)
        ids = [
            ("user", str(user)),
            ("email", participant.email),
            ("login", participant.username),
            ("sis", participant.idnumber),
        ]
        if group == _NO_GROUP and user not in self._ungrouped_senders:
            return ids
        number = self._numbers.get(user, "")
        ids += download_ids(number, participant.fullname, group.name if group else None)
        return [*ids, ("group", str(group.id))] if group else ids

    def sender(self, user: int, sent: datetime) -> Sender:
        """Return the sender under the id that a download would give."""
        participant = self.by_user[user]
        if group := self.group(user):
            lms = {"lms": "moodle", "group": str(group.id), "team": as_in_download(group.name)}
            lms |= {"number": str(group.id)} if group.id else {"email": participant.email}
            return Sender(lms.get("number", group.name), group.name, sent, lms)
        lms = {"lms": "moodle", "user": str(user), "email": participant.email}
        known = {"login": participant.username, "sis": participant.idnumber}
        lms |= {kind: value for kind, value in known.items() if value}
        # Moodle numbers the participants only once someone asks for a download or a worksheet.
        if number := self._numbers.get(user):
            lms["number"] = number
        return Sender(number or f"user_{user}", participant.fullname, sent, lms)

    def extension(self, user: int, sent: datetime) -> datetime | None:
        """Return the date of an extension, or else of a user or group override."""
        if granted := self._extensions.get(user):
            return datetime.fromtimestamp(granted, UTC)
        about = {"assignid": self._assignment.id, "userid": user}
        dates = self._client.read_if_allowed("mod_assign_get_participant", MoodleDates, **about)
        if dates is None:
            raise RequestRefused("Moodle does not answer mod_assign_get_participant for them")
        if dates.duedate == self._assignment.duedate:
            return None
        # An override can remove the due date, and then the work is on time.
        return datetime.fromtimestamp(dates.duedate, UTC) if dates.duedate else sent

    def latest_extension(self, users: list[int], sent: datetime) -> datetime | None:
        """Return the latest that can be read, since a group's work gets one grade."""
        dates = []
        for user in users:
            with suppress(RequestRefused):  # A push holds back the penalty.
                dates.append(self.extension(user, sent))
        return max(filter(None, dates), default=None)

    def _listed(self, group: int) -> list[MoodleParticipant]:
        about = {"assignid": self._assignment.id, "groupid": group, "filter": ""}
        return self._client.read("mod_assign_list_participants", list[MoodleParticipant], **about)

    def _allowed_groups(self) -> list[MoodleGroup]:
        found = self._client.read_if_allowed(
            "core_group_get_activity_allowed_groups", MoodleGroups, cmid=self._assignment.cmid
        )
        return found.groups if found else []

    @cached_property
    def _numbers(self) -> dict[int, str]:
        """Only editing teachers may list them. Under blind marking, participants carry theirs."""
        found = self._client.read(
            "mod_assign_get_user_mappings",
            MoodleRecordsByAssignment,
            assignmentids=[self._assignment.id],
        )
        mappings = (m for each in found.assignments for m in each.mappings)
        carried = {user: str(p.recordid) for user, p in self.by_user.items() if p.recordid > 0}
        return carried | {each.userid: str(each.id) for each in mappings}

    @cached_property
    def _extensions(self) -> dict[int, int]:
        flags = self._client.records("get_user_flags", self._assignment.id).userflags
        return {each.userid: each.extensionduedate for each in flags}
