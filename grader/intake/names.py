"""What the name of a file says about it."""

import re
import unicodedata
from collections.abc import Iterable

from grader.intake.limits import MAX_NAME_BYTES, MAX_PATH_BYTES
from grader.sentences import first_few

CODE_SUFFIXES = (".py", ".ipynb")
DISGUISES = ("", ".json", ".txt")  # What browsers and editors also save code as.

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg")

# What a TA can read, but the grader cannot run.
DOCUMENT_FORMATS = {
    ".pdf": "a PDF",
    **dict.fromkeys((".doc", ".docx", ".odt", ".pages", ".rtf"), "a word-processor document"),
    **dict.fromkeys((".htm", ".html"), "a web page"),
}
WRITING_SUFFIXES = (".md", ".txt", *DOCUMENT_FORMATS)
# Work in a form that cannot be graded.
FOREIGN_FORMATS = {
    **DOCUMENT_FORMATS,
    **dict.fromkeys((".7z", ".bz2", ".gz", ".rar", ".tar", ".tgz", ".xz"), "an archive but no ZIP"),
    **dict.fromkeys((".lnk", ".url", ".webloc"), "a shortcut"),
}

# What browsers, file managers, Colab and Canvas add to the name of a copy.
_COPY_MARK = re.compile(
    r"^copy[ _]of[ _]|(?: ?\((\d{1,4})\)|[- ](\d{1,4})|[ _-]{1,3}copy ?(\d{0,4}))$", re.IGNORECASE
)
_NUMBERED = re.compile(r"[^\W\d]*\d{1,2}")


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def folder_of(path: str) -> str:
    """Return "a/b/" for "a/b/c.py", and "" for "c.py"."""
    return path[: path.rfind("/") + 1]


def stem_of(name: str) -> str:
    """Drop the extension, and one hidden behind it: "ada.ipynb.txt" gives "ada"."""
    return re.sub(r"(?i)(?<=.)(\.(py|ipynb|tar|zip))?\.[a-z0-9]{1,6}$", "", name, count=1)


def original_stem(name: str) -> str:
    """Return the stem that a file had before it was copied: "utils (1).py" gives "utils"."""
    stem = stem_of(name)
    for _ in range(3):  # "utils (1)-2.py" is a copy of a copy.
        stem = _COPY_MARK.sub("", stem) or stem
    return stem


def copy_number(name: str) -> int:
    """Return 2 for "hw1 (2).ipynb", and 0 for a name that is no copy's."""
    mark = _COPY_MARK.search(stem_of(name))
    return int(next(filter(None, mark.groups()), 1)) if mark else 0


def folded(name: str) -> str:
    """Return what names have in common that some file system takes to be the same."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", name).casefold())


def mentions(name: str, assignment: str) -> bool:
    """Say whether the assignment is a word of the name, as "knn" is of "HW2_knn"."""
    word, text = folded(assignment), folded(name)
    return word in text and bool(re.search(rf"(?<![^\W_]){re.escape(word)}(?![^\W_])", text))


def is_numbered(name: str) -> bool:
    """Say whether a name is a word and a small number, as "hw1" and "Draft 2" are."""
    return bool(_NUMBERED.fullmatch(re.sub(r"[\W_]", "", name)))


def is_named_after(name: str, assignment: str) -> bool:
    """Say whether a name is the assignment's, perhaps numbered: "KNN" or "hw2-knn"."""
    if not mentions(name, assignment):
        return False
    rest = folded(name).replace(folded(assignment), "", 1)
    return not rest or is_numbered(rest)


def is_usable_path(path: str) -> bool:
    """Say whether a relative path can be written below a folder."""
    encoded = path.encode()
    return (
        not re.search(r"[\\\x00-\x1f]|^[A-Za-z]:", path)
        and len(encoded) <= MAX_PATH_BYTES
        and max(map(len, encoded.split(b"/"))) <= MAX_NAME_BYTES
    )


def shown(name: str) -> str:
    """Return a name from a student, fit for one line of a message."""
    short = name if len(name) <= 120 else f"{name[:40]}…{name[-79:]}"
    return "".join(letter if letter.isprintable() else "?" for letter in short)


def listed(names: Iterable[str]) -> str:
    """Return the first few names, for a message."""
    return first_few([shown(name) for name in names], 5)
