"""An assignment in Moodle, through its web services."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property

from grader.errors import GraderError
from grader.lms.api import AccountState, ListedAttempt, ListedFile, ReportFile
from grader.lms.choosing import GradedActivity
from grader.lms.http import LmsConnection, RequestRefused
from grader.lms.moodle import replies
from grader.lms.moodle.client import MoodleClient
from grader.lms.moodle.download import as_in_download, download_ids
from grader.records.submission import Sender
from grader.reports.words import points

REPORT = "/feedback.html"  # As in the feedback ZIP, so that either replaces the other.
_NO_GROUP = replies.MoodleGroup(0, "Default group")
_NOT_SUBMITTED = {
    "draft": "only a draft in Moodle, which was never submitted",
    "reopened": "reopened in Moodle, so a grade would go to the new, empty attempt",
}


class MoodleApi:
    lms = "moodle"
    takes_excusals = False
    caps_scores = True
    shares_grades = False

    def __init__(
        self,
        connection: LmsConnection,
        course: int,
        choose: Callable[[list[GradedActivity]], GradedActivity],
    ) -> None:
        self._client = MoodleClient(connection)
        courses = self._client.read(
            "get_assignments", replies.MoodleCourses, courseids=[course]
        ).courses
        if not courses:
            raise GraderError(f"{connection.url} has no course {course} in which you are enrolled.")
        # People know the number in the page's address, which the web services do not take.
        graded = {
            GradedActivity(
                title=each.name, id=str(each.cmid), heading=f"{each.name} ({each.cmid})"
            ): each
            for each in courses[0].assignments
            if each.grade > 0
        }
        self._assignment = chosen = graded[choose(list(graded))]
        self._grades: dict[int, replies.MoodleGrade] = {}
        self.title = chosen.name
        self.address = f"{connection.url}/mod/assign/view.php?id={chosen.cmid}"
        self.maximum = chosen.grade
        self.takes_reports = (
            replies.MoodleSetting("file", "assignfeedback", "enabled", "1") in chosen.configs
        )
        self.notes = [
            "Students see nothing until you release the grades. Until then Moodle hides feedback "
            "from us too, so a second push replaces any comment or file added since the first."
            if chosen.markingworkflow
            else "Students see each grade as soon as it is pushed."
        ]
        if not self.takes_reports:
            self.notes.append('To attach reports, turn on the feedback type "Feedback files".')

    def attempts(self) -> list[ListedAttempt]:
        submissions = self._submissions()
        attempts = {}
        for participant in self._participants:
            submission = submissions.get(self._owner(participant))
            if submission and submission.status == "submitted":
                sender = self._sender(participant, _time(submission))
                attempts[sender.student] = ListedAttempt(sender, [*map(_file, submission.files)])
        return list(attempts.values())

    def download(self, file: ListedFile) -> bytes:
        return self._client.download(file.url, file.size)

    def states(self) -> list[AccountState]:
        submissions = self._submissions()
        self._grades = {each.userid: each for each in self._records("get_grades").grades}
        return [
            self._state(participant, submissions.get(self._owner(participant)))
            for participant in self._participants
        ]

    def refresh(self, state: AccountState) -> AccountState:
        newest = max((each.timemodified for each in self._grades.values()), default=0)
        self._grades |= {g.userid: g for g in self._records("get_grades", since=newest).grades}
        return replace(state, entry=self._entry(int(state.user)))

    def post(
        self, state: AccountState, entry: str, report: ReportFile | None, *, ours: bool
    ) -> None:
        # Saving a grade replaces the comment, and a file replaces all files: send theirs again.
        user = int(state.user)
        feedback = self._feedback(user, ours=ours)
        comment = feedback.comment or replies.MoodleText("", 1)
        plugins: dict[str, object] = {
            "assignfeedbackcomments_editor": {"text": comment.text, "format": comment.format}
        }
        if report:
            others = (file for file in map(_file, feedback.files) if file.path != REPORT)
            files = {file.path: self.download(file) for file in others} | {REPORT: report.html}
            plugins["files_filemanager"] = self._client.upload(files)
        self._client.call(
            "save_grade",
            assignmentid=self._assignment.id,
            userid=user,
            grade=entry,
            attemptnumber=-1,
            addattempt=0,
            workflowstate=self._workflow_state(user),
            applytoall=0,
            plugindata=plugins,
        )

    def _feedback(self, user: int, *, ours: bool) -> replies.MoodleWithPlugins:
        if user not in self._grades:
            return replies.MoodleWithPlugins()
        hidden = self._assignment.markingworkflow and self._workflow_state(user) != "released"
        if not hidden:
            with suppress(RequestRefused):
                status = self._client.read(
                    "get_submission_status",
                    replies.MoodleStatus,
                    assignid=self._assignment.id,
                    userid=user,
                )
                return status.feedback or replies.MoodleWithPlugins()
        if ours or self._grades[user].grader <= 0:
            return replies.MoodleWithPlugins()
        raise RequestRefused(
            "A marker has saved something that Moodle does not let us read, and a grade would "
            "erase it. To send it anyway, use --overwrite."
        )

    def _workflow_state(self, user: int) -> str:
        if not self._assignment.markingworkflow:
            return ""
        state = self._workflow_states.get(user)
        return state if state and state != "notmarked" else "readyforreview"

    def _state(
        self, participant: replies.MoodleParticipant, submission: replies.MoodleSubmission | None
    ) -> AccountState:
        group = self._group(participant)
        number = self._numbers.get(participant.id, "")
        ids = [
            ("user", str(participant.id)),
            ("email", participant.email),
            ("login", participant.username),
            ("sis", participant.idnumber),
            *download_ids(number, participant.fullname, group.name if group else None),
            *([("group", str(group.id))] if group else []),
        ]
        status = submission.status if submission else "new"
        return AccountState(
            user=str(participant.id),
            label=participant.fullname,
            ids=ids,
            entry=self._entry(participant.id),
            group=str(group.id) if group else "",
            closed=_NOT_SUBMITTED.get(status, ""),
            submitted_at=_time(submission) if submission and status == "submitted" else None,
            deducts_lateness=self._assignment.gradepenalty,
        )

    def _sender(self, participant: replies.MoodleParticipant, sent: datetime) -> Sender:
        """Give the id that a download would."""
        if group := self._group(participant):
            lms = {"lms": self.lms, "group": str(group.id), "team": as_in_download(group.name)}
            if group.id:
                lms["number"] = str(group.id)
            return Sender(lms.get("number", group.name), group.name, sent, lms)
        lms = {"lms": self.lms, "user": str(participant.id), "email": participant.email}
        # Moodle numbers the participants only once someone asks for a download or a worksheet.
        if number := self._numbers.get(participant.id):
            lms["number"] = number
        return Sender(number or f"user_{participant.id}", participant.fullname, sent, lms)

    def _entry(self, user: int) -> str:
        grade = self._grades[user].grade if user in self._grades else None
        return points(float(grade)) if grade and float(grade) >= 0 else ""

    def _group(self, participant: replies.MoodleParticipant) -> replies.MoodleGroup | None:
        if not self._assignment.teamsubmission:
            return None
        if participant.groupid:
            return replies.MoodleGroup(participant.groupid, participant.groupname)
        any_group_counts = not self._assignment.teamsubmissiongroupingid
        is_plain = any_group_counts and len(participant.groups) == 1
        return participant.groups[0] if is_plain else _NO_GROUP

    def _owner(self, participant: replies.MoodleParticipant) -> tuple[int, int]:
        group = self._group(participant)
        return (0, group.id) if group else (participant.id, 0)

    def _submissions(self) -> dict[tuple[int, int], replies.MoodleSubmission]:
        submissions = self._records("get_submissions").submissions
        return {(each.userid, each.groupid): each for each in submissions}

    def _records(self, function: str, **arguments: object) -> replies.MoodleRecords:
        found = self._client.read(
            function,
            replies.MoodleRecordsByAssignment,
            assignmentids=[self._assignment.id],
            **arguments,
        )
        return found.assignments[0] if found.assignments else replies.MoodleRecords()

    @cached_property
    def _participants(self) -> list[replies.MoodleParticipant]:
        about = {"assignid": self._assignment.id, "groupid": 0, "filter": ""}
        return self._client.read("list_participants", list[replies.MoodleParticipant], **about)

    @cached_property
    def _numbers(self) -> dict[int, str]:
        return {each.userid: str(each.id) for each in self._records("get_user_mappings").mappings}

    @cached_property
    def _workflow_states(self) -> dict[int, str | None]:
        return {f.userid: f.workflowstate for f in self._records("get_user_flags").userflags}


def _time(submission: replies.MoodleSubmission) -> datetime:
    return datetime.fromtimestamp(submission.timemodified, UTC)


def _file(file: replies.MoodleFile) -> ListedFile:
    return ListedFile(file.filepath + file.filename, file.fileurl, file.filesize)
