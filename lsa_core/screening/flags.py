"""What screening has to say about an essay."""

from dataclasses import dataclass
from enum import StrEnum


class Reason(StrEnum):
    """Why a stretch did not count, or why an essay is held. The values are stored: keep them."""

    REPEATED = "repeated"
    FROM_PROMPT = "from_prompt"
    FROM_SOURCE = "from_source"
    QUOTATION = "quotation"
    NAME_BLOCK = "name_block"
    TITLE = "title"
    REFERENCES = "references"
    LINK = "link"
    PLEDGE = "pledge"
    DIRECTIONS = "directions"
    PAGE_OR_COUNT = "page_or_count"
    PAST_LIMIT = "past_limit"
    OFF_TOPIC = "off_topic"
    DISORDERED = "disordered"
    NOT_WORDS = "not_words"
    KEY_TERMS = "key_terms"
    UNSURE = "unsure"
    BLANK = "blank"
    LITTLE_COUNTS = "little_counts"
    OTHER_LANGUAGE = "other_language"
    NEAR_COPY = "near_copy"
    UNUSUAL = "unusual"
    RARE_WORDS = "rare_words"
    LOWERED = "lowered"


@dataclass(frozen=True)
class Flag:
    """A stretch that did not count or, with no offsets, a remark on the whole essay.

    `text[start:end]` is the stretch in the text as it was given. A flag that `holds` means that a
    person should look, never that anyone cheated.
    """

    reason: Reason
    message: str
    start: int | None = None
    end: int | None = None
    holds: bool = False


MESSAGES = {
    Reason.REPEATED: "This repeats an earlier part of the essay, so it counted only once.",
    Reason.FROM_PROMPT: "These are the prompt's words, so they did not count as the writer's own.",
    Reason.FROM_SOURCE: "These are a reading's words, so they did not count as the writer's own.",
    Reason.QUOTATION: "This is a quotation, so it did not count as the writer's own words.",
    Reason.NAME_BLOCK: "The heading with name, class and date is not scored.",
    Reason.TITLE: "The title is not scored.",
    Reason.REFERENCES: "References and citation notes are not scored.",
    Reason.LINK: "A web address is not scored.",
    Reason.PLEDGE: "The pledge is not scored.",
    Reason.DIRECTIONS: "These are the assignment's directions, so they are not scored.",
    Reason.PAGE_OR_COUNT: "A page number or word count is not scored.",
    Reason.PAST_LIMIT: "This is past the word limit, so it did not count.",
    Reason.OFF_TOPIC: "This seems to be about something else, so it did not count.",
    Reason.DISORDERED: "These words do not seem to form sentences, so they did not count.",
    Reason.NOT_WORDS: "These do not seem to be words, so they did not count.",
    Reason.KEY_TERMS: "This lists terms, and says nothing about them, so it did not count.",
    Reason.UNSURE: "This part is unlike the other essays. It counted, but needs a look.",
    Reason.BLANK: "There are no words to score.",
    Reason.LITTLE_COUNTS: "Much of this essay did not count.",
    Reason.OTHER_LANGUAGE: "This does not seem to be written in the assignment's language.",
    Reason.NEAR_COPY: "Much of the wording is the same as in another essay.",
    Reason.UNUSUAL: "This is too unlike the graded essays for the model to judge.",
    Reason.RARE_WORDS: "This has far more rare words than the others. Check that they make sense.",
    Reason.LOWERED: "The score would be clearly higher if the marked parts counted.",
}


def flag(
    reason: Reason, start: int | None = None, end: int | None = None, *, holds: bool = False
) -> Flag:
    """A flag with its reason's usual message."""
    return Flag(reason, MESSAGES[reason], start, end, holds)
