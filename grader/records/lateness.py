"""The `lateness` section of `assignment.yaml`."""

from msgspec import Struct


class Lateness(Struct, frozen=True):
    deadline: str
