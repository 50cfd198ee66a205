"""A real `grader serve`, and people to visit it."""

import csv
import io
import re
import subprocess
import sys

import requests

from tests.waiting import until


class Served:
    def __init__(self, course, *options, url=None, port=0):
        self.course, self.options, self.public = course, options, url
        self.out, self.log = course / "results", course / "serve.log"
        self.port, self._links = port, {}
        self.start()

    def start(self):
        command = [sys.executable, "-m", "grader", "serve", "--port", str(self.port), "--jobs", "1"]
        command += [*self.options, *(["--url", self.public] if self.public else [])]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, cwd=self.course, stdout=log, stderr=log)
        until(lambda: "Ctrl-C" in self.log.read_text() or self.process.poll() is not None)
        assert self.process.poll() is None, self.log.read_text()
        self.url = re.search(r"Serving at (\S+)", self.log.read_text())[1]
        self.port = self.port or int(self.url.rpartition(":")[2])  # For a restart.

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        try:
            self.process.wait(30)
        finally:
            self.kill()

    def run(self, *arguments, fails=False):
        command = [sys.executable, "-m", "grader", *map(str, arguments)]
        done = subprocess.run(command, cwd=self.course, capture_output=True, text=True, timeout=120)
        assert bool(done.returncode) == fails, done.stderr
        return done.stderr if fails else done.stdout

    def links(self, *options):
        rows = csv.DictReader(io.StringIO(self.run("links", "--url", self.url, *options)))
        return {row["student"]: row["link"] for row in rows}

    def student(self, student):
        if not self._links:
            self._links = self.links()
        return Person(self.url, self._links[student])

    def staff(self, role, name):
        return Person(self.url, self.run("links", "--url", self.url, f"--{role}", name).strip())

    def write(self, path, text):
        (self.course / path).parent.mkdir(parents=True, exist_ok=True)
        (self.course / path).write_text(text)


class Person:
    def __init__(self, url, link):
        self.url, self.link, self.token = url, link, link.rpartition("/")[2]
        self.browser, self._form_token = requests.Session(), None
        self.bearer = {"Authorization": f"Bearer {self.token}"}

    @property
    def form_token(self):
        """Sign in, the first time."""
        if not self._form_token:
            page = self.browser.get(self.link).text
            self._form_token = re.search(r'name="form_token" value="(\w+)"', page)[1]
        return self._form_token

    def get(self, path, **options):
        assert self.form_token
        return self.browser.get(self.url + path, **options)

    def post(self, path, files=None, **form):
        form = {"form_token": self.form_token} | form
        return self.browser.post(self.url + path, form, files=files)

    def send(self, files, assignment="toy"):
        """Upload `{name: content}`, or the text of one module, by the API."""
        files = {f"{assignment}.py": files} if isinstance(files, str) else files
        parts = [("file", pair) for pair in files.items()]
        address = f"{self.url}/api/assignments/{assignment}/attempts"
        return requests.post(address, files=parts, headers=self.bearer)

    def submit(self, files, assignment="toy"):
        reply = self.send(files, assignment)
        assert reply.status_code == 201, reply.text
        return reply.json()["id"]

    def ask(self, receipt):
        return requests.get(f"{self.url}/api/attempts/{receipt}", headers=self.bearer)

    def graded(self, receipt):
        """Wait for the score and the feedback."""
        return until(lambda: (a := self.ask(receipt).json()).get("feedback") == "ready" and a)


def run_submit_cell(cell, folder, typed):
    """Return what the cell prints. With no terminal, its `getpass` reads standard input."""
    options = {"cwd": folder, "capture_output": True, "start_new_session": True}
    return subprocess.run([sys.executable, "-c", cell], input=typed, text=True, **options).stdout
