"""What a reference's docstring tells students, where that raises or settles a doubt."""

import re
from enum import Enum

from grader.course.authoring import Exercise


class Cue(Enum):
    """Each is the start of a word."""

    SHAPE = "shape"
    INDEX = "index"
    TIES = "tie"
    DTYPE = "dtype"
    COLUMN_ORDER = r"(re)?(order|arrang)\w*( of)?( the| its)? columns|columns?\b[^.]*\border\b"
    IN_PLACE = "in.?place(?! of)|mutat"
    A_CHANGE = r"updat|modif|overwrit|append|insert|pop\b|pops|push"


def says(exercise: Exercise, cue: Cue) -> bool:
    return bool(re.search(rf"\b(?:{cue.value})", exercise.reference.__doc__ or "", re.IGNORECASE))
