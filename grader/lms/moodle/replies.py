"""The parts of Moodle's replies that we use, under Moodle's names."""

from msgspec import Struct


class Setting(Struct):
    plugin: str
    subtype: str
    name: str
    value: str


class Assignment(Struct):
    id: int
    cmid: int  # The number in its page's address.
    name: str
    grade: float  # The maximum. It is negative for a scale.
    teamsubmission: bool = False
    teamsubmissiongroupingid: int = 0
    markingworkflow: bool = False
    gradepenalty: bool = False
    configs: list[Setting] = []


class Course(Struct):
    assignments: list[Assignment]


class Courses(Struct):
    courses: list[Course]


class Group(Struct):
    id: int
    name: str


class Participant(Struct):
    id: int
    fullname: str
    email: str = ""
    username: str = ""
    idnumber: str = ""
    groupid: int = 0
    groupname: str = ""
    groups: list[Group] = []


class File(Struct):
    filename: str
    filepath: str
    filesize: int
    fileurl: str


class Area(Struct):
    files: list[File] = []


class Text(Struct):
    text: str
    format: int


class Plugin(Struct):
    type: str
    fileareas: list[Area] = []
    editorfields: list[Text] = []


class WithPlugins(Struct, kw_only=True):
    plugins: list[Plugin] = []

    @property
    def files(self) -> list[File]:
        areas = (area for each in self.plugins if each.type == "file" for area in each.fileareas)
        return [file for area in areas for file in area.files]

    @property
    def comment(self) -> Text | None:
        texts = (t for each in self.plugins if each.type == "comments" for t in each.editorfields)
        return next((each for each in texts if each.text.strip()), None)


class Submission(WithPlugins, kw_only=True):
    userid: int  # 0 for a group's.
    groupid: int
    status: str
    timemodified: int


class Status(Struct):
    feedback: WithPlugins | None = None


class Grade(Struct):
    userid: int
    timemodified: int
    grader: int
    grade: str | None  # "-1.00000" where there is none.


class Mapping(Struct):
    id: int
    userid: int


class Flags(Struct):
    userid: int
    workflowstate: str | None = None


class Records(Struct):
    """Each function fills one of these lists."""

    submissions: list[Submission] = []
    grades: list[Grade] = []
    mappings: list[Mapping] = []
    userflags: list[Flags] = []


class RecordsByAssignment(Struct):
    assignments: list[Records]
