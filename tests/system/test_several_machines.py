"""Servers that share nothing but PostgreSQL, Redis and a bucket."""

from contextlib import ExitStack

import boto3
import pytest
import requests
from django.core.files.base import ContentFile
from django.urls import reverse
from moto.server import ThreadedMotoServer

from gradeserver.s3 import Bucket
from tests.harness.classroom import Classroom, shuffled_samples
from tests.harness.installation import Installation
from tests.harness.servers import servers
from tests.harness.waiting import free_port, wait_until

KEYS = {"aws_access_key_id": "sample", "aws_secret_access_key": "sample"}
REGION = "us-east-1"


@pytest.fixture(scope="module")
def endpoint():
    port = free_port()
    server = ThreadedMotoServer("127.0.0.1", port, verbose=False)
    server.start()
    url = f"http://127.0.0.1:{port}"
    boto3.client("s3", REGION, endpoint_url=url, **KEYS).create_bucket(Bucket="essays")
    yield url
    server.stop()


def bucket(endpoint, name="essays"):
    keys = {"access_key": "sample", "secret_key": "sample"}
    return Bucket(bucket_name=name, endpoint_url=endpoint, region_name=REGION, **keys)


def test_an_essay_sent_to_one_server_is_scored_by_another_and_served_by_a_third(endpoint, tmp_path):
    with servers() as outside, ExitStack() as stack:
        settings = {
            **outside.environment,
            **{name.upper(): value for name, value in KEYS.items()},
            "AWS_EC2_METADATA_DISABLED": "true",
            "GRADESERVER_S3_BUCKET": "essays",
            "GRADESERVER_S3_ENDPOINT": endpoint,
            "GRADESERVER_S3_REGION": REGION,
            "GRADESERVER_SECRET_KEY": "a sample key",
        }
        first, second, back = (Installation(tmp_path / name, "web", **settings) for name in "abc")
        stack.callback(back.stop)
        # All at once on an empty database, which only one of them may migrate.
        back.launch("worker")
        stack.callback(second.stop)
        second.launch("web")
        stack.enter_context(first)
        wait_until(lambda: (second.readiness() or {}).get("workers"), "the other machines")

        room = Classroom(first, students=1)
        [student] = room.students
        room.hand_in(student, next(shuffled_samples()), upload=True)
        assert room.losses() == []
        [receipt] = room.receipts
        download = second.url + reverse("essay_file", args=[receipt.essay_id])
        assert student.browser.get(download).content == receipt.text.encode()
        assert receipt.text not in requests.get(download).text
        assert list(tmp_path.glob("*/data/files")) == []

        assert first.run("backup", tmp_path / "backup.zip").returncode == 0
        bucket(endpoint).delete(room.model().file.name)
        restored = first.run("restore", tmp_path / "backup.zip", "--replace")
        assert restored.returncode == 0, restored.stderr
        assert bucket(endpoint).exists(room.model().file.name)


def test_a_lost_object_and_a_failing_bucket_raise_what_a_folder_would(endpoint):
    with pytest.raises(FileNotFoundError):
        bucket(endpoint).open("absent")
    with pytest.raises(OSError, match="The bucket failed"):
        bucket(endpoint, "no-such-bucket").save("name", ContentFile(b"text"))
