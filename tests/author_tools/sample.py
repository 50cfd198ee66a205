"""A small sound assignment, for tests to break in one way each."""

REFERENCE = '''\
from collections import Counter
from collections.abc import Sequence

import numpy as np

START = 1.5


def spread(values: Sequence[float], scale: float = START) -> float:
    """Return the range of the values, scaled."""
    ordered = np.sort(values)
    return scale * (ordered[-1] - ordered[0])


def commonest(labels):
    """Return a commonest label."""
    return max(labels, key=Counter(labels).get)


def divisor(n):
    """Return any divisor of n but 1 and n."""
    return next(d for d in range(2, n) if n % d == 0)


class Total:
    """A running total."""

    def __init__(self, weigh):
        self._weigh, self._sum = weigh, 0

    def add(self, x):
        self._sum += self._weigh(x)
        return self._sum


HEIGHT = 0.9403
COLOUR = "red"
'''

EXERCISES = '''\
import numpy as np

from grader import Function, OneOf, Script, exercise, typed_in
from reference import sample

ONE = 1


@exercise(sample.spread, points=4)
def spread(rng, size):
    """Measure the spread."""
    values = rng.normal(size=size + 1)
    return (values, 2.0) if size % 2 else (values,)


spread.example([1.0, 4.0])


@spread.mistake("The scale is missing.")
def unscaled(values, scale=1.5):
    return np.ptp(values)


@exercise(sample.commonest, points=2)
def commonest(rng, size):
    return rng.choice(list("abc"), size + 1).tolist()


@commonest.expects
def any_commonest(labels):
    most = max(map(labels.count, labels))
    return OneOf(*{label for label in labels if labels.count(label) == most})


@exercise(sample.divisor, points=2)
def divisor(rng, size):
    return int(rng.choice([2, 3, 5, 7]) * rng.integers(2, 9 * size))


divisor.example(4)


def is_proper(d, n):
    return ONE < d < n


@divisor.accepts(public=True)
def divides(answer, n):
    return is_proper(answer, n) and not n % answer


@exercise(sample.Total, points=2)
def total(rng, size):
    script = Script()
    made = script.call(Function(f"lambda x: x + {size}"))
    for x in rng.integers(9, size=2).tolist():
        script.check(made.add(x))
    return script


height = typed_in(sample, "HEIGHT", "The height.", points=1)
height.mistake("doubled", 1.88, "Count it once.")
typed_in(sample, "COLOUR", "The colour.", points=1)
'''

QUESTIONS = """\
- {kind: choice, name: Q_ONE, title: Pick, prompt: "Which?", points: 1, answer: b,
   options: {a: {text: This, why: Wrong}, b: {text: That}}}
- {kind: written, name: Q_WHY, title: Explain, prompt: "Why?", points: 1,
   rubric: [{id: good, text: Good, points: 1}]}
"""

HANDOUT = """\
# Sample

### `divisor(n)` first

```
### `spread` in a code block is no heading
```

#### A hint

### The function `spread`

## Afterword
"""

FILES = {
    "reference/sample.py": REFERENCE,
    "assignments/sample/exercises.py": EXERCISES,
    "assignments/sample/questions.yaml": QUESTIONS,
    "assignments/sample/handout.md": HANDOUT,
    "assignments/sample/assignment.yaml": "title: Sample\n",
    "assignments/sample/data/points.csv": "x\n0.94\n",
}

OTHER_TIE_BREAKS = (
    REFERENCE.replace("max(labels,", "max(labels[::-1],")
    .replace("range(2, n)", "range(n - 1, 1, -1)")
    .replace("0.9403", "0.94")
)


def changed(name, old, new):
    """Return the files with one edit to the one whose path ends in `name`."""
    [path] = [path for path in FILES if path.endswith(name)]
    assert old in FILES[path]
    return FILES | {path: FILES[path].replace(old, new, 1)}
