"""Every route, with every role."""

import logging
import re
from pathlib import Path

import pytest
import requests

from grader.web.portal import limits
from grader.web.portal.app import create_portal
from grader.web.portal.site import Portal
from grader.web.portal.staff import review_site
from grader.web.review.app import create_app
from grader.web.server import LogWithoutTokens
from tests import toy
from tests.web.portal.served import Person

STAFF = {"ta", "instructor"}
STUDENTS = {"owner", "classmate"}  # The addresses name the owner's attempt.
BROWSERS = STAFF | STUDENTS
KEYS = {"owner's key", "classmate's key"}
EVERYONE = BROWSERS | KEYS | {"stranger", "ta's key"}

# Who is let in. A route that is missing here fails the test, unless it is review's.
ADMITTED = {
    "static": EVERYONE,
    "stylesheet": EVERYONE,
    "access.sign_in": EVERYONE,
    "access.sign_out": BROWSERS,
    "api.submit": KEYS,
    "api.attempt": {"owner's key"},
    "assignments.home": BROWSERS,
    "assignments.page": BROWSERS,
    "assignments.handout": BROWSERS,
    "assignments.template": BROWSERS,
    "assignments.template_file": BROWSERS,
    "assignments.new_key": STUDENTS,
    "attempts.submit": STUDENTS,
    "attempts.by_receipt": {"owner"},
    "attempts.page": {"owner"},
    "attempts.upload": {"owner"},
    "leaderboards.page": BROWSERS,
    "leaderboards.choose": STUDENTS,
    "leaderboards.remove_name": STAFF,
    "regrades.ask": STUDENTS,
    "lti.keys": EVERYONE,
    "lti_status.page": STAFF,
    # These want an LMS's proof, which no role has.
    **dict.fromkeys(["lti.register", "lti.login", "lti.check_cookie", "lti.launch"], frozenset()),
}


@pytest.fixture(scope="module")
def routes():
    """The portal's and review's maps of addresses."""
    portal = Portal(Path(), Path(), "http://localhost", None, None)
    review = create_app(review_site(portal))
    return create_portal(portal, review).url_map, review.url_map


@pytest.fixture(scope="module")
def people(served, newcomer, ta):
    instructor = served.staff("instructor", "Ines")
    return {"owner": newcomer(), "classmate": newcomer(), "ta": ta, "instructor": instructor}


def statuses(served, people, method, path):
    """Return the status of one request for each role. Each browser is a fresh sign-in."""
    found = {}
    for role in sorted(EVERYONE):
        client, options = requests.Session(), {"allow_redirects": False}
        if role.endswith("key"):
            options["headers"] = people[role.removesuffix("'s key")].bearer
        elif role != "stranger":
            person = people[role]
            if "sign-" in path:
                person = Person(person.url, person.link)
            form = {"form_token": person.form_token}
            client, options["data"] = person.browser, None if method == "GET" else form
        found[role] = client.request(method, served.url + path, **options).status_code
    return found


def test_each_route_of_the_portal_admits_only_its_own_roles(served, people, routes):
    owner = people["owner"]
    receipt = owner.graded(owner.submit("def double(x): return 2 * x", "released"))["id"]
    values = {"token": owner.token, "filename": "watch.js", "name": "handout.md"}

    for rule in routes[0].iter_rules():
        assignment = "contest" if "leaderboard" in rule.rule else "released"
        assignment = "toy" if rule.endpoint.endswith("submit") else assignment
        given = values | {"assignment": assignment, "number": 1 if "int" in rule.rule else receipt}
        path = rule.build({name: given[name] for name in rule.arguments})[1]
        for method in rule.methods - {"HEAD"}:
            found = statuses(served, people, method, path)
            # The forms are sent empty, so some who are let in are told what is missing.
            admitted = {role for role, status in found.items() if status <= 400}
            assert admitted == ADMITTED[rule.endpoint], (path, found)
            assert max(found.values()) < 500


def test_each_route_of_review_admits_only_staff(served, people, routes):
    values = {"assignment": "toy", "filename": "keys.js", "student": "ada", "name": "total"}

    for rule in routes[1].iter_rules():
        path = "/review" + rule.build({name: values.get(name, 1) for name in rule.arguments})[1]
        for method in rule.methods - {"HEAD"}:
            found = statuses(served, people, method, path)
            admitted = {role for role, status in found.items() if status not in (401, 403)}
            expected = {"instructor"} if rule.endpoint.startswith("team.") else STAFF
            assert admitted == (set() if "sign-in" in path else expected), (path, found)
            assert max(found.values()) < 500


def test_a_form_from_another_site_is_refused(newcomer):
    student, work = newcomer(), {"file": ("toy.py", toy.RIGHT)}
    address, token = f"{student.url}/a/toy/attempts", {"form_token": student.form_token}
    elsewhere = {"Sec-Fetch-Site": "cross-site"}

    assert student.browser.post(address, files=work).status_code == 403
    assert student.browser.post(address, token, files=work, headers=elsewhere).status_code == 403


def test_another_site_cannot_switch_a_browser_to_a_classmates_account(newcomer):
    student, classmate = newcomer(), newcomer()

    asked = student.get(f"/sign-in/{classmate.token}", headers={"Sec-Fetch-Site": "cross-site"})

    assert "Stay as I am" in asked.text
    assert student.form_token in student.get("/").text


def test_a_submission_key_opens_no_page_and_a_cookie_is_no_key(served, newcomer):
    student = newcomer()
    key = re.search(r"Bearer ([\w-]+)", student.post("/a/toy/key").text)[1]
    [(name, session)] = student.browser.cookies.items()

    assert requests.get(served.url, cookies={name: key}).status_code == 401
    assert requests.get(f"{served.url}/sign-in/{key}").status_code in (401, 429)
    assert Person(served.url, session).send(toy.RIGHT).status_code in (401, 429)

    student.post("/sign-out")
    assert requests.get(served.url, cookies={name: session}).status_code == 401


def test_a_link_stays_the_same_until_it_is_renewed_which_ends_its_sessions(served):
    old = served.student("s59")
    assert old.get("/").ok and served.links()["s59"] == old.link

    [link] = served.links("--renew", "S59").values()

    assert old.get("/").status_code == 401 and not old.send(toy.RIGHT).ok
    assert Person(served.url, link).get("/").ok


def test_wrong_links_are_slowed_without_locking_anybody_out(served, newcomer):
    for _ in range(limits.WRONG_TOKENS_A_MINUTE + 1):
        reply = requests.get(f"{served.url}/sign-in/mistyped")

    assert reply.status_code == 429
    assert newcomer().get("/").ok


def test_no_token_is_in_the_log_or_the_gradebook(served, newcomer, ta):
    student = newcomer()
    student.graded(student.submit(toy.RIGHT))
    assert student.get("/").ok and ta.get("/review/").ok
    tokens = [student.token, ta.token, *student.browser.cookies.values()]
    stored = b"".join(path.read_bytes() for path in [served.log, *served.out.glob("*.db*")])
    fault = logging.makeLogRecord({"msg": f"Exception on /sign-in/{student.token} [GET]"})

    assert not [token for token in tokens if token.encode() in stored]
    assert LogWithoutTokens().format(fault) == "Exception on /sign-in/... [GET]"
