"""The way from a hub to grading in groups."""

from django import template

from grading.services.marks.answer_groups import waiting
from grading.services.marks.next_step import Situation, Step

register = template.Library()

# Steps at which answers wait for grades, which groups are the quickest way to give.
GRADING = (Step.GRADE, Step.TRAIN, Step.TRAINING, Step.SCORING, Step.CHECK, Step.MARK)

register.simple_tag(waiting.offer, name="groups_offer")


@register.simple_tag
def groups_lead(offer: waiting.GroupsOffer | None, now: Situation) -> bool:
    is_first = bool(offer and offer.answers and offer.comes_first)
    return is_first and now.step in GRADING and not now.check.is_drawn
