"""Telling an LMS which assignment a teacher chose."""

import secrets
from typing import Any

from grader.lms.lti.launch import DeepLinkSettings
from grader.lms.lti.tool_key import ToolKey
from grader.lms.lti.vocabulary import CLAIM, DEEP_LINKING_CLAIM, VERSION
from grader.records.lti import LtiCourse
from grader.records.outline import Outline

_SECONDS_TO_CHOOSE = 1_800
_MOODLES_LARGEST_MAXIMUM = 100


def choice_of(
    outline: Outline, course: LtiCourse, settings: DeepLinkSettings, launch_url: str, key: ToolKey
) -> str:
    """Return the signed message that links the assignment."""
    link: dict[str, Any] = {
        "type": "ltiResourceLink",
        "title": outline.title,
        "url": launch_url,
        "custom": {"assignment": outline.name},
    }
    if outline.max_score:
        maximum = _maximum(outline.max_score, course)
        link["lineItem"] = {"scoreMaximum": maximum, "resourceId": outline.name, "tag": "grade"}
    claims = {
        "iss": course.client_id,
        "aud": course.issuer,
        "nonce": secrets.token_urlsafe(),
        CLAIM + "deployment_id": course.deployment,
        CLAIM + "message_type": "LtiDeepLinkingResponse",
        CLAIM + "version": VERSION,
        DEEP_LINKING_CLAIM + "content_items": [link],
    }
    if settings.data is not None:
        claims[DEEP_LINKING_CLAIM + "data"] = settings.data
    return key.sign(claims, _SECONDS_TO_CHOOSE)


def _maximum(points: float, course: LtiCourse) -> float:
    """Moodle's form takes only a whole number up to its limit. Any other becomes a percentage."""
    if course.product != "moodle":
        return points
    fits = points == int(points) and points <= _MOODLES_LARGEST_MAXIMUM
    return int(points) if fits else 100
