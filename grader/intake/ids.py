"""Student ids that are safe as file names."""

import hashlib
import re
import unicodedata

MAX_ID_BYTES = 120

_UNSAFE = re.compile(
    r'[/\\:*?"<>|\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069]|^\.|\.$'
)
_WINDOWS_DEVICE = re.compile(r"^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.IGNORECASE)


def student_id(text: str) -> str:
    """Return the text in its composed form, with `_` for what some file system would refuse."""
    safe = _UNSAFE.sub("_", unicodedata.normalize("NFC", text).strip())
    safe = _WINDOWS_DEVICE.sub(r"\1_", safe) or "_"
    if len(encoded := safe.encode()) <= MAX_ID_BYTES:
        return safe
    start = encoded[: MAX_ID_BYTES - 9].decode(errors="ignore")
    return f"{start}~{hashlib.sha256(encoded).hexdigest()[:8]}"
