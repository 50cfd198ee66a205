"""Sending somebody whose LTI launch has been verified to the right page."""

from flask import abort, g, redirect, render_template, request, url_for
from werkzeug import Response

from grader.gradebook.lti import STAFF, LtiRecords
from grader.gradebook.offers import offers
from grader.gradebook.sessions import Visitor
from grader.lms.lti.addresses import secure_origin
from grader.lms.lti.deep_linking import choice_of
from grader.lms.lti.launch import DeepLinkSettings, Launch
from grader.lms.lti.members import LtiMember
from grader.lms.lti.people import place, staff_role
from grader.lms.lti.vocabulary import LAUNCH_PATH
from grader.records.lti import LtiColumn, LtiCourse, Platform
from grader.web.portal import session_cookie
from grader.web.portal.site import portal
from grader.web.request_book import book

_NO_ROLE = (
    "You are neither a student nor a teacher in this course. Other roles, such as an "
    "administrator's, give no rights on the portal."
)


def arrive(platform: Platform, launch: Launch) -> Response:
    records, member, course = LtiRecords(book()), launch.member, launch.course(platform)
    is_connected = course.code in records.courses(connected=True)
    if not (is_connected or member.teaches):
        abort(403, "This course is not connected to the portal. Tell the course staff.")
    course = records.save_course(course)
    if not is_connected:
        return _page("lti_connect.html", 403, course=course)
    if launch.deep_link:
        return _offer_assignments(member, course, launch.deep_link)
    who = _staff(member, course) if member.teaches else _student(member, course)
    assignment = _linked_assignment(launch, course)
    if who.is_staff:
        portal().lti.look_again.set()
    page = url_for("assignments.home")
    if assignment:
        page = url_for("assignments.page", assignment=assignment)
    is_framed = request.headers.get("Sec-Fetch-Dest") != "document"
    return session_cookie.sign_in(portal(), redirect(page, 303), who, framed=is_framed)


def _staff(member: LtiMember, course: LtiCourse) -> Visitor:
    if not (role := staff_role(member, course, portal().lti.services(book(), course))):
        abort(403, _NO_ROLE)
    LtiRecords(book()).save_members(course.code, {member.user_id: STAFF})
    return Visitor(role, "", member.name or member.label)


def _student(member: LtiMember, course: LtiCourse) -> Visitor:
    if not member.learns:
        abort(403, _NO_ROLE)
    placed = place(book(), course, [member])
    if problem := placed.problems.get(member.user_id):
        abort(403, f"{problem} Show this message to the course staff, who can correct the roster.")
    student = placed.students[member.user_id]
    return Visitor("student", student.student, student.name or student.student)


def _linked_assignment(launch: Launch, course: LtiCourse) -> str:
    """Return the link's assignment, if it names one, and remember the column for its grades."""
    records, url, named = LtiRecords(book()), launch.grades.lineitem, launch.assignment
    known = next((each for each in records.columns() if each.url == url), None)
    exists = named in book().assignments()
    # After a renaming, the name in the link is nobody's, or another assignment's.
    if known and (known.named_in_link == named or not exists):
        return known.assignment
    if url and exists:
        records.save_column(LtiColumn(url, course.code, named, named))
    return named


def _offer_assignments(
    member: LtiMember, course: LtiCourse, settings: DeepLinkSettings
) -> Response:
    """Show only titles, and sign nobody in: Moodle may not yet have given a roster to check."""
    if not member.teaches:
        abort(403, "Only a teacher of this course can add an assignment to it.")
    if course.members_url:
        _staff(member, course)
    launch_url, key = portal().address + LAUNCH_PATH, portal().lti.key
    outlines = map(book().outline, offers(book()))
    choices = [(each, choice_of(each, course, settings, launch_url, key)) for each in outlines]
    g.pop("framers")
    g.form_target = secure_origin(settings.deep_link_return_url)
    return _page("lti_choose.html", 200, choices=choices, back=settings.deep_link_return_url)


def _page(template: str, status: int, **values: object) -> Response:
    return Response(render_template(template, **values), status, mimetype="text/html")
