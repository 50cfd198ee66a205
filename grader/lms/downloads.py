"""Every LMS's download that `grader grade` recognises. Importing this must stay cheap."""

from grader.intake.recogniser import Recogniser
from grader.lms import manifest, nbgrader
from grader.lms.blackboard import download as blackboard
from grader.lms.brightspace import download as brightspace
from grader.lms.canvas import download as canvas
from grader.lms.gradescope import download as gradescope
from grader.lms.moodle import download as moodle

# Canvas comes last, because its file names are the least distinctive.
RECOGNISERS: list[Recogniser] = [
    manifest.recognise,
    nbgrader.recognise,
    gradescope.recognise,
    moodle.recognise,
    blackboard.recognise,
    brightspace.recognise,
    canvas.recognise,
]
