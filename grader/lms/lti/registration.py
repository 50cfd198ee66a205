"""Registering the portal with an LMS."""

from typing import Any
from urllib.parse import urlsplit

from msgspec import Struct

from grader.errors import GraderError
from grader.lms.http import LmsConnection, typed
from grader.lms.lti.addresses import secure_origin
from grader.lms.lti.services import data_of
from grader.lms.lti.vocabulary import CANVAS, KEYS_PATH, LAUNCH_PATH, LOGIN_PATH, SCOPES
from grader.records.lti import Platform


class _OpenIdConfiguration(Struct):
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    registration_endpoint: str


class _Registered(Struct):
    client_id: str


def checked(platform: Platform) -> Platform:
    for url in platform.login_url, platform.token_url, platform.keys_url:
        secure_origin(url)
    return platform


def register(address: str, configuration_url: str, token: str) -> Platform:
    """Carry out a dynamic registration that the LMS began. `address` is the portal's."""
    origin = secure_origin(configuration_url)
    theirs = typed(_ask("GET", configuration_url, token), _OpenIdConfiguration)
    if secure_origin(theirs.issuer) != origin:
        raise GraderError(f"{origin} speaks for {theirs.issuer}, which is another site.")
    reply = _ask("POST", theirs.registration_endpoint, token, _description(address))
    client_id = typed(reply, _Registered).client_id
    urls = theirs.authorization_endpoint, theirs.token_endpoint, theirs.jwks_uri
    return checked(Platform(theirs.issuer, client_id, *urls))


def _ask(method: str, url: str, token: str, body: object = None) -> Any:
    with LmsConnection(secure_origin(url), token) as connection:
        headers = {"Authorization": f"Bearer {token}", "Accept": "application/json"}
        return data_of(connection.request(method, url, headers=headers, json=body), "register us")


def _description(address: str) -> dict[str, Any]:
    launch = address + LAUNCH_PATH
    choosing = {
        "type": "LtiDeepLinkingRequest",
        "target_link_uri": launch,
        "label": "Grader",
        "placements": ["ContentArea", f"{CANVAS}assignment_selection"],
    }
    return {
        "application_type": "web",
        "client_name": "Grader",
        "response_types": ["id_token"],
        "grant_types": ["implicit", "client_credentials"],
        "token_endpoint_auth_method": "private_key_jwt",
        "initiate_login_uri": address + LOGIN_PATH,
        "redirect_uris": [launch],
        "jwks_uri": address + KEYS_PATH,
        "scope": " ".join(SCOPES),
        "https://purl.imsglobal.org/spec/lti-tool-configuration": {
            "domain": urlsplit(address).netloc,
            "target_link_uri": launch,
            "description": "Submit your work, and read its feedback.",
            "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
            "messages": [choosing],
            "custom_parameters": {"username": "$User.username"},
            f"{CANVAS}privacy_level": "public",  # Or else Canvas sends no name or id.
        },
    }
