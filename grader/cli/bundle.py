"""`grader bundle`."""

from pathlib import Path

import click

from grader.cli import commands
from grader.cli.options import assignment_option, course_option
from grader.cli.printing import say, say_steps


@commands.command()
@click.argument(
    "service", type=click.Choice(["gradescope"], case_sensitive=False), expose_value=False
)
@assignment_option
@click.option(
    "--to",
    type=click.Path(path_type=Path),
    default="autograder.zip",
    show_default=True,
    help="The ZIP to write, or a folder for it.",
)
@course_option
def bundle(assignment: str, to: Path, course_folder: Path | None) -> None:
    """Build the autograder ZIP for Gradescope."""
    from grader.author_tools.gradescope.bundle import MAX_MEMORY_MB, write_bundle
    from grader.course.assignment import load_assignment
    from grader.course.config import find_course
    from grader.course.outline import outline_of
    from grader.policy.marks import BY_HAND
    from grader.reports.words import counted, points

    loaded = load_assignment(find_course(course_folder or Path()), assignment)
    path = to if to.suffix.lower() == ".zip" else to / "autograder.zip"
    write_bundle(loaded, path)
    items = outline_of(loaded).items
    automatic = sum(item.points for item in items if item.kind not in BY_HAND)
    say(f"Wrote {path}. It holds the solution: keep it from students.")
    if loaded.course.config.limits.memory_mb > MAX_MEMORY_MB:
        say(f"A student's code gets {MAX_MEMORY_MB} MB there, to fit Gradescope's 768 MB.")
    steps = [
        f"Create a Programming Assignment with {points(automatic)} autograder points.",
        *(
            f"Add a manually graded question for {item.name}, of {counted(item.points, 'point')}."
            for item in items
            if item.kind in BY_HAND and item.points
        ),
        "Under Configure Autograder, choose Ubuntu 22.04 and upload the ZIP.",
        "Choose Test Autograder and submit a solution, to see that the sandbox can start there.",
    ]
    say_steps(steps)
