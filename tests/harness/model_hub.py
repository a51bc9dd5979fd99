"""A stand-in for Hugging Face on loopback, with a tiny model that can arrive whole or not."""

import hashlib
import shutil
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from lsa_core.neural.catalog import Pretrained, Published

WEIGHTS = bytes(range(256)) * 400
REVISION = "5" * 40


class TinyModel(Pretrained):
    """A class of this module, so that a process which is sent one also gets its converter."""


TINY = TinyModel(
    repository="sample/tiny",
    revision=REVISION,
    files=(Published("weights.bin", len(WEIGHTS), hashlib.sha256(WEIGHTS).hexdigest()),),
    converter="tiny",
    conversion=1,
)
sys.modules["lsa_core.neural.tiny"] = sys.modules[__name__]


def convert(published, folder):
    shutil.copy(published / "weights.bin", folder)


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(403 if self.server.fault == "blocked" else 200)
        self.send_header("X-Repo-Commit", REVISION)
        self.send_header("ETag", f'"{TINY.files[0].sha256}"')
        self.send_header("Content-Length", str(len(WEIGHTS)))
        self.end_headers()

    def do_GET(self):
        self.server.downloads += 1
        self.do_HEAD()
        faulty = {"cut off": WEIGHTS[:1000], "damaged": WEIGHTS[::-1]}
        self.wfile.write(faulty.get(self.server.fault, WEIGHTS))

    def log_message(self, *arguments):
        pass


@contextmanager
def model_hub():
    """Set its `fault` to "blocked", "cut off" or "damaged". Its `url` is for HF_ENDPOINT."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.fault, server.downloads = None, 0
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
