"""Writing one mistake for several of the exercises that are built on risk."""

from collections.abc import Callable
from statistics import fmean
from typing import Any

from grader import Exercise, Function

from ..exercises import minimiser, online, risk
from ..rules import least

Loss = Callable[..., Any]


Pairs = list[tuple[Any, Any]]  # A prediction and the true label, for each example.
Score = Callable[[Pairs, Loss], Any]
Choice = Callable[[list[Function], list[float]], Any]  # From the hypotheses and their scores.


def losses(pairs: Pairs, loss: Loss) -> list[Any]:
    return [loss(*pair) for pair in pairs]


def mean_loss(pairs: Pairs, loss: Loss) -> float:
    return fmean(losses(pairs, loss))


def _version(target: Exercise, score: Score, choose: Choice) -> Callable[..., Any]:
    """Return the exercise as it would be with this way to score and to choose."""

    def wrong_risk(h: Function, X: Any, y: Any, loss: Loss) -> Any:
        return score([(h(x), label) for x, label in zip(X, y, strict=True)], loss)

    def wrong_erm(hypotheses: list[Function], X: Any, y: Any, loss: Loss) -> Any:
        return choose(hypotheses, [wrong_risk(h, X, y, loss) for h in hypotheses])

    class WrongLearner:
        def __init__(self, hypotheses: list[Function], loss: Loss) -> None:
            self.pairs: dict[Function, Pairs] = {h: [] for h in hypotheses}
            self.loss = loss

        def update(self, x: Any, y: Any) -> None:
            for h, pairs in self.pairs.items():
                pairs.append((h(x), y))

        def best(self) -> Any:
            return choose([*self.pairs], [score(each, self.loss) for each in self.pairs.values()])

    versions: dict[Exercise, Callable[..., Any]]
    versions = {risk: wrong_risk, minimiser: wrong_erm, online: WrongLearner}
    return versions[target]


def _add(hint: str, name: str, targets: tuple[Exercise, ...], score: Score, choose: Choice) -> None:
    for target in targets:
        version = _version(target, score, choose)
        version.__name__ = name
        target.mistake(hint)(version)


def first_least(hypotheses: list[Function], scores: list[float]) -> Function:
    """Let the first win a tie. A coarse score ties so often that any winner would fit any bug."""
    return hypotheses[scores.index(min(scores))]


def wrong_score(hint: str, *targets: Exercise, choose: Choice = least) -> Callable[[Score], None]:
    """Add a wrong way to score one hypothesis to each of the exercises."""
    return lambda score: _add(hint, score.__name__, targets, score, choose)


def wrong_choice(hint: str, *targets: Exercise) -> Callable[[Choice], None]:
    """Add a wrong way to choose among rightly scored hypotheses to each of the exercises."""
    return lambda choose: _add(hint, choose.__name__, targets, mean_loss, choose)
