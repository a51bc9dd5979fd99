import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsa_core.commenting.history import MOST_TEXTS, MOST_WORDS, Marked, how_many_teach
from lsa_core.commenting.suggesting import suggest
from lsa_core.commenting.texts import CommentScope, Text
from lsa_core.proofreading.correction import Correction, Kind
from lsa_core.proofreading.reading import read

TOPICS = ("homework", "uniforms", "museums", "bicycles", "libraries", "gardens")


def essay(topic):
    return (
        f"People argue about {topic}. Towns spend money on them. I believe {topic} matter.\n\n"
        f"First, {topic} are very cheap. Children like them. Parents do as well.\n\n"
        "That is the whole case. Nobody has answered it."
    )


def marked(text, used=(), dismissed=(), errors=None, **more):
    def spans(phrases):
        return [found.span() for phrase in phrases for found in re.finditer(phrase, text)]

    corrections = [
        Correction(*span, kind, "")
        for word, kind in (errors or {}).items()
        for span in spans([word])
    ]
    given = [{"c": spans(phrases)} if phrases else {} for phrases in (used, dismissed)]
    return Marked(Text(text, corrections=corrections), *given, **more)


def offered(text, history, **more):
    return [text[slice(*each.span)] for each in suggest(marked(text, **more), history)]


THESES = [marked(essay(topic), [r"I believe \w+ matter\."]) for topic in TOPICS[:3]]
WRONG = "The sun is closer to us in summer."
ANSWERS = [marked(text, [".+"]) for text in (WRONG, WRONG.lower(), "The sun is closer in summer.")]


def test_a_comment_on_three_theses_is_suggested_on_the_next_but_two_are_too_few():
    assert offered(essay("parks"), THESES) == ["I believe parks matter."]
    assert offered(essay("parks"), THESES[:2]) == []


def test_an_essay_that_has_or_has_refused_its_thesis_comment_is_offered_no_second_best():
    assert offered(essay("parks"), THESES, dismissed=["I believe parks"]) == []
    assert offered(essay("parks"), THESES, used=["I believe parks"]) == []


def test_a_comment_that_is_put_anywhere_is_suggested_nowhere():
    places = ["People argue[^.]+", "Children like them", "Nobody has answered it"]
    history = [marked(essay(topic), [place]) for topic, place in zip(TOPICS, places, strict=False)]
    assert offered(essay("parks"), history) == []


def test_essays_marked_before_a_comment_was_thought_of_do_not_count_against_it():
    plain = [marked(essay(topic)) for topic in TOPICS]
    assert offered(essay("parks"), THESES + plain) == ["I believe parks matter."]
    assert offered(essay("parks"), plain + THESES) == []


def test_a_comment_on_a_word_is_suggested_on_that_word_until_it_is_dismissed():
    history = [marked(essay(topic), ["very"]) for topic in TOPICS[:3]]
    text = "Everyone 🌍 is VERY glad about it today."
    assert offered(text, history) == ["VERY"]
    assert offered(text, [marked(essay("parks"), dismissed=["very"]), *history]) == []


def test_a_comment_on_a_kind_of_error_is_suggested_on_other_words_with_that_kind_alone():
    errors = dict.fromkeys(("teh", "wich", "freind", "becuase"), Kind.SPELLING)
    errors["goes"] = Kind.AGREEMENT
    history = [
        marked(f"We saw {word} one. It was late.", [word], errors=errors)
        for word in ("teh", "wich", "freind")
    ]
    assert offered("They goes home becuase it rains.", history, errors=errors) == ["becuase"]


def test_a_comment_on_only_a_few_errors_of_a_kind_is_suggested_on_one_until_it_is_dismissed():
    errors = dict.fromkeys(("goes", "sits", "eats", "runs", "naps"), Kind.AGREEMENT)
    text = f"{essay('parks')} They goes. They sits. They eats."
    history = [marked(text, [word], errors=errors) for word in ("goes", "sits", "eats")]
    history.insert(0, marked(text, errors=errors))
    new = "We all runs home today, and naps."
    assert offered(new, history, errors=errors) == ["runs"]
    refused = marked(text, dismissed=["goes"], errors=errors)
    assert offered(new, [refused, *history], errors=errors) == []


def test_a_comment_on_sentences_is_not_taken_to_be_about_errors_that_every_sentence_has():
    errors = {r"(?<=\w)\w(?=\.)": Kind.SPELLING}
    places = [r"People argue[^.]+\.", r"Children like them\.", r"Nobody has answered it\."]
    history = [marked(essay("parks"), [place], errors=errors) for place in places]
    assert offered(essay("schools"), history, errors=errors) == []


def test_a_comment_on_a_wrong_answer_is_suggested_on_like_answers_to_the_same_question():
    history = [marked("The axis is tilted."), *ANSWERS]
    assert offered(WRONG, history) == [WRONG]
    assert offered("The axis is tilted, so light is steep.", history) == []
    elsewhere = [Marked(each.text, each.used, same_prompt=False) for each in history]
    assert offered(WRONG, elsewhere) == []


def test_texts_that_the_encoder_has_read_teach_beside_those_that_it_has_not(pretrained):
    texts = [essay(topic) for topic in (*TOPICS[:2], "parks")]
    *known, new = (Text(text, "en", each) for text, each in zip(texts, read(texts), strict=True))
    history = [Marked(text, each.used) for text, each in zip(known, THESES, strict=False)]
    assert new.passages(CommentScope.SENTENCE).vectors.any(axis=1).all()
    [found] = suggest(Marked(new), [*history, THESES[2]])
    assert texts[2][slice(*found.span)] == "I believe parks matter."


@pytest.mark.parametrize(
    ("words", "extent"),
    [
        ("very cheap", CommentScope.WORDS),
        ("Children like them", CommentScope.SENTENCE),
        ("First.+well", CommentScope.PARAGRAPH),
        ("(?s).+", CommentScope.WHOLE),
    ],
)
def test_a_selection_is_taken_for_what_it_nearly_covers(words, extent):
    text = essay("parks")
    assert Text(text).extent_of(re.search(words, text).span()) == extent


def test_only_the_latest_texts_teach():
    assert how_many_teach([1] * 10_000) == MOST_TEXTS
    assert how_many_teach([MOST_WORDS // 4] * 10) == 4


PIECES = st.sampled_from(["very ", "a ", "Cat. ", "\n\n", " ", "İ", "👩‍🔬", "\u200b", "好。", "?"])


@given(st.lists(st.lists(PIECES, max_size=12).map("".join), min_size=4, max_size=6), st.data())
def test_whatever_the_texts_a_suggestion_is_on_some_of_its_own_words(texts, data):
    history = []
    for text in texts:
        ends = data.draw(st.lists(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted))
        history.append(
            Marked(Text(text), {"c": [tuple(ends)]} if text[slice(*ends)].strip() else {})
        )
    for _, (start, end) in suggest(Marked(Text(texts[0])), history):
        assert 0 <= start < end <= len(texts[0])
        assert texts[0][start:end].strip()
