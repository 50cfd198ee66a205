"""A real `grader serve`, reached from the stand-in for Moodle."""

import re
import time
from urllib.parse import parse_qsl, urlsplit

import pytest
import requests
from cryptography.hazmat.primitives.asymmetric import rsa
from msgspec.structs import replace

from grader.gradebook.book import Gradebook
from grader.gradebook.rename import remove
from grader.lms.lti.vocabulary import ASSISTANT, CLAIM, DEEP_LINKING_CLAIM, INSTRUCTOR
from grader.policy.visibility import current_report
from tests import toy
from tests.browser import chromium, serious_findings
from tests.lms.lti.stand_in import CLIENT_ID, REGISTRATION_TOKEN, Moodle
from tests.lms.servers import reply
from tests.waiting import until
from tests.web.portal.served import Served

SETTINGS = "title: A toy\nportal: true\nteams: true\n"
FILES = toy.FILES | {
    "config.yaml": toy.CONFIG + "roster: roster.csv\n",
    "roster.csv": "id,team\nada,owls\nben,owls\nkim,\njo,\nmo,\n",
    "assignments/toy/assignment.yaml": SETTINGS,
    "student_template/toy/toy.py": "def total(values): ...\n",
}
BUGGY = toy.RIGHT.replace("sum(values)", "sum(values[:-1])")
USERS = {"ada": "5", "ben": "6", "jo": "14", "kim": "15", "mo": "17", "gus": "11"}
OTHER_COURSE = {CLAIM + "context": {"id": "3", "title": "Pottery"}}


class Visit:
    """One browser. It keeps `Secure` cookies on loopback, as real ones do."""

    def __init__(self, lms):
        self.lms, self.url, self.cookies = lms, lms.portal.url, {}

    def ask(self, method, path, **options):
        address = path if "://" in path else self.url + path
        options |= {"cookies": self.cookies, "allow_redirects": False}
        response = requests.request(method, address, **options)
        self.cookies |= response.cookies.get_dict()
        return response

    def begin(self):
        """Return what the portal asks of the LMS."""
        login = self.ask("POST", "/lti/login", data=self.lms.capture("login-request"))
        onward = self.ask("GET", login.headers["Location"]).headers["Location"]
        return dict(parse_qsl(urlsplit(onward).query))

    def message(self, capture, **changes):
        asked = self.begin()
        token = self.lms.id_token(capture, **{"nonce": asked["nonce"]} | changes)
        return {"state": asked["state"], "id_token": token}

    def launch(self, capture, **changes):
        return self.ask("POST", "/lti/launch", data=self.message(capture, **changes))

    def as_student(self, name):
        ids = {CLAIM + "ext": {"user_username": name}, "email": f"{name}@example.edu"}
        return self.launch("launch-student", sub=USERS[name], name=name.title(), **ids)

    def post(self, path, files=None, **form):
        token = re.search(r'name="form_token" value="(\w+)"', self.ask("GET", "/").text)[1]
        response = self.ask("POST", path, data=form | {"form_token": token}, files=files)
        assert response.ok, response.text

    def rights(self):
        pages = {"/review/team": "instructor", "/review/": "ta", "/": "student"}
        return next((role for page, role in pages.items() if self.ask("GET", page).ok), None)


def submit(lms, name, code):
    visit = Visit(lms)
    visit.as_student(name)
    visit.post("/a/toy/attempts", {"file": ("toy.py", code)})


def registration(lms, link, configuration="mod/lti/openid-configuration.php"):
    given = {"openid_configuration": f"{lms.url}/{configuration}"}
    return requests.get(link, given | {"registration_token": REGISTRATION_TOKEN})


def new_link(lms):
    return re.search(r"\S+key=\S+", lms.portal.run("lti", "register", "--url", lms.portal.url))[0]


@pytest.fixture(scope="module")
def lms(make_course):
    """Registered and connected, as the manual says."""
    # To a browser, localhost is another site than Moodle's 127.0.0.1.
    with Moodle() as moodle, Served(make_course(FILES), "--host", "localhost") as portal:
        moodle.portal = portal
        moodle.tool_keys = lambda: requests.get(moodle.tool["jwks_uri"]).json()
        moodle.link = new_link(moodle)
        assert registration(moodle, moodle.link).ok
        page = Visit(moodle).launch("deep-linking-request").text
        portal.run("lti", "connect", re.search(r"grader lti connect (\w+)", page)[1])
        Visit(moodle).launch("launch-teacher")
        yield moodle


def test_only_an_unused_link_from_the_instructor_registers_an_lms(lms):
    before = sum("openid" in each.path for each in lms.requests)

    for link in lms.link, f"{lms.portal.url}/lti/register":
        assert registration(lms, link).status_code == 403

    assert sum("openid" in each.path for each in lms.requests) == before


def test_an_lms_cannot_register_as_another(lms, monkeypatch):
    claimed = lms.capture("openid-configuration") | {"issuer": "https://lms.example.edu"}
    monkeypatch.setattr(lms, "_posing", lambda request: reply(claimed), raising=False)

    assert "another site" in registration(lms, new_link(lms), "posing").text


def test_an_lms_can_be_entered_by_hand(lms):
    urls = {"login": "auth", "token": "token", "keys": "certs"}
    options = [f"--{name}-url={lms.url}/mod/lti/{page}.php" for name, page in urls.items()]
    lms.portal.run("lti", "add", "--issuer", lms.url, "--client-id", CLIENT_ID, *options)

    assert Visit(lms).as_student("ada").headers["Location"] == "/a/toy/"


@pytest.mark.parametrize(
    ("capture", "changes", "rights"),
    [
        ("launch-student", {}, "student"),
        ("launch-teacher", {}, "instructor"),
        ("launch-teacher", {CLAIM + "roles": [INSTRUCTOR, ASSISTANT]}, "ta"),
        ("launch-non-editing-teacher", {}, "ta"),
        ("launch-admin", {}, None),
        ("launch-admin", {"sub": "13"}, None),  # Enrolled, but as a student.
        ("launch-teacher", {"sub": "99"}, None),  # A manager, who is not enrolled.
        ("launch-teacher", OTHER_COURSE, None),
        ("launch-teacher", {CLAIM + "deployment_id": "2"}, None),
        ("launch-student", OTHER_COURSE, None),
        ("launch-student", {CLAIM + "roles": []}, None),
        ("deep-linking-request", {}, None),
    ],
)
def test_rights_come_only_from_roles_in_the_connected_course(lms, capture, changes, rights):
    visit = Visit(lms)

    assert visit.launch(capture, **changes).status_code < 500
    assert visit.rights() == rights


@pytest.mark.parametrize(
    "changes",
    [
        {"key": rsa.generate_private_key(65537, 2048)},
        {"iss": "https://lms.example.edu"},
        {"aud": "another tool"},
        {"aud": [CLIENT_ID, "another tool"]},
        {"exp": int(time.time()) - 600},
        {"nonce": "of another login"},
        {CLAIM + "context": None},
    ],
    ids=lambda changes: next(iter(changes)),
)
def test_a_message_that_is_not_the_lmss_for_this_login_signs_nobody_in(lms, changes):
    visit = Visit(lms)

    assert visit.launch("launch-student", **changes).status_code == 401
    assert visit.rights() is None


def test_a_launch_works_once_and_only_in_its_own_browser(lms):
    visit, copy = Visit(lms), Visit(lms)
    message = visit.message("launch-student")

    assert copy.ask("POST", "/lti/launch", data=message).status_code == 401
    copy.cookies = dict(visit.cookies)
    assert visit.ask("POST", "/lti/launch", data=message).status_code == 303
    assert copy.ask("POST", "/lti/launch", data=message).status_code == 401


def test_a_student_who_is_not_on_the_roster_is_told_what_to_do(lms):
    refusal = Visit(lms).as_student("gus")

    assert refusal.status_code == 403
    assert "gus@example.edu" in refusal.text and "correct the roster" in refusal.text


def test_a_student_cannot_add_an_assignment(lms):
    roles = {CLAIM + "roles": lms.capture("launch-student")[CLAIM + "roles"]}

    assert Visit(lms).launch("deep-linking-request", sub="5", **roles).status_code == 403


def test_a_browser_that_keeps_no_cookie_is_offered_a_window_before_the_hint_is_spent(lms):
    login = requests.post(f"{lms.portal.url}/lti/login", lms.capture("login-request"))

    assert 'target="_blank"' in login.text and "ltilaunch1_392073861" in login.text


def test_linking_and_launching_work_in_a_frame_without_third_party_cookies(lms):
    with chromium() as browser:
        page = browser.new_page()
        blocked = {"enableThirdPartyCookieRestriction": True}
        allowances = "disableThirdPartyCookieMetadata", "disableThirdPartyCookieHeuristics"
        session = page.context.new_cdp_session(page)
        session.send("Network.enable")
        session.send("Network.setCookieControls", blocked | dict.fromkeys(allowances, True))
        frame = page.frame_locator("iframe")

        page.goto(f"{lms.url}/view.php?capture=deep-linking-request")
        frame.get_by_role("button", name="Add A toy").click()
        frame.get_by_text("Added.").wait_for()
        [link] = lms.chosen[DEEP_LINKING_CLAIM + "content_items"]
        assert link["custom"] == {"assignment": "toy"} and link["lineItem"]["scoreMaximum"] == 10

        page.goto(f"{lms.url}/view.php?capture=launch-student")
        # With a `download` attribute, Chromium would leave out the frame's cookies.
        with page.expect_download() as template:
            frame.get_by_role("link", name="Download the template").click()
        assert template.value.failure() is None

        page.goto(f"{lms.url}/view.php?capture=launch-non-editing-teacher")
        frame.get_by_role("link", name="Review", exact=True).click()
        frame.get_by_role("button", name="Hide names").click()
        frame.get_by_role("button", name="Show names").wait_for()

        page.goto(f"{lms.portal.url}/lti/login?iss={lms.url}&login_hint=launch-teacher")
        page.get_by_role("link", name="LMS").click()
        page.get_by_text("Gus Cutoff").wait_for()
        assert not serious_findings(page)


def test_a_grade_that_the_lms_missed_arrives_after_a_restart_but_a_persons_stays(lms, monkeypatch):
    lms.overrides[USERS["jo"]] = 33
    with monkeypatch.context() as patch:
        patch.setattr(lms, "_scores", lambda request: reply([], 500))
        submit(lms, "jo", BUGGY)
        submit(lms, "kim", BUGGY)
        until(lambda: len(lms.scores_sent(USERS["kim"])) > 1)
        lms.portal.kill()
    lms.portal.start()

    assert until(lambda: lms.grades.get(USERS["kim"])) == 20
    teacher = Visit(lms)
    teacher.launch("launch-teacher")
    until(lambda: "33 of 40, that the portal did not send" in teacher.ask("GET", "/lti/").text)
    assert not lms.scores_sent(USERS["jo"])


def test_the_lms_has_what_each_team_mate_may_see_before_and_after_release(lms):
    def both_have(score):
        until(lambda: [lms.grades.get(USERS[name]) for name in ("ada", "ben")] == [4 * score] * 2)
        with Gradebook(lms.portal.out) as book:
            assert current_report(book, "toy", "ben").grade.score == score

    submit(lms, "ada", toy.RIGHT)  # Ben never opens the tool.
    both_have(9)  # The typed-in answer is right, and does not show.

    lms.portal.write("assignments/toy/assignment.yaml", SETTINGS + "answers_released: true\n")
    both_have(10)

    ta = Visit(lms)
    ta.launch("launch-non-editing-teacher")
    ta.post("/review/a/toy/students/ada/override", score="7", reason="Oral exam", seen="0")
    both_have(7)


def test_no_secret_is_in_the_log_or_the_gradebook(lms):
    visit = Visit(lms)
    message = visit.message("launch-teacher")
    visit.ask("POST", "/lti/launch", data=message)
    key = lms.portal.out / "lti.key"
    secrets = [*lms.scopes, *message.values(), *visit.cookies.values(), REGISTRATION_TOKEN]
    secrets += [lms.link.rpartition("=")[2], key.read_text().splitlines()[2], "sesskey"]
    files = lms.portal.log, *lms.portal.out.glob("*.db*")
    stored = b"".join(path.read_bytes() for path in files)

    assert not [each for each in secrets if each.encode() in stored]
    assert key.stat().st_mode & 0o077 == 0


def test_forget_erases_a_students_place_in_the_lms(lms):
    submit(lms, "mo", BUGGY)
    until(lambda: USERS["mo"] in lms.grades)

    lms.portal.run("forget", "mo")

    with Gradebook(lms.portal.out) as book:
        for table in "lti_members", "lti_deliveries":
            assert not book.database.run(f"SELECT 1 FROM {table} WHERE user = ?", USERS["mo"])


def test_sign_ins_are_limited_for_each_person(lms):
    statuses = [Visit(lms).as_student("gus").status_code for _ in range(31)]

    assert statuses[-1] == 429
    assert Visit(lms).as_student("ada").status_code == 303


def test_disconnecting_a_course_signs_its_people_out(lms):
    student, teacher = Visit(lms), Visit(lms)
    student.as_student("ada")
    teacher.launch("launch-teacher")
    code = re.search(r"(?m)^(\w+) .*: connected", lms.portal.run("lti", "status"))[1]

    lms.portal.run("lti", "disconnect", code)

    assert (student.rights(), teacher.rights()) == (None, None)
    assert Visit(lms).as_student("ada").status_code == 403
    Visit(lms).launch("launch-teacher")
    lms.portal.run("lti", "connect", code)


def test_a_link_keeps_its_assignment_when_another_takes_that_name(lms):
    """As after `grader rename toy other`, and a new `toy`."""
    Visit(lms).as_student("ada")
    with Gradebook(lms.portal.out) as book:
        book.save_outline(replace(book.outline("toy"), name="other"))
        book.database.run("UPDATE lti_columns SET assignment = 'other'")
        landed = Visit(lms).as_student("ada").headers["Location"]
        book.database.run("UPDATE lti_columns SET assignment = 'toy'")
        remove(book, "other")

    assert landed == "/a/other/"
