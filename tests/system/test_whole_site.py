"""What must hold for every table, tried on a site that has rows in each."""

import json
import shutil
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.test import override_settings

from gradeserver.database import backup, restore, tables, upgrade
from grading.models import Assignment, Course, Essay, Release, Student, User
from grading.services.privacy import erasure, personal_data
from tests.grading import whole_site
from tests.grading.remains import holders
from tests.grading.whole_site import NAME, WORD
from tests.harness.installation import Installation
from tests.harness.servers import PostgreSQL

TYPED = "Ünïcode 作文 🌍"
# Django's own, which the site does not use.
UNUSED = {"User_groups", "User_user_permissions"}


def all_tables():
    own = apps.get_app_config("grading").get_models(include_auto_created=True)
    return [table for table in own if table.__name__ not in UNUSED]


def everything():
    rows = {
        table.__name__: [
            [bytes(value) if isinstance(value, memoryview) else value for value in row]
            for row in table.objects.order_by("pk").values_list()
        ]
        for table in all_tables()
    }
    files = {}
    for name in tables.file_names(all_tables()):
        with default_storage.open(name) as file:
            files[name] = file.read()
    return rows, files


@override_settings(PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"])
def fill():
    upgrade.bring_up_to_date()
    return whole_site.build(TYPED).ids


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """No server or worker runs, so it stays as it was made."""
    site = Installation(tmp_path_factory.mktemp("whole"))
    try:
        site.ids, site.backup = site.call(fill), site.folder / "backup.zip"
        assert site.call(backup.back_up, site.backup) == []
        yield site
    finally:
        site.stop()


@pytest.fixture(scope="module")
def moved(whole, tmp_path_factory):
    """By database: the site restored to PostgreSQL, and from there to SQLite. Each has in `held`
    what it had then, since erasure is tried on them."""
    folder = tmp_path_factory.mktemp("moved")
    with PostgreSQL() as server:
        large = Installation(folder / "large", DATABASE_URL=server.new_database())
        small = Installation(folder / "small")
        try:
            large.call(restore.restore, whole.backup)
            assert large.call(backup.back_up, folder / "back.zip") == []
            small.call(restore.restore, folder / "back.zip")
            large.held, small.held = large.call(everything), small.call(everything)
            yield {"postgresql": large, "sqlite": small}
        finally:
            large.stop()
            small.stop()


each_database = pytest.mark.parametrize("database", ["postgresql", "sqlite"])


def test_every_table_has_rows(whole):
    rows, _ = whole.call(everything)
    assert [name for name in rows if not rows[name]] == [], "Add some in whole_site.py."


@each_database
def test_a_restore_gives_back_every_value_and_file(whole, moved, database):
    assert moved[database].held == whole.call(everything)


def left_of(*words):
    """In the data folder, and in a backup, which has all that a database server holds."""
    folder = settings.DATA_DIR / "searched"
    folder.mkdir()
    assert backup.back_up(folder / "backup.zip") == []
    found = set().union(*(holders(word, settings.DATA_DIR) for word in words))
    shutil.rmtree(folder)
    return found


def erase(*, user=0, course=0):
    if course:
        return erasure.erase_course(Course.objects.get(pk=course))
    return erasure.erase_person(User.objects.get(pk=user), by=User.objects.get(is_superuser=True))


def marks_of_others(user):
    others = Release.objects.exclude(essay__student__user=user)
    return list(others.values("essay", "partner", "value", "comment", "traits", "key_points"))


@each_database
def test_erasing_a_student_then_staff_then_a_course_leaves_nothing_of_each(whole, moved, database):
    site, author, course = moved[database], whole.ids["user"], whole.ids["course"]
    marks = site.call(marks_of_others, author)
    assert marks
    assert site.call(left_of, WORD) >= {"essay", "draft", "importfile", "searched"}
    assert site.call(erase, user=author) == []
    assert site.call(left_of, WORD, NAME) == set()

    assistant = site.call(lambda: User.objects.get(memberships__role="assistant").pk)
    assert site.call(erase, user=assistant) == []
    assert site.call(marks_of_others, author) == marks

    for pk in (course, whole.ids["next_term"]):
        assert site.call(erase, course=pk) == []
    rows, files = site.call(everything)
    of_no_course = {"User", "OneTimeLink", "Tally", "Platform", "Heartbeat", "Download"}
    assert {name for name in rows if rows[name]} <= of_no_course | {"Course", "Membership"}
    assert files == {}
    assert not [path for path in (site.data / "files").rglob("*") if path.is_file()]


def download(user):
    with personal_data.archive(User.objects.get(pk=user)) as file:
        return file.read()


def test_a_download_has_all_that_its_owner_wrote_or_was_shown_and_no_more(whole):
    files = ZipFile(BytesIO(whole.call(download, whole.ids["user"])))
    text = b"".join(map(files.read, files.namelist())).decode(errors="replace")
    shown = [
        *("Beside the text", "Overall", "On a row", "Asked", "Answered", "Revised", "Draft"),
        *("First answer", "Second answer", "In a group", "Beside an answer", "On an answer"),
        *("Asked of the exam", "Drafted answer", "Token"),
    ]
    assert [each for each in shown if f"{each}: {WORD}" not in text] == []
    assert [each for each in ("For staff", "Unreleased") if each in text] == []
    first, *others = json.loads(files.read("data.json"))["essays"]
    assert [point["status"] for point in first["result"]["key_points"]] == ["missing", "made"]
    assert first["invited_to_revise"]
    totals = {each["assignment"]: each["result"]["mark"] for each in others}
    assert totals[TYPED.ljust(200, ".")]["point"]["value"] == 2
    assert totals["Imported"] is None


def ties_to(*targets):
    return {
        f"{table.__name__}.{field.name}"
        for table in all_tables()
        for field in table._meta.fields
        if field.related_model in targets
    }


def test_each_tie_to_a_person_is_in_their_download_or_left_out_on_purpose():
    downloaded = {
        *("Membership.user", "Student.user", "Identity.user", "ApiToken.user", "Draft.student"),
        *("Essay.student", "Essay_partners.student", "Release.partner", "Signature.student"),
        *("Adjustment.student", "SavedComment.owner", "Essay.submitted_by"),
    }
    work_on_other_peoples_essays = {
        *("Grade.by", "Comment.by", "DismissedSuggestion.by", "AnswerGroup.by", "Sighting.user"),
        *("Release.by", "Release.withdrawn_by", "ReviewRequest.closed_by", "Import.created_by"),
        *("Essay.grader", "Assignment.grader", "Adjustment.changed_by"),
    }
    secrets_and_copies = {"OneTimeLink.user", "OneTimeLink.created_by", "Essay.original_author"}
    assert ties_to(User, Student) == downloaded | work_on_other_peoples_essays | secrets_and_copies


# By table: the few columns in which a copy may differ.
TAUGHT = {
    "Trait": ("id", "assignment_id"),
    "KeyPoint": ("id", "assignment_id", "version"),
    "AnswerKey": ("assignment_id", "followed_digest", "shared"),
}
OF_ONE_TERM = {
    *("id", "course_id", "exam_id", "title", "is_open", "due_at", "grader_id", "created_at"),
    *("model_id", "model_pinned", "detected_language", "save_key"),
}


def as_taught(assignment):
    def without(row, names):
        return {name: value for name, value in row.items() if name not in names}

    found = without(Assignment.objects.values().get(pk=assignment.pk), OF_ONE_TERM)
    for name, own in TAUGHT.items():
        rows = apps.get_model("grading", name).objects.filter(assignment=assignment).values()
        found[name] = [without(row, own) for row in rows]
    found["readings"] = list(assignment.domain_texts.values_list("title", "text"))
    found["questions"] = list(map(as_taught, assignment.questions))
    return found


def originals_and_copies(ids):
    first = Essay.objects.get(pk=ids["essay"]).assignment
    copies = Assignment.objects.filter(course=ids["next_term"], exam=None).order_by("pk")
    return [as_taught(each) for each in (first, Assignment.objects.get(pk=ids["exam"]), *copies)]


def test_a_copy_for_next_term_has_every_setting_criterion_point_and_question(whole):
    found = whole.call(originals_and_copies, whole.ids)
    assert found[2:] == found[:2]


def in_next_term(course):
    """As text, the rows that belong to its assignments or their essays, and its bank."""
    found = {"SavedComment": str(list(Course.objects.get(pk=course).saved_comments.values()))}
    for table in all_tables():
        for field in table._meta.fields:
            road = {Assignment: "course", Essay: "assignment__course"}.get(field.related_model)
            if road and (rows := table.objects.filter(**{f"{field.name}__{road}": course})):
                found[table.__name__] = str(list(rows.values()))
    return found


def test_a_copy_for_next_term_has_no_name_and_nothing_that_was_said_to_a_student(whole):
    found = whole.call(in_next_term, whole.ids["next_term"])
    assert [name for name in found if NAME.lower() in found[name].lower()] == []
    assert [name for name in found if WORD in found[name]] == ["Essay"]
    assert "obliquity" in found["Dismissal"]
    assert found["SavedComment"].count("[name], ") == 1
    assert "'made'" in found["Grade"]


def test_each_part_of_an_assignment_is_copied_to_next_term_or_left_on_purpose():
    copied = {*TAUGHT, "Assignment", "Assignment_domain_texts", "Dismissal", "Essay"}
    made_again = {
        *("ModelVersion", "Guide", "Job", "Unread", "Proofreading"),
        *("SuggestedTicks", "PointPassage"),
    }
    of_one_term = {
        *("Adjustment", "AnswerGroup", "Draft", "GradeColumn", "Import", "ScaleChange"),
        "DomainTextFile_assignments",
    }
    assert {tie.split(".")[0] for tie in ties_to(Assignment)} == copied | made_again | of_one_term
