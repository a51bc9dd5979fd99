import errno
import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lsa_core import InputError, limits
from lsa_core.files.uploads.archives import LazyFile
from lsa_core.files.uploads.contents import Piece, read_contents
from lsa_core.files.uploads.paths import read_domain_texts, read_essays
from tests.lsa_core.files import makers
from tests.lsa_core.files.makers import read, zipped

FIRST = "The heart has four chambers and it pumps blood around the body."
SECOND = "Valves stop anything from flowing backwards."


def read_zip(folder, files):
    return read(folder, {"a.zip": zipped(files)})


def test_an_odd_name_or_an_unreadable_file_does_not_stop_the_rest(tmp_path):
    clutter = dict.fromkeys(["__MACOSX/._a.txt", ".DS_Store", "x/~$a.docx", "index.html"], "junk")
    batch = read_zip(tmp_path, {"test?.txt": FIRST, "bad.docx": "no", "ok.txt": SECOND} | clutter)
    assert [(e.id, e.text) for e in batch.essays] == [("test?", FIRST), ("ok", SECOND)]
    assert [problem.place for problem in batch.problems] == ["a.zip/bad.docx"]


def test_no_name_in_an_archive_becomes_a_path(tmp_path, monkeypatch):
    (inner := tmp_path / "inner").mkdir()
    monkeypatch.chdir(inner)
    batch = read_zip(inner, {"../up.txt": FIRST, f"{tmp_path}/absolute.txt": SECOND})
    assert [essay.id for essay in batch.essays] == ["up", "absolute"]
    assert {path.name for path in tmp_path.rglob("*")} == {"inner", "a.zip"}


NESTED = zipped({"é.txt": FIRST, "inner.zip": zipped({"b.txt": SECOND})}, zipfile.ZIP_STORED)


@settings(max_examples=200)
@given(st.dictionaries(st.integers(0, len(NESTED) - 1), st.integers(0, 255), max_size=4))
def test_a_damaged_archive_gives_true_text_or_a_message(changes):
    data = bytes(changes.get(index, byte) for index, byte in enumerate(NESTED))
    try:
        pieces = read_contents(makers.sources({"a.zip": data})).pieces
    except InputError as refusal:
        pieces = [Piece("a.zip", failure=str(refusal))]
    assert pieces
    assert all(piece.failure or piece.text in (FIRST, SECOND) for piece in pieces)


def test_files_of_one_name_stay_apart():
    sources = makers.sources({"essay.txt": FIRST}) * 3
    assert len({piece.name for piece in read_contents(sources).pieces}) == 3


def test_one_level_of_archives_inside_is_read_and_no_more(tmp_path):
    inner = zipped({"one.txt": FIRST, "deeper.zip": zipped({"two.txt": SECOND})})
    batch = read_zip(tmp_path, {"inner.zip": inner, "broken.zip": "no"})
    assert [essay.id for essay in batch.essays] == ["one"]
    assert [problem.message[:14] for problem in batch.problems] == [
        "Only one level",
        "It is damaged,",
    ]


def test_an_archive_past_a_limit_is_refused_before_anything_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_ENTRIES", 5)
    inner = zipped({f"{n}.txt": FIRST for n in range(2)})
    with pytest.raises(InputError, match="limit of 5 files"):
        read_contents(
            makers.sources({"a.zip": zipped({"a.zip": inner, "b.zip": inner})}), pytest.fail
        )
    huge = bytearray(zipped({"a.txt": FIRST}))
    size = huge.index(b"PK\x01\x02") + 24
    huge[size : size + 4] = (3 * 2**30).to_bytes(4, "little")
    with pytest.raises(InputError, match="limit of 2 GB"):
        read(tmp_path, {"a.zip": huge})


def test_an_entry_that_lies_about_its_size_is_not_unpacked(tmp_path):
    lying = bytearray(zipped({"a.txt": "word " * 10**6}))
    size = lying.index(b"PK\x01\x02") + 24
    lying[size : size + 4] = (10).to_bytes(4, "little")
    assert "damaged" in read(tmp_path, {"a.zip": lying}).problems[0].message
    unbounded = zipped({"a.txt": FIRST}, zipfile.ZIP_BZIP2)
    assert "unusual" in read(tmp_path, {"a.zip": unbounded}).problems[0].message


@pytest.mark.parametrize(
    "table",
    [
        "file,grade\nDoe Jane.TXT,3\nwork/1002.txt,4",
        "essay,grade\nDoe Jane.txt,3\n1002.txt,4",
        "id,name,grade\n1001,Jane Doe,3\n1002,Li Test,4",
    ],
)
def test_a_table_of_grades_finds_the_documents_beside_it(tmp_path, table):
    documents = zipped({"work/Doe Jane.txt": FIRST, "work/1002.txt": SECOND, "extra.txt": "More."})
    batch = read(tmp_path, {"grades.csv": table, "a.zip": documents})
    assert [(e.text, e.grade) for e in batch.essays] == [(FIRST, 3), (SECOND, 4), ("More.", None)]


def test_a_row_whose_file_is_missing_is_listed(tmp_path):
    batch = read_zip(tmp_path, {"grades.csv": "file,grade\ngone.txt,3", "here.txt": FIRST})
    assert str(batch.problems[0]).startswith("a.zip/grades.csv, row 2: No one document is named")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("doejane_1001_55501_my_2_essay.txt", ("1001", "doejane", False)),
        ("doejane_LATE_1001_55501_essay.txt", ("1001", "doejane", True)),
        ("LATE_anon_a1B2c_55501_essay.txt", ("a1B2c", "", True)),
        ("anon_12345_55501_essay.txt", ("12345", "", False)),
        ("Jane Doe_2001_assignsubmission_file_essay.txt", ("2001", "Jane Doe", False)),
        ("Participant_2001_assignsubmission_file/essay.txt", ("2001", "", False)),
        ("Essay_j_doe_attempt_2026-10-10-10-22-05_a.txt", ("j_doe", "", False)),
        ("4001-9000 - Jane Doe - Oct 10, 2026 1222 AM/a.txt", ("4001", "Jane Doe", False)),
        ("4001-9000 - Jane Doe - 10 October, 2026 1422 - a.txt", ("4001", "Jane Doe", False)),
        ("doe_2026_10_essay.txt", ("doe_2026_10_essay", "", False)),
    ],
)
def test_a_platforms_file_name_gives_its_student(tmp_path, name, expected):
    [essay] = read_zip(tmp_path, {name: FIRST}).essays
    assert (essay.id, essay.name, essay.late) == expected


def test_a_teachers_own_names_are_not_taken_for_canvas(tmp_path):
    batch = read_zip(tmp_path, {"lee_2026_101_a.txt": FIRST, "roy_2026_101_a.txt": SECOND})
    assert [essay.text for essay in batch.essays] == [FIRST, SECOND]


def test_blackboards_receipt_names_the_student_when_the_title_has_underscores(tmp_path):
    stem = "Essay_2_j_doe_attempt_2026-10-10-10-22-05"
    receipt = (
        "Name: Jane Doe (j_doe)\r\n\r\nSubmission Field:\r\n"
        "There is no student submission text data for this assignment.\r\n"
        "\r\nComments:\r\nHello\r\n"
    )
    [essay] = read_zip(tmp_path, {f"{stem}_a.txt": FIRST, f"{stem}.txt": receipt}).essays
    assert (essay.id, essay.name, essay.text) == ("j_doe", "Jane Doe", FIRST)


def test_several_files_from_one_student_are_one_essay_or_a_question(tmp_path):
    batch = read_zip(
        tmp_path,
        {
            "parts_1_101_a.txt": FIRST,
            "parts_1_102_b.txt": SECOND,
            "twice_2_103_a.txt": FIRST,
            "twice_2_104_a.html": f"<p>{FIRST}</p>",
            "drafts_3_105_a.txt": FIRST,
            "drafts_3_106_b.txt": f"{FIRST} {SECOND}",
            "photo_4_107_a.txt": "See the photo.",
            "photo_4_108_b.jpg": "x",
            "link_5_link.html": "<a href='x'>Click here</a>",
        },
    )
    assert [(e.id, e.text) for e in batch.essays] == [("1", f"{FIRST}\n\n{SECOND}"), ("2", FIRST)]
    causes = {"3": "two drafts", "4": "picture", "5": "a link"}
    assert [causes[problem.id] in problem.message for problem in batch.problems] == [True] * 3


def test_a_folder_is_read_like_an_archive(tmp_path):
    for name in ("Jane Doe/essay.txt", "Li Test/essay.txt", ".hidden/a.txt"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(f"# Title\n\n{FIRST}")
    assert [e.id for e in read_essays([tmp_path]).essays] == [
        "Jane Doe/essay.txt",
        "Li Test/essay.txt",
    ]
    assert read_domain_texts([tmp_path / "Li Test"]) == ([("essay", f"# Title\n\n{FIRST}")], [])
    with pytest.raises(InputError, match="no file or folder"):
        read_essays([tmp_path / "absent"])


@pytest.mark.parametrize("name", ["a.zip", "a.txt"])
@pytest.mark.parametrize("failing", ["open", "seek", "read"])
def test_a_fault_of_the_storage_is_not_blamed_on_the_file(name, failing):
    def fail(*_):
        raise OSError(errno.EIO, "Input/output error")

    data = makers.zipped({"a.txt": "Text."})
    broken = type("Broken", (io.BytesIO,), {failing: fail, "read": fail})
    source = LazyFile(name, len(data), fail if failing == "open" else lambda: broken(data))
    with pytest.raises(OSError, match="Input/output"):
        read_contents([source])
