from datetime import timedelta

import jwt
import pytest
from django.contrib.auth import get_user
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from grading.lms import launches, platforms, signing
from grading.lms.claims import DEEP_LINKING, GRADES, LTI
from grading.models import Assignment, Course, GradeColumn, Membership, Platform, User
from tests.grading.factories import make_assignment, make_course, make_member, make_user
from tests.integrations.launching import field, launch, post_launch, proceed, signed_message
from tests.integrations.learning_platform import (
    ASSISTANT,
    INSTRUCTOR,
    LEARNER,
    MEMBERSHIP,
    key_pair,
)

SCHOOL_INSTRUCTOR = "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"
TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
UNREGISTERED = "http://127.0.0.1"


def assert_refused(response, reason):
    assert response.status_code == 400
    assert reason in response.text
    assert not get_user(response.client).is_authenticated


def test_lti_is_off_until_a_platform_is_registered(db, client):
    response = client.get("/lti/login/", {"iss": "sample", "login_hint": "ada"})
    assert_refused(response, "No single platform is registered")
    assert "frame-ancestors 'none'" in response["Content-Security-Policy"]
    assert client.get("/lti/keys/").json() == {"keys": []}


@pytest.mark.parametrize(
    ("roles", "role"),
    [
        (INSTRUCTOR, "instructor"),
        (ASSISTANT, "assistant"),
        (LEARNER, "student"),
        ([SCHOOL_INSTRUCTOR, *LEARNER], "student"),
    ],
)
def test_a_launch_signs_in_with_the_role_held_in_that_course(platform, roles, role):
    launch(platform, "teacher", INSTRUCTOR)
    response = launch(platform, "ada", roles)
    user = get_user(response.client)
    membership = user.memberships.get()
    assert (user.name, membership.role, user.can_teach) == ("Sample ada", role, False)
    assert response.url == Course.objects.get(title="Sample science").get_absolute_url()


def test_the_role_follows_the_platform(platform):
    launch(platform, "teacher", INSTRUCTOR)
    launch(platform, "ada", ASSISTANT)
    launch(platform, "ada", LEARNER)
    assert Membership.objects.get(user__name="Sample ada").role == "student"


def test_an_instructor_who_switches_to_a_students_role_is_not_demoted(platform):
    launch(platform, "teacher", INSTRUCTOR)
    assert_refused(launch(platform, "teacher", LEARNER), "switch back")
    assert Membership.objects.get().role == "instructor"
    assert not Course.objects.get().students.exists()


def test_canvas_is_told_to_leave_the_link_off_until_a_course_turns_it_on():
    placements = platforms.canvas_configuration()["extensions"][0]["settings"]["placements"]
    defaults = {each["placement"]: each.get("default") for each in placements}
    assert defaults["course_navigation"] == "disabled"


def test_the_key_that_is_shown_to_paste_verifies_what_we_sign(platform, client):
    ours = Platform.objects.get()
    page = html.fromstring(client.get(f"/administration/platforms/{ours.pk}/").content)
    [pem] = page.xpath("//textarea[@readonly]/text()")
    assert jwt.decode(signing.sign(ours, {}), pem, ["RS256"])["iss"] == ours.client_id


def test_each_of_the_platforms_courses_is_its_own_course(platform):
    launch(platform, "teacher", INSTRUCTOR)
    launch(platform, "other", INSTRUCTOR, context="2")
    assert [course.memberships.count() for course in Course.objects.all()] == [1, 1]


def test_a_student_cannot_set_a_course_up(platform):
    assert_refused(post_launch(signed_message(platform, "ada", LEARNER)), "not set up yet")
    assert not Course.objects.exists()


def test_an_email_address_never_finds_an_account(platform):
    local = make_user(username="teacher@example.edu", email="teacher@example.edu")
    assert get_user(launch(platform, "teacher", INSTRUCTOR).client) != local


def test_a_connection_code_keeps_an_instructors_account_and_course(platform, client):
    course, foreign = make_course(), make_course()
    client.force_login(course.instructor)
    code = client.post("/profile/connection-code/", follow=True).context["code"]
    page = proceed(post_launch(signed_message(platform, "teacher", INSTRUCTOR)))
    assert "mistyped" in proceed(page, question="code", code="wrong").text
    page = proceed(page, question="code", code=code)
    assert "valid choice" in proceed(page, question="course", course=foreign.pk).text
    response = proceed(page, question="course", course=course.pk)
    assert get_user(response.client) == course.instructor
    assert response.url == course.get_absolute_url()


def test_a_new_student_is_asked_about_an_account_only_if_classmates_came_another_way(platform):
    launch(platform, "teacher", INSTRUCTOR)
    assert proceed(post_launch(signed_message(platform, "ada", LEARNER))).status_code == 302
    make_member(Course.objects.get())
    assert "I am new here" in proceed(post_launch(signed_message(platform, "bo", LEARNER))).text


def test_a_link_to_another_courses_assignment_opens_nothing_of_it(platform):
    custom = {"assignment": make_assignment().pk}
    response = launch(platform, "teacher", INSTRUCTOR, custom=custom)
    assert "belongs to another course" in response.client.get(response.url).text
    assert not GradeColumn.objects.exists()


def test_a_replayed_message_is_refused(platform):
    fields = signed_message(platform, "teacher", INSTRUCTOR)
    assert post_launch(fields).status_code == 200
    assert_refused(post_launch(fields), "already been used")


def test_a_message_is_refused_under_another_launchs_state(platform):
    first, second = (signed_message(platform, "teacher", INSTRUCTOR) for _ in range(2))
    assert_refused(post_launch(first | {"state": second["state"]}), "another sign-in")


def test_a_ticket_signs_in_one_browser(platform):
    page = post_launch(signed_message(platform, "teacher", INSTRUCTOR))
    assert proceed(page, question="new here").status_code == 302
    assert proceed(page).status_code == 302
    page.client = Client()
    assert_refused(proceed(page), "already been used")


def test_a_ticket_is_refused_from_another_sites_form(platform):
    page = post_launch(signed_message(platform, "teacher", INSTRUCTOR))
    assert_refused(proceed(page, origin=platform.url, question="new here"), "another site")


def test_a_ticket_expires(platform, monkeypatch):
    page = post_launch(signed_message(platform, "teacher", INSTRUCTOR))
    monkeypatch.setitem(launches.LIFETIMES, "ticket", timedelta(seconds=-1))
    assert_refused(proceed(page), "has expired")


@pytest.mark.parametrize(
    ("visit", "reason"),
    [
        ({"lifetime": -120}, "has expired"),
        ({"claims": {"aud": "other"}}, "meant for another site"),
        ({"claims": {"azp": "other"}}, "meant for another site"),
        ({"claims": {"iss": "other"}}, "another issuer"),
        ({"claims": {"sub": ""}}, "malformed"),
        ({"claims": {"name": "a\0b"}}, "malformed"),
        ({"claims": {f"{LTI}version": "1.1"}}, "malformed"),
        ({"claims": {f"{LTI}context": []}}, "malformed"),
        ({"claims": {f"{LTI}resource_link": None}}, "malformed"),
        ({"claims": {f"{LTI}deployment_id": "other"}}, "deployment ID other"),
        ({"claims": {f"{LTI}roles": [f"{MEMBERSHIP}#Mentor"]}}, "Only this course"),
        ({"claims": {f"{LTI}roles": [*LEARNER, TEST_USER]}}, "Student View"),
        ({"claims": {f"{LTI}roles": ASSISTANT}, "choosing": True}, "Only an instructor"),
        ({"claims": {f"{GRADES}claim/endpoint": {"lineitem": UNREGISTERED}}}, "not registered"),
    ],
)
def test_a_faulty_launch_is_refused_with_its_fault(platform, visit, reason):
    assert_refused(post_launch(signed_message(platform, "teacher", INSTRUCTOR, **visit)), reason)


@pytest.mark.parametrize("algorithm", ["RS256", "HS256", "none"])
def test_a_wrongly_signed_launch_is_refused(platform, algorithm):
    fields = signed_message(platform, "teacher", INSTRUCTOR)
    claims = jwt.decode(fields["id_token"], options={"verify_signature": False})
    key = {"RS256": key_pair("second")[0], "HS256": "k" * 32, "none": None}[algorithm]
    token = jwt.encode(claims, key, algorithm, {"kid": platform.registration.get_kid()})
    assert_refused(post_launch(fields | {"id_token": token}), "wrongly signed")


def test_any_text_in_place_of_the_message_or_state_is_refused(platform):
    fields = signed_message(platform, "teacher", INSTRUCTOR)

    @given(st.sampled_from(["id_token", "state"]), st.text() | st.text("e30.W1-_"))
    def check(name, text):
        assert_refused(post_launch(fields | {name: text}), "could not be opened")

    check()


def test_a_platform_may_change_its_key(platform):
    launch(platform, "teacher", INSTRUCTOR)
    platform.use_key("second")
    assert launch(platform, "teacher", INSTRUCTOR).status_code == 302


def test_a_launch_says_so_when_the_platforms_keys_cannot_be_fetched(platform):
    platform.stop()
    assert_refused(post_launch(signed_message(platform, "ada", INSTRUCTOR)), "could not be reached")


def test_a_switched_off_account_cannot_launch(platform):
    launch(platform, "teacher", INSTRUCTOR)
    User.objects.update(is_active=False)
    assert_refused(launch(platform, "teacher", INSTRUCTOR), "switched off")


def test_only_registered_platforms_may_frame_a_launch_and_nobody_the_site(platform, client):
    page = post_launch(signed_message(platform, "teacher", INSTRUCTOR))
    assert f"frame-ancestors {platform.url}" in page["Content-Security-Policy"].split("; ")
    assert "X-Frame-Options" not in page
    assert "frame-ancestors 'none'" in client.get("/profile/")["Content-Security-Policy"]


def test_deep_linking_returns_the_chosen_assignment_of_this_course_only(platform):
    page = launch(platform, "teacher", INSTRUCTOR, choosing=True)
    assignment, foreign = make_assignment(Course.objects.get()), make_assignment()
    assert "valid choice" in proceed(page, question="existing", assignment=foreign.pk).text
    token = field(proceed(page, question="existing", assignment=assignment.pk), "JWT")
    [item] = platform.configuration.validate_deeplinking_resp({"JWT": token})
    assert item["custom"] == {"assignment": str(assignment.pk)}
    assert item["lineItem"]["scoreMaximum"] == 6
    claims = platform.configuration.tool_validate_and_decode(token)
    assert (claims["aud"], claims[f"{DEEP_LINKING}data"]) == (platform.url, "opaque")


def test_deep_linking_keeps_what_was_typed_beside_a_bad_scale(platform):
    page = launch(platform, "teacher", INSTRUCTOR, choosing=True)
    page = proceed(page, question="new", title="Tides", scale="ten")
    assert "is not a scale" in page.text
    assert field(page, "title") == "Tides"
    assert not Assignment.objects.exists()


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({}, "already here"),
        ({"token_url": "http://school.example/token"}, "must start with https://"),
        ({"origins": "https://school.example; script-src *"}, "not a web address"),
        ({"deployment_ids": " , "}, "required"),
    ],
)
def test_a_bad_registration_is_refused(platform, client, change, reason):
    assert reason in client.post("/administration/platforms/new/", platform.details | change).text
    assert Platform.objects.count() == 1


def test_only_a_course_that_they_teach_and_that_is_open_and_unlinked_can_be_linked(platform):
    user = get_user(launch(platform, "teacher", INSTRUCTOR).client)
    taught = make_course()
    taught.memberships.create(user=user, role="instructor")
    make_course(archived=True).memberships.create(user=user, role="instructor")
    for role in ("assistant", "student"):
        make_course().memberships.create(user=user, role=role)
    page = launch(platform, "teacher", INSTRUCTOR, context="2")
    offered = html.fromstring(page.content).xpath("//*[@name='course']//@value")
    assert list(filter(str.isdecimal, offered)) == [str(taught.pk)]
