"""Calling the API with a person's token."""

from json import dumps

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from grading.api.errors import ROOT
from grading.services.people import api_tokens


def send(client, method, url, json=None, files=None, form=None, query=None):
    if files:
        uploads = {field: SimpleUploadedFile(*file) for field, file in files.items()}
        return client.post(url, uploads | (form or {}))
    body = json if isinstance(json, bytes) else "" if json is None else dumps(json)
    return client.generic(method, url, body, "application/json", query_params=query)


class Caller:
    def __init__(self, user):
        token = user and api_tokens.create(user, "Tests")
        if token:
            # The first use is noted, which is a write.
            api_tokens.owner_of(token)
        self.client = Client(headers={"Authorization": f"Bearer {token}"} if token else {})

    def response(self, method, path, json=None, **request):
        url = path if path.startswith("http") else f"/{ROOT}{path}"
        return send(self.client, method, url, json, **request)

    def __call__(self, method, path, json=None, status=None, **request):
        """The answer's JSON, which must have this status, or else one of success."""
        response = self.response(method, path, json, **request)
        assert response.status_code in ([status] if status else range(200, 300)), response.content
        answer = response.json() if response.content else None
        if response.status_code >= 400:
            assert list(answer) == ["code", "message", "problems", "token"]
        return answer

    def every(self, path, **query):
        page = self("GET", path, query=query)
        items = page["items"]
        while page["next"]:
            page = self("GET", page["next"])
            items += page["items"]
        return items
