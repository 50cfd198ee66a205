"""The gradebook files that `grader export` fills in, by the name that it takes."""

from grader.lms.blackboard.sheet import BlackboardSheet
from grader.lms.brightspace.sheet import BrightspaceSheet
from grader.lms.canvas.sheet import CanvasSheet
from grader.lms.moodle.sheet import MoodleSheet
from grader.lms.sheet import Sheet

SHEETS: dict[str, type[Sheet]] = {
    sheet.lms: sheet for sheet in (CanvasSheet, MoodleSheet, BlackboardSheet, BrightspaceSheet)
}
