from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import permutations

import pytest
from django.db import connection
from django.utils import timezone
from django.utils.functional import SimpleLazyObject

from grading.models import Assignment, Essay
from grading.models.compiled import MOST_IDS, CompiledQuery
from tests.grading.factories import make_assignment, make_essay

pytestmark = pytest.mark.django_db


@CompiledQuery
def handed_in(assignment, ids, before, state):
    essays = assignment.essays.filter(pk__in=ids, submitted_at__lt=before, state=state, attempt=1)
    return essays.select_related("student").order_by("pk")


def test_a_compiled_query_finds_what_its_queryset_does_for_any_arguments():
    assignments = [make_assignment(), make_assignment()]
    essays = [make_essay(assignment) for assignment in assignments * 2]
    ids = [essay.pk for essay in essays]
    lists = [[], *map(list, permutations(ids, 2)), [ids[0]] * 2, ids * MOST_IDS]
    found = set()
    for assignment in (assignments[0], SimpleLazyObject(lambda: assignments[1])):
        for some in lists:
            for before in (essays[2].submitted_at, timezone.now() + timedelta(days=1)):
                for state in ("waiting", "held"):
                    arguments = assignment, some, before, state
                    assert handed_in(*arguments) == list(handed_in.queryset(*arguments))
                    found.update(handed_in(*arguments))
    assert found == set(essays)


def test_it_is_built_for_its_first_use_alone_and_keeps_no_rows(django_assert_num_queries):
    builds = []

    @CompiledQuery
    def essays_of(assignment):
        builds.append(assignment)
        return assignment.essays.select_related("student")

    first, second = make_essay(make_assignment()), make_essay(make_assignment(title="Second"))
    assert essays_of(first.assignment) == [first]
    builds.clear()
    Essay.objects.update(late=True)
    assignment = second.assignment
    with django_assert_num_queries(1):
        [found] = essays_of(assignment)
        assert (found, found.student.other_names) == (second, [])
    assert (found.late, found.submitted_at) == (True, second.submitted_at)
    assert found.assignment.title == "Second"
    assert not builds


@CompiledQuery
def by_id(pk):
    return Assignment.objects.filter(pk=pk)


def test_a_number_too_large_for_any_column_finds_nothing():
    assert by_id(10**30) == []


@pytest.mark.django_db(transaction=True)
def test_threads_never_get_each_others_rows():
    def found_again_and_again(assignment):
        try:
            return {by_id.first(assignment.pk) for _ in range(100)}
        finally:
            connection.close()

    assignments = [make_assignment() for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(found_again_and_again, assignments)) == [{a} for a in assignments]


@pytest.mark.parametrize(
    "build",
    [
        lambda one: Assignment.objects.filter(pk=one.pk + 1),
        lambda one: Assignment.objects.all()[: one.pk],
        lambda one: Assignment.objects.filter(title=one.title),
        lambda one: Assignment.objects.filter(created_at__lt=timezone.now()),
        lambda one: Assignment.objects.filter(pk__in=list(Essay.objects.values_list("pk"))),
        lambda one: Assignment.objects.prefetch_related("traits"),
    ],
    ids=["sum", "limit", "field", "clock", "rows", "prefetch"],
)
def test_a_query_whose_sql_would_go_stale_is_refused(build):
    with pytest.raises(TypeError, match=r"must|may read only"):
        CompiledQuery(build)(make_assignment())
