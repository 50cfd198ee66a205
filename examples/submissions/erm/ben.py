def feature_dimension(height, width, channels):
    return height * width


CIFAR10_DIM = 1024
MNIST_DIM = 784


def zero_one_loss(y_pred, y_true):
    if y_pred == y_true:
        return 0
    else:
        return 1


def squared_loss(y_pred, y_true):
    error = y_true - y_pred
    return error * error


def absolute_loss(y_pred, y_true):
    return abs(y_true - y_pred)


def empirical_risk(h, X, y, loss):
    total = 0
    for i in range(len(y)):
        total += loss(h(X[i]), y[i])
    return total


def erm(hypotheses, X, y, loss):
    best = None
    for h in hypotheses:
        risk = empirical_risk(h, X, y, loss)
        if best is None or risk < best_risk:
            best = h
            best_risk = risk
    return best


class OnlineERM:
    xs = []
    ys = []

    def __init__(self, hypotheses, loss):
        self.hs = hypotheses
        self.loss = loss

    def update(self, x, y):
        self.xs.append(x)
        self.ys.append(y)

    def best(self):
        return erm(self.hs, self.xs, self.ys, self.loss)


Q_MITCHELL = {
    "tagged_photos": "c",
    "perplexity": "b",
    "joystick": "a",
    "next_word": "a",
    "practice_games": "c",
    "share_right": "b",
}
Q_KINDS_OF_LEARNING = {
    "engine": "c",
    "robot": "e",
    "shoppers": "b",
    "x_rays": "a",
    "survey": "d",
}
Q_EIGENVALUES = "a"
Q_SPACES = {"rules": "d", "outcomes": "b", "weights": "a", "nature": "c"}
Q_FEATURES = {
    "shirt_size": "b",
    "department": "d",
    "shirt_number": "a",
    "rainfall": "c",
}
Q_REGRESSION = ["b"]
Q_WHEN_IT_LEARNS = {"new_message": "c", "overnight": "a", "each_click": "b"}
Q_IID = "b"
Q_RISK = 14
Q_ZERO_RISK = "It is overfitting. They should use a test set."
