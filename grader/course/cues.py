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
    ORDER = r"(?<!any )order|sort|revers|shuffl|rank|rotat|permut"
    COLUMN_ORDER = r"(re)?(order|arrang)\w*( of)?( the| its)? columns|columns?\b[^.]*\border\b"
    IN_PLACE = "in.?place(?! of)|mutat"
    A_CHANGE = r"updat|modif|overwrit|append|insert|pop\b|pops|push"


_OF_THE_RESULT = Cue.SHAPE, Cue.INDEX
_ON_ARGUMENTS = re.compile(
    r"^\s*((Arg|Param|Input)\w*:?$|:param).*?(?=^\s*:?(Return|Output|Yield)|\Z)",
    re.MULTILINE | re.DOTALL | re.IGNORECASE,
)


def says(exercise: Exercise, cue: Cue) -> bool:
    text = exercise.reference.__doc__ or ""
    text = _ON_ARGUMENTS.sub("", text) if cue in _OF_THE_RESULT else text
    return bool(re.search(rf"\b(?:{cue.value})", text, re.IGNORECASE))
