import pytest

from grading.models import Essay, Student
from tests.grading import factories

pytestmark = pytest.mark.django_db


def test_the_authors_of_more_than_a_thousand_essays_are_fetched_at_once(django_assert_num_queries):
    assignment = factories.make_assignment()
    students = Student.objects.bulk_create(
        Student(course=assignment.course, name=f"Sample Student {at}") for at in range(1001)
    )
    authors = [None, *students]
    Essay.objects.bulk_create(Essay(assignment=assignment, student=one) for one in authors)
    with django_assert_num_queries(2):
        essays = Essay.objects.order_by("pk").prefetch_related("student")
        assert [essay.student for essay in essays] == authors
