"""The way from a hub to grading in groups."""

from django import template

from grading.services.marks.answer_groups import waiting

register = template.Library()

register.simple_tag(waiting.offer, name="groups_offer")
