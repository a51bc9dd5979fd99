"""The same essay, with and without what surrounds it, through the site and through `lsa`."""

import csv
from pathlib import Path

import pytest

from grading.models import Essay
from lsa_core.cli import main
from lsa_core.files.documents.reading import read_document
from tests.grading import factories

pytestmark = pytest.mark.django_db

LIKE_PLAIN = [
    "refs_lower_case.txt",
    "refs_numbered.txt",
    "refs_same_line.txt",
    "refs_works_cited_page.txt",
    "apa_title_page.txt",
    "links_at_end.txt",
    "chicago_footnotes.docx",
    "heading_over_limit.txt",
]
LIKE_WEAK = ["weak_with_footnotes.txt", "weak_in_template.txt"]
LIKE = dict.fromkeys(LIKE_PLAIN, "plain.txt") | dict.fromkeys(LIKE_WEAK, "weak.txt")


@pytest.fixture
def files(shared):
    return {name: shared / "inputs" / "misread" / name for name in (*LIKE, "plain.txt", "weak.txt")}


def test_the_site_gives_the_score_and_the_length_of_the_bare_essay(files):
    assignment = factories.trained_assignment(max_words=140)
    # Attempts of one student, who would otherwise be many students with one essay.
    student = factories.make_member(assignment.course)
    made = {
        name: factories.make_essay(assignment, read_document(name, path.read_bytes()).text, student)
        for name, path in files.items()
    }
    factories.run_jobs()
    results = {}
    for name, made_essay in made.items():
        essay = Essay.objects.get(pk=made_essay.pk)
        assert not any(flag["holds"] for flag in essay.assessment.flags), name
        results[name] = essay.assessment.score, essay.word_count
    assert {name: results[name] for name in LIKE} == {name: results[LIKE[name]] for name in LIKE}
    assert results["plain.txt"][0] > results["weak.txt"][0]
    assert results["plain.txt"][1] == 133


def test_the_command_gives_the_score_of_the_bare_essay(files, tmp_path):
    model, out = str(tmp_path / "model.npz"), tmp_path / "scores.csv"
    sample = Path(factories.__file__).parents[2] / "grading" / "sample"
    given = ["--scale", "1-6", "--word-limit", "140", "--domain", str(sample / "reading.md")]
    assert main(["train", str(sample / "essays.csv"), *given, "--out", model]) == 0
    results = {}
    for name, path in files.items():
        out.unlink(missing_ok=True)
        assert main(["score", model, str(path), "--out", str(out)]) == 0
        [row] = csv.DictReader(out.read_text(encoding="utf-8-sig").splitlines())
        results[name] = row["score"], row["held"], row["words"]
    assert {name: results[name] for name in LIKE} == {name: results[LIKE[name]] for name in LIKE}
    assert (results["plain.txt"][:2], results["weak.txt"][:2]) == (("5", "false"), ("1", "false"))
