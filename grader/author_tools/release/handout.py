"""The handout as students get it, with the pictures that it shows."""

import re
from pathlib import Path
from urllib.parse import unquote

from grader.course.assignment import Assignment
from grader.errors import GraderError

# The target of `![](a.png)`, of `![](<a b.png>)`, or of `<img src="a.png">`.
_LINK = re.compile(r"""\]\(([^<)\s#?]+)|(?:\]\(<|src=["'])([^>"']+)""")
_PICTURES = ".gif", ".jpeg", ".jpg", ".png", ".svg", ".webp"


def handout_of(assignment: Assignment) -> str:
    path = assignment.folder / "handout.md"
    try:
        text = path.read_text(encoding="utf-8-sig") if path.exists() else ""
    except UnicodeDecodeError:
        raise GraderError(f"{path}: not readable as text. Save it as UTF-8.") from None
    text = text if text.strip() else f"# {assignment.settings.title}\n"
    for each in assignment.scored():
        if each.file and each.file.name not in text:
            opening = f"In place of `{each.function}`, you may hand" if each.reference else "Hand"
            text += f"\n{opening} in {each.file.instructions()}.\n"
    return text


def pictures_in(handout: str, folder: Path) -> dict[str, bytes]:
    """Return those that lie in the folder, by POSIX path."""
    linked = {Path(unquote(bare or quoted)) for bare, quoted in _LINK.findall(handout)}
    return {
        path.as_posix(): (folder / path).read_bytes()
        for path in sorted(linked)
        if path.suffix.lower() in _PICTURES
        and not (path.is_absolute() or ".." in path.parts)
        and (folder / path).is_file()
    }
