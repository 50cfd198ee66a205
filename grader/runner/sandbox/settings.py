"""What the judge tells a fork server when it starts it."""

from msgspec import Struct


class ServerSettings(Struct):
    home: str  # A private folder to work in. The server removes it.
    hidden: list[str]
    libraries: list[str]  # Every known package, so that it is readable wherever it is installed.
    listed: list[str]  # The modules in `config.yaml`, which have to import.
    preload: list[str]  # To import at once, since the first runner will need them.
    provided: dict[str, str]  # Where each data file is, by its path in the scratch folder.
    prebuilt_root: str | None  # A private root that was filled ahead of time.
    sandbox: bool
    memory_mb: int
    scratch_mb: int
