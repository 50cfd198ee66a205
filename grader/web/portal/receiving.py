"""From the files in a request to a receipt."""

import io
import zipfile
from collections import Counter

from flask import abort, g, request
from msgspec.structs import replace

from grader.gradebook import uploads
from grader.gradebook.uploads import Receipt, UploadedFile
from grader.intake.limits import MAX_PATH_BYTES, MB, Budget, UnsafeSubmission
from grader.intake.listing import list_archive, tidy_path
from grader.intake.names import shown
from grader.intake.work import work_of
from grader.records.submission import Sender, Work
from grader.web.portal import limits
from grader.web.portal.access import visitor
from grader.web.portal.site import portal
from grader.web.portal.standing import Standing, standing_on
from grader.web.request_book import book

AFTER_RELEASE = "It was sent after the answers were released."


def receive(assignment: str) -> Receipt:
    """Return once the work is on the disk. What is refused uses up no attempt."""
    standing, files = _allowed(assignment), _sent_files()
    with portal().unpacking.turn_of(visitor().student):
        work = _work_in(files, standing)
    if work.unreadable:
        abort(422, f"{work.unreadable} Nothing was submitted, and no attempt was used.")
    who = visitor()
    with book().database.transaction():
        # Asked again under the lock, so that two uploads at once cannot share the last attempt.
        if _allowed(assignment).outline.answers_released:
            work = replace(work, flags=[*work.flags, AFTER_RELEASE])
        if uploads.bytes_kept(book(), assignment, who.student) > limits.KEPT_BYTES:
            abort(403, f"Your uploads have passed the limit of {limits.KEPT_BYTES // MB:,} MB.")
        sender = Sender(who.student, who.name if who.name != who.student else None, g.now)
        receipt = uploads.keep(book(), assignment, sender, files, work)
    portal().grading.wake()
    return receipt


def zipped(files: list[UploadedFile]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for file in files:
            archive.writestr(file.path, file.content)
    return content.getvalue()


def _allowed(assignment: str) -> Standing:
    standing = standing_on(assignment)
    if standing.refusal:
        abort(*standing.refusal)
    return standing


def _sent_files() -> list[UploadedFile]:
    parts = [part for part in request.files.getlist("file") if part.filename]
    if not parts:
        abort(400, "No file was sent. Choose your work, or send it in parts named `file`.")
    if any(len((part.filename or "").encode()) > MAX_PATH_BYTES for part in parts):
        abort(400, f"A file's name is longer than the limit of {MAX_PATH_BYTES:,} bytes.")
    files = [UploadedFile(_path(part.filename or ""), part.read()) for part in parts]
    if len(files) > limits.UPLOAD_FILES or sum(len(f.content) for f in files) > limits.UPLOAD_BYTES:
        abort(413)
    path, count = Counter(file.path for file in files).most_common(1)[0]
    if count > 1:
        abort(400, f"Two files are named {shown(path)}. Send one of them, or the whole folder.")
    return files


def _path(name: str) -> str:
    """Return a relative path that stays inside its folder, whatever the client sent."""
    plain = "".join(filter(str.isprintable, name)).replace("\\", "/").replace(":/", "/")
    return tidy_path(plain).rstrip("/") or "file"


def _work_in(files: list[UploadedFile], standing: Standing) -> Work:
    # As a ZIP, the files meet the same rules and limits as in any download, and none is extracted.
    try:
        listing = list_archive(io.BytesIO(zipped(files)), Budget())
    except UnsafeSubmission as refusal:
        return Work(unreadable=str(refusal))
    offer = standing.offer
    return work_of(listing, standing.name, lambda: offer.names, project=offer.project)
