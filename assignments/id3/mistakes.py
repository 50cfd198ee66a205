"""Known mistakes, each with a hint that names the misconception.

A mistake returns `...` on a case where the same slip ends differently in different code.
"""

import math
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from grader import Exercise, OneOf, Raised
from reference import id3

from . import (  # noqa: F401 - importing adds them
    baseline_mistakes,
    bayes_mistakes,
    crashes,
    number_mistakes,
    reading_mistakes,
    rules,
    tree_mistakes,
)
from .exercises import (
    GOLF,
    GOLF_ATTRIBUTES,
    PLAY,
    conditional_entropy,
    entropy,
    golf_entropy,
    golf_gains,
    golf_root,
    information_gain,
)
from .slips import add_index_symptom, add_table_symptoms, gain_ratio, gini, mean_entropy

NATS = "You use the natural logarithm. Entropy in bits needs another base."


@entropy.mistake(NATS)
def natural_logarithm(labels: pd.Series) -> Any:
    return rules.entropy(labels) * math.log(2)


@entropy.mistake("You use the logarithm to base 10. Entropy in bits needs another base.")
def logarithm_to_base_ten(labels: pd.Series) -> Any:
    return rules.entropy(labels) * math.log10(2)


@entropy.mistake("Logarithms of shares are negative, and entropy never is. Check the sign.")
def forgot_the_minus(labels: pd.Series) -> Any:
    return -rules.entropy(labels)


@entropy.mistake("You use each class's count where the formula has its share of the rows.")
def counts_instead_of_shares(labels: pd.Series) -> Any:
    return -sum(count * math.log2(count) for count in Counter(labels).values())


@entropy.mistake("You divide each count by the number of classes. A share is out of all the rows.")
def divides_by_the_number_of_classes(labels: pd.Series) -> Any:
    counts = Counter(labels).values()
    return -sum(count / len(counts) * math.log2(count / len(counts)) for count in counts)


@entropy.mistake("You add up the logarithms as they are. Each is weighted by its class's share.")
def logarithms_not_weighted(labels: pd.Series) -> Any:
    return -sum(map(math.log2, rules.shares(labels)))


@entropy.mistake("You add a term for every row. The sum has one term for each class.")
def one_term_for_each_row(labels: pd.Series) -> Any:
    return -sum(len(labels) * p * p * math.log2(p) for p in rules.shares(labels))


@entropy.mistake("Only one class's term is in your answer. The terms of all classes add up.")
def one_term_only(labels: pd.Series) -> Any:
    return OneOf(*(-p * math.log2(p) for p in rules.shares(labels)))


@entropy.mistake("You average the terms over the classes. They should add up.")
def terms_averaged(labels: pd.Series) -> Any:
    return rules.entropy(labels) / labels.nunique()


@entropy.mistake("You scale entropy to be at most 1. With three or more classes it can be larger.")
def capped_at_one(labels: pd.Series) -> Any:
    if labels.nunique() == 1:
        return ...
    bits = rules.entropy(labels)
    return OneOf(bits / math.log2(labels.nunique()), min(bits, 1.0))


@entropy.mistake("Your formula has room for two classes only. There may be any number.")
def two_classes_only(labels: pd.Series) -> Any:
    shares = rules.shares(labels)
    if len(shares) == 1:
        return ...
    pairs = [(p, q) for i, p in enumerate(shares) for q in (1 - p, *shares[:i])]
    return OneOf(*(-p * math.log2(p) - q * math.log2(q) for p, q in pairs))


@entropy.mistake("You compute the Gini impurity, a different measure from entropy.")
def gini_impurity(labels: pd.Series) -> Any:
    return gini(labels.tolist())


@entropy.symptom("Your code looks for particular labels, such as Yes and No. They can be anything.")
def expects_yes_and_no(answer: Any, labels: pd.Series) -> bool:
    if isinstance(answer, Raised):
        return "'Yes'" in answer.message or "'No'" in answer.message
    return answer == 0 and set(labels) != {"Yes", "No"} and labels.nunique() > 1


@entropy.symptom("You go wrong when all labels are the same. What should a share of 0 contribute?")
def pure_labels_not_handled(answer: Any, labels: pd.Series) -> bool:
    return labels.nunique() == 1 and (isinstance(answer, Raised) or not abs(answer) < 1e-3)


@entropy.symptom(
    "Your answers are very slightly off. Do you add a small number inside the logarithm? "
    "No class that occurs has a share of 0, so none is needed."
)
def epsilon_in_the_logarithm(answer: Any, labels: pd.Series) -> bool:
    return bool(0 < rules.entropy(labels) - answer < 1e-3)


add_index_symptom(entropy)


def _add_split_mistakes(exercise: Exercise, finish: Callable[[float, float], float]) -> None:
    """Add the slips in the entropy after a split. `finish(before, after)` is the answer."""

    def parts_of(data: pd.DataFrame, attribute: str, target: str) -> list[rules.Labels]:
        return rules.labels_after(rules.rows_of(data), attribute, target)

    def mistake(hint: str) -> Callable[[Callable[[list[rules.Labels]], list[float]]], object]:
        """Add a function from the labels of the parts to each entropy that the slip may give."""

        def add(after: Callable[[list[rules.Labels]], list[float]]) -> object:
            def wrong(data: pd.DataFrame, attribute: str, target: str) -> OneOf:
                parts = parts_of(data, attribute, target)
                return OneOf(*(finish(rules.entropy(data[target]), h) for h in after(parts)))

            wrong.__name__ = after.__name__
            return exercise.mistake(hint)(wrong)

        return add

    @mistake("You take the plain mean of the parts' entropies. A larger part should count more.")
    def parts_not_weighted(parts: list[rules.Labels]) -> list[float]:
        return [mean_entropy(parts)]

    @mistake("You add up the parts' entropies as they are. Each is weighted by its share of rows.")
    def parts_added_up(parts: list[rules.Labels]) -> list[float]:
        return [sum(map(rules.entropy, parts))]

    @mistake("You weight each part by its number of rows. The weights should add up to 1.")
    def weighted_by_counts(parts: list[rules.Labels]) -> list[float]:
        return [sum(len(part) * rules.entropy(part) for part in parts)]

    @mistake("You divide by the number of parts, although the weights already add up to 1.")
    def averaged_twice(parts: list[rules.Labels]) -> list[float]:
        return [rules.weighted_mean(parts) / len(parts)]

    @mistake("Your weights are upside down: a part's share is its size out of the whole.")
    def weights_upside_down(parts: list[rules.Labels]) -> list[float]:
        return [sum(sum(map(len, parts)) / len(part) * rules.entropy(part) for part in parts)]

    @mistake("Only one part of the split is in your answer. The terms of all parts add up.")
    def one_part_only(parts: list[rules.Labels]) -> list[float]:
        return [len(part) / sum(map(len, parts)) * rules.entropy(part) for part in parts]

    @mistake("For every part you take the entropy of the whole table, not of that part's rows.")
    def whole_table_in_each_part(parts: list[rules.Labels]) -> list[float]:
        return [rules.entropy(rules.joined(parts))]

    @mistake(
        "Your entropy after the split is always 0. Within a part the attribute has one value: "
        "which column's entropy should you measure?"
    )
    def entropy_of_the_attribute(parts: list[rules.Labels]) -> list[float]:
        return [0.0]

    @exercise.mistake(NATS)
    def natural_logarithm(data: pd.DataFrame, attribute: str, target: str) -> Any:
        return exercise.reference(data, attribute, target) * math.log(2)

    @exercise.mistake("You take the last column for the labels. `target` says which column it is.")
    def last_column_as_target(data: pd.DataFrame, attribute: str, target: str) -> Any:
        return exercise.reference(data, attribute, data.columns[-1])

    @exercise.mistake("The weights of your parts are in another order than their entropies.")
    def weights_in_another_order(data: pd.DataFrame, attribute: str, target: str) -> Any:
        parts = rules.split(rules.rows_of(data), attribute)
        sizes = sorted(map(len, parts.values()), reverse=True)
        entropies = {v: rules.entropy(rules.column(part, target)) for v, part in parts.items()}
        orders = [(sizes, [*parts]), (sizes, sorted(parts))]
        afters = [np.average([entropies[v] for v in values], weights=w) for w, values in orders]
        return OneOf(*(finish(rules.entropy(data[target]), after) for after in afters))

    add_table_symptoms(exercise)


@conditional_entropy.mistake(
    "You return the gain. Here only the entropy that remains is asked for."
)
def returns_the_gain(data: pd.DataFrame, attribute: str, target: str) -> Any:
    return id3.information_gain(data, attribute, target)


@conditional_entropy.mistake("You return the entropy of the attribute's values, not of the labels.")
def entropy_of_the_values(data: pd.DataFrame, attribute: str, target: str) -> Any:
    return id3.entropy(data[attribute])


@conditional_entropy.mistake("You split on the target and measure the attribute. Swap their roles.")
def split_on_the_target(data: pd.DataFrame, attribute: str, target: str) -> Any:
    return id3.conditional_entropy(data, target, attribute)


@information_gain.mistake("You return the entropy that remains. The gain is how much was removed.")
def returns_what_remains(data: pd.DataFrame, attribute: str, target: str) -> Any:
    return id3.conditional_entropy(data, attribute, target)


@information_gain.mistake("You subtract the wrong way round. A gain is never negative.")
def subtraction_reversed(data: pd.DataFrame, attribute: str, target: str) -> Any:
    return -id3.information_gain(data, attribute, target)


@information_gain.mistake("You add the entropies before and after. A gain is their difference.")
def entropies_added(data: pd.DataFrame, attribute: str, target: str) -> Any:
    return id3.entropy(data[target]) + id3.conditional_entropy(data, attribute, target)


@information_gain.mistake("You start from the entropy of the attribute, not of the labels.")
def starts_from_the_attribute(data: pd.DataFrame, attribute: str, target: str) -> Any:
    return id3.entropy(data[attribute]) - id3.conditional_entropy(data, attribute, target)


@information_gain.mistake(
    "You take the entropy before the split to be 1. It depends on the labels."
)
def starts_from_one(data: pd.DataFrame, attribute: str, target: str) -> Any:
    return 1 - id3.conditional_entropy(data, attribute, target)


@information_gain.mistake(
    "The entropy after the split goes with the roles of `attribute` and `target` swapped."
)
def conditions_on_the_target(data: pd.DataFrame, attribute: str, target: str) -> Any:
    return id3.entropy(data[target]) - id3.conditional_entropy(data, target, attribute)


@information_gain.mistake(
    "You divide the gain by an entropy. The gain itself is asked for, in bits."
)
def gain_as_a_ratio(data: pd.DataFrame, attribute: str, target: str) -> Any:
    parts = rules.labels_after(rules.rows_of(data), attribute, target)
    if rules.gain(parts) <= rules.TIE:
        return ...
    return OneOf(gain_ratio(parts), rules.gain(parts) / rules.entropy(data[target]))


@information_gain.mistake(
    "You start from the entropy of the last column. `target` says which column holds the labels."
)
def starts_from_the_last_column(data: pd.DataFrame, attribute: str, target: str) -> Any:
    return id3.entropy(data.iloc[:, -1]) - id3.conditional_entropy(data, attribute, target)


_add_split_mistakes(conditional_entropy, lambda before, after: after)
_add_split_mistakes(information_gain, lambda before, after: before - after)

_after = {name: id3.conditional_entropy(GOLF, name, PLAY) for name in GOLF_ATTRIBUTES}
_gains = id3.PLAY_GOLF_GAINS
_in_nats = {name: gain * math.log(2) for name, gain in _gains.items()}

golf_entropy.mistake("natural_logarithm", id3.PLAY_GOLF_ENTROPY * math.log(2), NATS)
golf_entropy.mistake("forgot_the_minus", -id3.PLAY_GOLF_ENTROPY, "Entropy is never negative.")
golf_entropy.mistake(
    "shares_rounded_early",
    OneOf(*(rules.entropy("y" * percent + "n" * (100 - percent)) for percent in (64, 65))),
    "You rounded the shares before taking logarithms. Round only the final result.",
)
golf_gains.mistake("natural_logarithm", _in_nats, NATS)
golf_gains.mistake(
    "entropies_after_the_split",
    _after,
    "These are the entropies that remain after each split. A gain is how much was removed.",
)
golf_root.mistake(
    "not_the_highest_gain",
    OneOf(*(name for name in _gains if name != id3.PLAY_GOLF_ROOT)),
    "The root is the attribute with the highest gain. Compare all four.",
)
