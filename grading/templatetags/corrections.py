"""Automatic corrections as pages show them."""

from collections.abc import Iterable
from dataclasses import dataclass

from django import template

from grading.highlighting import Stretch
from grading.services.marks.corrections import dismissals, for_staff, for_students
from lsa_core.proofreading.correction import Correction, Kind

register = template.Library()

# Each family has a line of its own, as eleven kinds would be too many to tell apart.
FAMILIES = {
    "spelling": (Kind.SPELLING, Kind.CONFUSED_WORD),
    "punctuation": (Kind.CAPITALS, Kind.PUNCTUATION),
    "grammar": (Kind.AGREEMENT, Kind.WORD_FORM, Kind.ARTICLE, Kind.PREPOSITION, Kind.WORDING),
    "sentences": (Kind.FRAGMENT, Kind.RUN_ON),
}
_FAMILY_OF = {kind: family for family, kinds in FAMILIES.items() for kind in kinds}

register.filter("dismissed_everywhere", dismissals.for_all_essays)
register.filter("proofread", for_students.of)
register.simple_tag(for_staff.unchecked)


@dataclass(frozen=True)
class Note:
    correction: Correction
    marked: str
    before: str
    after: str
    number: int
    # For staff.
    entry: for_staff.ShownCorrection | None

    @property
    def id(self) -> str:
        return f"correction-{self.number}"

    @property
    def words(self) -> str:
        return self.before + self.marked + self.after

    @property
    def fixes(self) -> list[tuple[str, str]]:
        """Each suggestion, and what `words` become with it."""
        return [(fix, self.before + fix + self.after) for fix in self.correction.suggestions]

    @property
    def in_words(self) -> str:
        fixes = " or ".join(f"“{mended}”" for _, mended in self.fixes if mended)
        reason = f"{self.correction.kind.label}: {self.correction.message}"
        return f"{reason} Try {fixes}." if fixes else reason


@register.filter
def line(kind: Kind) -> str:
    """The CSS classes that underline this kind."""
    return f"correction {_FAMILY_OF[kind]}"


@register.simple_tag
def notes_on(
    text: str, listed: Iterable[Correction | for_staff.ShownCorrection] | None
) -> list[Note]:
    notes = []
    for number, each in enumerate(listed or (), 1):
        found, entry = (each, None) if isinstance(each, Correction) else (each.correction, each)
        marked = text[found.start : found.end]
        before, after = found.touching(text)
        notes.append(Note(found, marked, before, after, number, entry))
    return notes


@register.filter
def of_kind(notes: list[Note], kind: Kind) -> list[Note]:
    return [note for note in notes if note.correction.kind == kind]


@register.filter
def families(notes: list[Note]) -> list[str]:
    present = {_FAMILY_OF[note.correction.kind] for note in notes}
    return [family for family in FAMILIES if family in present]


@register.simple_tag
def with_notes(
    stretches: Iterable[Stretch], notes: list[Note], on_paper: bool = False
) -> list[Stretch]:
    return [
        *stretches,
        *(
            {
                "start": note.correction.start,
                "end": note.correction.end,
                "kind": line(note.correction.kind),
                "message": note.in_words,
                "note": None if on_paper else note.id,
                "number": note.number,
            }
            for note in notes
        ),
    ]
