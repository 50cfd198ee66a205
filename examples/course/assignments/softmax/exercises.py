from classifier import data, losses
from classifier.model import SoftmaxClassifier

from grader import Script, exercise


def problem(rng, size):
    features, classes = rng.integers(2, 4 + size // 4, 2)
    W, X = (rng.normal(size=s).round(2) for s in [(features, classes), (size + 1, features)])
    model = SoftmaxClassifier(*W.shape, reg=round(rng.uniform(0.1, 1), 1))
    model.W = W
    return model, X, rng.integers(classes, size=len(X))


@exercise(losses.softmax, points=4)
def softmax(rng, size):
    return rng.normal(size=(size, 3)).round(1)


@softmax.edge
def large(rng, size):
    """Scores so large that their exponentials overflow."""
    return 1000.0 * rng.integers(-3, 4, (size + 1, 3))


@exercise(losses.softmax_loss, points=8)
def softmax_loss(rng, size):
    model, X, y = problem(rng, size)
    return model.W, X, y, model.reg


for vectorised in softmax, softmax_loss:
    vectorised.forbid("loops")
    vectorised.keeps_inputs()


@exercise(SoftmaxClassifier.step, points=3)
def gradient_step(rng, size):
    (model, X, y), script = problem(rng, size), Script()
    script.check(script.call(model, X, y, 0.5))
    script.check(script.variable(model).W)
    return script


@exercise(SoftmaxClassifier.train, points=3)
def train_on_batches(rng, size):
    model, X, y = problem(rng, size)
    return model, data.Dataset(X, y), int(rng.integers(1, 4)), 0.5


@exercise(SoftmaxClassifier.predict, points=2)
def predict(rng, size):
    return problem(rng, size)[:2]
