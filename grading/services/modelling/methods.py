"""Which method an assignment is scored by. The neural one gives way to the full one if it must."""

from django.conf import settings

from grading.models import Assignment, Download, ModelVersion
from grading.services.modelling import encoders
from lsa_core.text.language import LANGUAGES

NEURAL, FULL = Assignment.Method.NEURAL.value, Assignment.Method.FULL.value


def in_effect(assignment: Assignment) -> str:
    """The method that a model trained now would have."""
    if assignment.method == NEURAL and why_not_neural(assignment):
        return FULL
    return str(assignment.method)


def language_of(assignment: Assignment) -> str:
    return assignment.language or assignment.detected_language or "en"


def language_for_engine(assignment: Assignment, method: str) -> str | None:
    """None has the engine detect it. The neural method is told, as it was chosen by language."""
    return language_of(assignment) if method == NEURAL else assignment.language or None


def needs_readings(version: ModelVersion | None) -> bool:
    return version is not None and version.settings["method"] == NEURAL


def could_move_up(assignment: Assignment) -> bool:
    return assignment.method == FULL and not why_not_neural(assignment)


def note(assignment: Assignment) -> str:
    """For staff, if the assignment is not scored by the method that its settings name."""
    if assignment.method != NEURAL or not (reason := why_not_neural(assignment)):
        return ""
    if needs_readings(assignment.model) and not encoders.is_ready():
        return f"The model in use is neural, so it cannot suggest new grades: {reason}"
    return f"This assignment uses the full method in place of the neural one: {reason}"


def why_not_neural(assignment: Assignment) -> str:
    if (language := language_of(assignment)) != "en":
        return f"the language model reads only English, and this is {LANGUAGES[language]}."
    if not assignment.mechanics:
        return "spelling and mechanics do not count, and errors are what the neural method adds."
    if not settings.NEURAL:
        return "the language model is turned off on this site."
    download = encoders.best_download()
    if download and download.state == Download.State.DONE:
        return ""
    failed = download and download.state == Download.State.FAILED
    state = "could not be downloaded" if failed else "is still being downloaded"
    return f"the language model {state}. The neural method takes over when it arrives."
