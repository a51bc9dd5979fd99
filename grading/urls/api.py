from django.urls import path

from grading.api import errors
from grading.api.routes import api
from grading.views import api_tokens

_patterns, _app, _namespace = api.urls
# Without the framework's route for the root, which only ever answers 404.
_patterns = [pattern for pattern in _patterns if str(pattern.pattern)]

urlpatterns = [
    path("profile/api-tokens/", api_tokens.tokens, name="api_tokens"),
    path("profile/api-tokens/<int:apitoken_id>/revoke/", api_tokens.revoke, name="revoke_token"),
    path(errors.ROOT, (_patterns, _app, _namespace)),
]
