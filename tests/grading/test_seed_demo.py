import re
from io import StringIO

import pytest
from django.core.management import call_command

from grading.models import Assignment, Essay, Job, State, User
from grading.services import demo
from grading.services.marks.comments import suggested
from grading.services.modelling import training

pytestmark = pytest.mark.django_db


def seed():
    printed = StringIO()
    call_command("seed_demo", stdout=printed)
    return re.findall(r"/enter/\S+", printed.getvalue())


def test_the_demo_is_made_once_with_essays_in_every_state_and_two_ways_in(client):
    first_links = seed()
    graded = Assignment.objects.get(due_at__isnull=False)
    class_essays = graded.essays.filter(counts=True)
    assert set(class_essays.values_list("state", flat=True)) == set(State) - {State.WAITING}
    held = set(class_essays.filter(held=True).values_list("student__name", flat=True))
    assert held >= {f"Sample Student {number}" for number in range(14, 19)}
    unmarked = class_essays.get(student__name="Sample Student 13")
    [offer] = suggested.of(unmarked, User.objects.get(username=demo.INSTRUCTOR))
    assert offer["quote"] == "The real cause is the tilted axis."
    assert Assignment.objects.get(practice=True).model
    assert Assignment.objects.get(model=None).essays.filter(grade=None).count() == 60
    assert not Job.objects.exclude(state=Job.State.DONE).exists()
    assert not any(user.has_usable_password() for user in User.objects.all())

    count = Essay.objects.count()
    links = seed()
    assert Essay.objects.count() == count
    assert not set(links) & set(first_links)
    for link, name in zip(links, ("Sample Instructor", "Sample Student 01"), strict=True):
        assert name in client.post(link, follow=True).text


def test_a_demo_that_fails_to_train_leaves_nothing_behind(monkeypatch):
    def out_of_memory(job, progress):
        raise MemoryError

    monkeypatch.setattr(training, "run", out_of_memory)
    with pytest.raises(demo.InputError, match="ran out of memory"):
        demo.seed()
    assert not User.objects.exists()
