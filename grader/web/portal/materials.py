"""What students are given for an assignment: its released folder, and nothing outside it."""

from pathlib import Path

from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from grader.records.offer import Offer
from grader.web.portal.site import portal

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
# Formulas are shown as typed. Markdown would take their asterisks and backslashes.
_MARKDOWN.use(
    dollarmath_plugin, allow_space=False, allow_digits=False, allow_labels=False, double_inline=True
)


def template_folder(assignment: str) -> Path:
    return portal().root / "student_template" / assignment


def template_files(assignment: str) -> dict[str, Path]:
    folder = template_folder(assignment)
    inside = {path.relative_to(folder): path for path in sorted(folder.rglob("*"))}
    return {
        name.as_posix(): path
        for name, path in inside.items()
        if path.is_file()
        and not path.is_symlink()
        and not any(part.startswith(".") or part == "__pycache__" for part in name.parts)
    }


def notebooks(assignment: str, offer: Offer) -> list[str]:
    """Return the released notebooks that students answer in and hand in."""
    names = {name for name in (*offer.names, f"{assignment}.ipynb") if name.endswith(".ipynb")}
    return sorted(name for name in names if (template_folder(assignment) / name).is_file())


def handout_file(assignment: str) -> Path | None:
    """The released handout has the questions too, so it is the better one."""
    folders = template_folder(assignment), portal().root / "assignments" / assignment
    return next(filter(Path.is_file, (folder / "handout.md" for folder in folders)), None)


def handout_html(file: Path) -> Markup:
    """Return the handout without its title, which the page already has."""
    tokens = _MARKDOWN.parse(file.read_text(encoding="utf-8-sig", errors="replace"))
    if tokens and tokens[0].tag == "h1":
        del tokens[:3]
    for token in tokens:
        if token.tag == "h1":
            token.tag = "h2"
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))
