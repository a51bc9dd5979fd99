"""The API as a whole: how a caller is known, its parts, and its description."""

from typing import Any

from django.http import HttpRequest
from ninja import NinjaAPI, Swagger
from ninja.operation import Operation
from ninja.security import HttpBearer

from grading import access
from grading.api import (
    adjustments,
    assignments,
    authors,
    comments,
    corrections,
    courses,
    domain_texts,
    errors,
    essays,
    exam_submissions,
    exams,
    exports,
    gradebook,
    grades,
    imports,
    key_points,
    releases,
    submissions,
    training,
)
from grading.api.inputs import StrictJson
from grading.models import User
from grading.services.people import api_tokens

PARTS = (
    *(courses, assignments, domain_texts, imports, training),
    *(submissions, adjustments, essays, corrections, authors, grades, releases, exports),
    comments,
    *(exams, exam_submissions, gradebook),
    key_points,
)
DESCRIPTION = """Make a token on [your API tokens page](/profile/api-tokens/), and send it as
`Authorization: Bearer TOKEN`. It can do what its owner can do on the pages, and no more.
What its owner may not see answers 404. People give *grades*, and the model gives *scores*."""


class PersonalToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if user := api_tokens.owner_of(token):
            # In place of any session's: a cookie alone opens nothing here, so CSRF cannot either.
            request.user = user
        return user


class Reference(Swagger):
    template = "api/reference.html"


class Api(NinjaAPI):
    def get_root_path(self, path_params: dict[str, Any]) -> str:
        return f"/{errors.ROOT}"

    def get_openapi_operation_id(self, operation: Operation) -> str:
        return operation.view_func.__name__

    def get_openapi_schema(self, **options: Any) -> Any:
        """Each operation also says who may use it, and how it refuses."""
        schema = super().get_openapi_schema(**options)
        error = errors.Error.model_json_schema(ref_template="#/components/schemas/{model}")
        schema["components"]["schemas"] |= {**error.pop("$defs"), "Error": error}
        content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
        views = {operation.view_func.__name__: operation.view_func for operation in operations()}
        for methods in schema["paths"].values():
            for described in methods.values():
                rule = views[described["operationId"]].rule  # type: ignore[attr-defined]
                said = described.get("description", "")
                described["description"] = f"{said}\n\nFor {rule}.".strip()
                described["summary"] = described["summary"].capitalize()
                described["responses"]["4XX"] = {"description": "Refused", "content": content}
        return schema


def operations() -> list[Operation]:
    paths = (path for part in PARTS for path in part.router.path_operations.values())
    return [operation for path in paths for operation in path.operations]


api = Api(
    title="Gradeserver API",
    version="1",
    description=DESCRIPTION,
    urls_namespace="api",
    auth=PersonalToken(),
    parser=StrictJson(),
    docs=Reference({"validatorUrl": None, "defaultModelsExpandDepth": -1}),
    docs_decorator=access.rule(access.Rule.PUBLIC),
)
errors.handle_in(api)
for part in PARTS:
    api.add_router("", part.router)
