import numpy as np
from scipy.stats import entropy as scipy_entropy


def entropy(labels):
    return scipy_entropy(labels.value_counts(), base=2)


def zero_r(labels):
    return labels.value_counts().index[0]


def discretize(values, edges):
    return np.digitize(values, edges)


PLAY_GOLF_ENTROPY = 0.94
PLAY_GOLF_ROOT = "Humidity"
Q_DISCRETIZE = "d"
Q_BASELINES = "a"
