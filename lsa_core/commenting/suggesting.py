"""The comments that a teacher would put on a text, from those that they put on others.

Nothing is fitted beforehand or kept, so a use or a dismissal counts at once, and so does its end.
"""

from collections.abc import Iterator, Sequence

from lsa_core.commenting import by_content, by_cue, by_role
from lsa_core.commenting.history import CommentSuggestion, Marked, habits, how_many_teach, overlaps
from lsa_core.commenting.texts import CommentScope
from lsa_core.threads import one_thread

MOST_SUGGESTIONS = 20


@one_thread()
def suggest(target: Marked, latest_first: Sequence[Marked]) -> list[CommentSuggestion]:
    """In the text's order, and none where the comment has been used or dismissed already.

    Each of `latest_first` must have been read through: a place with no comment is an example too.
    """
    marked = latest_first[: how_many_teach([len(each.text.tokens) for each in latest_first])]
    if not target.text.sentences:
        return []
    chosen: list[CommentSuggestion] = []
    for comment, span in _proposed(target, marked):
        again = overlaps(span, [each.span for each in chosen if each.comment == comment])
        if not again and target.label(comment, span) == 0:
            chosen.append(CommentSuggestion(comment, span))
        if len(chosen) == MOST_SUGGESTIONS:
            break
    return sorted(chosen, key=lambda each: (each.span, each.comment))


def _proposed(target: Marked, marked: Sequence[Marked]) -> Iterator[CommentSuggestion]:
    text, learned = target.text, habits(marked)
    # The same words may be a wrong answer to one question and the right one to another.
    answers = [each for each in marked if each.same_prompt]
    on_answers = learned if len(answers) == len(marked) else habits(answers)
    if whole := [habit for habit in on_answers if habit.extent == CommentScope.WHOLE]:
        yield from by_content.suggest(text, answers, whole, CommentScope.WHOLE)
    for extent in (CommentScope.PARAGRAPH, CommentScope.SENTENCE):
        if some := [habit for habit in learned if habit.extent == extent]:
            # An essay has one place for such a comment, so it is offered no second one.
            settled = {*target.used, *target.dismissed}
            unsettled = [habit for habit in some if habit.comment not in settled]
            yield from by_role.suggest(text, marked, unsettled, extent)
            yield from by_content.suggest(text, marked, some, extent)
    for habit in learned:
        if habit.extent in (CommentScope.WORDS, CommentScope.SENTENCE):
            yield from by_cue.suggest(text, marked, habit)
