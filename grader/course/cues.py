"""What a reference's docstring tells students, where that raises or settles a doubt."""

import re
from enum import Enum
from functools import lru_cache

from grader.course.authoring import Exercise

_A_TIE = r"tie(s|d|\b|break)"
_A_WINNER = (
    "(first|last|low|high|small|large|least|min|max|earl|late|left|alpha|lexic|order|near|favo"
    "|return|choose|pick|prefer)"
)


class Cue(Enum):
    """Each is a pattern, which has to match from the start of a word."""

    SHAPE = r"(?<!\.)shape(?!\[)"
    INDEX = "index"
    TIES = rf"{_A_TIE}[^.]*\b{_A_WINNER}|{_A_WINNER}[^.]*\b{_A_TIE}"
    SIGN = r"signs?\b"
    NAME = "named|called"
    DTYPE = "dtype"
    PLAIN_NUMBER = "Python (int|float|number|scalar|bool)"
    ORDER = r"(?<!any )\w*order|sort|revers|shuffl|rank|rotat|permut|first|last|path|\w+scending"
    ANY_ORDER = r"(any|no particular|arbitrary) order|order (does not|doesn.t) matter"
    COLUMN_ORDER = (
        r"((re)?(order|arrang)|sort)\w*( of)?( the)? columns|columns\b[^.]* in th\w+ \w* ?order"
    )
    IN_PLACE = "in.?place(?! of)|mutates? "
    A_CHANGE = r"(?<!the )changes|updat|modif|mutat|overwrit|append|insert|pop\b|pops|push"


_MAY = "may|can|either|need not|free to"
_ANY_WAY = (
    r"arbitrar\w+|any( way| one| order| of|\b(?![ -]\w))|either|whichever|random\w*|as you|free to"
    r"|not matter|up to (a |the )?sign"
)
# A sentence with one of these words leaves the matter to the student.
_PERMISSIONS = {
    **dict.fromkeys([Cue.COLUMN_ORDER, Cue.IN_PLACE, Cue.A_CHANGE], _MAY),
    **dict.fromkeys([Cue.TIES, Cue.SIGN], _ANY_WAY),
}
_OF_THE_RESULT = Cue.SHAPE, Cue.INDEX, Cue.PLAIN_NUMBER
_ON_ARGUMENTS = re.compile(
    r"^\s*((Arg|Param|Input)\w*:?$|:param).*?(?=^\s*:?(Return|Output|Yield)|\Z)",
    re.MULTILINE | re.DOTALL | re.IGNORECASE,
)
_SAID_OF_AN_ARGUMENT = r"\b({})\b`?( has| have| is| are|:)[^.]*"


@lru_cache(maxsize=2048)  # It is asked of every answer.
def says(exercise: Exercise, cue: Cue) -> bool:
    text = exercise.reference.__doc__ or ""
    if cue in _OF_THE_RESULT:
        text = _ON_ARGUMENTS.sub("", text)
        parameters = getattr(exercise.reference, "__code__", None)
        for name in parameters.co_varnames[: parameters.co_argcount] if parameters else ():
            text = re.sub(_SAID_OF_AN_ARGUMENT.format(name), "", text)
    if words := _PERMISSIONS.get(cue):
        text = re.sub(rf"(?i)(?<![^.])[^.]*\b({words})\b[^.]*", "", text)
    return bool(re.search(rf"\b(?:{cue.value})", text, re.IGNORECASE))
