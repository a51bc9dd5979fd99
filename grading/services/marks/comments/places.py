"""Where a comment lies: stored in the essay's own text, shown in one that may lack its names."""

from grading.models import Essay
from grading.services.marks import anonymity
from lsa_core import InputError
from lsa_core.text.sentences import Span


class ShownText:
    """An essay's text as staff see it. A hidden name is covered whole or not at all."""

    def __init__(self, essay: Essay) -> None:
        # Each hidden stretch: where it lies in the essay's own text, and where in this one.
        self._hidden: list[tuple[Span, Span]] = []
        parts, position, gained = [], 0, 0
        for hidden in anonymity.hidden_names(essay):
            start, end, stand_in = hidden["start"], hidden["end"], hidden["shown"]
            self._hidden.append(((start, end), (start + gained, start + gained + len(stand_in))))
            parts += [essay.text[position:start], stand_in]
            position, gained = end, gained + len(stand_in) - (end - start)
        self.text = "".join([*parts, essay.text[position:]])

    def shown(self, start: int, end: int) -> Span:
        return _carried(start, end, self._hidden)

    def quote(self, start: int, end: int) -> str:
        """The words that staff may see of this stretch of the essay's own text."""
        return self.text[slice(*self.shown(start, end))]

    def own(self, start: int, end: int, quote: str = "") -> Span:
        """Names may have been hidden or shown since the page was drawn, which moves its words.
        So a `quote` prevails over the numbers."""
        if quote and self.text[start:end] != quote:
            after, before = self.text.find(quote, start), self.text.rfind(quote, 0, end - 1)
            if not (found := [at for at in (after, before) if at >= 0]):
                raise InputError("The essay does not have these words. Select them again.")
            start = min(found, key=lambda at: abs(at - start))
            end = start + len(quote)
        check(self.text, start, end)
        return _carried(start, end, [(shown, own) for own, shown in self._hidden])


def whole(essay: Essay) -> Span:
    """All of an essay, without the space around it."""
    return len(essay.text) - len(essay.text.lstrip()), len(essay.text.rstrip())


def check(text: str, start: int, end: int) -> None:
    if not (0 <= start < end <= len(text) and text[start:end].strip()):
        raise InputError(
            f"A comment must be on some words of the essay, which has {len(text):,} characters."
        )


def _carried(start: int, end: int, replaced: list[tuple[Span, Span]]) -> Span:
    new_start, new_end = start, end
    for (old_from, old_to), (new_from, new_to) in replaced:
        if start >= old_from:
            new_start = new_from if start < old_to else new_to + start - old_to
        if end > old_from:
            new_end = new_to + max(end - old_to, 0)
    return new_start, new_end
