"""The pages of an LTI launch. They may stand in a frame, and so rely on no cookie.

The site itself is never framed: the last step opens it in a window of its own.
"""

from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.forms import Form
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from grading import access
from grading.forms import platforms as forms
from grading.lms import admission, deep_links, launches, platforms, signing
from grading.lms.launches import Launch
from grading.models import Assignment, Course, Platform, PlatformCourse, Role, User
from grading.services.assignments import editing
from grading.services.people import accounts
from grading.views import refusals
from grading.views.sign_in import signed_in
from lsa_core.errors import InputError
from lsa_core.scale import Scale


def _step(view: access.View) -> access.View:
    """A page that registered platforms may frame and be posted to, and that shows refusals."""

    @csrf_exempt
    @never_cache
    @xframe_options_exempt
    @wraps(view)
    def framed(request: HttpRequest) -> HttpResponseBase:
        try:
            response = view(request)
        except InputError as refusal:
            response = render(request, "lms/refused.html", {"refusal": refusal}, status=400)
        if origins := platforms.registered_origins():
            # How django-csp's own decorators change the policy of one response.
            policy = {"frame-ancestors": origins, "form-action": ["'self'", *origins]}
            response._csp_replace = policy
        return response

    return framed


@access.rule(access.Rule.PUBLIC)
def keys(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"keys": [signing.public_key(each) for each in Platform.objects.all()]})


@access.rule(access.Rule.PUBLIC)
@_step
def login(request: HttpRequest) -> HttpResponse:
    url, nonce = launches.begin(request.POST or request.GET)
    response = redirect(url)
    # launch.js reads this, to tell whether the launch began in this browser.
    response.set_cookie(
        "launch",
        nonce,
        max_age=launches.LIFETIMES["state"],
        path=reverse("lti_launch"),
        secure=settings.SESSION_COOKIE_SECURE,
        samesite="Lax",
    )
    return response


@access.rule(access.Rule.PUBLIC)
@_step
def launch(request: HttpRequest) -> HttpResponse:
    launch = launches.verify(request.POST)
    admission.linked_course(launch)
    if launch.message.is_choosing:
        return _advance(request, launch)
    return _page(request, launch, "open")


@access.rule(access.Rule.PUBLIC)
@_step
@require_POST
def proceed(request: HttpRequest) -> HttpResponse:
    # In place of the CSRF cookie: another site must not sign a visitor in with its own ticket.
    if request.headers.get("Origin") != settings.SITE_URL:
        raise InputError("This sign-in was passed on by another site.")
    return _advance(request, launches.resume(request.POST.get("ticket", "")))


def _advance(request: HttpRequest, launch: Launch) -> HttpResponse:
    """Settle the account and then the course, asking about each only if there is a choice."""
    linked = admission.linked_course(launch)
    user = accounts.known_as(launch.platform.issuer, launch.message.sub)
    if user is None and (
        _answer(request, "new here") or not admission.may_have_account(launch, linked)
    ):
        user = admission.first_account(launch)
    if user is None:
        code = forms.CodeForm(_answer(request, "code"))
        if code.is_valid():
            with refusals.on_form(code, "code"):
                user = admission.first_account(launch, code.cleaned_data["code"])
        if user is None:
            return _page(request, launch, "account", form=code)
    if linked is None:
        courses = admission.linkable_courses(user)
        choice = forms.CourseChoiceForm(courses, _answer(request, "course"))
        if courses and not choice.is_valid():
            return _page(request, launch, "course", form=choice)
        course = choice.cleaned_data["course"] if courses else None
        linked = admission.link_course(launch, user, course)
    admission.enrol(launch, user, linked.course)
    if launch.message.is_choosing:
        return _choose(request, launch, linked.course)
    return _enter(request, launch, user, linked)


def _enter(
    request: HttpRequest, launch: Launch, user: User, linked: PlatformCourse
) -> HttpResponse:
    try:
        launches.use_once("sign-in", launch.nonce)
    except InputError:
        # The frame's button stays on the platform's page, and may be pressed again.
        if request.user != user:
            raise
    try:
        assignment = admission.open_assignment(launch, linked)
    except InputError as refusal:
        response = signed_in(request, user, linked.course.get_absolute_url())
        messages.warning(request, str(refusal))
        return response
    page = "student_assignment" if launch.message.role == Role.STUDENT else "assignment"
    path = reverse(page, args=[assignment.pk]) if assignment else linked.course.get_absolute_url()
    return signed_in(request, user, path)


def _choose(request: HttpRequest, launch: Launch, course: Course) -> HttpResponse:
    existing = forms.AssignmentChoiceForm(course, _answer(request, "existing"))
    new = forms.QuickAssignmentForm(_answer(request, "new"))
    chosen = existing.cleaned_data["assignment"] if existing.is_valid() else _made(new, course)
    if chosen:
        return _page(request, launch, "return", token=deep_links.response(launch, chosen))
    return _page(request, launch, "choose", course=course, existing=existing, new=new)


def _made(form: Form, course: Course) -> Assignment | None:
    if form.is_valid():
        typed = form.cleaned_data
        with refusals.on_form(form):
            fields = typed | {"scale": Scale.from_text(typed["scale"])}
            return editing.create(course, editing.Settings(fields))
    return None


def _answer(request: HttpRequest, question: str) -> QueryDict | None:
    return request.POST if request.POST.get("question") == question else None


def _page(request: HttpRequest, launch: Launch, name: str, **context: Any) -> HttpResponse:
    return render(request, f"lms/{name}.html", {"launch": launch, **context})
