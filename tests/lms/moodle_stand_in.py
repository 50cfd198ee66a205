"""A stand-in for Moodle that starts from the replies captured on 4.3, and keeps their shapes.

What it hides, ignores or reopens follows what a live Moodle 4.3 did.
"""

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
ZOE, SAM, WEI, NADIA = 4, 5, 6, 7  # User ids. Their participant ids are 1, 4, 2 and 3.


def is_save(request):
    return request.form.get("wsfunction") == "mod_assign_save_grade"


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
        self.extensions, self.overrides, self.gradebook, self.mailed = {}, {}, {}, {}
        self.earlier_grades = []
        self.grade_to_pass = 0
        self.has_rubric = self.is_hidden = False
        self.is_ta = False  # The token is a non-editing teacher's.
        self.visible_group = None  # Under separate groups, the only one that a TA sees.
        self.lacks = set()  # Functions that the token's service does not have.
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

    def mark(self, user, grade, grader=3):
        record = {"userid": user, "timemodified": next(self._clock), "grade": f"{grade:.5f}"}
        self.grades[user] = {"attemptnumber": self._attempt(user), "grader": grader} | record

    def form_teams(self, pressed_submit):
        """Zoë and Sam share group 1's submission. Wei and Nadia are in no group."""
        self.assignment["teamsubmission"] = 1
        team, _, ungrouped, _ = self.submissions
        own = [
            {"userid": user, "groupid": 0, "timemodified": 1, "attemptnumber": 0}
            | {"status": "submitted" if user in pressed_submit else "draft"}
            for user in (4, 5, 6, 7)
        ]
        self.submissions = [team | {"userid": 0, "groupid": 1}, ungrouped | {"userid": 0}, *own]

    def work_of(self, user):
        owner = user, 0
        if self.assignment["teamsubmission"]:
            owner = 0, self._group_of(user)
        return next((s for s in self.submissions if (s["userid"], s["groupid"]) == owner), None)

    def resubmit(self, user):
        self.work_of(user).update(status="submitted", timemodified=next(self._clock))

    def _group_of(self, user):
        groups = next(p for p in self.participants if p["id"] == user).get("groups")
        return groups[0]["id"] if groups else 0

    def _attempt(self, user):
        return self.work_of(user)["attemptnumber"]

    def scores(self):
        return {user: float(record["grade"]) for user, record in self.grades.items()}

    def answer(self, request):
        if request.path == "/webservice/rest/server.php":
            if request.form["wstoken"] != TOKEN:
                return reply(self.captured("error_invalidtoken"))
            if request.form.get("assignmentids[0]", "1") != "1":
                return reply({"assignments": [], "warnings": []})
            function = request.form["wsfunction"].removeprefix("mod_assign_")
            if function in self.lacks:
                return reply(
                    {"errorcode": "accessexception", "message": "Access control exception"}
                )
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
        if self.visible_group is None:
            return self.participants
        members = [p for p in self.participants if self._group_of(p["id"]) == self.visible_group]
        return members if form["groupid"] != "0" else []

    def _core_group_get_activity_allowed_groups(self, form):
        return {"groups": [{"id": self.visible_group, "name": "Theirs"}]}

    def _core_course_get_course_module(self, form):
        areas = [{"area": "submissions", "method": "rubric" if self.has_rubric else None}]
        return {"cm": {} if self.is_ta else {"advancedgrading": areas}}

    def _gradereport_user_get_grade_items(self, form):
        entered = self.gradebook.get(int(form["userid"]))
        item = {"cmid": 31, "graderaw": entered, "gradeishidden": self.is_hidden}
        return {"usergrades": [{"gradeitems": [item | {"gradeisoverridden": entered is not None}]}]}

    def _get_participant(self, form):
        return {"duedate": self.overrides.get(int(form["userid"]), self.assignment["duedate"])}

    def _get_submissions(self, form):
        return self._records(submissions=self.submissions)

    def _get_user_mappings(self, form):
        if self.is_ta:
            return {"assignments": [], "warnings": [{"warningcode": "1"}]}
        return self._records(mappings=self.mappings)

    def _get_user_flags(self, form):
        flags = [
            {
                "userid": user,
                "workflowstate": self.states.get(user, ""),
                "extensionduedate": self.extensions.get(user, 0),
                "mailed": self.mailed.get(user, 2),
            }
            for user in {*self.states, *self.extensions, *self.mailed}
        ]
        return self._records(userflags=flags)

    def _get_grades(self, form):
        since, listed = form.get("since", 0, int), {each["userid"] for each in self.submissions}
        grades = [g for u, g in self.grades.items() if g["timemodified"] >= since and u in listed]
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
        kind = "teamsubmission" if self.assignment["teamsubmission"] else "submission"
        status = {"lastattempt": {kind: self.work_of(user)}}
        status["previousattempts"] = [
            {"grade": g} for g in self.earlier_grades if g["userid"] == user
        ]
        is_unreleased = self.assignment["markingworkflow"] and self.states.get(user) != "released"
        if user in self.grades and not is_unreleased:
            shown = self.gradebook.get(user, float(self.grades[user]["grade"]))
            display = f"{shown:.2f}{' / ' if self.has_rubric else '&nbsp;/&nbsp;'}20.00"
            status["feedback"] = {"plugins": plugins, "grade": self.grades[user]}
            if shown >= 0 and not self.assignment["blindmarking"]:
                status["feedback"]["gradefordisplay"] = display
        return status

    def _save_grade(self, form):
        user, grade = int(form["userid"]), float(form["grade"])
        attempt = int(form["attemptnumber"])
        if form["assignmentid"] != "1" or attempt > self._attempt(user):
            return self.captured("error_invalidparameter")
        if COMMENT not in form:
            return self.captured("error_save_grade_without_comment")
        if 0 <= attempt < self._attempt(user):  # A closed attempt opens no other.
            if FILES in form:
                self.feedback[user] = dict(self._drafts[int(form[FILES])])
            return None
        work, members = self.work_of(user), [user]
        if form["applytoall"] == "1":
            members = [p["id"] for p in self.participants if self.work_of(p["id"]) is work]
        for member in members:
            self.comments[member], self.states[member] = form[COMMENT], form["workflowstate"]
            if FILES in form:
                self.feedback[member] = dict(self._drafts[int(form[FILES])])
            is_ignored = self.has_rubric or member in self.gradebook
            if not is_ignored and 0 <= grade <= self.assignment["grade"]:
                self.mark(member, grade)
        if self.assignment["attemptreopenmethod"] == "untilpass" and grade < self.grade_to_pass:
            work.update(status="reopened", attemptnumber=work["attemptnumber"] + 1)
            for member in members:
                self.earlier_grades.append(self.grades.pop(member))
                self.feedback.pop(member, None)
        return None
