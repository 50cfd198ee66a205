"""What a launch says."""

from typing import Any, Literal

from msgspec import Struct, field

from grader.lms.lti.addresses import secure_origin
from grader.lms.lti.members import LtiMember
from grader.lms.lti.vocabulary import CLAIM, DEEP_LINKING_CLAIM, GRADES_CLAIM, MEMBERS_CLAIM
from grader.records.lti import LtiCourse, Platform


class _Context(Struct, frozen=True):
    id: str
    title: str | None = None


class _GradeUrls(Struct, frozen=True):
    lineitems: str | None = None
    lineitem: str | None = None


class DeepLinkSettings(Struct, frozen=True):
    deep_link_return_url: str
    data: Any = None  # To be sent back as it came.


class Launch(Struct, frozen=True, kw_only=True):
    """Some claims hold the user's key to the LMS, so a launch is never logged or stored whole."""

    sub: str
    name: str | None = None
    email: str | None = None
    version: Literal["1.3.0"] = field(name=CLAIM + "version")
    kind: Literal["LtiResourceLinkRequest", "LtiDeepLinkingRequest"] = field(
        name=CLAIM + "message_type"
    )
    deployment: str = field(name=CLAIM + "deployment_id")
    context: _Context = field(name=CLAIM + "context")
    roles: list[str] = field(name=CLAIM + "roles")
    custom: dict[str, Any] = field(name=CLAIM + "custom", default={})
    lis: dict[str, Any] = field(name=CLAIM + "lis", default={})
    ext: dict[str, Any] = field(name=CLAIM + "ext", default={})
    product: dict[str, Any] = field(name=CLAIM + "tool_platform", default={})
    presentation: dict[str, Any] = field(name=CLAIM + "launch_presentation", default={})
    roster: dict[str, Any] = field(name=MEMBERS_CLAIM, default={})
    grades: _GradeUrls = field(name=GRADES_CLAIM, default=_GradeUrls())
    deep_link: DeepLinkSettings | None = field(
        name=DEEP_LINKING_CLAIM + "deep_linking_settings", default=None
    )

    @property
    def assignment(self) -> str:
        return _text(self.custom, "assignment")

    @property
    def member(self) -> LtiMember:
        return LtiMember(
            self.sub,
            self.roles,
            name=self.name,
            ext_user_username=_text(self.ext, "user_username") or _text(self.custom, "username"),
            email=self.email,
            lis_person_sourcedid=_text(self.lis, "person_sourcedid"),
        )

    def course(self, platform: Platform) -> LtiCourse:
        back = self.deep_link.deep_link_return_url if self.deep_link else ""
        back = back or _text(self.presentation, "return_url")
        return LtiCourse(
            platform.issuer,
            platform.client_id,
            self.deployment,
            self.context.id,
            title=self.context.title or "",
            product=_text(self.product, "product_family_code"),
            origin=secure_origin(back or self.grades.lineitems or platform.login_url),
            members_url=_text(self.roster, "context_memberships_url"),
            columns_url=self.grades.lineitems or "",
        )


def _text(claim: dict[str, Any], key: str) -> str:
    return str(claim.get(key) or "")
