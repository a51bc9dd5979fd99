"""A class to mark on a real installation, by a rubric whose total is its plain sum."""

from grading.models import Assignment, Essay, Grade, State, Trait
from grading.services.essays import storing
from grading.services.marks import grades
from grading.services.modelling import retraining
from tests.grading import factories
from tests.harness.waiting import wait_until

# Each criterion's levels, from 1 up.
RUBRIC = {
    "Claim": (
        "Takes no position, or one that does not answer the question.",
        "Takes a position, but it is vague or shifts along the way.",
        "States a clear position and mostly keeps to it.",
        "States a precise, arguable position early, and every paragraph serves it.",
    ),
    "Evidence": (
        "Offers no evidence.",
        "Mentions facts without saying what they show.",
        "Uses relevant facts, and explains some of them.",
        "Chooses telling facts from the readings, and says why each one matters.",
    ),
    "Organisation": (
        "Ideas come in no order that a reader can follow.",
        "Has paragraphs, but they wander or repeat.",
        "Each paragraph has one job, and the order makes sense.",
        "Each step leads to the next, and the ending earns its conclusion.",
    ),
    "Language": (
        "Errors often hide the meaning.",
        "Errors distract, and words are loosely chosen.",
        "Clear, with a few slips.",
        "Exact and fluent, with varied sentences.",
    ),
    "Counter-argument": (
        "Ignores other views.",
        "Names another view, and dismisses it.",
        "Answers another view with a reason.",
        "Puts the best opposing case fairly, and answers it.",
    ),
    "Sources": (
        "Does not say where anything comes from.",
        "Credits some sources, unclearly.",
        "Credits its sources.",
        "Weaves quotations in, and credits them all.",
    ),
}


def class_to_mark(texts, criteria=4):
    """Run it in the installation. Returns the assignment, its instructor and its essays."""
    assignment = factories.make_assignment(overall="total", scale_low=0, scale_high=4 * criteria)
    for name, levels in list(RUBRIC.items())[:criteria]:
        described = {str(point): words for point, words in enumerate(levels, start=1)}
        Trait.objects.create(
            assignment=assignment, name=name, scale_low=1, scale_high=4, levels=described
        )
    essays = [factories.make_essay(assignment, text) for text in texts]
    return assignment, factories.instructor_of(assignment), essays


def with_suggestions(site, assignment, examples):
    """Train on these pairs of a text and a level, and return the scored essays in queue order.

    The model is pinned, or each grade would change the suggestions and the order a moment later.
    """
    site.call(train_by_levels, assignment.pk, examples)
    site.settle()
    site.call(lambda: Assignment.objects.filter(pk=assignment.pk).update(model_pinned=True))
    return site.call(_scored, assignment.pk)


def await_the_outbox(page):
    """Comments are sent in the background, and the next essay does not wait long for them."""
    unsent = "Object.keys(localStorage).filter((name) => name.startsWith('comment:'))"
    wait_until(lambda: not page.evaluate(unsent), "the comments to be sent")


def sample_examples(count=24):
    return [
        (row["text"], round(int(row["grade"]) * 2 / 3)) for row in factories.sample_rows()[:count]
    ]


def train_by_levels(assignment_id, examples):
    assignment = Assignment.objects.get(pk=assignment_id)
    keys = [trait.key for trait in assignment.traits.all()]
    stored = storing.store(assignment, [Essay(text=text) for text, _ in examples])
    given = [
        Grade(
            essay=essay,
            value=level * len(keys),
            traits=dict.fromkeys(keys, level),
            reason=Grade.Reason.UPLOADED,
        )
        for essay, (_, level) in zip(stored, examples, strict=True)
    ]
    grades.record_uploaded(assignment, given)
    retraining.train_now(assignment)


def _scored(assignment_id):
    scored = Essay.objects.filter(assignment=assignment_id, listed=True, state=State.SCORED)
    return list(scored.order_by("-urgency", "pk"))
