"""Mistakes in working the golf table by hand."""

import math

from grader import OneOf
from reference import id3

from .. import rules
from ..exercises import (
    GOLF,
    GOLF_ATTRIBUTES,
    PLAY,
    golf_entropy,
    golf_gains,
    golf_root,
)
from .entropy import NATS

_after = {name: id3.conditional_entropy(GOLF, name, PLAY) for name in GOLF_ATTRIBUTES}
_gains = id3.PLAY_GOLF_GAINS
_in_nats = {name: gain * math.log(2) for name, gain in _gains.items()}


golf_entropy.mistake("natural_logarithm", id3.PLAY_GOLF_ENTROPY * math.log(2), NATS)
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
