"""Say whose ids the stored ones are, as far as the names of the uploaded files tell."""

import re
from collections import Counter
from typing import Any

from django.db import migrations


def source_of(essay: Any) -> str:
    """Empty for an id from a table, which stays the school's."""
    value, scope = essay.external_id, essay.assignment_id
    if f"anon_{value}_" in essay.file_name:
        return f"Canvas anonymous@{scope}"
    if "_attempt_" in essay.file_name:
        return "login"
    if essay.dated:
        return "Brightspace" if value.isdigit() else "login"
    if "_assignsubmission_" not in essay.file_name and re.search(
        rf"_{re.escape(value)}_(?:(?:text|link)\.html|\d{{3,}}_)", essay.file_name
    ):
        return "Canvas"
    # Only a blind download made Moodle's number the student's own id.
    is_own_id = essay.student.external_id == value and essay.student.name
    if (
        essay.file_name
        and value.isdigit()
        and not is_own_id
        and value not in essay.file_name.split(".")
    ):
        return f"Moodle@{scope}"
    return ""


def add_sources(apps: Any, schema_editor: Any) -> None:
    Essay, Student, Signature = (
        apps.get_model("grading", name) for name in ("Essay", "Student", "Signature")
    )
    imported = Essay.objects.filter(student__isnull=False).exclude(external_id="")
    signatures = []
    sources: dict[int, str] = {}
    for essay in imported.select_related("student").defer("text").order_by("pk").iterator():
        student, source = essay.student, source_of(essay)
        if source:
            ids = [[source, essay.external_id]]
            signatures.append(Signature(essay_id=essay.pk, student_id=student.pk, ids=ids))
        elif student.name and re.fullmatch(r"[1-9]\d?", essay.external_id):
            source = f"row@{essay.assignment_id}"
        if source and student.external_id == essay.external_id and student.position is None:
            sources.setdefault(student.pk, source)
    Signature.objects.bulk_create(signatures, batch_size=500)
    Student.objects.bulk_update(
        [Student(pk=pk, id_source=source) for pk, source in sources.items()], ["id_source"], 500
    )


def tell_namesakes_apart(apps: Any, schema_editor: Any) -> None:
    Student = apps.get_model("grading", "Student")
    students = list(Student.objects.exclude(name="").order_by("pk"))
    bearers = Counter((one.course_id, one.name.lower()) for one in students)
    numbers: Counter[object] = Counter()
    namesakes = [one for one in students if bearers[one.course_id, one.name.lower()] > 1]
    for student in namesakes:
        key = student.course_id, student.name.lower()
        numbers[key] += 1
        student.distinction = student.external_id or student.email or f"no. {numbers[key]}"
    Student.objects.bulk_update(namesakes, ["distinction"], 500)


class Migration(migrations.Migration):
    dependencies = [("grading", "0008_student_ids_and_signatures")]
    operations = [
        migrations.RunPython(add_sources, migrations.RunPython.noop),
        migrations.RunPython(tell_namesakes_apart, migrations.RunPython.noop),
    ]
