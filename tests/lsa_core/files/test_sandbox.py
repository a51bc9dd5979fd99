from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from lsa_core import InputError
from lsa_core.files.documents import reading
from lsa_core.files.sandbox import SMALL_FILE_CAP, Cap, Sandbox
from lsa_core.files.uploads import contents
from lsa_core.limits import MEGABYTE
from tests.lsa_core.files import makers

GOOD = makers.document("docx", ["Fine."])
# A few kilobytes that unpack to half a million paragraphs.
BOMB = makers.word_file("<w:p><w:r><w:t>a</w:t></w:r></w:p>" * 500_000)


def parsers():
    children = psutil.Process().children()
    return [
        child
        for child in children
        if child.status() != "zombie" and "lsa_core.files.sandboxed" in child.cmdline()
    ]


@pytest.mark.parametrize(
    ("cap", "limit"),
    [(Cap(0.3, 2048 * MEGABYTE), "0.3 seconds"), (Cap(60, 60 * MEGABYTE), "60 MB")],
)
def test_a_file_past_a_cap_is_refused_and_the_next_is_read(cap, limit):
    with Sandbox() as sandbox:
        with pytest.raises(InputError, match=f"limit of {limit}"):
            sandbox.parse("documents.docx", BOMB, cap)
        assert sandbox.parse("documents.docx", GOOD, SMALL_FILE_CAP)[0] == ["Fine.", False]
    assert not parsers()


def test_one_process_reads_many_files_and_outlives_a_damaged_one():
    seen = set()
    files = {f"{n}.docx": b"damaged" if n == 3 else GOOD for n in range(8)}
    read = contents.read_contents(makers.sources(files), lambda *_: seen.update(parsers()))
    assert [piece.text for piece in read.pieces].count("Fine.") == 7
    assert len(seen) == 1


def test_an_upload_of_many_slow_files_is_given_up(monkeypatch):
    monkeypatch.setattr(reading, "SMALL_FILE_CAP", Cap(0.05, 2048 * MEGABYTE))
    monkeypatch.setattr(contents, "MOST_OVERRUNS", 2)
    with pytest.raises(InputError, match=r"stopped at 2\.docx"):
        contents.read_contents(makers.sources({f"{n}.docx": BOMB for n in range(50)}))


def test_threads_can_read_at_once():
    files = [makers.document("docx", [f"Essay {n}."]) for n in range(3)]
    with ThreadPoolExecutor(3) as pool:
        texts = pool.map(lambda data: reading.read_essay("a.docx", data).text, files)
    assert list(texts) == ["Essay 0.", "Essay 1.", "Essay 2."]


def test_a_document_cannot_pull_in_a_file_from_the_server(tmp_path):
    (tmp_path / "private").write_text("PRIVATE")
    entity = f'<!DOCTYPE d [<!ENTITY x SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    body = "<body><text><p>Only this.&x;</p></text></body>"
    data = makers.zipped({"content.xml": f"{entity}<d>{body}</d>"})
    assert reading.read_essay("a.odt", data).text == "Only this.&x;"
