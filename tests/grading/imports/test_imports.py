import csv
from datetime import UTC, datetime, timedelta

import pytest
from django.contrib.messages import SUCCESS
from django.utils import timezone

from grading.models import Essay, Grade, Import, Job, State, Student, Trait
from grading.services.base import job_runner, uploads
from grading.services.imports import lifecycle, planning
from grading.services.marks import grades, releases
from grading.services.modelling import retraining
from grading.services.people import class_lists
from lsa_core import InputError, limits
from lsa_core.cli import main
from tests.grading import factories
from tests.grading.api_client import Caller
from tests.grading.importing import FIRST, SECOND, bring_in, start, stored
from tests.grading.roads import signed_in
from tests.grading.simultaneous import at_once
from tests.lsa_core.files import makers

pytestmark = pytest.mark.django_db

TABLE = (
    "id,name,essay,grade,second grade,group\n007,José Example,One.,3,4,A\n008,Ann Sample,Two.,,,B"
)


@pytest.fixture
def assignment():
    return factories.make_assignment()


def stored_files(settings):
    return [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]


def test_a_table_brings_students_grades_and_groups_and_leaves_no_copy(
    assignment, settings, django_capture_on_commit_callbacks
):
    source = start(assignment, {"a.csv": TABLE})
    assert not assignment.essays.exists()
    with django_capture_on_commit_callbacks(execute=True):
        lifecycle.confirm(source)
    assert stored(assignment, "student__name", "student__external_id", "text", "mark", "group") == [
        ("José Example", "007", "One.", 3, "A"),
        ("Ann Sample", "008", "Two.", None, "B"),
    ]
    assert Grade.objects.get(reason=Grade.Reason.SECOND).value == 4
    assert not stored_files(settings)


def test_examples_add_nobody_to_the_class(assignment):
    bring_in(assignment, {"a.csv": TABLE}, examples=True)
    assert stored(assignment, "student", "external_id", "counts") == [
        (None, "007", False),
        (None, "008", False),
    ]
    assert not Student.objects.exists()


@pytest.mark.parametrize("examples", [False, True])
def test_an_essay_is_not_imported_both_as_class_work_and_as_an_example(assignment, examples):
    bring_in(assignment, {"a.txt": FIRST * 10}, examples=examples)
    with pytest.raises(InputError, match="already here as"):
        bring_in(assignment, {"a.txt": FIRST * 10}, examples=not examples)


@pytest.mark.parametrize("examples", [False, True])
@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": TABLE},
        {"a.csv": "essay,grade\nNo idea.,1\nNo idea.,2"},
        {"a.csv": "name,essay\nAnn Lee,No idea.\nBo Roy,No idea."},
        {"first.txt": FIRST, "second draft.txt": SECOND},
        {"a.zip": makers.zipped({"Ann/essay.txt": FIRST, "Bo Roy/essay.txt": SECOND})},
        {"a.zip": makers.zipped({"leeann_1_101_a.txt": FIRST, "roybo_2_102_a.txt": FIRST})},
    ],
    ids=["ids", "nameless", "names", "loose", "folders", "platform"],
)
def test_importing_twice_doubles_nothing(assignment, files, examples):
    bring_in(assignment, files, examples=examples)
    before = [model.objects.count() for model in (Essay, Grade, Student)]
    assert bring_in(assignment, files, examples=examples).outcome["already_here"] == 2
    assert [model.objects.count() for model in (Essay, Grade, Student)] == before
    assert before[0] == 2


def test_the_same_file_again_does_not_undo_a_correction(assignment):
    bring_in(assignment, {"a.csv": TABLE})
    factories.give_grade(assignment.essays.get(external_id="007"), 5)
    bring_in(assignment, {"a.csv": TABLE})
    assert assignment.essays.get(external_id="007").mark == 5


def test_a_problem_stops_everything_unless_it_is_skipped(assignment):
    source = start(assignment, {"a.csv": "id,essay,grade\n1,One.,3\n2,Two.,9\n3,,2\n1,Other.,2"})
    assert [p.place[-5:] for p in planning.plan(source).problems] == ["row 3", "row 4", "row 5"]
    with pytest.raises(InputError, match="row 3: The grade '9' is not on the scale of 1 to 6"):
        lifecycle.confirm(source)
    assert not assignment.essays.exists()
    assert lifecycle.confirm(source, skip_problems=True).outcome["problems"] == 3
    assert stored(assignment, "text") == [("One.",)]


def test_a_failure_while_storing_leaves_nothing_and_can_be_tried_again(
    assignment, settings, monkeypatch
):
    source = start(assignment, {"ann.txt": FIRST, "g.csv": "file,grade\nann.txt,3"})
    uploaded = stored_files(settings)
    with monkeypatch.context() as patched:
        patched.setattr(grades, "record_uploaded", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            lifecycle.confirm(source)
    assert (Essay.objects.count(), Student.objects.count(), stored_files(settings)) == (
        0,
        0,
        uploaded,
    )
    factories.run_jobs(delayed=True)
    assert stored(assignment, "text", "mark") == [(FIRST, 3)]


def test_an_empty_file_says_so_by_name(assignment):
    source = start(assignment, {"empty.csv": ""})
    assert source.state == Import.State.FAILED
    assert source.error.startswith("empty.csv: There is no text")


def test_a_doubtful_column_must_be_chosen(assignment):
    source = start(assignment, {"a.csv": "essay,score,grade\nOne.,2,6"})
    with pytest.raises(InputError, match="could be in 'grade' or 'score'"):
        lifecycle.confirm(source)
    with pytest.raises(InputError, match="no column 9"):
        lifecycle.revise(source, columns={"a.csv": {"essay": 9}})
    lifecycle.revise(source, columns={"a.csv": {"essay": 0, "grade": 1}})
    lifecycle.confirm(source)
    assert stored(assignment, "mark") == [(2,)]


def test_traits_come_in_and_must_agree_with_their_total():
    assignment = factories.make_assignment(overall="total", scale_low=0, scale_high=8)
    keys = [
        Trait.objects.create(assignment=assignment, name=n, scale_high=4).key
        for n in ("Ideas", "Style")
    ]
    table = "essay,ideas,style,total\nOne.,3,2,\nTwo.,1,1,7\nThree.,1,,"
    assert bring_in(assignment, {"a.csv": table}, skip_problems=True).outcome["problems"] == 2
    assert stored(assignment, "mark", "grade__traits") == [
        (5, dict(zip(keys, (3, 2), strict=True)))
    ]


def test_lateness_comes_from_the_platform_and_not_from_the_day_of_the_upload():
    assignment = factories.make_assignment(due_at=timezone.now() - timedelta(days=3))
    download = {"leeann_LATE_1_101_a.txt": FIRST, "roybo_2_102_a.txt": SECOND}
    bring_in(assignment, {"a.zip": makers.zipped(download)})
    assert stored(assignment, "late") == [(True,), (False,)]


def test_the_latest_attempt_counts_in_whatever_order_they_are_imported(assignment):
    for day, text in ((10, FIRST), (9, "The wrong file.")):
        name = f"4002-9000 - Ann Lee - Oct {day}, 2020 905 PM/essay.txt"
        bring_in(assignment, {"a.zip": makers.zipped({name: text})})
    assert stored(assignment, "attempt", "counts", "submitted_at") == [
        (2, True, datetime(2020, 10, 10, 21, 5, tzinfo=UTC)),
        (1, False, datetime(2020, 10, 9, 21, 5, tzinfo=UTC)),
    ]


def test_unreadable_work_is_held_for_a_person_with_its_file(assignment):
    download = {
        "Max Broken_2004_assignsubmission_file/a.docx": "not a document",
        "stray.png": "x",
        "ok.txt": FIRST,
    }
    bring_in(assignment, {"a.zip": makers.zipped(download)}, skip_problems=True)
    essay = assignment.essays.get(state=State.HELD)
    assert (essay.student.name, essay.mark, essay.file.read()) == (
        "Max Broken",
        None,
        b"not a document",
    )
    assert "damaged" in essay.problem
    assert assignment.essays.count() == 2


def test_undo_removes_what_was_added_and_nothing_else(
    assignment, settings, django_capture_on_commit_callbacks
):
    class_lists.paste(assignment.course, "Ann Lee")
    earlier = factories.make_essay(assignment, student=Student.objects.get())
    with django_capture_on_commit_callbacks(execute=True):
        lifecycle.undo(bring_in(assignment, {"Ann Lee.txt": FIRST, "other.txt": SECOND}))
    assert stored(assignment, "pk", "counts") == [(earlier.pk, True)]
    assert (Student.objects.count(), stored_files(settings)) == (1, [])


def test_undo_does_not_quietly_lose_a_release_or_a_later_grade(assignment):
    source, by = bring_in(assignment, {"a.csv": TABLE}), factories.instructor_of(assignment)
    essay = assignment.essays.get(external_id="008")
    factories.give_grade(essay, 2)
    with pytest.raises(InputError, match="would be deleted"):
        lifecycle.undo(source)
    releases.release_one(essay, by=by)
    with pytest.raises(InputError, match="released"):
        lifecycle.undo(source, with_later_grades=True)
    assert assignment.essays.count() == 2


def test_a_large_import_is_a_job_that_can_run_twice(assignment, monkeypatch):
    monkeypatch.setattr(uploads, "QUICK_BYTES", 0)
    source = start(assignment, {"a.csv": TABLE})
    assert (source.state, lifecycle.job_of(source).is_open) == (Import.State.READING, True)
    factories.run_jobs()
    source.refresh_from_db()
    assert lifecycle.confirm(source).state == Import.State.STORING
    assert lifecycle.confirm(source).state == Import.State.STORING
    factories.run_jobs()
    lifecycle.run(Job(subject_id=source.pk), lambda *_: None)
    assert assignment.essays.count() == 2


def test_too_many_graded_essays_are_refused_by_the_limit(assignment, monkeypatch):
    monkeypatch.setattr(limits, "GRADED_ESSAYS", 1)
    with pytest.raises(InputError, match="limit of 1 graded"):
        bring_in(assignment, {"a.csv": "essay,grade\nOne.,1\nTwo.,2"})


def test_an_abandoned_upload_is_forgotten(assignment):
    old, recent = (start(assignment, {"a.csv": TABLE}) for _ in range(2))
    Import.objects.filter(pk=old.pk).update(created_at=timezone.now() - timedelta(days=8))
    lifecycle.discard_abandoned()
    assert list(Import.objects.all()) == [recent]


@pytest.mark.parametrize(("count", "cause"), [(9, "at least 10"), (12, "same grade")])
def test_too_few_or_equal_grades_are_kept_and_training_says_why_not(assignment, count, cause):
    bring_in(
        assignment, {"a.csv": "essay,grade\n" + "".join(f"Essay {n}.,3\n" for n in range(count))}
    )
    with pytest.raises(InputError, match=cause):
        retraining.train_now(assignment)
    assert assignment.essays.count() == count


def test_a_table_saved_in_any_way_gives_the_same_scores_in_the_site_and_the_command(tmp_path):
    sample = factories.sample_rows()[:20]
    rows = [
        ["id", "essay", "grade"],
        *(
            [f"{n:03}", f"José’s view. {row['text']}", float(row["grade"]) if n < 14 else ""]
            for n, row in enumerate(sample)
        ),
    ]
    model, out, scores = tmp_path / "model.npz", tmp_path / "scores.csv", {}
    for name, data in makers.every_way(rows).items():
        assignment = factories.make_assignment()
        bring_in(assignment, {name: data})
        retraining.train_now(assignment)
        while job := Job.objects.filter(state="queued", kind__in=("train", "score")).first():
            job_runner.run(job.pk)
        ungraded = assignment.essays.filter(grade=None)
        scores["site", name] = dict(ungraded.values_list("external_id", "assessment__score"))
        (table := tmp_path / name).write_bytes(data)
        main(["train", str(table), "--scale", "1-6", "--out", str(model), "--no-report"])
        main(["score", str(model), str(table), "--out", str(out), "--same-students"])
        scored = list(csv.DictReader(out.read_text("utf-8-sig").splitlines()))[14:]
        scores["command", name] = {row["id"]: float(row["score"]) for row in scored}
    expected = scores["command", "plain.csv"]
    assert len(set(expected.values())) > 1
    assert scores == dict.fromkeys(scores, expected)


def test_confirming_a_stale_preview_imports_no_more(assignment, django_capture_on_commit_callbacks):
    first = start(assignment, {"a.csv": TABLE})
    second = Import.objects.get(pk=first.pk)
    with django_capture_on_commit_callbacks(execute=True):
        lifecycle.confirm(first)
    assert lifecycle.confirm(second).outcome["essays"] == assignment.essays.count() == 2


def confirming_by_api(source):
    caller = Caller(source.created_by)
    return lambda: caller("POST", f"uploads/{source.pk}/confirm")["state"] in ("storing", "done")


def confirming_by_page(source):
    client, address = signed_in(source.created_by), source.get_absolute_url()
    shown = client.get(address).context
    forms = [shown["purpose"], *shown["tables"]]
    typed = {field.html_name: field.value() for form in forms for field in form}
    typed = {name: value for name, value in typed.items() if value is not None} | {"confirm": ""}

    def press():
        page = client.post(address, typed, follow=True)
        complaints = [message for message in page.context["messages"] if message.level != SUCCESS]
        return page.redirect_chain == [(address, 302)] and not complaints

    return press


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("confirming", [confirming_by_api, confirming_by_page])
def test_confirm_pressed_twice_at_once_imports_once_and_refuses_neither(assignment, confirming):
    for number in range(1, 6):
        source = start(assignment, {"a.csv": f"name,essay,grade\nSample {number},Text {number},3"})
        assert at_once(confirming(source), confirming(source)) == [True, True]
        source.refresh_from_db()
        assert (source.state, source.outcome["essays"]) == (Import.State.DONE, 1)
        assert [kind.objects.count() for kind in (Student, Essay, Grade)] == [number] * 3
