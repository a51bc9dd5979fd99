"""Setting an assignment up through the API."""

import pytest

from grading.models import Assignment, Essay
from tests.grading.api_client import Caller
from tests.grading.factories import (
    add_reading,
    give_grade,
    make_assignment,
    make_course,
    make_essay,
    make_member,
)

pytestmark = pytest.mark.django_db

FOUR = {"low": 1, "high": 4}
RUBRIC = [
    {"name": "Ideas", "scale": FOUR, "weight": 2, "levels": {"4": "Clear: and\ncomplete."}},
    {"name": "Style", "scale": {"labels": ["Weak", "Fair", "Strong"]}},
]


@pytest.fixture
def course():
    return make_course()


@pytest.fixture
def instructor(course):
    return Caller(course.instructor)


def create(instructor, course, status=201, **fields):
    body = {"title": "Seasons", "scale": FOUR} | fields
    return instructor("POST", f"courses/{course.pk}/assignments", body, status)


def test_a_change_leaves_alone_all_that_it_does_not_mention(instructor, course):
    reading = add_reading(make_assignment(course))
    made = create(
        instructor,
        course,
        traits=RUBRIC,
        domain_text_ids=[reading.pk],
        due_at="2030-05-01T17:00:30+02:00",
        attempts=2,
    )
    assert made["due_at"] == "2030-05-01T15:00:30Z"
    assert made["traits"][0]["levels"] == {"4": "Clear: and complete."}
    assert made["is_open"]
    assert made["for_staff"]["domain_text_ids"] == [reading.pk]
    changes = {"title": "Why seasons?", "attempts": None}
    assert instructor("PATCH", f"assignments/{made['id']}", changes) == made | changes
    assert Caller(make_member(course))("GET", f"assignments/{made['id']}")["for_staff"] is None


def test_a_trait_keeps_its_grades_by_its_name_or_its_id(instructor, course):
    made = create(instructor, course, traits=RUBRIC)
    ideas, style = (trait["id"] for trait in made["traits"])
    path = f"assignments/{made['id']}"
    traits = [RUBRIC[1] | {"id": style, "name": "Voice"}, RUBRIC[0]]
    changed = instructor("PATCH", path, {"traits": traits})["traits"]
    assert [(t["id"], t["name"]) for t in changed] == [(style, "Voice"), (ideas, "Ideas")]
    instructor("PATCH", path, {"traits": [RUBRIC[0], RUBRIC[0]]}, 422)
    assert [t["id"] for t in instructor("PATCH", path, {"traits": RUBRIC[:1]})["traits"]] == [ideas]


@pytest.mark.parametrize(
    ("fields", "place", "words"),
    [
        ({"scale": {"low": 4, "high": 1}}, "scale", "lowest grade first"),
        ({"scale": {"labels": ["A", "B", "C"]}}, "scale", "from the lowest up"),
        ({"scale": {"labels": ["F", "A"], "high": 100}}, "scale", "not both"),
        ({"scale": {"low": -1e308, "high": 1e308}}, "scale", ""),
        ({"traits": [RUBRIC[0] | {"levels": {"9": "Beyond"}}]}, "traits.0.levels", "not on the"),
        ({"attempts": 10**30}, "attempts", "less than or equal"),
        ({"due_at": "2030-05-01T17:00"}, "due_at", "timezone"),
        ({"due_at": "9999-12-31T23:59:00-12:00"}, "due_at", "year"),
        ({"language": "tlh"}, "language", "valid choice"),
        ({"title": None}, "title", "string"),
    ],
)
def test_settings_are_refused_by_field(instructor, course, fields, place, words):
    [problem] = create(instructor, course, 422, **fields)["problems"]
    assert problem["place"] == place
    assert words in problem["message"]
    assert not Assignment.objects.exists()


def test_another_course_s_reading_cannot_be_used(instructor, course):
    create(instructor, course, 422, domain_text_ids=[add_reading(make_assignment()).pk])


def test_a_new_scale_waits_for_a_choice_about_the_grades(instructor, course):
    assignment = make_assignment(course, scale_low=0, scale_high=4)
    essay = make_essay(assignment)
    give_grade(essay, 2)
    path, change = f"assignments/{assignment.pk}", {"scale": {"low": 0, "high": 100}}
    asked = instructor("PATCH", path, change, 409)
    assert instructor("GET", path)["scale"]["high"] == 4
    instructor("PATCH", path, change | {"carry_over": {"way": "convert", "token": asked["token"]}})
    assert instructor("GET", f"essays/{essay.pk}")["grade"]["value"] == 50


def test_deleting_an_assignment_takes_its_title(instructor, course):
    path = f"assignments/{create(instructor, course)['id']}"
    instructor("DELETE", f"{path}?title=Tides", status=422)
    instructor("DELETE", f"{path}?title=Seasons")
    instructor("GET", path, status=404)


def test_a_reading_that_cannot_be_read_says_why(instructor, course):
    assignment, path = make_assignment(course), f"courses/{course.pk}/domain-text-files"
    good = {"files": ("tilt.txt", b"The axis is tilted.")}
    assert instructor("POST", path, files=good, form={"used_by": [assignment.pk]})["items"] == []
    assert assignment.domain_texts.get().text == "The axis is tilted."
    [unread] = instructor("POST", path, files={"files": ("torn.pdf", b"%PDF-1.7")})["items"]
    assert "torn.pdf" in unread["problem"]


def test_a_text_that_is_kept_to_staff_never_reaches_a_student(instructor, course):
    student, texts = Caller(make_member(course)), f"courses/{course.pk}/domain-texts"
    answer = {"title": "Model answer", "text": "It is the tilt."}
    path = f"domain-texts/{instructor('POST', texts, answer)['id']}"
    notes = {"files": ("notes.txt", b"Private notes.")}
    instructor("POST", f"courses/{course.pk}/domain-text-files", files=notes)
    instructor("PATCH", path, {"title": "An answer"})
    assert (len(instructor.every(texts)), student.every(texts)) == (2, [])
    student("GET", path, status=404)
    instructor("PATCH", path, {"staff_only": False})
    instructor("PATCH", path, {"title": "The answer"})
    instructor("POST", texts, answer)
    assert student("GET", path)["text"] == answer["text"]


def test_an_upload_is_previewed_by_row_and_imported_once(instructor, course):
    assignment = make_assignment(course)
    table = b"id,essay,grade,check\n007,The first essay.,3,5\n008,The second essay.,B+,6\n"
    upload = instructor(
        "POST", f"assignments/{assignment.pk}/uploads", files={"files": ("class.csv", table)}
    )
    path = f"uploads/{upload['id']}"
    [problem] = upload["preview"]["problems"]
    assert "3" in problem["place"]
    assert "'B+' is not on the scale" in problem["message"]
    assert instructor("POST", f"{path}/confirm", status=409)["problems"] == [problem]
    assert instructor.every(f"{path}/problems") == [problem]
    assert not Essay.objects.exists()

    [read] = upload["preview"]["tables"]
    instructor("PATCH", path, {"columns": {read["name"]: {"grade": 9}}}, 422)
    instructor("PATCH", path, {"columns": {read["name"]: read["columns"] | {"grade": 3}}})
    rows = instructor.every(f"{path}/rows", limit=1)
    assert [(row["external_id"], row["grade"]) for row in rows] == [("007", 5), ("008", 6)]
    done = instructor("POST", f"{path}/confirm")
    assert instructor("POST", f"{path}/confirm") == done
    assert (done["state"], done["outcome"]["grades"], Essay.objects.count()) == ("done", 2, 2)
    instructor("PATCH", path, {"examples": True}, 409)
    assert instructor("POST", f"{path}/undo")["state"] == "undone"
    assert not Essay.objects.exists()


def test_a_change_made_from_older_settings_is_a_conflict(instructor, course):
    path = f"assignments/{create(instructor, course)['id']}"
    instructor.client.defaults["HTTP_IF_MATCH"] = instructor.response("GET", path)["ETag"]
    closed = instructor("PATCH", path, {"is_open": False})
    instructor("PATCH", path, {"is_open": True}, 412)
    assert instructor("GET", path) == closed


def test_a_grade_is_kept_from_the_model_and_a_repeat_of_it_is_stored_once(instructor, course):
    essay = make_essay(make_assignment(course))
    path, body = f"essays/{essay.pk}/grades", {"last_seen": 0, "value": 3}
    given = instructor("POST", path, body)
    assert instructor("POST", path, body) == given
    assert given["teaches"]
    instructor("PATCH", f"grades/{given['id']}", {"teaches": False})
    assert [grade["teaches"] for grade in instructor.every(path)] == [False]
