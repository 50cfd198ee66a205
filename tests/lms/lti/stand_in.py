"""An LMS that replays the LTI messages of a real Moodle 4.3, and keeps grades as Moodle does."""

import html
import json
import secrets
import time
from datetime import datetime
from pathlib import Path
from urllib.parse import urlencode

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from werkzeug import Response

from grader.lms.lti.vocabulary import CANVAS, INSTRUCTOR
from tests.lms.servers import Server, reply

CAPTURES = Path(__file__).parents[1] / "data/lti-moodle-4.3"
KEY = rsa.generate_private_key(65537, 2048)
CLIENT_ID = "ETRQR17ZNNSS2QX"
REGISTRATION_TOKEN = "invented-registration-token"
MAXIMUM = 40
PAGE = 5


class Moodle(Server):
    """`grades`, `overrides` and `comments` are those of the column at `self.column`, by user."""

    def __init__(self):
        super().__init__()
        self.members = self.capture("memberships")["members"]
        self.columns = self.capture("lineitems")[:1]
        self.column = self.columns[0]["id"]
        self.grades, self.overrides, self.comments, self.changed_at = {}, {}, {}, {}
        self.scopes = {}  # Of each access token.
        self.tool = self.tool_keys = None

    def capture(self, name):
        text = (CAPTURES / f"{name}.json").read_text(encoding="utf-8")
        return json.loads(text.replace("http://127.0.0.1:8471", self.url).replace('"knn"', '"toy"'))

    def id_token(self, capture, key=KEY, **changes):
        now = int(time.time())
        claims = self.capture(capture) | {"iat": now, "exp": now + 60} | changes
        return jwt.encode(claims, key, "RS256", {"kid": "moodle"})

    def from_tool(self, token, audience):
        """Return the claims of a message, if the tool signed it."""
        key = jwt.PyJWKSet.from_dict(self.tool_keys())[jwt.get_unverified_header(token)["kid"]]
        return jwt.decode(token, key, ["RS256"], audience=audience, issuer=CLIENT_ID)

    def scores_sent(self, user):
        sent = (each.json for each in self.requests if each.path.endswith("/scores"))
        return [each for each in sent if each["userId"] == user]

    def answer(self, request):
        page = request.path.rpartition("/")[2].removesuffix(".php").replace("-", "_")
        if not (scope := _SCOPES.get(page)):
            return getattr(self, f"_{page}", lambda _: reply([], 404))(request)
        if not self.scopes.get(request.authorization.token, "").endswith(scope):
            return reply([], 401)
        return getattr(self, f"_{page}")(request)

    def _openid_configuration(self, request):
        return reply(self.capture("openid-configuration"))

    def _openid_registration(self, request):
        if request.authorization.token != REGISTRATION_TOKEN:
            return reply([], 401)
        self.tool = request.json
        return reply(self.capture("registration-reply"))

    def _certs(self, request):
        key = jwt.algorithms.RSAAlgorithm.to_jwk(KEY.public_key(), as_dict=True)
        return reply({"keys": [key | {"kid": "moodle", "use": "sig"}]})

    def _view(self, request):
        """A course's page, with the tool in a frame."""
        login = self.capture("login-request") | {"login_hint": request.args["capture"]}
        source = html.escape(f"{self.tool['initiate_login_uri']}?{urlencode(login)}")
        frame = f'<iframe title="Tool" src="{source}" width="900" height="700"></iframe>'
        return Response(frame, mimetype="text/html")

    def _auth(self, request):
        given = request.args
        assert given["redirect_uri"] in self.tool["redirect_uris"]
        token = self.id_token(given["login_hint"], nonce=given["nonce"])
        return Response(
            f'<form method="post" action="{given["redirect_uri"]}">'
            f'<input name="state" value="{given["state"]}"><input name="id_token" value="{token}">'
            "</form><script>document.forms[0].submit()</script>",
            mimetype="text/html",
        )

    def _contentitem_return(self, request):
        self.chosen = self.from_tool(request.form["JWT"], self.url)
        return Response("Added.")

    def _token(self, request):
        self.from_tool(request.form["client_assertion"], f"{self.url}/mod/lti/token.php")
        self.scopes[token := secrets.token_hex()] = request.form["scope"]
        granted = self.capture("token-reply") | {"access_token": token}
        return Response(json.dumps(granted), mimetype="text/html")

    def _memberships(self, request):
        members, start = self.members, request.args.get("from", 0, type=int)
        if request.args.get("role") == INSTRUCTOR:
            members = [each for each in members if "Instructor" in each["roles"]]
        query = urlencode(request.args.to_dict() | {"from": start + PAGE})
        link = {"Link": f'<{self.url}{request.path}?{query}>; rel="next"'}
        page = self.capture("memberships") | {"members": members[start : start + PAGE]}
        return reply(page, **(link if members[start + PAGE :] else {}))

    def _lineitems(self, request):
        return reply(self.columns)

    def _results(self, request):
        user = request.args["user_id"]
        if (score := (self.grades | self.overrides).get(user)) is None:
            return reply([])
        held = {"userId": user, "resultScore": score, "comment": self.comments.get(user)}
        return reply([self.capture("results")[0] | held])

    def _scores(self, request):
        if request.mimetype != "application/vnd.ims.lis.v1.score+json":
            return reply([], 400)
        score, user = request.json, request.json["userId"]
        if self.changed_at.get(user, 0) >= int(
            datetime.fromisoformat(score["timestamp"]).timestamp()
        ):
            return reply([], 409)
        share = min(1, score["scoreGiven"] / score["scoreMaximum"])
        is_graded = score["gradingProgress"] == "FullyGraded"
        self.grades[user] = round(share * MAXIMUM, 5) if is_graded else None
        self.comments[user], self.changed_at[user] = score.get("comment"), int(time.time())
        return Response()


class Canvas(Moodle):
    """It keeps grades as Canvas's source reads. None of this was captured."""

    def __init__(self):
        super().__init__()
        self.results, self.by_hand = {}, set()

    def grade_by_hand(self, user, score):
        self.grades[user] = score
        self.by_hand.add(user)
        if user in self.results:
            self.results[user] = score, self.results[user][1]

    def _results(self, request):
        if (user := request.args["user_id"]) not in self.results:
            return reply([])
        score, maximum = self.results[user]
        score *= maximum / MAXIMUM if user in self.by_hand else 1
        return reply([{"userId": user, "resultScore": score, "resultMaximum": maximum}])

    def _scores(self, request):
        score, user = request.json, request.json["userId"]
        if not (score[CANVAS + "submission"]["prioritize_non_tool_grade"] and user in self.grades):
            self.grades[user] = score["scoreGiven"] / score["scoreMaximum"] * MAXIMUM
            self.by_hand.discard(user)
        self.results[user] = score["scoreGiven"], score["scoreMaximum"]
        return reply({})


_SCOPES = {
    "memberships": "contextmembership.readonly",
    "lineitems": "lineitem.readonly",
    "results": "result.readonly",
    "scores": "score",
}
