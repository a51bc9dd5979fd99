"""Several people at one exam at the same moment."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial

import pytest
from django.db import connection

from grading.models import Release, Sighting, State
from grading.services.base import essay_state, locks
from grading.services.marks import releases, suggestions
from grading.services.marks.comments import bank
from lsa_core import InputError
from tests.grading.comments.commenting import comment
from tests.grading.exams.sitting import answers_of, fresh, grade, hand_in, make_exam
from tests.grading.factories import give_grade, instructor_of
from tests.grading.simultaneous import at_once

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_total_is_the_sum_of_answers_that_are_graded_reworded_and_released_at_once():
    exam = make_exam()
    by, script = instructor_of(exam), hand_in(exam)
    saved = bank.save(exam.course, "Why?", by=by)
    comment(answers_of(script)[0], "axis", saved=saved)
    settings = {"criterion": None, "shared": True, "by": by, "reword_in": list(exam.questions)}

    def release(token):
        with suppress(InputError):
            releases.release_all(exam, token=token, by=by)

    for turn in range(3):
        grade(script, 1, 1)
        at_once(
            partial(release, releases.preview(exam).token),
            *(partial(give_grade, answer, 2) for answer in answers_of(script)),
            partial(bank.change, saved, text=f"Why {turn}?", **settings),
        )
        given = Release.objects.filter(withdrawn_at=None).values_list("value", flat=True)
        assert sorted(given) in ([], [1, 1, 2])
        now = fresh(script)
        assert (now.mark, now.state, now.outdated) == (4, State.GRADED, bool(given))
        releases.withdraw(exam, by=by)


@pytest.mark.skipif(connection.vendor == "sqlite", reason="It has one writer at a time.")
def test_a_page_notes_a_score_as_seen_without_waiting_for_another_writer():
    exam = make_exam()
    answer, by = answers_of(hand_in(exam))[0], instructor_of(exam)

    def note():
        with closing(connection):
            connection.cursor().execute("SET lock_timeout = '2s'")
            suggestions.note_shown(by, {answer.pk})

    with locks.locked(exam) as current, ThreadPoolExecutor(1) as pool:
        essay_state.refresh(current)
        pool.submit(note).result()
    assert Sighting.objects.count() == 1
