"""The notebook cell that submits to the portal. It holds no address and no token."""

INTRODUCTION = """\
## Submit

Save this notebook and run the cell below. Paste your submission key, from the assignment's page \
on the portal, or your personal link. It is not shown, and is not saved in the notebook."""

# Plain Python 3.10 with no library, since it runs on the student's machine.
SOURCE = """\
# @title Submit this notebook {{ display-mode: "form" }}
def _submit(assignment):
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

    if "google.colab" in sys.modules:
        reply = sys.modules["google.colab"]._message.blocking_request("get_ipynb", timeout_sec=60)
        content = json.dumps(reply["ipynb"]).encode()
    else:
        own = globals().get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME") or ""
        paths = map(pathlib.Path, [own, os.path.basename(own), assignment + ".ipynb"])
        path = next((each for each in paths if each.suffix == ".ipynb" and each.is_file()), None)
        if not path:
            return print("This notebook's file was not found. Upload it on the portal instead.")
        print("Sending", path.name, "as it was saved on", time.ctime(path.stat().st_mtime))
        content = path.read_bytes()

    def ask(address, body=None, kind="text/plain"):
        request = urllib.request.Request(found[1] + address, body, {{"Content-Type": kind}})
        request.add_unredirected_header("Authorization", "Bearer " + found[2])
        with urllib.request.urlopen(request, timeout=120) as reply:
            return json.load(reply)

    edge = os.urandom(16).hex()
    part = f'Content-Disposition: form-data; name="file"; filename="{{assignment}}.ipynb"'
    head, tail = f"--{{edge}}\\r\\n{{part}}\\r\\n\\r\\n", f"\\r\\n--{{edge}}--\\r\\n"
    body = head.encode() + content + tail.encode()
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


_submit("{name}")"""
