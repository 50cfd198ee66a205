"""The files that a runner may read: Python and its libraries, with every secret carved out."""

import site
import sys
import sysconfig
import zoneinfo
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

# Libraries read these wherever they exist, and fail if they are refused.
SYSTEM_DATA = """
    /etc/ld.so.cache /etc/localtime /etc/mime.types /usr/lib/locale /usr/share/zoneinfo
    /usr/share/fonts /usr/local/share/fonts /dev/urandom /proc/cpuinfo /proc/meminfo
    /sys/fs/cgroup/cpu.max /sys/fs/cgroup/cpu/cpu.cfs_quota_us /sys/fs/cgroup/cpu/cpu.cfs_period_us
""".split()  # noqa: SIM905


@dataclass(frozen=True)
class Readable:
    paths: list[Path]  # With all that is beneath them. They are resolved, and none is in another.
    listable: list[Path]  # Module folders with a secret inside: their names alone are readable.
    aliases: list[Path]  # Paths that lead to these through links.
    import_path: list[str]


def find_readable(hidden: Iterable[str], libraries: Iterable[str]) -> Readable:
    """Return what Python needs. A library inside a hidden folder, as in `.venv`, stays readable."""
    secrets = {Path(path).resolve() for path in hidden}
    standard = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    module_folders = [*standard, *site.getsitepackages(), site.getusersitepackages()]
    wanted = {
        path
        for path in (
            *map(Path, [*module_folders, *zoneinfo.TZPATH, *SYSTEM_DATA]),
            *folders_of_shared_objects(),
            *_folders_of_packages(libraries),
        )
        if path.exists()
    }
    roots = {path.resolve() for path in wanted}
    parts = {part for root in roots for part in _carve(root, secrets)}
    paths = sorted(part for part in parts if parts.isdisjoint(part.parents))

    def holds_modules(entry: Path) -> bool:
        return entry in roots - secrets or not parts.isdisjoint([entry, *entry.parents])

    import_path = [entry for entry in sys.path if holds_modules(Path(entry).resolve())]
    listable = ({Path(entry).resolve() for entry in import_path} & roots) - parts
    aliases = sorted(path for path in wanted if path != path.resolve())
    return Readable(paths, sorted(listable), aliases, import_path)


def _carve(path: Path, secrets: set[Path]) -> Iterator[Path]:
    if path in secrets:
        return
    inside = {secret for secret in secrets if secret.is_relative_to(path)}
    if not inside:
        yield path
        return
    for child in path.iterdir():
        if not child.is_symlink():
            yield from _carve(child, inside)


@cache
def folders_of_shared_objects() -> set[Path]:
    """Extension modules find what they link to beside what Python itself has loaded."""
    folders = set()
    for line in Path("/proc/self/maps").read_text().splitlines():
        file = Path(line.split(maxsplit=5)[-1])
        if file.is_absolute() and file.name.startswith("lib") and ".so" in file.name:
            folders.add(file.parent)
            if file.is_relative_to("/usr/lib"):  # The loader's cache may name it by /lib.
                folders.add("/" / file.parent.relative_to("/usr"))
    return folders


def _folders_of_packages(libraries: Iterable[str]) -> Iterator[Path]:
    """A listed library may be installed anywhere on the path, or in editable mode."""
    for name in libraries:
        spec = find_spec(name)
        if spec and spec.has_location and spec.origin:
            file = Path(spec.origin)
            package = file.parent if spec.submodule_search_locations else file
            yield package
            yield package.with_name(f"{package.name}.libs")
