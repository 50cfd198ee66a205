"""Packing one assignment, with this very grader, as a Gradescope autograder."""

import io
import re
import sys
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import msgspec
import yaml
from msgspec.structs import replace

import grader
from grader.course.assignment import Assignment
from grader.course.config import LmsSettings, package_of
from grader.course.course_files import graded_files
from grader.course.notebooks.names import imported_modules
from grader.execution.preload import check_installed
from grader.files import LITTER, files_in, write_whole
from grader.syntax import modules_imported, parse

# Of Gradescope's 768 MB, the judge and the preloaded libraries need the rest.
MAX_MEMORY_MB = 384
SCRIPTS = "setup.sh", "run_autograder"
# Only authoring, the web applications and the LMS clients import these.
NOT_FOR_GRADING = "canvasapi", "cryptography", "flask", "pyjwt", "requests", "waitress"


def write_bundle(assignment: Assignment, path: Path) -> None:
    check_installed(assignment.course)
    package = Path(grader.__file__).parent
    members = {name: Path(__file__).with_name(name).read_bytes() for name in SCRIPTS}
    members |= {
        "assignment": assignment.name.encode(),
        "python-version": "{}.{}".format(*sys.version_info).encode(),
        "requirements.txt": "".join(f"{each}\n" for each in _requirements(assignment)).encode(),
    }
    members |= {f"course/{name}": content for name, content in _course(assignment).items()}
    for name, file in files_in(package, LITTER).items():
        if not name.startswith("bundled/"):
            members[f"lib/grader/{name}"] = file.read_bytes()

    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            info = ZipInfo(name)
            info.external_attr = (0o100755 if name in SCRIPTS else 0o100644) << 16
            archive.writestr(info, content, ZIP_DEFLATED)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, buffer.getvalue())


def _course(assignment: Assignment) -> dict[str, bytes]:
    root, config = assignment.course.root, assignment.course.config
    own = files_in(assignment.folder, LITTER).items()
    files = [
        *graded_files(assignment),
        *(f for name, f in own if not name.startswith("solutions/")),
    ]
    contents = {file.relative_to(root).as_posix(): file.read_bytes() for file in files}
    # Only extensions need the roster, to find a student by their email address.
    lateness = assignment.settings.lateness
    roster = config.roster if lateness and (lateness.extensions or lateness.excused) else None
    if roster:
        contents["roster.csv"] = (root / roster).read_bytes()
    limits = replace(config.limits, memory_mb=min(config.limits.memory_mb, MAX_MEMORY_MB))
    config = replace(config, limits=limits, roster=roster and "roster.csv", lms=LmsSettings())
    return contents | {"config.yaml": yaml.safe_dump(msgspec.to_builtins(config)).encode()}


def _requirements(assignment: Assignment) -> list[str]:
    """Pin what is installed here, so that Gradescope gives the same grades."""
    config = assignment.course.config
    modules = [*config.libraries, *config.optional_libraries, *assignment.settings.banned]
    modules += assignment.libraries
    modules += imported_modules(assignment.master) if assignment.master else []
    for file in (*assignment.folder.glob("*.py"), *assignment.sources):
        if tree := parse(file.read_bytes()):
            modules += (module for module, _ in modules_imported(tree))
    providers = metadata.packages_distributions()
    wanted = [name for module in modules for name in providers.get(package_of(module), [])]
    wanted += [
        each
        for each in metadata.requires("grader") or []
        if "extra ==" not in each and _name_in(each) not in NOT_FOR_GRADING
    ]
    pinned = {}
    for requirement in wanted:
        name = _name_in(requirement)
        with suppress(metadata.PackageNotFoundError):  # A Mac lacks those for Linux.
            requirement = f"{name}=={metadata.version(name).partition('+')[0]}"
        pinned[name] = requirement
    return sorted(requirement for name, requirement in pinned.items() if name != "grader")


def _name_in(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement)[0].lower()
