"""What the shared layouts need to draw their tabs and page links."""

from typing import cast

from django import template
from django.core.paginator import Page
from django.template import RequestContext
from django.urls import reverse
from django.utils.html import format_html

from grading import access
from grading.models import Course, User
from grading.services.people import joining

register = template.Library()


@register.simple_tag(takes_context=True)
def role_in(context: RequestContext, course: Course) -> str:
    """The viewer's role, to choose which links to show. Each view guards itself."""
    return access.role_in(course.pk, cast(User, context.request.user)) or ""


@register.simple_tag(takes_context=True)
def tab(context: RequestContext, label: str, page: str, *arguments: int) -> str:
    """A link, marked as current on its own page or where the template sets `current_tab`."""
    url = reverse(page, args=arguments)
    if url == context.request.path or context.get("current_tab") == page:
        return format_html('<a href="{}" aria-current="page">{}</a>', url, label)
    return format_html('<a href="{}">{}</a>', url, label)


@register.filter
def nearby_pages(page: Page) -> list[int | str]:
    return list(page.paginator.get_elided_page_range(page.number, on_each_side=1, on_ends=1))


@register.simple_tag
def unconfirmed_accounts(course: Course) -> int:
    return len(joining.likely_pairs(course))
