"""A stand-in for Canvas, written from its API documentation and source. Its people are invented."""

import re
from itertools import count
from urllib.parse import urlencode

from werkzeug import Response

from tests.lms.servers import TOKEN, Server, reply

ASSIGNMENT = "/api/v1/courses/7/assignments/5501"
SENT = "2026-03-02T21:07:45Z"


class FileStore(Server):
    """Canvas keeps files on another host."""

    def __init__(self):
        super().__init__()
        self.files = {}
        self.finishes_by_redirect = True

    def answer(self, request):
        if request.method == "GET":
            return Response(self.files[int(request.path[1:])])
        body = request.get_data()
        assert body.index(b'name="file"') > body.index(b'name="finish"')
        self.files[int(request.form["id"])] = request.files["file"].read()
        status = 303 if self.finishes_by_redirect else 201
        return Response(status=status, headers={"Location": request.form["finish"]})


class Canvas(Server):
    def __init__(self, store):
        super().__init__()
        self.store = store
        self.assignment = {"id": 5501, "name": "HW1", "points_possible": 20}
        self.late_deduction = None
        self.submissions = {}
        self._ids = count(90_000)
        self._uploads = {}
        self._finished = set()

    def enrol(self, user, *, sent=SENT, files=None, group=None, **state):
        self.submissions[user] = {
            "id": user + 70_000,
            "user_id": user,
            "user": {"name": f"Student {user}", "login_id": f"s{user}", "sis_user_id": f"S{user}"},
            "group": {"id": group, "name": None},
            "score": None,
            "points_deducted": None,
            "excused": None,
            "late": False,
            "submitted_at": None,
            "submission_comments": [],
            "submission_history": [],
        } | state
        if sent:
            self.submit(user, sent, files or {"hw1.py": f"def mean(xs): return {user}"})

    def submit(self, user, sent, files):
        attachments = []
        for name, text in files.items():
            self.store.files[file := next(self._ids)] = text.encode()
            url = f"{self.url}/files/{file}/download"
            attachments.append({"id": file, "display_name": name, "size": len(text), "url": url})
        number = len(self.submissions[user]["submission_history"]) + 1
        attempt = {"attempt": number, "submitted_at": sent, "attachments": attachments}
        self.submissions[user] |= attempt
        self.submissions[user]["submission_history"].append(attempt)

    def scores(self):
        return {user: each["score"] for user, each in self.submissions.items()}

    def reports(self, user):
        comments = self.submissions[user]["submission_comments"]
        return [self.store.files[file].decode() for each in comments for file in each["files"]]

    def answer(self, request):
        if request.headers.get("Authorization") != f"Bearer {TOKEN}":
            return reply({"errors": []}, 401, **{"WWW-Authenticate": "Bearer"})
        path = request.path
        if file := re.fullmatch(r"/files/(\d+)/download", path):
            return Response(status=302, headers={"Location": f"{self.store.url}/{file[1]}"})
        if file := re.fullmatch(r"/api/v1/files/(\d+)/create_success", path):
            self._finished.add(int(file[1]))
            return reply({"id": int(file[1])})
        if path == "/api/v1/courses/7/assignments":
            others = [{"id": n, "name": f"Quiz {n}", "points_possible": 5} for n in range(1, 3)]
            return self._page(request, [*others, self.assignment])
        if path == "/api/v1/courses/7/late_policy" and self.late_deduction:
            return reply({"late_policy": {"late_submission_deduction_enabled": True}})
        if path == f"{ASSIGNMENT}/submissions":
            return self._page(request, [self._shown(s, request) for s in self.submissions.values()])
        one = re.fullmatch(rf"{ASSIGNMENT}/submissions/(\d+)(/comments/files)?", path)
        if not one or int(one[1]) not in self.submissions:
            return reply({"errors": [{"message": "The specified resource does not exist."}]}, 404)
        submission = self.submissions[int(one[1])]
        if one[2]:
            self._uploads[file := next(self._ids)] = submission["user_id"]
            finish = f"{self.url}/api/v1/files/{file}/create_success"
            return reply(
                {"upload_url": self.store.url, "upload_params": {"id": file, "finish": finish}}
            )
        if request.method == "PUT":
            self._update(submission, request.form)
        return reply(self._shown(submission, request))

    def _update(self, submission, form):
        group = submission["group"]["id"]
        members = (
            [s for s in self.submissions.values() if s["group"]["id"] == group] if group else []
        )
        for member in members or [submission]:
            if form.get("submission[excuse]") == "true":
                member |= {"excused": True, "score": None}
            elif "submission[posted_grade]" in form:
                lost = self.late_deduction if member["late"] else None
                raw = float(form["submission[posted_grade]"])
                member |= {"excused": False, "score": raw - (lost or 0), "points_deducted": lost}
                member["grader_id"] = 1
        if "comment[text_comment]" in form:
            files = [int(each) for each in form.getlist("comment[file_ids][]")]
            assert all(self._uploads[f] == submission["user_id"] for f in files)
            assert self._finished.issuperset(files)
            comment = {"comment": form["comment[text_comment]"], "files": files}
            comment["attempt"] = form.get("comment[attempt]", 1, int)
            submission["submission_comments"].append(comment)

    def _shown(self, submission, request):
        optional = {"user", "group", "submission_comments", "submission_history"}
        left_out = optional - set(request.args.getlist("include[]"))
        if request.args.get("anonymize_user_id"):
            submission = submission | {"anonymous_id": f"a{submission['user_id']}"}
            left_out.add("user_id")
        return {key: value for key, value in submission.items() if key not in left_out}

    def _page(self, request, everything):
        size = min(request.args.get("per_page", 10, int), 100)
        start = int(request.args.get("page", "bookmark:0").removeprefix("bookmark:"))
        query = [pair for pair in request.args.items(multi=True) if pair[0] != "page"]
        links = [f'<{self.url}{request.path}?{urlencode(query)}>; rel="first"']
        if start + size < len(everything):
            query.append(("page", f"bookmark:{start + size}"))
            links.append(f'<{self.url}{request.path}?{urlencode(query)}>; rel="next"')
        return reply(everything[start : start + size], link=",".join(links))
