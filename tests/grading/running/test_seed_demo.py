import re
from io import StringIO

import pytest
from django.core.management import call_command

from grading.models import Assignment, Essay, Grade, Job, State, User
from grading.services.base import answer_keys
from grading.services.demo import classes, essays, guide, seeding
from grading.services.marks.answer_groups import waiting
from grading.services.marks.comments import suggested
from grading.services.modelling import encoders, training
from lsa_core import InputError
from tests.grading.roads import signed_in

pytestmark = pytest.mark.django_db


def seed():
    printed = StringIO()
    call_command("seed_demo", stdout=printed)
    return re.findall(r"/enter/\S+", printed.getvalue())


def test_the_demo_is_made_once_with_essays_in_every_state_and_two_ways_in(client, settings):
    first_links = seed()
    graded = Assignment.objects.get(due_at__isnull=False)
    class_essays = graded.essays.filter(counts=True)
    assert set(class_essays.values_list("state", flat=True)) == set(State) - {State.WAITING}
    held = set(class_essays.filter(held=True).values_list("student__name", flat=True))
    assert held >= {f"Sample Student {number}" for number in range(14, 19)}
    instructor = User.objects.get(username=classes.INSTRUCTOR)
    begun = class_essays.get(student__name=essays.FIRST_TO_MARK, state=State.SCORED)
    assert begun.comments.count() == 3
    unmarked = class_essays.get(student__name="Sample Student 13")
    [offer] = suggested.of(unmarked, instructor)
    assert offer["quote"] == "The real cause is the tilted axis."
    first, second, third = Assignment.objects.get(is_exam=True).questions
    for question in (first, third):
        assert not question.essays.filter(grade=None).exists()
        assert question.essays.filter(grade__reason=Grade.Reason.GROUP).count() > 18
    assert waiting.offer(second, instructor) == waiting.GroupsOffer(answers=34, has_begun=False)
    assert Assignment.objects.get(practice=True).model
    assert Assignment.objects.get(title=essays.UNGRADED).essays.filter(grade=None).count() == 60
    assert not Job.objects.exclude(state=Job.State.DONE).exists()
    assert not any(user.has_usable_password() for user in User.objects.all())

    count = Essay.objects.count()
    links = seed()
    assert Essay.objects.count() == count
    assert not set(links) & set(first_links)
    people = {"Sample Instructor": 4, "Sample Student 01": 3}
    for link, (name, count) in zip(links, people.items(), strict=True):
        home = client.post(link, follow=True)
        assert name in home.text
        assert [client.get(one.url).status_code for one in home.context["sights"]] == [200] * count
    # The models arrive during a first visit, and every answer is then examined again.
    settings.NEURAL = True
    encoders.report_ready()
    answer_keys.follow(second)
    groups = signed_in(instructor).get(guide.sights_for(instructor)[1].url)
    assert "answer_groups/page.html" in [template.name for template in groups.templates]
    assert not guide.sights_for(User.objects.get(name="Sample Student 02"))


def test_a_demo_that_fails_to_train_leaves_nothing_behind(monkeypatch):
    def out_of_memory(job, progress):
        raise MemoryError

    monkeypatch.setattr(training, "run", out_of_memory)
    with pytest.raises(InputError, match="ran out of memory"):
        seeding.seed()
    assert not User.objects.exists()
