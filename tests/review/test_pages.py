import html
import re
import shutil
from datetime import datetime

import pytest
from msgspec.structs import replace

from grader.gradebook import reviewers
from grader.policy.afresh import open_afresh
from grader.records.grade import Enrolled
from grader.records.outline import Item, RubricItem
from grader.records.result import Outcome, Result
from grader.web.review.app import create_app
from grader.web.review.publisher import Publisher
from grader.web.review.site import Site
from tests.gradebook.invented import OUTLINE, grade_of, hand_in, submission

ANSWER = "wrote Units differ."


class Visitor:
    def __init__(self, app, token):
        self.client = app.test_client()
        home = self.client.get(f"/sign-in/{token}", follow_redirects=True).text
        self.form_token = re.search(r'name="form_token" value="(\w+)"', home)[1]

    def read(self, path):
        response = self.client.get(path, follow_redirects=True)
        assert response.status_code == 200
        return html.unescape(" ".join(re.sub(r"<[^>]*>", " ", response.text).split()))

    def post(self, path, headers=None, **form):
        return self.client.post(path, data={"form_token": self.form_token} | form, headers=headers)


@pytest.fixture
def app(book):
    hand_in(book, "ada", 0.5)
    return create_app(Site(book.out, "Tess", "http://localhost", owner_token="owner"))


@pytest.fixture
def tess(app):
    return Visitor(app, "owner")


@pytest.fixture
def tom(app, book):
    return Visitor(app, reviewers.invite(book, "Tom"))


def test_no_page_or_file_is_served_without_signing_in(app):
    for rule in app.url_map.iter_rules():
        path = re.sub(r"<.*?>", "1", rule.rule.replace("<path:filename>", "keys.js"))
        for method in rule.methods:
            assert app.test_client().open(path, method=method).status_code == 401, path


def test_a_form_from_elsewhere_changes_nothing(book, tess, tom):
    path = "/a/hw/students/ada/comment"

    assert tess.post(path, comment="x", form_token=tom.form_token).status_code == 403
    assert tess.post(path, {"Sec-Fetch-Site": "same-site"}, comment="x").status_code == 403
    assert grade_of(book, "ada").comment == ""
    assert tess.post(path, comment="x", back="//example.invalid").location == "/"


def test_only_the_owner_makes_links_and_a_new_one_ends_the_old(tess, tom):
    assert tom.post("/team", name="Eve").status_code == 403
    tess.post("/team", name="tom")
    assert tom.client.get("/").status_code == 401


def test_behind_tls_the_cookie_is_secure(book):
    app = create_app(Site(book.out, "Tess", "https://review.example.edu", owner_token="owner"))

    cookie = app.test_client().get("/sign-in/owner").headers["Set-Cookie"]
    assert {"Secure", "HttpOnly", "SameSite=Lax"} <= set(cookie.split("; "))


@pytest.mark.parametrize(
    ("path", "form"),
    [
        ("students/ada/override", {"score": "nan", "reason": "x"}),
        ("students/ada/override", {"score": "85", "reason": "x"}),
        ("students/ada/override", {"score": "8", "reason": " "}),
        ("students/ada/comment", {"comment": "x" * 5001}),
        ("students/ada/comment", {"comment": "x" * 600_000}),
        ("students/nobody/comment", {"comment": "x"}),
        ("items/Q_WHY/group", {"group": ANSWER}),
        ("items/mean/group", {"group": "sum", "points": "1"}),
        ("items/Q_WHY/rubric", {"entry": "scale", "value": "inf", "reason": "x"}),
    ],
)
def test_a_bad_form_is_explained_and_changes_nothing(book, tess, path, form):
    response = tess.post(f"/a/hw/{path}", **form)

    assert response.status_code in (400, 404, 413)
    assert "Nothing was changed" in response.text
    assert book.edits("hw").since(0) == []


def test_a_new_rubric_value_reaches_everyone_who_has_the_item(book, tess):
    hand_in(book, "bob", answer="Scales.")
    for group in ANSWER, "wrote Scales.":
        tess.post("/a/hw/items/Q_WHY/group", group=group, rubric="scale")
    assert "ada 6 bob 9" in tess.read("/a/hw/students")

    tess.post("/a/hw/items/Q_WHY/rubric", entry="scale", value="2,5", reason="Too generous")
    assert "ada 5.5 bob 8.5" in tess.read("/a/hw/students")
    assert re.search(r"Tess .* Worth \+2.5 Too generous", tess.read("/a/hw/log"))
    assert "Tess 2 marks on Q_WHY · 1 other change" in tess.read("/a/hw/")


def test_two_tas_are_sent_to_different_answers(book, tess, tom):
    hand_in(book, "bob", answer="Scales.")

    pages = [ta.read("/a/hw/items/Q_WHY/next") for ta in (tess, tom)]
    assert sorted("Units differ." in page for page in pages) == [False, True]


def test_undoing_a_replaced_change_is_a_conflict(book, tess, tom):
    tess.post("/a/hw/students/ada/comment", comment="Good")
    tom.post("/a/hw/students/ada/comment", comment="Better", seen=1)

    assert tess.post("/a/hw/log/1/undo", seen=1).status_code == 409
    tess.post("/a/hw/log/2/undo", seen=2)
    assert grade_of(book, "ada").comment == "Good"


def test_one_flag_is_cleared_for_many_at_once(book, tess):
    works = [hand_in(book, student, flags=["Used sklearn."]) for student in ("bob", "cy")]
    assert "Used sklearn. bob , cy" in tess.read("/a/hw/")
    assert "for 2 students" in tess.read("/a/hw/students?reason=Used+sklearn.")

    tess.post("/a/hw/clear", flag="Used sklearn.", student=["bob", "cy"], work=works)
    assert "Nothing is flagged" in tess.read("/a/hw/")


def test_students_are_searched_and_filtered(book, tess):
    book.save_course(book.out, [Enrolled("ada", "Ada Invented"), Enrolled("eve")])
    book.add([submission("dee", unreadable="It is a PDF.")])

    def listed(query):
        return re.findall(r"students/(\w+)", tess.client.get(f"/a/hw/students?{query}").text)

    assert listed("") == ["ada", "dee", "eve"]
    assert listed("q=INVENTED") == listed("show=pending") == ["ada"]
    assert listed("q=pdf") == listed("show=review") == ["dee"]
    assert listed("show=absent") == ["eve"]
    assert "Nothing was submitted" in tess.read("/a/hw/students/eve")


def test_names_can_be_hidden_on_every_page(book, tess):
    code = "\n".join(
        f"def f{n}(a, b):\n    return {'a * b - ' * n}[b for b in a]" for n in range(9)
    )
    for student in "zelda", "zeno":
        hand_in(book, student, 0.5, code=code, flags=["Look."])
    for n in range(4):
        hand_in(book, f"other{n}")
    tess.post("/a/hw/students/zelda/comment", comment="Fine")
    while "Comparing" in tess.read("/a/hw/similar"):
        pass
    paths = ["", "students", "students/zelda", "items/mean/group?key=sum", "log", "similar"]
    paths.append("similar/pair?left=zelda&right=zeno")

    assert all("zelda" in tess.read(f"/a/hw/{path}") for path in paths)
    tess.post("/names")
    assert not any("zelda" in tess.read(f"/a/hw/{path}") for path in paths)


def test_a_students_file_is_only_ever_a_download(book, tess):
    [work] = book.add([submission("bob", files={"page.html": b"<b>hello</b>"})])

    response = tess.client.get(f"/a/hw/students/bob/file?work={work}&place=page.html")
    assert (response.data, response.mimetype) == (b"<b>hello</b>", "application/octet-stream")
    assert response.headers["Content-Disposition"].startswith("attachment")


def test_a_plot_is_shown_and_marked_like_a_written_answer(book, tess):
    plot = Item("Q_PLOT", "plot", "Draw it", 2, "p1", rubric=[RubricItem("axes", "Axes", 2)])
    book.save_outline(replace(OUTLINE, items=[plot]))
    [work] = book.add([submission("bob")])
    drawn = Outcome("Q_PLOT", "manual", images=[b"\x89PNG"])
    book.save_results("hw", [(work, Result([drawn], {"Q_PLOT": "p1"}, "landlock"))])

    page = tess.client.get("/a/hw/items/Q_PLOT/next", follow_redirects=True).text
    assert 'src="data:image/png;base64,iVBORw=="' in page
    tess.post("/a/hw/items/Q_PLOT/group", group=work, rubric="axes")
    assert grade_of(book, "bob").score == 2


def test_tas_are_told_while_the_files_are_behind_their_edits(app, book, tess):
    def publish_once():
        publisher = Publisher(app.extensions["site"])
        publisher.start()
        publisher.finish()

    (book.out / "hw").write_text("A file stands where the folder belongs.")
    tess.post("/a/hw/students/ada/comment", comment="Nearly there")
    publish_once()
    assert "grades.csv are behind" in tess.read("/")

    (book.out / "hw").unlink()
    publish_once()
    assert "grades.csv are behind" not in tess.read("/")
    assert "Nearly there" in (book.out / "hw/reports/ada.html").read_text()


def test_grades_follow_the_courses_files(book, tess, make_course):
    lateness = "title: T\nlateness:\n  deadline: {}\n  penalty: 1 point per day\n".format
    course = make_course(
        {
            "assignments/hw/assignment.yaml": lateness("2027-02-01 UTC"),
            "reference/hw.py": "",
            "assignments/hw/exercises.py": "",
            "assignments/hw/questions.yaml": (
                "- {kind: number, name: mean, title: T, prompt: P, points: 6, answer: 1, why: W}"
            ),
        }
    )
    settings = course / "assignments/hw/assignment.yaml"
    book.save_course(course, [])
    with open_afresh(book.out) as fresh:
        [item] = fresh.outline("hw").items
    hand_in(book, "bob", at=datetime(2027, 2, 3), prints={"mean": item.fingerprint})
    assert "4 / 6" in tess.read("/a/hw/students/bob")

    settings.write_text(lateness("2 February 2027 UTC"))
    assert "5 / 6" in tess.read("/a/hw/students/bob")
    settings.write_text(lateness("soon"))
    assert re.search(r"assignment\.yaml.*5 / 6", tess.read("/a/hw/students/bob"))
    shutil.rmtree(course)
    with open_afresh(book.out) as stored:
        assert grade_of(stored, "bob").score == 5


def test_an_override_follows_a_student_to_their_other_id(book, tess):
    book.save_course(book.out, [Enrolled("1002", "Bob Madeup", ("bob",))])
    tess.post("/a/hw/students/1002/override", score="0", reason="Nothing came.")
    hand_in(book, "bob")

    assert (grade_of(book, "bob").score, grade_of(book, "bob").needs_review) == (0, True)
    assert "Bob Madeup Score set to 0 of 10: Nothing came. Undo" in tess.read("/a/hw/log")
    tess.post("/a/hw/students/bob/override", remove="", seen=1)
    assert grade_of(book, "bob").score == 6


def test_the_page_of_unreadable_work_says_where_the_file_is(book, tess):
    book.add([submission("bob", origin="/class.zip/bob.pdf", unreadable="It is a PDF.")])

    page = tess.read("/a/hw/students/bob")

    assert "It came from /class.zip/bob.pdf" in page
    assert "save it as bob.ipynb" in page


def test_a_stray_enter_gives_no_zero_where_there_is_no_rubric(book, tess):
    mean, why = OUTLINE.items
    book.save_outline(replace(OUTLINE, items=[mean, replace(why, rubric=[])]))

    assert tess.post("/a/hw/items/Q_WHY/group", group=ANSWER).status_code == 400
    assert grade_of(book, "ada").pending == ["Q_WHY"]
    tess.post("/a/hw/items/Q_WHY/group", group=ANSWER, points="0")
    assert grade_of(book, "ada").pending == []
