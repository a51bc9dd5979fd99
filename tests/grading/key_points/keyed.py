"""An assignment with an answer key, and answers to it."""

from dataclasses import replace

from grading.models import DomainText
from grading.services.assignments import key_editing
from grading.services.assignments.key_editing import EditedKey, EditedPoint
from grading.services.base import answer_keys
from grading.services.key_points import suggested
from tests.grading.factories import give_grade, make_assignment, make_essay, run_jobs

PROMPT = "Why does a carrot go limp in salt water?"
OSMOSIS = "Water leaves the cells by osmosis."
SALT = "The salt water has a higher concentration than the cells."
PRESSURE = "The cells lose their turgor pressure."
MYTH = "The salt dissolves the cell walls."
POINTS = (EditedPoint(OSMOSIS), EditedPoint(SALT), EditedPoint(PRESSURE))
RIGHT = f"{OSMOSIS} {SALT} {PRESSURE}"
WRONG = "Carrots are orange and grow under the ground."
ON_SALT = (
    "Salt water has a higher concentration of dissolved particles than the sap inside the cells, "
    "and the larger that difference is, the faster the change comes about."
)
READING = f"""# Solutions

{ON_SALT}

# Roots

A root grows downwards, anchors the plant in the soil, and stores sugar for the following spring."""
TICKS = {"y": "made", "n": "missing", "x": "contradicted"}


def keyed_assignment(points=POINTS, course=None, key=None, **fields):
    fields = {"prompt": PROMPT, "scale_low": 0, "scale_high": 3, **fields}
    assignment = make_assignment(course, **fields)
    key_editing.save(assignment, EditedKey(points, **(key or {})))
    return assignment


def add_reading(assignment, text=READING, staff_only=False):
    reading = DomainText.objects.create(
        course=assignment.course, title="Plant cells", text=text, staff_only=staff_only
    )
    assignment.domain_texts.add(reading)
    answer_keys.follow(assignment)
    return reading


def checked_answer(assignment, text=RIGHT, user=None):
    answer = make_essay(assignment, text, user)
    run_jobs()
    answer.refresh_from_db()
    return answer


def ticks(assignment, letters):
    """By point, from a letter for each: "ynx". A space leaves that point out."""
    pairs = zip(assignment.key_points.all(), letters, strict=False)
    return {point.key: TICKS[letter] for point, letter in pairs if letter != " "}


def tick(answer, letters, value=None, **entry):
    return give_grade(answer, value, ticks=ticks(answer.assignment, letters), **entry)


def suggestion(answer):
    answer.assignment.refresh_from_db()
    return suggested.of(answer_keys.of(answer.assignment), answer.pk)


def draft_of(assignment, *added, changed=None, **settings):
    """The stored key with these points added, and others changed or (by None) deleted by place."""
    draft, changed = EditedKey.of(answer_keys.of(assignment)), changed or {}
    points = [
        replace(point, **changed.get(at, {}))
        for at, point in enumerate(draft.points)
        if changed.get(at, {}) is not None
    ]
    return replace(draft, points=[*points, *added], **settings)


def change_key(assignment, *added, **changes):
    """As an instructor does, who confirms any preview."""
    draft = draft_of(assignment, *added, **changes)
    try:
        return key_editing.save(assignment, draft)
    except key_editing.PreviewNeeded as preview:
        return key_editing.save(assignment, draft, token=preview.token)
