"""People, as a launch or the LMS's roster describes them."""

from msgspec import Struct

from grader.lms.lti.vocabulary import ASSISTANT, COURSE_ROLE, INSTRUCTOR, LEARNER


class LtiMember(Struct, frozen=True):
    user_id: str
    roles: list[str] = []
    status: str = "Active"
    name: str | None = None
    ext_user_username: str | None = None
    email: str | None = None
    lis_person_sourcedid: str | None = None

    @property
    def ids(self) -> list[str]:
        """The ids that a roster may list. `user_id` is left out: it may equal a classmate's."""
        given = self.ext_user_username, self.email, self.lis_person_sourcedid
        # A variable that the LMS cannot fill in arrives as its own name.
        return [each for each in given if each and each.strip() and not each.startswith("$")]

    @property
    def label(self) -> str:
        return f"{self.name or 'User ' + self.user_id} ({', '.join(self.ids) or 'no id was sent'})"

    @property
    def teaches(self) -> bool:
        return self._has(INSTRUCTOR) or self.assists

    @property
    def assists(self) -> bool:
        return self._has(ASSISTANT)

    @property
    def learns(self) -> bool:
        return self._has(LEARNER) and not self.teaches

    @property
    def administers(self) -> bool:
        return any(role.endswith("Administrator") for role in self.roles)

    def _has(self, role: str) -> bool:
        # A bare word, as in Moodle's roster, is a role in the course.
        return role in self.roles or role.removeprefix(f"{COURSE_ROLE}#") in self.roles
