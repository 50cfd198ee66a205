"""The notebook cell that submits to the portal. It holds no address and no token."""

from collections.abc import Sequence

from grader.author_tools.release.ipynb import JsonCell, json_cell
from grader.course.assignment import Assignment
from grader.records.notebook_marks import SUBMIT_HEADING, SUBMIT_TITLE

FOLDED = {"cellView": "form", "jupyter": {"source_hidden": True}}  # In Colab, and in Jupyter.
_INTRODUCTION = f"""\
{SUBMIT_HEADING} and run the cell below. Paste your submission key, from the assignment's page \
on the portal, or your personal link. It is not shown, and is not saved in the notebook."""

# Plain Python 3.10 with no library, since it runs on the student's machine.
_SOURCE = """\
{title} {{ display-mode: "form" }}
def _submit(assignment, notebook, *others):
    import getpass, json, os, pathlib, re, sys, time, urllib.error, urllib.parse, urllib.request

    if os.environ.get("GRADER"):
        return
    try:
        key = getpass.getpass("Save, then paste your submission key (or leave it empty): ").strip()
    except (EOFError, NotImplementedError):  # Nobody is there to ask.
        key = ""
    found = re.fullmatch(r"(https?://\\S+?)/(?:#|sign-in/)([\\w-]+)", key)
    if not found:
        return print("Nothing was submitted." + " Paste the whole key, from http on." * bool(key))

    folder = pathlib.Path()
    if "google.colab" in sys.modules:
        reply = sys.modules["google.colab"]._message.blocking_request("get_ipynb", timeout_sec=60)
        content = json.dumps(reply["ipynb"]).encode()
    else:
        own = globals().get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME") or ""
        paths = map(pathlib.Path, [own, os.path.basename(own), notebook])
        path = next((each for each in paths if each.suffix == ".ipynb" and each.is_file()), None)
        if not path:
            return print("This notebook's file was not found. Upload it on the portal instead.")
        print("Sending", path.name, "as it was saved on", time.ctime(path.stat().st_mtime))
        content, folder = path.read_bytes(), path.parent
    files = {{notebook: content}}
    for name in others:  # An attempt is the whole assignment.
        if not (folder / name).is_file():
            return print(name, "is not beside this notebook. Upload them all on the portal.")
        print("Sending", name, "as it was saved on", time.ctime((folder / name).stat().st_mtime))
        files[name] = (folder / name).read_bytes()

    def ask(address, body=None, kind="text/plain"):
        request = urllib.request.Request(found[1] + address, body, {{"Content-Type": kind}})
        request.add_unredirected_header("Authorization", "Bearer " + found[2])
        with urllib.request.urlopen(request, timeout=120) as reply:
            return json.load(reply)

    edge, body = os.urandom(16).hex(), b""
    for name, content in files.items():
        part = f'Content-Disposition: form-data; name="file"; filename="{{name}}"'
        body += f"--{{edge}}\\r\\n{{part}}\\r\\n\\r\\n".encode() + content + b"\\r\\n"
    body += f"--{{edge}}--\\r\\n".encode()
    address = f"/api/assignments/{{urllib.parse.quote(assignment)}}/attempts"
    try:
        receipt = ask(address, body, "multipart/form-data; boundary=" + edge)
    except urllib.error.HTTPError as refusal:
        is_ours = refusal.headers.get_content_type() == "application/json"
        return print("Not submitted.", json.load(refusal)["error"] if is_ours else refusal)
    except OSError as error:
        return print(f"No receipt came back ({{error}}). See on the portal whether it arrived.")
    print("Submitted. Your receipt and report:", receipt["url"])
    for _ in range(30):
        time.sleep(0.5)
        try:
            attempt = ask("/api/attempts/" + receipt["id"])
        except OSError:
            return
        for name, figure in attempt.get("public_figures", {{}}).items():
            print(f"{{name}} on the public data: {{figure:.4g}}")
        if attempt["state"] == "graded":
            if attempt["score"] is None or not attempt["exercises"]:
                return print("It is graded. See your report.")
            so_far = " so far" * attempt["is_so_far"]
            return print(f"Score: {{attempt['score']:g}} of {{attempt['max_score']:g}}{{so_far}}")


_submit({arguments})"""


def cells(assignment: Assignment, notebook: str, others: Sequence[str] = ()) -> list[JsonCell]:
    """Return the cell with its introduction, or nothing unless the assignment is on the portal."""
    if assignment.settings.portal is False:
        return []
    code = source(assignment.name, notebook, others)
    return [json_cell("markdown", _INTRODUCTION), json_cell("code", code, **FOLDED)]


def source(assignment: str, notebook: str, others: Sequence[str] = ()) -> str:
    """Return the cell for this notebook. It sends the assignment's `others` along."""
    arguments = ", ".join(map(repr, [assignment, notebook, *others]))
    return _SOURCE.format(title=SUBMIT_TITLE, arguments=arguments)
