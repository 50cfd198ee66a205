"""Proving that a launch is the LMS's, is meant for this browser, and is new."""

import secrets
import threading
import time
from functools import cache
from typing import Any, NamedTuple

import jwt
import msgspec

from grader.errors import GraderError
from grader.gradebook.tokens import new_token, token_digest
from grader.lms.http import ReplyLost
from grader.lms.lti.addresses import extended
from grader.lms.lti.launch import Launch
from grader.lms.lti.tool_key import CLOCK_SKEW
from grader.records.lti import Platform

LOGIN_SECONDS = 600
_KEYS_TIMEOUT = 10


class LaunchRefused(GraderError):
    pass


class Login(NamedTuple):
    """A sign-in that has begun. The nonce is the digest of a secret that only its browser has."""

    issuer: str
    client_id: str
    nonce: str
    exp: int

    def is_held_by(self, secret: str) -> bool:
        return token_digest(secret) == self.nonce


class Logins:
    """A login travels as a signed `state`, so a stranger who begins one makes us store nothing.

    The signing key lasts as long as the list of used logins, so a restart allows no replay.
    """

    def __init__(self) -> None:
        self._key, self._lock = secrets.token_bytes(32), threading.Lock()
        self._used: set[Login] = set()

    def begin(self, platform: Platform) -> tuple[str, str]:
        """Return the state, and the secret for the browser to keep."""
        secret, ends = new_token(), int(time.time()) + LOGIN_SECONDS
        login = Login(platform.issuer, platform.client_id, token_digest(secret), ends)
        return jwt.encode(login._asdict(), self._key, "HS256"), secret

    def read(self, state: str) -> Login:
        try:
            return Login(**jwt.decode(state, self._key, ["HS256"]))
        except jwt.PyJWTError:
            raise LaunchRefused("This sign-in has expired.") from None

    def finish(self, login: Login, platform: Platform, id_token: str) -> Launch:
        claims = _verified(platform, id_token)
        if claims["nonce"] != login.nonce:
            raise LaunchRefused("The LMS's message belongs to another sign-in.")
        with self._lock:
            now = time.time()
            self._used = {each for each in self._used if each.exp > now}
            if login in self._used or login.exp <= now:
                raise LaunchRefused("This sign-in has been used already.")
            self._used.add(login)
        try:
            return msgspec.convert(claims, Launch)
        except msgspec.ValidationError as error:
            raise LaunchRefused(f"This is not a launch from a course: {error}.") from None


def authorisation_url(
    platform: Platform, login: Login, state: str, launch_url: str, hints: dict[str, str]
) -> str:
    return extended(
        platform.login_url,
        scope="openid",
        response_type="id_token",
        response_mode="form_post",
        prompt="none",
        client_id=platform.client_id,
        redirect_uri=launch_url,
        state=state,
        nonce=login.nonce,
        **hints,
    )


def _verified(platform: Platform, id_token: str) -> dict[str, Any]:
    try:
        claims: dict[str, Any] = jwt.decode(
            id_token,
            _keys_at(platform.keys_url).get_signing_key_from_jwt(id_token).key,
            ["RS256"],
            audience=platform.client_id,
            issuer=platform.issuer,
            leeway=CLOCK_SKEW,
            options={"require": ["exp", "iat", "sub", "nonce"]},
        )
    except (jwt.PyJWKClientConnectionError, OSError, ValueError):
        raise ReplyLost(f"The LMS's keys could not be fetched from {platform.keys_url}.") from None
    except (jwt.ExpiredSignatureError, jwt.ImmatureSignatureError):
        raise LaunchRefused("The LMS's message is out of date, or a clock is wrong.") from None
    except jwt.PyJWTError as error:  # Its text may quote the token.
        raise LaunchRefused(f"The LMS's message is not valid ({type(error).__name__}).") from None
    is_shared = claims["aud"] not in (platform.client_id, [platform.client_id])
    if claims.get("azp", None if is_shared else platform.client_id) != platform.client_id:
        raise LaunchRefused("The LMS's message is meant for another tool.")
    return claims


@cache
def _keys_at(url: str) -> jwt.PyJWKClient:
    return jwt.PyJWKClient(url, timeout=_KEYS_TIMEOUT)
