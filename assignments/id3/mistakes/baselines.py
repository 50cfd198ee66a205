"""Mistakes in the two baselines, ZeroR and OneR."""

from collections import Counter
from statistics import fmean
from typing import Any

import pandas as pd

from grader import OneOf

from .. import rules
from ..exercises import (
    one_r,
    zero_r,
)
from ..rules import Labels


@zero_r.mistake("You return how common the majority label is. Return the label itself.")
def count_instead_of_label(labels: pd.Series) -> Any:
    return OneOf(max(Counter(labels).values()), max(rules.shares(labels)))


@zero_r.mistake("You return the majority label's position among the counts. Return the label.")
def position_instead_of_label(labels: pd.Series) -> Any:
    winners = rules.majority(labels).options
    return OneOf(0, *(sorted(set(labels)).index(label) for label in winners))


@zero_r.mistake("You return a Series or list of all the commonest labels. Return just one label.")
def every_mode(labels: pd.Series) -> Any:
    return labels.mode().tolist()


def _rules(data: pd.DataFrame, attributes: list[str], target: str, **how: Any) -> OneOf:
    return rules.one_rules(rules.rows_of(data), attributes, target, **how)


def _each_rule(data: pd.DataFrame, attributes: list[str], target: str) -> dict[str, Any]:
    every: Any = _rules(data, attributes, target, merit=lambda parts: 0).options
    return {attribute: rule for option in every for attribute, rule in option.items()}


@one_r.mistake("You choose the attribute by information gain. OneR counts errors.")
def gain_instead_of_errors(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    return _rules(data, attributes, target, merit=rules.gain)


@one_r.mistake("You always return the first attribute's rule. Compare them all before you return.")
def first_attribute(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    return _rules(data, attributes[:1], target)


@one_r.mistake("You always return the last attribute's rule. Is your best error ever updated?")
def last_attribute(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    return _rules(data, attributes[-1:], target)


@one_r.mistake("You return the rule without its attribute. The handout shows a dict inside a dict.")
def attribute_left_out(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    best: Any = _rules(data, attributes, target).options
    return OneOf(*(rule for option in best for rule in option.values()))


@one_r.mistake("You combine each value's error rate, so rare values count too much. Count rows.")
def error_rates_combined(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    def rates(parts: list[Labels]) -> list[float]:
        return [max(rules.shares(part)) - 1 for part in parts]

    merits: list[rules.Merit] = [lambda p: fmean(rates(p)), lambda p: sum(rates(p))]
    return OneOf(*(_rules(data, attributes, target, merit=merit) for merit in merits))


@one_r.mistake(
    "You take the rarest label's count for a value's errors. With three classes, or one, that "
    "is not the number of rows outside the majority."
)
def rarest_count_as_errors(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    def fewest(parts: list[Labels]) -> float:
        return -sum(min(Counter(part).values()) for part in parts)

    merits: list[rules.Merit] = [fewest, lambda ps: fewest([p for p in ps if len(set(p)) > 1])]
    return OneOf(*(_rules(data, attributes, target, merit=merit) for merit in merits))


@one_r.mistake(
    "You count the rows of only one losing label as a value's errors. With three classes, "
    "every row outside the majority is one."
)
def one_losing_label_as_errors(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    def rules_by(place: int) -> OneOf:
        def merit(parts: list[Labels]) -> float:
            counts = [sorted(part.count(label) for label in set(data[target])) for part in parts]
            return -sum(each[place] for each in counts if len(each) > 1)

        return _rules(data, attributes, target, merit=merit)

    return OneOf(rules_by(0), rules_by(-2))


@one_r.mistake("You name the best attribute, but return the rule of the last one that you tried.")
def rule_of_another_attribute(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    best: Any = _rules(data, attributes, target).options
    last = _each_rule(data, attributes, target)[attributes[-1]]
    return OneOf(*(dict.fromkeys(option, last) for option in best))


@one_r.mistake("Every value gets the majority label of the whole table, not of its own rows.")
def overall_majority(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    overall = rules.majority(data[target])
    return _rules(data, attributes, target, merit=lambda parts: 0, leaf=lambda labels: overall)


@one_r.mistake("Each value gets the label of its first or last row, not its majority label.")
def label_of_one_row(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    def rules_by(row: int) -> OneOf:
        def leaf(labels: Labels) -> OneOf:
            return OneOf(labels[row])

        return _rules(data, attributes, target, merit=lambda parts: 0, leaf=leaf)

    return OneOf(rules_by(0), rules_by(-1))


@one_r.mistake("All attributes write into one dict of values. Each needs a fresh one of its own.")
def rule_shared_by_attributes(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    each = _each_rule(data, attributes, target)
    shared = {value: label for name in attributes for value, label in each[name].items()}
    return OneOf(*({name: shared} for name in attributes))
