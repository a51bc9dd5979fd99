"""The jobs that find each point in each answer."""

import pytest

from grading.models import Job, NearCopy, PointEvidence, State, SuggestedTicks
from grading.services import housekeeping
from grading.services.assignments import editing
from grading.services.assignments.key_editing import EditedPoint
from grading.services.base import answer_keys
from grading.services.base.child_process import ChildFailed
from grading.services.essays import storing
from grading.services.key_points import checking, examining, in_the_reader
from grading.services.modelling import reader
from tests.grading.factories import give_grade, make_assignment, make_essay, run_jobs
from tests.grading.key_points.keyed import (
    MYTH,
    OSMOSIS,
    RIGHT,
    SALT,
    WRONG,
    change_key,
    checked_answer,
    keyed_assignment,
    suggestion,
    tick,
    ticks,
)

pytestmark = pytest.mark.django_db


@pytest.fixture
def examined(monkeypatch):
    """Gains each point's first wording and an answer, as they go to the worker's child."""
    pairs, call = [], reader.call

    def noting(function, *arguments):
        if function is in_the_reader.examine:
            work = arguments[1]
            if any("poison" in text for _, texts in work for text in texts):
                raise ChildFailed
            pairs.extend((wordings[0], text) for wordings, texts in work for text in texts)
        return call(function, *arguments)

    monkeypatch.setattr(reader, "call", noting)
    return pairs


def test_the_first_answer_is_ticked_with_the_sentence_that_shows_each_point():
    assignment = keyed_assignment()
    answer = checked_answer(assignment, f"I have seen this at home. {OSMOSIS} {SALT}")
    found = suggestion(answer)
    assert (found.ticks, found.total) == (ticks(assignment, "yyn"), 2)
    first = found.findings[assignment.key_points.first().key]
    assert answer.text[first.start : first.end] == OSMOSIS
    assert (answer.grade, answer.mark, answer.state) == (None, None, State.WAITING)


def test_an_unchecked_answer_has_no_total():
    assignment = keyed_assignment()
    answer = checked_answer(assignment)
    assert suggestion(make_essay(assignment, WRONG)).total is None
    change_key(assignment, changed={0: {"text": "Water moves out of the cells."}})
    assert (len(suggestion(answer).ticks), suggestion(answer).total) == (2, None)


def test_only_new_pairs_are_examined(examined):
    assignment = keyed_assignment()
    checked_answer(assignment)
    tick(checked_answer(assignment, WRONG), "nnn")
    assert len(examined) == 6
    examined.clear()
    change_key(
        assignment, EditedPoint(MYTH, -1), changed={0: {"worth": 2}, 1: {"text": "It is salty."}}
    )
    run_jobs()
    assert sorted(examined) == sorted(
        (p, a) for p in (MYTH, "It is salty.") for a in (RIGHT, WRONG)
    )
    examined.clear()
    editing.change(assignment, editing.Settings({"title": "Another"}))
    run_jobs()
    assert not examined
    editing.change(assignment, editing.Settings({"prompt": "Explain why the carrot is limp."}))
    run_jobs()
    assert len(examined) == 8


def test_work_that_is_cut_short_goes_on_where_it_stopped(examined, monkeypatch):
    monkeypatch.setattr(examining, "BATCH", 3)
    monkeypatch.setattr(examining, "SECONDS_FOR_A_JOB", 0)
    assignment = keyed_assignment()
    answers = [make_essay(assignment, f"{OSMOSIS} It takes {n} hours.") for n in range(3)]
    run_jobs()
    assert len(examined) == 9
    assert [suggestion(answer).total for answer in answers] == [1, 1, 1]


def test_an_answer_that_kills_the_reader_holds_up_no_other(examined):
    assignment = keyed_assignment()
    bad, good = make_essay(assignment, "This is poison."), make_essay(assignment, RIGHT)
    run_jobs()
    assert (suggestion(bad).total, suggestion(good).total) == (None, 3)
    progress = checking.progress(answer_keys.of(assignment))
    assert (progress.checked, progress.answers, progress.is_under_way) == (1, 2, False)
    assert "by hand" in progress.failure


@pytest.mark.parametrize("by_ticks", [True, False])
def test_ticks_and_plain_grades_teach_it(by_ticks):
    assignment = keyed_assignment([EditedPoint(OSMOSIS)], scale_high=1)
    texts = [f"Moisture is drawn out through the membrane{end}" for end in ".!…;"]
    *taught, new = (make_essay(assignment, text) for text in [*texts, *texts])
    run_jobs()
    assert suggestion(new).total == 0
    for answer in taught:
        tick(answer, "y") if by_ticks else give_grade(answer, 1)
    run_jobs()
    assert suggestion(new).total == 1


def test_evidence_goes_with_its_answer():
    assignment = keyed_assignment()
    answer = checked_answer(assignment)
    assert PointEvidence.objects.count() == 3
    storing.remove_one(answer)
    run_jobs()
    assert not PointEvidence.objects.exists()
    assert not SuggestedTicks.objects.exists()


LONG_KEY = [
    EditedPoint(
        "Water leaves the cells of the carrot by osmosis through a partly permeable membrane."
    ),
    EditedPoint(
        "The salt solution outside has a lower water potential than the sap in the vacuole."
    ),
    EditedPoint(
        "Each cell loses its turgor pressure and so no longer pushes against its own wall."
    ),
]
COPIED = (
    "My aunt keeps vegetables in brine for the winter and she always says that they turn soft "
    "because the jar is too warm, though I suspect the real cause has more to do with the lid, "
    "which never fits, and with the long weeks they spend on her sunny kitchen shelf."
)


@pytest.mark.parametrize("key_comes_first", [True, False])
def test_classmates_who_use_the_keys_words_are_no_copies(key_comes_first):
    assignment = keyed_assignment(LONG_KEY) if key_comes_first else make_assignment()
    for text in (" ".join(point.text for point in LONG_KEY), COPIED) * 2:
        make_essay(assignment, text)
    run_jobs()
    if not key_comes_first:
        assert NearCopy.objects.count() == 2
        change_key(assignment, *LONG_KEY)
        run_jobs()
    held = assignment.essays.filter(state=State.HELD)
    assert [essay.text for essay in held] == [COPIED, COPIED]


def test_another_language_works_on_words_and_says_so():
    point = "Das Wasser verlässt die Zellen durch Osmose."
    assignment = keyed_assignment(
        [EditedPoint(point)], language="de", prompt="Warum?", scale_high=1
    )
    found = suggestion(checked_answer(assignment, point))
    assert (found.total, found.by_words) == (1, True)
    assert "this is German" in checking.why_words(assignment)


def test_the_encoder_reads_a_new_point_in_the_ticked_answers_likeliest_first(
    neural, examined, monkeypatch
):
    assignment = keyed_assignment([EditedPoint(OSMOSIS)])
    ungraded, unlikely, likely = (make_essay(assignment, text) for text in (MYTH, WRONG, RIGHT))
    for answer in (unlikely, likely):
        tick(answer, "n")
    run_jobs()
    assert not suggestion(ungraded).by_words
    monkeypatch.setattr(examining, "BATCH", 1)
    examined.clear()
    change_key(assignment, EditedPoint(SALT))
    run_jobs()
    assert examined[3:] == [(SALT, text) for text in (RIGHT, WRONG, MYTH)]
    assert not suggestion(likely).by_words
    assert checking.why_words(assignment) == ""


@pytest.mark.parametrize(
    "spoil",
    [
        lambda: PointEvidence.objects.first().delete(),
        lambda: PointEvidence.objects.update(stamp="of an older engine"),
        lambda: SuggestedTicks.objects.all().delete(),
    ],
)
def test_upkeep_wakes_a_worker_only_for_answers_that_are_behind(spoil):
    checked_answer(keyed_assignment())
    waiting = Job.objects.filter(state__in=Job.OPEN)
    housekeeping.follow_engine()
    assert not waiting.exists()
    spoil()
    housekeeping.follow_engine()
    assert [job.kind for job in waiting.all()] == ["examine"]
    run_jobs()
    housekeeping.follow_engine()
    assert not waiting.exists()
