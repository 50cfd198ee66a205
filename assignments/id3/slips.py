"""What the mistakes of several exercises have in common."""

from collections import Counter
from statistics import fmean
from typing import Any

import pandas as pd

from grader import Exercise, OneOf, Raised

from . import rules
from .rules import Labels


def gini(labels: Labels) -> float:
    return 1 - sum(share**2 for share in rules.shares(labels))


def gini_gain(parts: list[Labels]) -> float:
    return rules.gain(parts, gini)


def gain_ratio(parts: list[Labels]) -> float:
    sizes = Counter(dict(enumerate(map(len, parts))))
    return rules.gain(parts) / (rules.entropy(sizes.elements()) or 1)


def mean_entropy(parts: list[Labels]) -> float:
    return fmean(map(rules.entropy, parts))


def rarest(labels: Labels) -> OneOf:
    return OneOf(*rules.leaders({label: -count for label, count in Counter(labels).items()}))


def other_columns(data: pd.DataFrame, target: str) -> list[str]:
    return [name for name in data.columns if name != target]


def add_index_symptom(exercise: Exercise) -> None:
    @exercise.symptom(
        "Your code takes the index to be 0, 1, 2, and so on. Square brackets and `.loc` look rows "
        "up by index label, not by position, and labels may be missing, repeated or strings."
    )
    def index_taken_for_position(answer: Any, data: pd.Series | pd.DataFrame, *_: Any) -> bool:
        by_number = isinstance(answer, Raised) and answer.kind == "KeyError"
        if by_number and answer.message.isdigit():
            return True
        return data.index.tolist() != list(range(len(data)))


def add_table_symptoms(exercise: Exercise) -> None:
    add_index_symptom(exercise)

    @exercise.symptom(
        "Your code asks for a column or label of the Play Golf data by name. "
        "It has to work on any table: use the names that it is given."
    )
    def golf_names_written_in(answer: Any, data: pd.DataFrame, *_: Any) -> bool:
        names = "PlayGolf", "Outlook", "'Yes'", "'No'"
        return isinstance(answer, Raised) and any(name in answer.message for name in names)

    @exercise.symptom(
        "Your code treats column names or values as Python code, as `query` and `itertuples` do. "
        "They can be any strings."
    )
    def names_taken_for_code(answer: Any, data: pd.DataFrame, *_: Any) -> bool:
        kinds = "SyntaxError", "UndefinedVariableError", "AttributeError", "TokenError"
        odd = not all(name.istitle() for name in data.columns)
        return isinstance(answer, Raised) and answer.kind in kinds and odd
