"""What suggesting comments costs the web server, as the class and the bank grow."""

import os
import random
import tempfile
import time
from statistics import median

import django

from benchmarks import comment_sets, markdown, targets
from benchmarks.readings import readings_of
from lsa_core.version import READER_VERSION
from tests.harness.installation import Installation

TITLE = "The cost of suggesting comments"
SIZES = ((150, 50), (1500, 500))
COMMENTS_ON_AN_ESSAY = 6
ASKED = 7


def measure() -> str:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    with tempfile.TemporaryDirectory() as folder, Installation(folder) as site:
        rows = [(*size, *site.call(milliseconds, *size)) for size in SIZES]
    growth = targets.at_most(rows[1][-1] / rows[0][-1], 12, ".1f")
    header = ["Marked essays", "Saved comments", "First essay, ms", "Each later one, ms"]
    return (
        "CPU time of the request that the marking page makes once an essay is on screen. The "
        f"essays are Stab and Gurevych's, each with {COMMENTS_ON_AN_ESSAY} comments at random, "
        "on words and on sentences. The first request to a web process prepares the marked essays."
        f"\n\n{markdown.table(header, rows)}\n\nTen times the data multiplies the time by {growth}."
    )


def milliseconds(essay_count: int, bank_size: int) -> tuple[int, int]:
    from grading.models import Comment, Essay, Proofreading, Reading, SavedComment
    from grading.services.marks.comments import suggested
    from tests.grading import factories

    texts = [each.text for each in comment_sets.persuasive("tune")]
    readings, draw = readings_of(texts, correct=True), random.Random(0)
    assignment = factories.make_assignment(language="en")
    teacher = factories.instructor_of(assignment)
    bank = SavedComment.objects.bulk_create(
        SavedComment(course=assignment.course, text=f"Comment {n}") for n in range(bank_size)
    )
    essays = Essay.objects.bulk_create(
        Essay(assignment=assignment, text=text, word_count=len(text.split()))
        for text in draw.choices(texts, k=essay_count + ASKED)
    )
    spent = []
    for number, essay in enumerate(essays):
        reading = readings[essay.text]
        Reading.objects.create(essay=essay, reader_version=READER_VERSION, data=reading.to_bytes())
        found = [[c.start, c.end, c.kind, c.message, []] for c in reading.corrections]
        Proofreading.objects.create(essay=essay, assignment=assignment, found=found)
        if number >= essay_count:
            start = time.process_time()
            suggested.of(essay, teacher)
            spent.append(1000 * (time.process_time() - start))
        comments = []
        for saved in draw.sample(bank, COMMENTS_ON_AN_ESSAY):
            start, end = draw.choice(reading.tokens if saved.pk % 2 else reading.sentences)
            said = {"key": saved.pk, "text": saved.text, "saved": saved, "by": teacher}
            comments.append(Comment(essay=essay, start=start, end=end, **said))
        Comment.objects.bulk_create(comments)
    return round(spent[0]), round(median(spent[1:]))
