"""Telling students of one name apart, wherever their names are shown."""

from collections import Counter

from django.db.models import Count, Q
from django.db.models.functions import Lower

from grading.models import Student


def tell_apart(course_id: int) -> None:
    """Call this after adding, renaming or removing students."""
    students = Student.objects.filter(course=course_id).annotate(key=Lower("name")).order_by()
    shared = students.exclude(name="").values("key").annotate(n=Count("pk")).filter(n__gt=1)
    affected = students.filter(Q(key__in=shared.values("key")) | ~Q(distinction=""))
    rows = [(student, student.key) for student in affected.select_related("user").order_by("pk")]
    bearers, numbers = Counter(key for _, key in rows), Counter[str]()
    details = Counter((key, _detail(student)) for student, key in rows)
    changed = []
    for student, key in rows:
        numbers[key] += 1
        detail = _detail(student)
        if not detail or details[key, detail] > 1:
            detail = f"no. {numbers[key]}"
        distinction = detail if key and bearers[key] > 1 else ""
        if student.distinction != distinction:
            student.distinction = distinction
            changed.append(student)
    Student.objects.bulk_update(changed, ["distinction"], batch_size=500)


def _detail(student: Student) -> str:
    return student.external_id or student.email or (student.user.username if student.user else "")
