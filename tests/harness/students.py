"""A student who submits over HTTP, with the requests that a browser would make."""

import html
import re
import time
from dataclasses import dataclass

import lxml.html
import requests

from tests.harness.waiting import PATIENCE_SECONDS

POLL = re.compile(r'hx-get="([^"]+)" hx-trigger="load delay:(\d+)ms')


@dataclass(frozen=True)
class Receipt:
    essay_id: int
    text: str
    uploaded: bool


class Student:
    def __init__(self, editor_url, cookies):
        self.editor_url = editor_url
        self.browser = requests.Session()
        self.browser.trust_env = False
        self.browser.cookies.update(cookies)
        self.page = self._document = None

    def open_editor(self):
        self._load("GET", self.editor_url)
        self._parsed()

    def submit(self, text, upload=False):
        """From the open editor. Any answer but a receipt raises RequestException."""
        if upload:
            self._post({"text": "", "intent": "upload"}, files={"file": ("a.txt", text.encode())})
            self._post({"intent": "submit"})
        else:
            self._post({"text": text, "intent": "submit", "base": self._save_draft(text)})
        if not (found := re.search(r"/essays/(\d+)/result/$", self.page.url)):
            raise requests.RequestException(f"No receipt at {self.page.url}")
        return Receipt(int(found[1]), text, upload)

    def submit_exam(self, answers):
        """From an exam's open editor, which repeats a draft's fields for each question."""
        hidden = self._parsed().xpath("//form[@id='exam-editor']//input[@type='hidden']")
        fields = [(field.name, field.value or "") for field in hidden]
        typed = [("text", answer) for answer in answers]
        self._load("POST", self.page.url, data=[*fields, *typed, ("intent", "submit")])
        if not (found := re.search(r"/scripts/(\d+)/result/$", self.page.url)):
            raise requests.RequestException(f"No receipt at {self.page.url}")
        return int(found[1])

    def watch_for_the_result(self, seconds=PATIENCE_SECONDS):
        """Poll as the page tells its browser to, until the score is on it."""
        deadline = time.monotonic() + seconds
        while (poll := POLL.search(self.page.text)) and "awaited=score" in poll[1]:
            if time.monotonic() > deadline:
                raise requests.Timeout("No result came.")
            time.sleep(int(poll[2]) / 1000)
            url = requests.compat.urljoin(self.editor_url, html.unescape(poll[1]))
            self._load("GET", url, headers={"HX-Request": "true"})

    def _save_draft(self, text):
        """As the editor's script does before it submits. Returns the revision."""
        [path] = self._parsed().xpath("//@data-save-url")
        fields = self._hidden_fields() | {"text": text}
        url = requests.compat.urljoin(self.editor_url, path)
        self.browser.post(url, data=fields, timeout=PATIENCE_SECONDS).raise_for_status()
        return fields["revision"]

    def _post(self, fields, **options):
        self._load("POST", self.page.url, data=self._hidden_fields() | fields, **options)

    def _hidden_fields(self):
        hidden = self._parsed().xpath("//main//input[@type='hidden']")
        return {field.name: field.value or "" for field in hidden}

    def _parsed(self):
        if self._document is None:
            self._document = lxml.html.fromstring(self.page.text)
        return self._document

    def _load(self, method, url, **options):
        self._document = None
        self.page = self.browser.request(method, url, timeout=PATIENCE_SECONDS, **options)
        self.page.raise_for_status()
