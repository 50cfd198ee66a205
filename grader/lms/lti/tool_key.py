"""The key with which the portal signs what it tells an LMS."""

import hashlib
import secrets
import threading
import time
from pathlib import Path
from typing import Any

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from jwt.algorithms import RSAAlgorithm

from grader.errors import GraderError
from grader.gradebook.tokens import key_in

KEY_FILE = "lti.key"
CLOCK_SKEW = 60  # Seconds. Moodle refuses a message that seems to come from the future.


class ToolKey:
    """It is made when first needed, and is in no backup. An LMS fetches a new one by itself."""

    def __init__(self, out: Path) -> None:
        self._path, self._lock = out / KEY_FILE, threading.Lock()
        self._key: rsa.RSAPrivateKey | None = None

    def public(self) -> dict[str, Any]:
        numbers = RSAAlgorithm.to_jwk(self._private().public_key(), as_dict=True)
        name = hashlib.sha256(numbers["n"].encode()).hexdigest()[:16]
        described = {"kid": name, "alg": "RS256", "use": "sig"}
        return {part: numbers[part] for part in ("kty", "n", "e")} | described

    def sign(self, claims: dict[str, Any], seconds: int) -> str:
        now = int(time.time())
        fresh = {"iat": now - CLOCK_SKEW, "exp": now + seconds, "jti": secrets.token_urlsafe()}
        return jwt.encode(claims | fresh, self._private(), "RS256", {"kid": self.public()["kid"]})

    def _private(self) -> rsa.RSAPrivateKey:
        with self._lock:
            self._key = self._key or self._load()
            return self._key

    def _load(self) -> rsa.RSAPrivateKey:
        try:
            key = RSAAlgorithm(RSAAlgorithm.SHA256).prepare_key(key_in(self._path, _new_pem))
        except jwt.InvalidKeyError:
            key = None
        if not isinstance(key, rsa.RSAPrivateKey):
            raise GraderError(f"{self._path}: it is damaged. Delete it, and a new one is made.")
        return key


def _new_pem() -> bytes:
    key = rsa.generate_private_key(65537, 2048)
    return key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
