from pathlib import Path

import numpy as np

from grader import Figures, Predictions, scored
from reference import challenge

HERE = Path(__file__).parent
train = np.loadtxt(HERE / "data/train.csv", delimiter=",", skiprows=1)
test = np.loadtxt(HERE / "data/test.csv", delimiter=",", skiprows=1)
# The labels are not in data/, so neither students nor their code can read them.
ids, labels, is_public = np.loadtxt(HERE / "held_out.csv", int, delimiter=",", skiprows=1).T

FILE = Predictions("submission.csv", ids, columns="label", labels=[0, 1, 2])


@scored(challenge.fit_predict, points=15, credit={0.60: 0.0, 0.90: 1.0}, file=FILE)
def accuracy(fit_predict):
    """Accuracy on held-out data."""
    right = fit_predict(train[:, :-1], train[:, -1].astype(int), test[:, 1:]) == labels
    return Figures(public=right[is_public == 1].mean(), private=right[is_public == 0].mean())
