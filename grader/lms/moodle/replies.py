"""The parts of Moodle's replies that we use, under Moodle's field names."""

from datetime import UTC, datetime

from msgspec import Struct


class MoodleSetting(Struct):
    plugin: str
    subtype: str
    name: str
    value: str


class MoodleAssignment(Struct):
    id: int
    cmid: int  # The number in its page's address.
    course: int
    name: str
    grade: float  # The maximum. It is negative for a scale.
    teamsubmission: bool = False
    teamsubmissiongroupingid: int = 0
    markingworkflow: bool = False
    gradepenalty: bool = False
    duedate: int = 0
    blindmarking: bool = False
    revealidentities: bool = False
    attemptreopenmethod: str = "none"
    configs: list[MoodleSetting] = []

    @property
    def is_blind(self) -> bool:
        return self.blindmarking and not self.revealidentities

    @property
    def reopens_until_pass(self) -> bool:
        return self.attemptreopenmethod == "untilpass"

    @property
    def reopens_groups(self) -> bool:
        return self.reopens_until_pass and self.teamsubmission


class MoodleCourse(Struct):
    assignments: list[MoodleAssignment]


class MoodleCourses(Struct):
    courses: list[MoodleCourse]


class MoodleGroup(Struct):
    id: int
    name: str


class MoodleGroups(Struct):
    groups: list[MoodleGroup]


class MoodleDates(Struct):
    duedate: int  # After user and group overrides, but without an extension. 0 for none.


class MoodleParticipant(Struct):
    id: int
    fullname: str
    email: str = ""
    username: str = ""
    idnumber: str = ""
    recordid: int = -1
    groupid: int = 0
    groupname: str = ""
    groups: list[MoodleGroup] = []


class MoodleFile(Struct):
    filename: str
    filepath: str
    filesize: int
    fileurl: str

    @property
    def path(self) -> str:
        return self.filepath + self.filename


class MoodleArea(Struct):
    files: list[MoodleFile] = []


class MoodleText(Struct):
    text: str
    format: int


class MoodlePlugin(Struct):
    type: str
    fileareas: list[MoodleArea] = []
    editorfields: list[MoodleText] = []


class MoodleWithPlugins(Struct, kw_only=True):
    plugins: list[MoodlePlugin] = []

    @property
    def files(self) -> list[MoodleFile]:
        areas = (area for each in self.plugins if each.type == "file" for area in each.fileareas)
        return [file for area in areas for file in area.files]

    @property
    def comment(self) -> MoodleText | None:
        texts = (t for each in self.plugins if each.type == "comments" for t in each.editorfields)
        return next((each for each in texts if each.text.strip()), None)


class MoodleSubmission(MoodleWithPlugins, kw_only=True):
    userid: int  # 0 for a group's.
    groupid: int
    status: str
    timemodified: int
    attemptnumber: int = 0

    @property
    def submitted_at(self) -> datetime | None:
        is_submitted = self.status == "submitted"
        return datetime.fromtimestamp(self.timemodified, UTC) if is_submitted else None


class MoodleGrade(Struct):
    userid: int
    timemodified: int
    grader: int  # -1 until someone saves.
    grade: str | None  # "-1.00000" where there is none.
    attemptnumber: int = 0

    @property
    def points(self) -> float | None:
        return float(self.grade) if self.grade and float(self.grade) >= 0 else None


class MoodleFeedback(MoodleWithPlugins, kw_only=True):
    grade: MoodleGrade | None = None
    gradefordisplay: str | None = None  # From the gradebook.


class MoodleAttempt(Struct):
    submission: MoodleSubmission | None = None
    teamsubmission: MoodleSubmission | None = None
    grade: MoodleGrade | None = None


class MoodleStatus(Struct):
    lastattempt: MoodleAttempt | None = None
    feedback: MoodleFeedback | None = None
    previousattempts: list[MoodleAttempt] = []

    @property
    def submission(self) -> MoodleSubmission | None:
        last = self.lastattempt
        return (last.teamsubmission or last.submission) if last else None

    @property
    def grades(self) -> list[MoodleGrade]:
        graded: list[MoodleAttempt | MoodleFeedback | None] = [
            *self.previousattempts,
            self.feedback,
        ]
        return [each.grade for each in graded if each and each.grade]


class MoodleGradebookItem(Struct):
    cmid: int | None = None
    graderaw: float | None = None
    gradeishidden: bool | None = None
    gradeislocked: bool | None = None
    gradeisoverridden: bool | None = None


class MoodleUserGrades(Struct):
    gradeitems: list[MoodleGradebookItem]


class MoodleGradeReport(Struct):
    usergrades: list[MoodleUserGrades]


class MoodleGradingArea(Struct):
    method: str | None  # "rubric", "guide", or null for plain points.


class MoodleModule(Struct):
    advancedgrading: list[MoodleGradingArea] | None = None


class MoodleModuleReply(Struct):
    cm: MoodleModule


class MoodleMapping(Struct):
    id: int
    userid: int


class MoodleFlags(Struct):
    userid: int
    workflowstate: str | None = None
    extensionduedate: int = 0
    mailed: int = 2  # 0 while a notification of feedback is pending, 1 once sent, otherwise 2.


class MoodleRecords(Struct):
    """Each function fills one of these lists."""

    submissions: list[MoodleSubmission] = []
    grades: list[MoodleGrade] = []
    mappings: list[MoodleMapping] = []
    userflags: list[MoodleFlags] = []


class MoodleWarning(Struct):
    warningcode: str = ""


class MoodleRecordsByAssignment(Struct):
    assignments: list[MoodleRecords]
    warnings: list[MoodleWarning] = []
