"""The parts of an LTI 1.3 launch message that we read."""

from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints

from grading.lms.id_tokens import Claims, Identifier, PersonClaims, Text
from grading.models import Role
from grading.models.platforms import URL_LENGTH

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
GRADES = "https://purl.imsglobal.org/spec/lti-ags/"
SCORE_SCOPE = f"{GRADES}scope/score"
MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"

# Only roles in this course count: an instructor of the school may be a student here.
# The first match wins, because Canvas calls an assistant an instructor too.
ROLES = {
    f"{MEMBERSHIP}/Instructor#TeachingAssistant": Role.ASSISTANT,
    f"{MEMBERSHIP}/Instructor#Grader": Role.ASSISTANT,
    f"{MEMBERSHIP}#Instructor": Role.INSTRUCTOR,
    f"{MEMBERSHIP}#Learner": Role.STUDENT,
}

Url = Annotated[Text, StringConstraints(max_length=URL_LENGTH)]


class Titled(Claims):
    id: Identifier
    title: Text | None = None


class GradebookClaim(Claims):
    lineitem: Url | None = None


class DeepLinking(Claims):
    deep_link_return_url: Url
    data: Any = None


class Custom(Claims):
    assignment: Text = ""


class Message(PersonClaims):
    version: Literal["1.3.0"] = Field(validation_alias=f"{LTI}version")
    kind: Literal["LtiResourceLinkRequest", "LtiDeepLinkingRequest"] = Field(
        validation_alias=f"{LTI}message_type"
    )
    deployment_id: Identifier = Field(validation_alias=f"{LTI}deployment_id")
    roles: list[str] = Field(validation_alias=f"{LTI}roles")
    context: Titled = Field(validation_alias=f"{LTI}context")
    link: Titled | None = Field(None, validation_alias=f"{LTI}resource_link")
    custom: Custom = Field(Custom(), validation_alias=f"{LTI}custom")
    gradebook: GradebookClaim = Field(GradebookClaim(), validation_alias=f"{GRADES}claim/endpoint")
    deep_linking: DeepLinking | None = Field(
        None, validation_alias=f"{DEEP_LINKING}deep_linking_settings"
    )

    @property
    def role(self) -> Role | None:
        return next((role for name, role in ROLES.items() if name in self.roles), None)

    @property
    def is_choosing(self) -> bool:
        return self.kind == "LtiDeepLinkingRequest"

    @property
    def course_title(self) -> str:
        return (self.context.title or "Untitled course")[:200]
