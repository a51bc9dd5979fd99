import pytest
from django.core.files.storage import default_storage
from django.urls import reverse
from lxml import html

from grading.models import CourseSpace, Essay, Job, Role
from grading.services.assignments import domain_texts
from grading.services.base import job_kinds, jobs
from grading.services.explore import answering, building
from grading.services.privacy import erasure
from lsa_core.applications.corpus import Corpus
from tests.grading import factories

pytestmark = pytest.mark.django_db

PRIVATE = "My grandmother in Reykjavik says the tilt gives her town its endless daylight."


@pytest.fixture
def assignment():
    assignment = factories.make_assignment()
    factories.add_reading(assignment)
    factories.add_examples(assignment, factories.sample_rows()[:12])
    return assignment


@pytest.fixture
def essay(assignment):
    return factories.make_essay(assignment, PRIVATE)


def visit(client, user, course, page="explore", **query):
    """The page as it is once the spaces that it asked for are built."""
    client.force_login(user)
    client.get(reverse(page, args=[course.pk]))
    factories.run_jobs()
    return client.get(reverse(page, args=[course.pk]), query)


def as_instructor(client, assignment, page="explore", **query):
    return visit(client, factories.instructor_of(assignment), assignment.course, page, **query)


def test_a_request_only_asks_for_the_space_and_a_job_builds_it(client, assignment):
    client.force_login(factories.instructor_of(assignment))
    response = client.get(reverse("explore", args=[assignment.course_id]), {"q": "tilt"})
    assert "Preparing the search" in response.text
    assert not CourseSpace.objects.exists()
    factories.run_jobs()
    assert CourseSpace.objects.count() == 2


def test_staff_find_passages_and_essays(client, assignment, essay):
    answer = as_instructor(client, assignment, q="seasonal lag of the ocean").context["answer"]
    assert answer["passages"][0].section == "Why the heat comes late"
    answer = as_instructor(client, assignment, q="Reykjavik").context["answer"]
    assert answer["essays"][0][0].essay == essay


def test_students_search_only_the_readings(client, assignment, essay):
    student = factories.make_member(assignment.course, Role.STUDENT)
    response = visit(client, student, assignment.course, q="tilt daylight grandmother")
    assert response.context["answer"]["passages"]
    assert response.context["answer"]["essays"] == []
    # Not even whether some essay uses a word can be learned.
    assert "Nothing found" in visit(client, student, assignment.course, q="Reykjavik").text


def test_a_text_for_staff_is_not_in_the_students_space(client, assignment):
    assignment.course.domain_texts.create(title="Key", text=PRIVATE, digest="key", staff_only=True)
    assert PRIVATE in as_instructor(client, assignment, q="Reykjavik").text
    with CourseSpace.objects.get(with_essays=False).file.open() as file:
        assert "reykjavik" not in Corpus.load(file).space.words_


def test_hidden_names_stay_hidden(client, assignment):
    author = factories.make_member(assignment.course, name="Sample Author")
    essay = factories.make_essay(assignment, f"By Sample Author: {PRIVATE}", author)
    assert str(essay.student) in as_instructor(client, assignment, q="Reykjavik").text
    assignment.hide_names = True
    assignment.save()
    assert str(essay.student) not in as_instructor(client, assignment, q="Reykjavik").text


def test_a_new_essay_is_found_and_an_unchanged_course_is_not_rebuilt(client, assignment):
    assert "Nothing found" in as_instructor(client, assignment, q="Reykjavik").text
    built = set(CourseSpace.objects.values_list("pk"))
    as_instructor(client, assignment)
    assert set(CourseSpace.objects.values_list("pk")) == built
    factories.make_essay(assignment, PRIVATE)
    assert PRIVATE in as_instructor(client, assignment, q="Reykjavik").text


def test_a_removed_text_is_not_shown_while_the_old_space_serves(client, assignment):
    as_instructor(client, assignment)
    domain_texts.remove(assignment.domain_texts.get())
    response = client.get(reverse("explore", args=[assignment.course_id]), {"q": "tilt"})
    assert response.context["answer"]["passages"] == []


def test_erasing_a_student_deletes_the_space_that_knew_their_words(client, assignment, essay):
    as_instructor(client, assignment)
    erasure.erase_students(assignment.course.students.filter(pk=essay.student_id))
    assert not CourseSpace.objects.filter(with_essays=True).exists()


def test_an_essay_erased_during_the_build_is_in_no_space(assignment, essay):
    def erase(stage, done):
        if done >= 0.5:
            Essay.objects.filter(pk=essay.pk).delete()

    building.run(jobs.request(job_kinds.EXPLORE, assignment.course), erase)
    factories.run_jobs()
    with CourseSpace.objects.get(with_essays=True).file.open() as file:
        assert "reykjavik" not in Corpus.load(file).space.words_


def test_a_lost_file_is_built_again(client, assignment):
    as_instructor(client, assignment)
    default_storage.delete(CourseSpace.objects.get(with_essays=True).file.name)
    assert "being prepared again" in as_instructor(client, assignment, q="tilt").text
    assert as_instructor(client, assignment, q="tilt").context["answer"]["passages"]


def test_a_failed_build_waits_for_a_person_to_try_again(client, assignment):
    job = jobs.request(job_kinds.EXPLORE, assignment.course)
    Job.objects.filter(pk=job.pk).update(state=Job.State.FAILED, error="The disk is full.")
    assert "The disk is full." in as_instructor(client, assignment).text
    client.post(reverse("explore_retry", args=[assignment.course_id]))
    assert as_instructor(client, assignment, q="tilt").context["answer"]["passages"]


def test_the_map_shows_a_words_neighbours_or_says_why_not(client, assignment):
    answer = as_instructor(client, assignment, "explore_map", word="solstice").context["answer"]
    assert "equinoxes" in dict(answer.neighbours)
    assert answer.pins[0].label == "solstice"
    refused = as_instructor(client, assignment, "explore_map", word="<b>zebra")
    assert "“&lt;b&gt;zebra” cannot be placed" in refused.text


def test_related_texts_compare_closer_than_unrelated_ones(client, assignment):
    as_instructor(client, assignment)
    explorer = answering.explorer(CourseSpace.objects.get(with_essays=True))
    rays = "Steep rays concentrate the light."
    near = explorer.compare(rays, "A slanting beam of light is spread out.")
    assert near.cosine > explorer.compare(rays, "The ocean warms slowly.").cosine
    assert near.shared_words == ["light"]


@pytest.mark.parametrize("text", [None, "the the the"])
def test_a_course_with_too_little_text_says_how_to_fill_it(client, text):
    assignment = factories.make_assignment()
    if text:
        factories.make_essay(assignment, text)
    assert "Nothing to explore yet" in as_instructor(client, assignment, q="tilt").text


def test_each_passage_that_is_found_links_to_its_place_in_the_reading(client, assignment):
    page = html.fromstring(as_instructor(client, assignment, q="the tilt of the axis").content)
    found = page.xpath("//*[@id='passages']//li")
    assert found
    for item in found:
        [marked] = html.fromstring(client.get(item.xpath(".//a/@href")[0]).content).xpath("//mark")
        assert item.findtext("p")[:30] in marked.text
