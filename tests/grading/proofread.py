"""Essays with known corrections, so that tests of the pages do not rest on the tagger's choices."""

from grading.models import Essay, Proofreading
from tests.grading import factories

TEXT = "😀 My freind say that summer is hot becuase we are close. Their is more to it then that."
ERRORS = [
    ("freind", "spelling", "friend"),
    ("say", "agreement", "says"),
    ("becuase", "spelling", "because"),
    ("Their", "confused_word", "There"),
    ("then", "confused_word", "than"),
]


def check(essay, errors=ERRORS, extent="complete", message="This is why."):
    """Store those of these errors that are in the essay, as a worker would."""
    found = [
        [start, start + len(words), kind, message, fixes]
        for words, kind, *fixes in errors
        if (start := essay.text.find(words)) >= 0
    ]
    fields = {"assignment": essay.assignment, "extent": extent, "found": sorted(found)}
    Proofreading.objects.update_or_create(essay=essay, defaults=fields)
    return Essay.objects.get(pk=essay.pk)


def checked_essay(assignment, text=TEXT, user=None, **found):
    user = user or factories.make_member(assignment.course)
    return check(factories.make_essay(assignment, text, user), **found)
