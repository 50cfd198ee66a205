"""The parts of Moodle's replies that we use, under Moodle's names."""

from msgspec import Struct


class MoodleSetting(Struct):
    plugin: str
    subtype: str
    name: str
    value: str


class MoodleAssignment(Struct):
    id: int
    cmid: int  # The number in its page's address.
    name: str
    grade: float  # The maximum. It is negative for a scale.
    teamsubmission: bool = False
    teamsubmissiongroupingid: int = 0
    markingworkflow: bool = False
    gradepenalty: bool = False
    configs: list[MoodleSetting] = []


class MoodleCourse(Struct):
    assignments: list[MoodleAssignment]


class MoodleCourses(Struct):
    courses: list[MoodleCourse]


class MoodleGroup(Struct):
    id: int
    name: str


class MoodleParticipant(Struct):
    id: int
    fullname: str
    email: str = ""
    username: str = ""
    idnumber: str = ""
    groupid: int = 0
    groupname: str = ""
    groups: list[MoodleGroup] = []


class MoodleFile(Struct):
    filename: str
    filepath: str
    filesize: int
    fileurl: str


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


class MoodleStatus(Struct):
    feedback: MoodleWithPlugins | None = None


class MoodleGrade(Struct):
    userid: int
    timemodified: int
    grader: int
    grade: str | None  # "-1.00000" where there is none.


class MoodleMapping(Struct):
    id: int
    userid: int


class MoodleFlags(Struct):
    userid: int
    workflowstate: str | None = None


class MoodleRecords(Struct):
    """Each function fills one of these lists."""

    submissions: list[MoodleSubmission] = []
    grades: list[MoodleGrade] = []
    mappings: list[MoodleMapping] = []
    userflags: list[MoodleFlags] = []


class MoodleRecordsByAssignment(Struct):
    assignments: list[MoodleRecords]
