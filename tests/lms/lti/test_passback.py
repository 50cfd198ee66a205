"""One grade's way to the LMS."""

from datetime import UTC, datetime

import pytest

from grader.lms.lti.passback import GradeSender
from grader.lms.lti.progress import share_of
from grader.lms.lti.services import LtiServices
from grader.lms.lti.tool_key import ToolKey
from grader.lms.lti.vocabulary import CANVAS
from grader.records.grade import Grade
from grader.records.lti import GradeDelivery, Platform
from grader.records.submission import Sender
from tests.lms.lti.stand_in import CLIENT_ID, Canvas, Moodle
from tests.lms.servers import HangUp, Server, reply

ADA = "5"


@pytest.fixture(scope="module")
def key(tmp_path_factory):
    return ToolKey(tmp_path_factory.mktemp("out"))


class Column:
    """Sends Ada's scores out of 10, remembering only what a restart would."""

    def __init__(self, lms, key):
        lms.tool_keys = lambda: {"keys": [key.public()]}
        platform = Platform(lms.url, CLIENT_ID, "", f"{lms.url}/mod/lti/token.php", "")
        self.lms, self.services, self.saved = lms, LtiServices(platform, key), [GradeDelivery()]

    def send(self, score):
        self.lms.changed_at.clear()  # A second has passed.
        sender = Sender("ada", submitted_at=datetime(2026, 1, 1, tzinfo=UTC))
        grade = Grade(assignment="hw", sender=sender, state="graded", max_score=10, score=score)
        place = type(self.lms).__name__.lower(), self.lms.column, ADA
        sending = GradeSender(self.services, *place, self.saved[-1], self.saved.append)
        return sending.deliver(grade, share_of(grade)).state


@pytest.fixture
def moodle(key):
    with Moodle() as lms:
        yield Column(lms, key)


@pytest.fixture
def canvas(key):
    with Canvas() as lms:
        yield Column(lms, key)


@pytest.mark.parametrize("lms", ["moodle", "canvas"])
def test_the_grade_follows_up_and_down(lms, request):
    column = request.getfixturevalue(lms)
    for score in 0, 5.75, 10, 0, 0.01, 3:
        assert column.send(score) == "confirmed"
        assert column.lms.grades[ADA] == pytest.approx(4 * score)


def test_extra_credit_that_moodle_caps_is_still_known_as_ours(moodle):
    assert [moodle.send(12), moodle.send(9)] == ["confirmed"] * 2


@pytest.mark.parametrize("earlier", [[], [5]])
@pytest.mark.parametrize("theirs", [0, 33])
def test_nothing_is_sent_over_a_persons_grade_until_they_clear_it(moodle, earlier, theirs):
    for score in earlier:
        moodle.send(score)
    moodle.lms.grades[ADA] = theirs

    assert [moodle.send(9), moodle.send(10)] == ["left alone"] * 2
    assert len(moodle.lms.scores_sent(ADA)) == len(earlier)

    del moodle.lms.grades[ADA]
    assert moodle.send(10) == "confirmed"


@pytest.mark.parametrize("earlier", [[], [0], [5]])
@pytest.mark.parametrize("first", [0, 6])
def test_a_persons_grade_in_canvas_stays_even_where_canvas_does_not_list_it(canvas, earlier, first):
    for score in earlier:
        canvas.send(score)
    canvas.lms.grade_by_hand(ADA, 33)

    canvas.send(first)

    assert [canvas.send(9), canvas.send(10)] == ["left alone"] * 2
    assert canvas.lms.grades[ADA] == 33


def test_our_old_grade_is_known_again_when_an_override_is_lifted(moodle):
    moodle.send(5)
    moodle.lms.overrides[ADA] = 33
    assert moodle.send(9) == "left alone"

    moodle.lms.overrides.clear()

    assert moodle.send(9) == "confirmed"


def test_only_the_first_score_uses_one_of_canvass_attempts(canvas):
    for score in 0, 4, 8:
        canvas.send(score)

    new = [each[CANVAS + "submission"]["new_submission"] for each in canvas.lms.scores_sent(ADA)]
    assert new[0] and not any(new[1:])


def test_a_teachers_comment_survives_a_new_score(moodle):
    moodle.send(5)
    moodle.lms.comments[ADA] = "Come and see me."

    moodle.send(9)

    assert (moodle.lms.grades[ADA], moodle.lms.comments[ADA]) == (36, "Come and see me.")


def test_a_score_whose_reply_was_lost_is_not_taken_for_a_persons(moodle):
    def lose_reply(request, answer):
        response = answer(request)
        if request.path.endswith("/scores"):
            raise HangUp
        return response

    moodle.lms.trap = lose_reply
    assert moodle.send(5) == "waiting"

    moodle.lms.trap = lambda request, answer: answer(request)
    assert moodle.send(9) == "confirmed"


@pytest.mark.parametrize("status", [200, 400, 409, 500])
def test_a_grade_waits_until_the_lms_shows_it(moodle, status):
    moodle.lms.trap = lambda r, answer: reply([], status) if "scores" in r.path else answer(r)

    assert moodle.send(5) == "waiting" and moodle.saved[-1].problem


def test_a_revoked_access_token_is_replaced(moodle):
    moodle.send(5)
    moodle.lms.scopes.clear()

    assert "confirmed" in [moodle.send(9) for _ in range(3)]


def test_the_token_does_not_follow_a_link_to_another_site(moodle):
    with Server() as elsewhere:
        link = {"Link": f'<{elsewhere.url}/results>; rel="next"'}
        moodle.lms.trap = lambda r, answer: reply([], **link) if "results" in r.path else answer(r)

        assert moodle.send(5) == "waiting"
        assert not elsewhere.requests
