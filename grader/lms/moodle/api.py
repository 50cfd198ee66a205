"""An assignment in Moodle, through its web services."""

from collections import defaultdict
from datetime import UTC, datetime

from msgspec.structs import replace

from grader.errors import GraderError
from grader.lms.accounts import Skipped
from grader.lms.api import AccountState, Chooser, ListedAttempt, ListedFile, ReportFile
from grader.lms.choosing import GradedActivity
from grader.lms.http import LmsConnection, RequestRefused
from grader.lms.moodle.client import MoodleClient
from grader.lms.moodle.marking import REPORT, MoodleMarking
from grader.lms.moodle.participants import Participants
from grader.lms.moodle.replies import MoodleCourses, MoodleSetting, MoodleText
from grader.lms.moodle.wording import DEFAULT_GROUP, NOT_SUBMITTED, UNKNOWN_SENDER
from grader.lms.penalty_check import LmsTiming

_FEEDBACK_FILES = MoodleSetting("file", "assignfeedback", "enabled", "1")
_GRADING_FORM = (
    "graded with a rubric or a marking guide, so Moodle ignores the points that a push sends. "
    'Use `grader export moodle`, or set its grading method to "Simple direct grading".'
)


class MoodleApi:
    lms = "moodle"
    takes_excusals = False
    caps_scores = True

    def __init__(self, connection: LmsConnection, course: int, choose: Chooser) -> None:
        self._client = client = MoodleClient(connection)
        found = client.read("mod_assign_get_assignments", MoodleCourses, courseids=[course])
        if not found.courses:
            raise GraderError(f"{connection.url} has no course {course} in which you are enrolled.")
        # People know the number in the page's address, which the web services do not take.
        graded = {
            GradedActivity.numbered(each.name, each.cmid): each
            for each in found.courses[0].assignments
            if each.grade > 0
        }
        self._assignment = chosen = graded[choose(list(graded))]
        self._participants = Participants(client, chosen)
        self._marking = MoodleMarking(client, chosen, self._participants)
        self._has_saved_points = False
        self.title = chosen.name
        self.address = f"{connection.url}/mod/assign/view.php?id={chosen.cmid}"
        self.maximum = chosen.grade
        self.due = datetime.fromtimestamp(chosen.duedate, UTC) if chosen.duedate else None
        self.shares_grades = chosen.reopens_groups
        self.takes_reports = _FEEDBACK_FILES in chosen.configs and not chosen.is_blind
        self.notes = []
        if _FEEDBACK_FILES not in chosen.configs:
            self.notes.append('To attach reports, turn on the feedback type "Feedback files".')
        elif chosen.is_blind:
            self.notes.append(
                "No reports are attached, since students could read their scores in them. Push "
                "again after revealing identities."
            )
        if chosen.reopens_until_pass:
            self.notes.append("Moodle opens a new attempt for each grade below the grade to pass.")

    @property
    def may_ignore_points(self) -> bool:
        """Moodle tells only editing teachers of a rubric. The others find out by trying."""
        return self._marking.has_grading_form is None and not self._has_saved_points

    def attempts(self, deadline: datetime | None) -> list[ListedAttempt | Skipped]:
        people = self._participants
        people.read_submissions()
        senders = defaultdict(list)
        for user in people.by_user:
            if (work := people.submission(user)) and work.submitted_at:
                senders[work.userid, work.groupid].append(user)
        # An override costs a request to find, and matters only for work that looks late.
        due = min(filter(None, [deadline, self.due]), default=None)
        attempts: list[ListedAttempt | Skipped] = []
        for users in senders.values():
            work = people.submission(users[0])
            assert work and work.submitted_at
            if people.is_sender_unknown(users[0]):
                attempts.append(Skipped(DEFAULT_GROUP, UNKNOWN_SENDER))
                continue
            sender = people.sender(users[0], sent := work.submitted_at)
            if due and sent > due:
                sender = replace(sender, extended_to=people.latest_extension(users, sent))
                sender = replace(sender, lms_deducts=self._assignment.gradepenalty)
            files = [ListedFile(each.path, each.fileurl, each.filesize) for each in work.files]
            attempts.append(ListedAttempt(sender, files))
        return attempts

    def download(self, file: ListedFile) -> bytes:
        return self._client.download(file.url, file.size)

    def states(self) -> list[AccountState]:
        if self._marking.has_grading_form:
            raise GraderError(f'Nothing was sent: "{self.title}" is {_GRADING_FORM}')
        self._participants.read_submissions()
        self._marking.read_grades()
        return [self._state(user) for user in self._participants.by_user]

    def in_full(self, state: AccountState) -> AccountState:
        return state if state.closed else self._marking.in_full(state)

    def refresh(self, state: AccountState) -> AccountState:
        self._marking.read_grades(only_changes=True)
        return self._marking.in_full(state)

    def timing(self, state: AccountState) -> LmsTiming:
        sent, deducts = state.submitted_at, self._assignment.gradepenalty
        try:
            own_due = self._participants.extension(int(state.user), sent or datetime.now(UTC))
        except RequestRefused:
            return LmsTiming(sent=sent, deducts=deducts)
        is_late = bool(sent and (due := own_due or self.due) and sent > due)
        return LmsTiming(
            sent=sent, is_late=is_late, knows_due=True, own_due=own_due, deducts=deducts
        )

    def post(self, state: AccountState, entry: str, report: ReportFile | None) -> str:
        user, marking = int(state.user), self._marking
        self._client.call(
            "mod_assign_save_grade",
            assignmentid=self._assignment.id,
            userid=user,
            grade=entry,
            # -1 is the latest, which a delayed request of ours could just have opened.
            attemptnumber=state.attempt if self._assignment.reopens_until_pass else -1,
            addattempt=0,
            workflowstate=self._next_workflow_state(user),
            # Otherwise the first member's grade reopens the attempt before the others have theirs.
            applytoall=int(self.shares_grades and state.group != "0"),
            plugindata=self._feedback_with(report, user),
        )
        if self.may_ignore_points:
            self._check_that_points_are_taken(state)
        if not marking.is_unreleased(user):
            return ""
        marking.read_grades(only_changes=True)
        return marking.stamp(user, state.attempt)

    def _feedback_with(self, report: ReportFile | None, user: int) -> dict[str, object]:
        """A save replaces the comment and all files, so a marker's own are sent along."""
        feedback = self._marking.feedback[user]
        comment = feedback.comment or MoodleText("", 1)
        plugins: dict[str, object] = {
            "assignfeedbackcomments_editor": {"text": comment.text, "format": comment.format}
        }
        if report:
            kept = (file for file in feedback.files if file.path != REPORT)
            files = {file.path: self._client.download(file.fileurl, file.filesize) for file in kept}
            plugins["files_filemanager"] = self._client.upload(files | {REPORT: report.html})
        return plugins

    def _check_that_points_are_taken(self, state: AccountState) -> None:
        if not self.refresh(state).entry:
            raise RequestRefused(f"nothing was saved. The assignment seems to be {_GRADING_FORM}")
        self._has_saved_points = True

    def _next_workflow_state(self, user: int) -> str:
        if not self._assignment.markingworkflow:
            return ""
        now = self._marking.workflow_state(user)
        return "readyforreview" if now in ("", "notmarked") and not self.may_ignore_points else now

    def _state(self, user: int) -> AccountState:
        people = self._participants
        work, group = people.submission(user), people.group(user)
        attempt = work.attemptnumber if work else 0
        return AccountState(
            user=str(user),
            label=people.by_user[user].fullname,
            ids=people.ids(user),
            attempt=attempt,
            entry=self._marking.entry(user, attempt),
            group=str(group.id) if group and work else "",
            closed=NOT_SUBMITTED.get(work.status, "") if work else "",
            obstacle=UNKNOWN_SENDER if people.is_sender_unknown(user) else "",
            submitted_at=work.submitted_at if work else None,
        )
