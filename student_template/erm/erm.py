"""The learning problem and empirical risk minimisation

Read handout.md. Replace each `raise NotImplementedError` and each `None`, and keep the names.
Run `python -m pytest` in this folder for the public tests. Then hand in this file.
"""

import numpy as np


def feature_dimension(height: int, width: int, channels: int) -> int:
    """Return the length of the feature vector of an image with this shape."""
    raise NotImplementedError


# The number of features of a CIFAR-10 image.
CIFAR10_DIM = None


# The number of features of an MNIST image.
MNIST_DIM = None


def zero_one_loss(y_pred, y_true) -> int:
    """Return the zero-one loss on one example. A label may be a number, a string or a bool."""
    raise NotImplementedError


def squared_loss(y_pred: float, y_true: float) -> float:
    """Return the squared loss on one example."""
    raise NotImplementedError


def absolute_loss(y_pred: float, y_true: float) -> float:
    """Return the absolute loss on one example."""
    raise NotImplementedError


def empirical_risk(h, X: np.ndarray, y: np.ndarray, loss) -> float:
    """Return the empirical risk of `h` on the rows of `X`, whose labels are `y`.

    `h` takes one row. `loss` takes one prediction, then one true label.
    """
    raise NotImplementedError


def erm(hypotheses, X: np.ndarray, y: np.ndarray, loss):
    """Return the one of `hypotheses` with the least empirical risk. If several tie, any will do."""
    raise NotImplementedError


class OnlineERM:
    """Empirical risk minimisation on examples that arrive one at a time."""

    def __init__(self, hypotheses, loss) -> None:
        """Start a learner that has seen no example, and shares nothing with other learners."""
        raise NotImplementedError

    def update(self, x: np.ndarray, y) -> None:
        """Take in one example: the feature vector `x` with the label `y`."""
        raise NotImplementedError

    def best(self):
        """Return a hypothesis with the least loss on all the examples so far."""
        raise NotImplementedError


# Task, performance measure and experience
#
# One system learns to tell indoor photographs from outdoor ones, another to model English, and a
# third to play an Atari game. Which part of Mitchell's definition is each of these?
#
# - `"tagged_photos"`: Ten thousand photographs, each marked indoor or outdoor
# - `"perplexity"`: The perplexity on text that was held back
# - `"joystick"`: Choosing a joystick move from what is on the screen
# - `"next_word"`: Predicting the next word of a sentence
# - `"practice_games"`: A million games that the system has played for practice
# - `"share_right"`: The share of new photographs that are labelled rightly
#
# The options:
#
# - `"a"`: the task
# - `"b"`: the performance measure
# - `"c"`: the experience
Q_MITCHELL = {  # For each, one of "a", "b", "c".
    "tagged_photos": None,
    "perplexity": None,
    "joystick": None,
    "next_word": None,
    "practice_games": None,
    "share_right": None,
}


# Kinds of learning
#
# Which kind of learning is each of these?
#
# - `"engine"`: Flagging engine readings that look unlike the rest, with no examples of faults
# - `"robot"`: A robot tries ways of walking, and is told only how far it got
# - `"shoppers"`: Dividing shoppers into groups with similar baskets, with no groups given
# - `"x_rays"`: Learning to spot fractures from X-rays that a doctor has marked
# - `"survey"`: Finding a few hidden traits that explain the answers to 200 survey questions
#
# The options:
#
# - `"a"`: supervised
# - `"b"`: unsupervised: clustering
# - `"c"`: unsupervised: anomaly detection
# - `"d"`: unsupervised: latent variables
# - `"e"`: reinforcement
Q_KINDS_OF_LEARNING = {  # For each, one of "a", "b", "c", "d", "e".
    "engine": None,
    "robot": None,
    "shoppers": None,
    "x_rays": None,
    "survey": None,
}


# Why computing eigenvalues is not learning
#
# A library routine computes the eigenvalues of a matrix, improving its estimate step by step. Why
# is this not machine learning?
#
# - `"a"`: Its output is a list of numbers, not a class.
# - `"b"`: There is no way to measure how well it does.
# - `"c"`: The matrices that it has solved before do not make it any better at the next.
# - `"d"`: It uses no random numbers.
Q_EIGENVALUES = None  # One of "a", "b", "c", "d".


# The parts of a supervised problem
#
# A learner decides from the weight of an egg whether it will hatch, by choosing a rule of the form
# "it hatches if it weighs more than t grams". Name each part of the problem.
#
# - `"rules"`: All the rules of that form, one for each t
# - `"outcomes"`: The two outcomes, "hatches" and "does not hatch"
# - `"weights"`: All the weights that an egg can have
# - `"nature"`: The true but unknown link from weight to outcome
#
# The options:
#
# - `"a"`: the input space
# - `"b"`: the output space
# - `"c"`: the target function
# - `"d"`: the hypothesis class
Q_SPACES = {  # For each, one of "a", "b", "c", "d".
    "rules": None,
    "outcomes": None,
    "weights": None,
    "nature": None,
}


# Kinds of feature
#
# Which kind fits each feature best?
#
# - `"shirt_size"`: A shirt size: S, M, L or XL
# - `"department"`: A product's place in a catalogue, such as Home > Kitchen > Kettles
# - `"shirt_number"`: The number on a footballer's shirt
# - `"rainfall"`: Yesterday's rainfall in millimetres
#
# The options:
#
# - `"a"`: nominal
# - `"b"`: ordinal
# - `"c"`: numeric
# - `"d"`: hierarchical
Q_FEATURES = {  # For each, one of "a", "b", "c", "d".
    "shirt_size": None,
    "department": None,
    "shirt_number": None,
    "rainfall": None,
}


# Classification or regression
#
# Which of these are regression problems? Choose all that apply.
#
# - `"a"`: Reading which digit is written in an image
# - `"b"`: Predicting tomorrow's price of a stock
# - `"c"`: Recognising which employee a face belongs to
# - `"d"`: Deciding whether a message is spam
# - `"e"`: Deciding whether the sentiment of a review is positive, neutral or negative
# - `"f"`: Predicting how many minutes of a film a viewer will watch, in order to recommend films
# - `"g"`: Choosing the next word of a translation
Q_REGRESSION = None  # A list of all that apply, from "a", "b", "c", "d", "e", "f", "g".


# Training and inference, batch and online
#
# What is a spam filter doing in each case?
#
# - `"new_message"`: It labels a message that has just arrived, and stays as it was.
# - `"overnight"`: It is rebuilt from the whole archive of marked mail.
# - `"each_click"`: It adjusts itself each time that a user marks one message.
#
# The options:
#
# - `"a"`: batch training
# - `"b"`: online training
# - `"c"`: inference
Q_WHEN_IT_LEARNS = {  # For each, one of "a", "b", "c".
    "new_message": None,
    "overnight": None,
    "each_click": None,
}


# When examples are not i.i.d.
#
# Which of these data sets is farthest from being i.i.d.?
#
# - `"a"`: A thousand throws of one loaded die
# - `"b"`: The level of a river, measured every hour for a year
# - `"c"`: The heights of people drawn at random from a census
# - `"d"`: Messages drawn at random from an archive in which only 1% are spam
Q_IID = None  # One of "a", "b", "c", "d".


# An empirical risk by hand
#
# A hypothesis predicts 2, 5, 4 and 1 for four examples whose labels are 3, 5, 1 and 3. What is its
# empirical risk under the squared loss?
Q_RISK = None  # A number.


# Is a risk of zero enough?
#
# A classmate gives `erm` an enormous hypothesis class. It returns a hypothesis whose empirical risk
# is 0, and they conclude that it will make no errors on new inputs. In four to six sentences,
# explain why this does not follow. Describe a hypothesis that shows it, and say how they could get
# a fair estimate, and what that estimate assumes about the data.
Q_ZERO_RISK = """
*Write your answer here.*
"""
