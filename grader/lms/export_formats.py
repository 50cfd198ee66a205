"""The gradebook files that `grader export` fills in, by the name that it takes."""

from grader.lms.blackboard.grade_file import BlackboardGradeFile
from grader.lms.brightspace.grade_file import BrightspaceGradeFile
from grader.lms.canvas.grade_file import CanvasGradeFile
from grader.lms.grade_file import GradeFile
from grader.lms.moodle.grade_file import MoodleGradeFile

GRADE_FILES: dict[str, type[GradeFile]] = {
    file.lms: file
    for file in (CanvasGradeFile, MoodleGradeFile, BlackboardGradeFile, BrightspaceGradeFile)
}
