from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.utils import timezone

from grading.models import Tally
from grading.services.base import throttle

LIMIT = throttle.Limit("samples", most=3, minutes=5)


def allowed(who="ada"):
    try:
        throttle.spend(LIMIT, who)
    except throttle.TooOften:
        return False
    return True


def test_each_person_has_their_own_allowance_in_each_period(db):
    assert [allowed() for _ in range(4)] == [True, True, True, False]
    assert allowed("bo")
    Tally.objects.update(ends_at=timezone.now())
    assert [allowed() for _ in range(4)] == [True, True, True, False]
    throttle.forget_ended()
    assert Tally.objects.count() == 1


def test_a_refusal_names_the_limit_and_the_wait(db):
    for _ in range(LIMIT.most):
        allowed()
    with pytest.raises(throttle.TooOften, match="limit of 3 samples in 5 minutes") as refusal:
        throttle.spend(LIMIT, "ada")
    assert 0 < refusal.value.retry_after <= 300


@pytest.mark.django_db(transaction=True)
def test_simultaneous_requests_get_no_more_than_the_limit():
    def request(_):
        try:
            return allowed()
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(request, range(16))) == LIMIT.most
