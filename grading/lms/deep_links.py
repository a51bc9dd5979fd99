"""Telling the platform which assignment an instructor chose."""

from typing import Any

from grading.lms import launches, signing
from grading.lms.claims import DEEP_LINKING, LTI
from grading.models import Assignment
from grading.services.base import links


def response(launch: launches.Launch, assignment: Assignment) -> str:
    message = launch.message
    assert message.deep_linking
    claims = {
        "aud": launch.platform.issuer,
        "nonce": links.new_token(),
        f"{LTI}message_type": "LtiDeepLinkingResponse",
        f"{LTI}version": message.version,
        f"{LTI}deployment_id": message.deployment_id,
        f"{DEEP_LINKING}content_items": [_item(assignment)],
    }
    if message.deep_linking.data is not None:
        claims[f"{DEEP_LINKING}data"] = message.deep_linking.data
    return signing.sign(launch.platform, claims)


def _item(assignment: Assignment) -> dict[str, Any]:
    return {
        "type": "ltiResourceLink",
        "title": assignment.title,
        "url": launches.launch_url(),
        "custom": {"assignment": str(assignment.pk)},
        "lineItem": {
            "label": assignment.title,
            "scoreMaximum": 100 if assignment.scale_labels else assignment.scale_high,
        },
    }
