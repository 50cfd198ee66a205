"""The entries of `questions.yaml`."""

import keyword
from typing import Annotated

from msgspec import Meta, Struct

from grader.records.outline import RubricItem
from grader.values.tiny import default_for_typed


class _Question(Struct, frozen=True, kw_only=True, tag_field="kind", tag=str.lower):
    name: str  # The variable that holds the answer.
    title: str
    prompt: str  # Markdown.
    points: Annotated[float, Meta(ge=0, le=10**6)]

    def __post_init__(self) -> None:
        if not self.name.isidentifier() or keyword.iskeyword(self.name):
            raise ValueError(f'"{self.name}" cannot name a variable. Try one like Q_TASK')


class Option(Struct, frozen=True):
    text: str
    why: str = ""  # Explains why choosing it, or leaving it out, is wrong.


class Choice(_Question, frozen=True, kw_only=True):
    """Answered with one key: `Q_TASK = "b"`."""

    options: dict[str, Option]
    answer: str

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_options(self.name, self.options, [self.answer])


class Choices(_Question, frozen=True, kw_only=True):
    """Answered with every key that applies, all or nothing: `Q_TASKS = ["a", "c"]`."""

    options: dict[str, Option]
    answer: list[str]

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_options(self.name, self.options, self.answer)


class Pair(Struct, frozen=True):
    text: str
    answer: str
    why: str


class Matching(_Question, frozen=True, kw_only=True):
    """Answered with an option for each pair, for a share each: `Q_KINDS = {"spam": "a", …}`."""

    options: dict[str, str]
    pairs: Annotated[dict[str, Pair], Meta(min_length=1)]

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_answers(self.name, list(self.options), [p.answer for p in self.pairs.values()])


class WrongNumber(Struct, frozen=True):
    value: float
    why: str


class Number(_Question, frozen=True, kw_only=True):
    """Answered with a number: `Q_FOLDS = 10`."""

    answer: float
    why: str
    tolerance: Annotated[float, Meta(ge=0)] | None = None
    wrong: list[WrongNumber] = []

    @property
    def allowed(self) -> float:
        return default_for_typed(self.answer) if self.tolerance is None else self.tolerance


class Written(_Question, frozen=True, kw_only=True):
    """Answered in prose, which a TA marks."""

    rubric: list[RubricItem]


class Plot(_Question, frozen=True, kw_only=True):
    """Answered by whatever the student's code draws, which a TA marks."""

    rubric: list[RubricItem]


Concept = Choice | Choices | Matching | Number
Question = Choice | Choices | Matching | Number | Written | Plot


def right_answer(question: Concept) -> object:
    """Return the value that a student who is right gives to the question's variable."""
    if isinstance(question, Matching):
        return {key: pair.answer for key, pair in question.pairs.items()}
    return question.answer


def _check_answers(name: str, keys: list[str], answers: list[str]) -> None:
    for answer in answers:
        if answer not in keys:
            raise ValueError(f'The answer "{answer}" of {name} is none of {", ".join(keys)}')


def _check_options(name: str, options: dict[str, Option], answers: list[str]) -> None:
    _check_answers(name, list(options), answers)
    for key, option in options.items():
        if key not in answers and not option.why:
            raise ValueError(f'Option "{key}" of {name} needs a "why" that says why it is wrong')
