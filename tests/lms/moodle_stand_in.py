"""A stand-in for Moodle that starts from the replies captured on 4.3, and keeps their shapes."""

import copy
import json
import zipfile
from itertools import count
from urllib.parse import unquote

from werkzeug import Response

from tests.lms.classes import MOODLE
from tests.lms.servers import TOKEN, Server, reply

COMMENT = "plugindata[assignfeedbackcomments_editor][text]"
FILES = "plugindata[files_filemanager]"


class Moodle(Server):
    def __init__(self):
        super().__init__()
        self.courses = self.captured("get_assignments")
        self.assignment = self.courses["courses"][0]["assignments"][0]
        self.assignment["cmid"] = 31  # As on any site with other activities, it is not the id.
        self.participants = self.captured("list_participants")
        self.submissions = self.captured("get_submissions")["assignments"][0]["submissions"]
        self.mappings = self.captured("get_user_mappings")["assignments"][0]["mappings"]
        self.grades, self.comments, self.feedback, self.states = {}, {}, {}, {}
        self._drafts = {}
        self._clock = count(1_798_872_000)
        with zipfile.ZipFile(MOODLE / "submissions-folders.zip") as archive:
            self.files = {n.rpartition("/")[2]: archive.read(n) for n in archive.namelist()}

    def captured(self, name):
        text = (MOODLE / f"ws-{name}.json").read_text()
        return json.loads(text.replace("https://moodle.example.edu", self.url))

    def enrol(self, user):
        self.participants.append(
            {"id": user, "fullname": f"Student {user}", "email": f"s{user}@example.edu"}
        )
        self.mappings.append({"id": user + 5000, "userid": user})
        self.submissions.append(copy.deepcopy(self.submissions[2]) | {"userid": user})

    def mark(self, user, grade):
        record = {"userid": user, "timemodified": next(self._clock), "grade": f"{grade:.5f}"}
        self.grades[user] = {"attemptnumber": 0, "grader": 3} | record

    def scores(self):
        return {user: float(record["grade"]) for user, record in self.grades.items()}

    def answer(self, request):
        if request.path == "/webservice/rest/server.php":
            if request.form["wstoken"] != TOKEN:
                return reply(self.captured("error_invalidtoken"))
            if request.form.get("assignmentids[0]", "1") != "1":
                return reply({"assignments": [], "warnings": []})
            function = request.form["wsfunction"].removeprefix("mod_assign_")
            return reply(getattr(self, f"_{function}")(request.form))
        if request.values.get("token") != TOKEN:
            return reply(self.captured("error_file_endpoint"))
        if request.path == "/webservice/upload.php":
            draft, file = int(request.form["itemid"]) or next(self._clock), request.files["file_1"]
            self._drafts.setdefault(draft, {})[file.filename] = file.read()
            uploaded = [self.captured("upload")[0] | {"itemid": draft}]
            return Response(json.dumps(uploaded), content_type="text/plain")
        *_, area, user, name = unquote(request.path).split("/")
        return Response(self.feedback[int(user)][name] if area == "feedback" else self.files[name])

    def _records(self, **records):
        return {"assignments": [{"assignmentid": 1, **records}], "warnings": []}

    def _get_assignments(self, form):
        return self.courses if form["courseids[0]"] == "2" else {"courses": [], "warnings": []}

    def _list_participants(self, form):
        return self.participants

    def _get_submissions(self, form):
        return self._records(submissions=self.submissions)

    def _get_user_mappings(self, form):
        return self._records(mappings=self.mappings)

    def _get_user_flags(self, form):
        flags = [{"userid": user, "workflowstate": state} for user, state in self.states.items()]
        return self._records(userflags=flags)

    def _get_grades(self, form):
        since = form.get("since", 0, int)
        grades = [each for each in self.grades.values() if each["timemodified"] >= since]
        return self._records(grades=grades) if grades else {"assignments": [], "warnings": [{}]}

    def _get_submission_status(self, form):
        user = int(form["userid"])
        folder = f"{self.url}/webservice/pluginfile.php/17/feedback/{user}"
        files = [
            {"filename": n, "filepath": "/", "filesize": len(c), "fileurl": f"{folder}/{n}"}
            for n, c in self.feedback.get(user, {}).items()
        ]
        text = {"text": self.comments.get(user, ""), "format": 1}
        plugins = [
            {"type": "comments", "editorfields": [text]},
            {"type": "file", "fileareas": [{"files": files}]},
        ]
        return {"feedback": {"plugins": plugins}}

    def _save_grade(self, form):
        user = int(form["userid"])
        if form["assignmentid"] != "1" or form["attemptnumber"] != "-1":
            return self.captured("error_invalidparameter")
        if COMMENT not in form:
            return self.captured("error_save_grade_without_comment")
        self.comments[user], self.states[user] = form[COMMENT], form["workflowstate"]
        if FILES in form:
            self.feedback[user] = self._drafts[int(form[FILES])]
        if 0 <= float(form["grade"]) <= self.assignment["grade"]:
            self.mark(user, float(form["grade"]))
        return None
