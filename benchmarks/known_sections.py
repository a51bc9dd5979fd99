"""Texts built from known sections of a reading, in sentences that are not in that reading."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from benchmarks import data
from lsa_core.applications.feedback import Syllabus
from lsa_core.text.sentences import sentence_spans

TEXTS_A_CHAPTER = 40
SECTIONS_A_TEXT, SENTENCES_A_SECTION = 2, 4
# A short reading's section is about as long as one in a school handout.
SHORT_PARAGRAPHS = 2


@dataclass(frozen=True)
class Trial:
    syllabus: Syllabus
    text: str
    sections: set[str]


def trials(chapters: Sequence[int], *, short: bool) -> Iterator[Trial]:
    """The reading is a chapter of Psychology 2e, or only the start of each of its sections.

    Texts are made of the book's summaries, definitions and model answers, which say the sections'
    points in other words. Each also has sentences from another chapter, which should tick nothing.
    """
    paragraphs = data.rows("openstax_psychology/paragraphs.csv")
    titles = {row["section"]: row["section_title"] for row in paragraphs}
    body, retold = defaultdict(list), defaultdict(list)
    for row in paragraphs:
        if row["kind"] == "summary":
            retold[row["section"]] += sentences(row["text"])
        elif not row["section"].endswith(".0"):
            body[row["section"]].append(row["text"])
    for row in data.rows("openstax_psychology/glossary.csv"):
        retold[row["section"]].append(f"{row['term'].capitalize()}: {row['definition']}.")
    for row in data.rows("openstax_psychology/open_questions.csv"):
        retold[row["section"]] += sentences(row["model_answer"])
    for chapter in chapters:
        random = Random(chapter)
        own = [section for section in body if section.startswith(f"{chapter}.")]
        elsewhere = [line for section in body if section not in own for line in retold[section]]
        reading = "\n\n".join(
            part
            for section in own
            for part in (
                f"# {titles[section]}",
                *body[section][: SHORT_PARAGRAPHS if short else None],
            )
        )
        syllabus = Syllabus.build([("Reading", reading)])
        for _ in range(TEXTS_A_CHAPTER):
            chosen = random.sample(own, SECTIONS_A_TEXT)
            lines = [
                line
                for section in chosen
                for line in random.choices(retold[section], k=SENTENCES_A_SECTION)
            ]
            text = " ".join([*lines, *random.sample(elsewhere, 2)])
            yield Trial(syllabus, text, {titles[section] for section in chosen})


def ticks(chapters: Sequence[int], *, short: bool) -> tuple[float, float]:
    """The share of ticks that are right, and the share of the sections used that are ticked."""
    right = given = due = 0
    for trial in trials(chapters, short=short):
        coverage, _ = trial.syllabus.review(trial.text)
        ticked = {section.title for section in coverage if section.covered}
        right += len(ticked & trial.sections)
        given += len(ticked)
        due += len(trial.sections)
    return right / given, right / due


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]
