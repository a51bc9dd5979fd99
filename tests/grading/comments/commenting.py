from grading.services.marks import releases, results, student_marks
from grading.services.marks.comments import writing
from tests.grading.factories import give_grade, instructor_of


def comment(essay, words, text="", by=None, **more):
    start = essay.text.index(words)
    entry = writing.CommentEntry(start, start + len(words), text, **more)
    return writing.put(essay, entry, by=by or instructor_of(essay.assignment))


def release(essay):
    essay.refresh_from_db()
    if not essay.grade:
        give_grade(essay, 4)
    releases.release_one(essay, by=instructor_of(essay.assignment))
    essay.refresh_from_db()


def seen_by(student, essay):
    found = results.result_of(student_marks.as_seen_by(essay, student)).comments
    return [(essay.text[each.start : each.end], each.text) for each in found]
