"""The settings in `config.yaml` and `assignment.yaml`."""

from dataclasses import dataclass
from datetime import time
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from yaml import SafeLoader

from grader.errors import GraderError, did_you_mean
from grader.records.lateness import Lateness
from grader.records.moments import read_moment, read_zone
from grader.records.offer import Offer
from grader.yamlfile import read_yaml

Seconds = Annotated[float, Meta(gt=0, le=86_400)]
Size = Annotated[int, Meta(gt=0, le=10**7)]


class Limits(Struct, frozen=True):
    cpu_seconds: Seconds = 5.0
    load_seconds: Seconds = 15.0
    memory_mb: Size = 512
    output_kb: Size = 16
    scratch_mb: Size = 64


class LmsSettings(Struct, frozen=True):
    url: str | None = None
    course: int | None = None
    assignments: dict[str, str] = {}  # The LMS's name or id for each of ours.


class Config(Struct, frozen=True):
    seed: Annotated[int, Meta(ge=0)]
    libraries: list[str] = []
    optional_libraries: list[str] = []
    limits: Limits = Limits()
    roster: str | None = None  # A CSV file, from the course folder.
    lms: LmsSettings = LmsSettings()
    slip_days: Annotated[int, Meta(ge=0, le=1000)] = 0  # For each student, over the whole course.


class PortalSettings(Struct, frozen=True):
    opens: str | None = None
    closes: str | None = None
    time_zone: str | None = None  # By default, that of `lateness`.
    attempts_per_day: Annotated[int, Meta(gt=0)] | None = None


class AssignmentSettings(Struct, frozen=True):
    title: str
    banned: list[str] = []
    one_charge: bool = True
    answers_released: bool = False
    drop: list[str] = []
    release_as_is: list[str] = []  # Files that look like a solution to `release`, and are none.
    lateness: Lateness | None = None
    submitted_as: str | None = None  # Its folder's name in nbgrader's submitted/, if another.
    teams: str = "no"  # Yes, or the heading of the roster's column.
    portal: bool | PortalSettings = False

    @property
    def team_column(self) -> bool | str:
        return SafeLoader.bool_values.get(self.teams.lower(), self.teams)

    def __post_init__(self) -> None:
        self.offer()  # A bad date is reported now, while the file's name is at hand.

    def offer(self) -> Offer:
        """Return what the portal's settings mean."""
        portal = PortalSettings() if isinstance(self.portal, bool) else self.portal
        zone_name = portal.time_zone or (self.lateness.time_zone if self.lateness else None)
        zone = read_zone(zone_name) if zone_name else None
        opens = read_moment(portal.opens, zone, time.min) if portal.opens else None
        closes = read_moment(portal.closes, zone) if portal.closes else None
        if opens and closes and closes <= opens:
            raise ValueError(f'The portal closes on "{portal.closes}", before it opens')
        return Offer(opens, closes, portal.attempts_per_day, zone_name)


@dataclass(frozen=True)
class Course:
    root: Path
    config: Config

    def assignment_names(self) -> list[str]:
        for stray in self.root.glob("assignments/*/assignment.yml"):
            raise GraderError(f"{stray}: rename it to assignment.yaml.")
        return sorted(path.parent.name for path in self.root.glob("assignments/*/assignment.yaml"))

    def folder(self, assignment: str) -> Path:
        folder = self.root / "assignments" / assignment
        if assignment in (known := self.assignment_names()):
            return folder
        if folder.is_dir():
            raise GraderError(f"{folder}: it has no assignment.yaml.")
        advice = did_you_mean(assignment, known)
        raise GraderError(f'{self.root}: no assignment "{assignment}". {advice}')

    def settings(self, assignment: str) -> AssignmentSettings:
        return read_yaml(self.folder(assignment) / "assignment.yaml", AssignmentSettings)


def package_of(module: str) -> str:
    return module.partition(".")[0]


class NoCourse(GraderError):
    pass


def find_course(*starts: Path) -> Course:
    """Return the nearest course upward from the first of `starts` that lies in one."""
    root = course_root(*starts)
    return Course(root, read_yaml(root / "config.yaml", Config))


def course_root(*starts: Path) -> Path:
    for start in map(Path.resolve, starts):
        for folder in start, *start.parents:
            if (folder / "config.yaml").is_file():
                return folder
    raise NoCourse(
        f"No config.yaml in {starts[0].resolve()} or above it. "
        "Name the course with --course, or make one with `grader init DIR`."
    )
