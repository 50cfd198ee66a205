"""A small course for the portal. Its students are invented."""

from tests import toy

BUGGY = toy.RIGHT.replace("sum(values)", "sum(values[:-1])")
CLASS = [f"s{number}" for number in range(60)]
ROSTER = "id,name,team\nada,Ada Abara,owls\nben,Ben Brandt,owls\n" + ",,\n".join([*CLASS, ""])

TOY = toy.FILES | {
    "config.yaml": toy.CONFIG + "roster: roster.csv\n",
    "roster.csv": ROSTER,
    "assignments/toy/assignment.yaml": "title: A toy\nportal: true\n",
    "assignments/toy/handout.md": "# A toy\n\n## Adding up\n\nWrite `total`, $a*b*c$.\n",
    "student_template/toy/toy.py": "def total(values): ...\n",
}

DOUBLE = "def double(x):\n    return 2 * x\n"
_EXERCISE = '''
from grader import exercise
from reference import NAME

@exercise(NAME.double, points=5, cases=3)
def double(rng, size):
    """Double a number."""
    return int(rng.integers(1, 99))
'''
_SCORED = '''
from grader import Figures, scored
from reference import NAME

@scored(NAME.double, points=5, credit={0: 0.0, 2: 1.0})
def double(double):
    """The double of one."""
    return Figures(public=float(double(1)), private=float(double(1)) + 0.125)
'''


def small(name, settings, *, is_scored=False):
    """Return the files of an assignment with one exercise, which `DOUBLE` answers."""
    exercises = _SCORED if is_scored else _EXERCISE
    return {
        f"reference/{name}.py": DOUBLE,
        f"assignments/{name}/exercises.py": exercises.replace("NAME", name),
        f"assignments/{name}/assignment.yaml": f"title: The {name} one\n{settings}\n",
        f"student_template/{name}/handout.md": f"# {name}\n\nWrite `double`.\n",
    }


EXTENDED = "lateness: {deadline: 2020-01-01, time_zone: Asia/Tokyo, extensions: {ada: 2999-01-01}}"
TERM = (
    TOY
    | small("private", "")
    | small("future", "portal: {opens: 2999-01-01, time_zone: UTC}")
    | small("past", f"portal: {{closes: 2020-01-03}}\n{EXTENDED}")
    | small("released", "portal: true\nanswers_released: true")
    | small("contest", "portal: {attempts_per_day: 2}\nteams: true", is_scored=True)
)
