import subprocess

import pytest

from gradeserver.celery import reach_broker
from tests.harness.installation import Installation
from tests.harness.programs import program
from tests.harness.servers import Redis


class SelfSignedRedis(Redis):
    def prepare(self):
        self.certificate = f"{self.folder}/certificate.pem"
        request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out certificate.pem"
        subject = "-subj /CN=sample -addext subjectAltName=IP:127.0.0.1"
        command = [program("openssl"), *request.split(), *subject.split()]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)

    def command(self):
        files = "--tls-cert-file certificate.pem --tls-key-file key.pem --tls-auth-clients no"
        return [*super().command(), "--port", "0", "--tls-port", str(self.port), *files.split()]

    def url(self):
        return f"rediss://127.0.0.1:{self.port}/0?ssl_ca_certs={self.certificate}"


def test_a_broker_over_tls_must_have_a_certificate_that_is_trusted(tmp_path):
    def reach(url):
        site = Installation(tmp_path, REDIS_URL=url)
        try:
            site.call(reach_broker)
        finally:
            site.stop()

    with SelfSignedRedis() as broker:
        reach(broker.url())
        with pytest.raises(RuntimeError, match="CERTIFICATE_VERIFY_FAILED"):
            reach(broker.url().split("?")[0])
