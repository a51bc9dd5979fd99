"""Key points as pages show them."""

from django import template
from django.utils.safestring import SafeString

from grading import highlighting
from grading.models import Assignment, Tick
from grading.services.essays import allowances
from grading.services.marks.key_points import for_students, new_points
from grading.services.marks.key_points.new_points import ToCheck

register = template.Library()

# In characters: what is shown of a long answer on each side of the sentence that matters.
CONTEXT = 300

register.simple_tag(new_points.counts, name="new_key_points")


@register.inclusion_tag("key_points/_still_open.html")
def still_open(assignment: Assignment) -> dict[str, object]:
    """What becomes of released points while students can still hand in an answer."""
    shared = [key.stored.shared for key in for_students.withheld_keys(assignment)]
    who = ""
    if shared and (able := sum(1 for _ in allowances.able_to_hand_in(assignment.whole))):
        who = f"{able} student{'s' * (able > 1)}"
    elif shared and allowances.is_open_to_newcomers(assignment.whole):
        who = "a student who has yet to join"
    return {"who": who, "some_shared": any(shared), "some_kept_back": not all(shared)}


@register.filter
def in_marks(worth: float) -> str:
    return f"{abs(worth):g} mark{'' if abs(worth) == 1 else 's'}"


@register.filter
def around_its_sentence(answer: ToCheck) -> SafeString:
    """With no sentence to go by, all of it."""
    if (hint := answer.hint) is None:
        return highlighting.marked(answer.text, [])
    before, after = answer.text[: hint.start], answer.text[hint.end :]
    if len(before) > CONTEXT:
        before = "…" + before[-CONTEXT:].split(" ", 1)[-1]
    if len(after) > CONTEXT:
        after = after[:CONTEXT].rsplit(" ", 1)[0] + "…"
    sentence = {"start": len(before), "end": len(before) + len(hint.sentence), "kind": "info"}
    marks = [] if hint.tick == Tick.MISSING else [sentence]
    return highlighting.marked(before + hint.sentence + after, marks)
