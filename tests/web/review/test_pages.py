import html
import io
import re
import shutil
import zipfile
from datetime import datetime

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from grader.cli.review import review
from grader.gradebook import reviewers
from grader.gradebook.regrade_requests import RegradeRequests
from grader.policy.course_copy import open_afresh
from grader.records.grade import Enrolled
from grader.records.outline import Item, RubricItem
from grader.records.result import FailedCall, Outcome, Result
from grader.web.review.app import create_app
from grader.web.review.publisher import Publisher
from grader.web.review.site import Site
from tests.gradebook.invented import OUTLINE, grade_of, hand_in, result, submission
from tests.waiting import until
from tests.web.review.visitor import ANSWER, Visitor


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


def test_a_new_link_is_shown_only_to_its_maker_and_keeps_an_instructors_rights(app, book, tess):
    ida = Visitor(app, reviewers.invite(book, "Ida", is_instructor=True))
    tess.post("/team", name="Tom")
    assert "/sign-in/" not in ida.html("/team")

    tess.post("/team", name="Ida")
    *_, token = re.findall(r"/sign-in/([\w-]+)", tess.html("/team"))
    assert "Make a link" in Visitor(app, token).read("/team")


def test_a_team_mates_changes_and_regrade_requests_are_shown_for_each_member(book, tess):
    book.save_course(book.out, [Enrolled(each, teams={"team": "Owls"}) for each in ("ada", "bob")])
    book.save_outline(replace(OUTLINE, teams=True))
    tess.save("students/ada/comment", comment="Well done.")
    RegradeRequests(book, "hw").ask("ada", "mean", "We rounded it.", 3)

    assert "Well done." in tess.read("/a/hw/log?student=bob")
    assert "We rounded it." in tess.read("/a/hw/students/bob")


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


def test_a_hidden_name_is_not_found_by_searching_the_flags(book, tess):
    hand_in(book, "zelda", flags=["zelda_hw.py was skipped."])
    tess.post("/names")

    assert "Needs a look 1" in tess.read("/a/hw/students?q=skipped")
    assert "No student matches" in tess.read("/a/hw/students?q=zelda")


def test_names_can_be_hidden_on_every_page(book, tess):
    code = "\n".join(
        f"def f{n}(a, b):\n    return {'a * b - ' * n}[b for b in a]" for n in range(9)
    )
    for student in "zelda", "zeno":
        hand_in(book, student, 0.5, code=code, flags=["Look."])
    for n in range(4):
        hand_in(book, f"other{n}")
    tess.post("/a/hw/students/zelda/comment", comment="Fine")
    until(lambda: "Comparing" not in tess.read("/a/hw/similar"))
    paths = ["", "students", "students/zelda", "items/mean/group?key=sum", "log", "similar"]
    paths.append("similar/pair?left=zelda&right=zeno")

    assert all("zelda" in tess.read(f"/a/hw/{path}") for path in paths)
    tess.post("/names")
    assert not any("zelda" in tess.read(f"/a/hw/{path}") for path in paths)


def test_a_students_web_page_is_only_ever_a_download(book, tess):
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


def test_reloading_the_team_page_keeps_the_link_that_was_sent(app, tess):
    made = tess.post("/team", name="Tom")
    assert made.status_code == 303
    link = re.search(r"/sign-in/[\w-]+", tess.html(made.location))[0]

    assert link not in tess.html(made.location)
    assert app.test_client().get(link).status_code == 302


def test_a_class_that_is_out_of_date_is_not_done(book, tess):
    mean, why = OUTLINE.items
    book.save_outline(replace(OUTLINE, items=[replace(mean, fingerprint="m2"), why]))

    queue = tess.read("/a/hw/")
    assert "no current result for 1 submission" in queue
    assert "Done" not in queue


@pytest.mark.parametrize("query", ["chloe", "CHLOÉ", "c.made@example.edu", "o'lyso", "olyso"])
def test_search_ignores_accents_and_finds_emails(book, tess, query):
    book.save_course(
        book.out, [Enrolled("1002", "Chloé Madeup O\u2019Łysø", ("c.made@example.edu",))]
    )

    assert "Chloé Madeup" in tess.read(f"/a/hw/students?q={query}")


def test_each_member_of_a_group_is_shown_with_their_own_score(book, tess):
    hand_in(book, "bob", 0.25)

    first, second = (tess.read(f"/a/hw/items/mean/group?key=sum&member={m}") for m in ("", "bob"))
    assert "ada · member 1 of 2" in first and "bob · member 2 of 2" in second
    assert "ada 3, bob 1.5." in first
    assert "start from different scores" in first


def test_hidden_names_are_in_no_message_traceback_or_address(book, tess):
    book.save_course(book.out, [Enrolled("zelda", "Quilla Madeup"), Enrolled("zeno")])
    flag = "zelda.py and MADEUPhw1.pdf are also zeno's."
    sent = submission("zelda", "# Quilla Madeup\nx = 1\n", flags=[flag])
    files = {"madeup_answers.txt": b"By Quilla"}
    [work] = book.add([replace(sent, work=replace(sent.work, main="zelda.py", files=files))])
    call = FailedCall("mean([])", "an error", "0", traceback='File "zelda.py", line 2')
    graded = result(0.5)
    mean = replace(graded.outcomes[0], message="In zelda.py.", counterexample=call, behaviour="z")
    book.save_results("hw", [(work, replace(graded, outcomes=[mean, graded.outcomes[1]]))])
    tess.save("students/zelda/line", work=work, place="zelda.py", line="2", comment="Why?")

    assert (
        "zelda"
        not in tess.client.get(tess.post("/names", back="/a/hw/students/zelda").location).location
    )
    waiting, visited = ["/a/hw/"], set()
    while waiting:
        visited.add(path := waiting.pop())
        page = tess.html(path)
        if "/file?" not in path:
            assert not re.search("zelda|zeno|quilla|madeup", page, re.IGNORECASE), path
        links = {html.unescape(each) for each in re.findall(r'href="(/a/[^"#]*)', page)}
        waiting += links - visited - set(waiting)
    assert any("line=" in path for path in visited) and any("/file?" in path for path in visited)

    form = {name: tess.field("/a/hw/students/zelda", name) for name in ("flag", "student", "work")}
    tess.save("clear", **form)
    assert grade_of(book, "zelda").reasons == []
    assert "zelda" not in tess.html("/a/hw/log")


def test_where_no_answer_was_found_the_other_files_are_shown(book, tess):
    document = io.BytesIO()
    with zipfile.ZipFile(document, "w") as archive:
        archive.writestr("word/document.xml", "<d><p><t>From </t><t>Word</t></p></d>")
    files = {
        "a.docx": document.getvalue(),
        "b.docx": b"PK",
        "c.pdf": b"%PDF-1.4",
        "d.txt": b"2*3*4",
    }
    [work] = book.add([submission("bob", "# In a comment", files=files)])
    book.save_results("hw", [(work, result(answer=None))])

    page = tess.read("/a/hw/items/Q_WHY/group?key=wrote None")
    assert "From Word Download b.docx Open c.pdf Download d.txt 2*3*4 # In a comment" in page
    pdf = tess.client.get(f"/a/hw/students/bob/file?work={work}&place=c.pdf")
    assert pdf.mimetype == "application/pdf"
    assert "sandbox" in pdf.headers.getlist("Content-Security-Policy")


def test_the_site_starts_for_a_user_without_a_name(monkeypatch):
    def no_name():
        raise OSError("No username set in the environment")

    owners = []
    monkeypatch.setattr("getpass.getuser", no_name)
    monkeypatch.setattr(
        "grader.web.review.run.run_review", lambda *_, **k: owners.append(k["owner"])
    )

    assert CliRunner().invoke(review).exit_code == 0
    assert owners == ["Instructor"]
