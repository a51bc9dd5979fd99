"""A learning platform on loopback. Every LTI message is made and checked by lti1p3platform."""

import threading
from functools import cache
from urllib.parse import parse_qsl, urlsplit

import flask
import jwt
from jwcrypto.jwk import JWK
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService
from werkzeug.serving import make_server

from tests.harness.waiting import free_port

MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
INSTRUCTOR = [f"{MEMBERSHIP}#Instructor"]
ASSISTANT = [*INSTRUCTOR, f"{MEMBERSHIP}/Instructor#TeachingAssistant"]
LEARNER = [f"{MEMBERSHIP}#Learner"]
LAUNCH_FORM = """<form method="post" action="{{ launch_url }}">
<input type="hidden" name="id_token" value="{{ id_token }}">
<input type="hidden" name="state" value="{{ state }}">
</form><script>document.forms[0].submit()</script>"""


@cache
def key_pair(name):
    key = JWK.generate(kty="RSA", size=2048)
    return key.export_to_pem(True, None).decode(), key.export_to_pem().decode()


class Configuration(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, registration):
        self._registration = registration

    def get_registration_by_params(self):
        return self._registration


class Given(Request):
    def build_metadata(self, request):
        return request


class Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data):
        return launch_data


class Grades(AssignmentsGradesService):
    def update_score(self, line_item_id, score):
        if score["userId"] in self.platform.dropped:
            return UpdateScoreStatus.NOTAPPLIED
        self.platform.scores.append(score)
        return UpdateScoreStatus.SUCCESS


# The tool only posts scores, so the service's other operations are left out.
Grades.__abstractmethods__ = frozenset()


class Platform:
    """On `localhost`, which browsers treat as another site than the tool's 127.0.0.1."""

    def __init__(self, tool_url):
        self.port = free_port()
        self.url = f"http://localhost:{self.port}"
        self.visits, self.items, self.scores, self.dropped = [], [], [], set()
        self.registration = (
            Registration()
            .set_iss(self.url)
            .set_client_id("sample-client")
            .set_deployment_id("sample-deployment")
            .set_oidc_login_url(f"{tool_url}/lti/login/")
            .set_launch_url(f"{tool_url}/lti/launch/")
            .set_deeplink_launch_url(f"{tool_url}/lti/launch/")
            .set_tool_key_set_url(f"{tool_url}/lti/keys/")
        )
        self.use_key("first")
        self.configuration = Configuration(registration=self.registration)
        self._server = None

    @property
    def details(self):
        """What an administrator types to register it."""
        return {
            "name": "Sample platform",
            "origins": self.url,
            "issuer": self.url,
            "client_id": "sample-client",
            "deployment_ids": "sample-deployment",
            "authentication_url": f"{self.url}/authorize",
            "token_url": f"{self.url}/token",
            "keys_url": f"{self.url}/keys",
        }

    def use_key(self, name):
        private, public = key_pair(name)
        self.registration.set_platform_private_key(private).set_platform_public_key(public)

    def start(self):
        self._server = make_server("127.0.0.1", self.port, self._app())
        self._thread = threading.Thread(target=self._server.serve_forever, args=[0.02])
        self._thread.start()

    def stop(self):
        if self._server:
            self._server.shutdown()
            self._thread.join()
            self._server = None

    def login_url(self, person, roles, **visit):
        """Keywords: `choosing`, `custom`, `context`, `lifetime`, and further `claims`."""
        self.visits.append({"person": person, "roles": roles, **visit})
        login = Login(None, self.configuration)
        login.set_lti_message_hint(str(len(self.visits) - 1))
        return login.initiate_login(person)

    def answer(self, authentication_url):
        """The fields of the form that launches the tool."""
        query = dict(parse_qsl(urlsplit(authentication_url).query))
        visit = self.visits[int(query["lti_message_hint"])]
        launch = Launch(Given({"get_data": query}), self.configuration)
        person = query["login_hint"]
        launch.set_user_data(person, visit["roles"], f"Sample {person}", f"{person}@example.edu")
        launch.set_launch_context_claim(visit.get("context", "1"), context_title="Sample science")
        launch.set_id_token_expiration(visit.get("lifetime", 300))
        if visit.get("choosing"):
            launch.set_dl(f"{self.url}/chosen", extra_data="opaque")
        else:
            launch.set_resource_link_claim("link-1", title="Sample link")
        if "custom" in visit:
            launch.set_custom_parameters_claim(visit["custom"])
            launch.set_ags(f"{self.url}/columns", f"{self.url}/columns/1?type_id=7")
        launch.set_extra_claims(visit.get("claims", {}))
        return launch.lti_launch()

    def percent_of(self, person):
        """What the gradebook shows: the last score, if that has a value."""
        last = next((score for score in self.scores[::-1] if score["userId"] == person), {})
        return 100 * last["scoreGiven"] / last["scoreMaximum"] if "scoreGiven" in last else None

    def _app(self):
        app, request = flask.Flask(__name__), flask.request

        @app.get("/course")
        def course():
            page = '<iframe src="{{ url }}" width="700" height="800"></iframe>'
            return flask.render_template_string(page, url=request.args["url"])

        @app.get("/authorize")
        def authorize():
            return flask.render_template_string(LAUNCH_FORM, **self.answer(request.url))

        @app.get("/keys")
        def keys():
            return self.configuration.get_jwks()

        @app.post("/chosen")
        def chosen():
            self.items += self.configuration.validate_deeplinking_resp(request.form)
            return "Added to the course"

        @app.post("/token")
        def token():
            # The library checks the signature, and leaves the audience to its user.
            options = {"verify_signature": False, "verify_aud": True}
            jwt.decode(request.form["client_assertion"], options=options, audience=request.url)
            return self.configuration.get_access_token(request.form)

        @app.post("/columns/1/scores")
        def scores():
            assert request.args["type_id"] == "7"
            assert request.content_type == "application/vnd.ims.lis.v1.score+json"
            given = Given({"method": "POST", "headers": request.headers, "json": request.json})
            grades = Grades(given, self.configuration, f"{self.url}/columns")
            grades.platform = self
            answer = grades.handle_resp(grades.handle_update_score, line_item_id="1")
            return {"message": answer.message}, answer.code

        return app
