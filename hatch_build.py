"""Puts the bundled course into the wheel, at grader/bundled/."""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PARTS = "config.yaml", "assignments", "reference", "examples"


class BundledCourse(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install must get no copy. It would lie outside the package's real folder,
        # among the libraries that submissions may read.
        if version != "editable":
            build_data["force_include"] |= {part: f"grader/bundled/{part}" for part in PARTS}
