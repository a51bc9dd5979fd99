"""The part of each essay that is scored, with screening or without."""

from collections.abc import Container, Hashable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lsa_core.arrays import Indices, Mask
from lsa_core.features.answer_key import AnswerKey
from lsa_core.features.language_model import Spans
from lsa_core.scoring import term_lists
from lsa_core.scoring.inputs import ClassTexts
from lsa_core.screening.copy_index import CopyIndex
from lsa_core.screening.flags import Reason
from lsa_core.screening.screen import Screen
from lsa_core.screening.screened import Body, Screened
from lsa_core.screening.suspect_text import REASONS
from lsa_core.text.cleaning import clean
from lsa_core.text.length import count_words

# In words. A longer stretch of the prompt or a reading is pasted, and no quotation.
LONGEST_QUOTATION = 45
# Why text that may have been honest is dropped.
_DOUBTFUL = set(REASONS) - {Reason.REPEATED}

Authors = Sequence[Hashable | None] | None


@dataclass(frozen=True)
class CountedText:
    """Each essay's own words that count, and how many more it has in short quotations."""

    texts: Sequence[str]
    quoted: Indices
    # Whether enough of the essay counts for its grade to be a grade of that text.
    whole: Mask
    # Each essay as it was given, and the stretches of that which do not count.
    originals: Sequence[str]
    left_out: Sequence[Spans]


@dataclass(frozen=True)
class Preprocessor:
    screen: Screen | None
    word_limit: int
    # Style is read from cleaned text. For words alone, cleaning would only double the time.
    cleans: bool
    key: AnswerKey | None = None

    @classmethod
    def fit(cls, given: ClassTexts, word_limit: int, *, screens: bool, cleans: bool) -> Self:
        if not screens:
            return cls(None, word_limit, cleans, given.key)
        screen = Screen.fit(
            given.arguments[: len(given.graded)],
            prompt=given.prompt,
            domain_texts=given.domain_texts,
            ungraded=given.arguments[len(given.graded) :],
            authors=given.authors[: len(given.graded)],
            language=given.language,
            word_limit=word_limit,
            key=given.key.wordings if given.key else (),
        )
        return cls(screen, word_limit, cleans, given.key)

    def copy_groups(self, given: ClassTexts) -> Indices:
        """A label for each graded essay, which its near copies share."""
        if self.screen:
            return self.screen.copy_groups()
        common = [given.prompt, *given.domain_texts, *(self.key.wordings if self.key else ())]
        return CopyIndex.of_texts(given.graded, common).groups()

    def screened(
        self, texts: Sequence[str], authors: Authors = None, *, find_copies: bool = False
    ) -> list[Screened]:
        if not self.key:
            return self._screened(texts, authors, find_copies)
        lists = [term_lists.lists_in(text, self.key) for text in texts]
        rest = self._screened(list(map(term_lists.without, texts, lists)), authors, find_copies)
        return list(map(term_lists.flagged, rest, lists))

    def _screened(
        self, texts: Sequence[str], authors: Authors, find_copies: bool
    ) -> list[Screened]:
        if self.screen:
            return self.screen.check(texts, authors, graded=not find_copies)
        if self.word_limit:
            return [Body(text, self.word_limit).screened([]) for text in texts]
        return [Screened(text, text, ()) for text in (map(clean, texts) if self.cleans else texts)]

    def counted(self, texts: Sequence[str]) -> CountedText:
        return counted(texts, self.screened(texts))

    def counted_in_class(self, given: ClassTexts) -> CountedText:
        if self.screen and not self.key:
            return counted(given.essays, self.screen.check(given.arguments, graded=True))
        return self.counted(given.essays)


def counted(
    texts: Sequence[str], screened: Sequence[Screened], *, with_doubtful: bool = False
) -> CountedText:
    quoted, whole = np.zeros(len(texts), int), np.ones(len(texts), bool)
    for row, each in enumerate(screened):
        for flag in each.flags:
            if flag.reason in (Reason.FROM_SOURCE, Reason.FROM_PROMPT):
                words = count_words(clean(texts[row][flag.start : flag.end]))
                quoted[row] += words * (words <= LONGEST_QUOTATION)
            elif flag.reason in (Reason.LITTLE_COUNTS, Reason.OTHER_LANGUAGE):
                whole[row] = False
    counting = {Reason.UNSURE, *(_DOUBTFUL if with_doubtful else ())}
    return CountedText(
        [each.with_doubtful if with_doubtful else each.counted for each in screened],
        quoted,
        whole,
        originals=texts,
        left_out=[_spans(each, but_for=counting) for each in screened],
    )


def _spans(screened: Screened, but_for: Container[Reason]) -> Spans:
    return [
        (flag.start, flag.end)
        for flag in screened.flags
        if flag.start is not None and flag.end is not None and flag.reason not in but_for
    ]
