import json
from dataclasses import asdict
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsa_core.applications.coherence import coherence
from lsa_core.applications.feedback import Guide
from lsa_core.applications.outline import MOST_TOPICS, topics
from lsa_core.text.passages import passages
from tests.grading.factories import sample_rows, sample_text

READING = sample_text("reading.md")
ESSAYS = [row["text"] for row in sample_rows()]
SUBMISSIONS = {row["id"]: row["text"] for row in sample_rows("submissions.csv")}
SOUND, OFF_TOPIC = SUBMISSIONS["S02"], SUBMISSIONS["S16"]
STRAY = "Penguins huddle together in colonies to protect their eggs from hungry gulls."


@pytest.fixture(scope="module")
def guide():
    return Guide.build([("The seasons", READING)], ESSAYS)


def covered(guide, essay):
    return [section.title for section in guide.feedback(essay).coverage if section.covered]


def test_an_essay_covers_the_sections_that_it_speaks_of(guide):
    essay = "Low rays get spread thinly across more ground, like a torch beam tipped on a table."
    assert covered(guide, essay) == ["The angle of sunlight"]
    assert covered(guide, READING) == guide.sections


def test_chance_words_cover_nothing(guide):
    assert covered(guide, OFF_TOPIC) == []
    assert covered(guide, "That was a long month.") == []


def test_everyday_words_of_the_subject_cover_nothing(guide):
    assert covered(guide, "summer is hot and winter is cold because the weather changes") == []
    assert covered(guide, "The Earth is most close in January, and July is the hottest.") == []


def test_a_tick_has_the_sentence_that_earned_it(guide):
    lag = "Water warms more slowly than land, so places by the ocean have a longer lag."
    for essay in (*ESSAYS, f"I like snow. {lag} That is all."):
        coverage = guide.feedback(essay).coverage
        assert all(bool(each.sentence) == each.covered for each in coverage)
        assert all(each.sentence in " ".join(essay.split()) for each in coverage)
    assert [(each.title, each.sentence) for each in coverage if each.covered] == [
        ("Why the heat comes late", lag)
    ]


def test_a_reference_covers_nothing(guide):
    title = "Solstices and Equinoxes"
    assert covered(guide, f"I read about {title}.") == ["Solstices and equinoxes"]
    assert covered(guide, f"I like snow.\n\nSample, A. {title}. Alder Press, 2019.") == []


def test_coverage_needs_no_punctuation_and_no_classmates(guide):
    assert covered(guide, READING.replace(".", "").replace("\n", " ").lower()) == guide.sections
    alone = Guide.build([("The seasons", READING)])
    assert alone.feedback(SOUND).coverage == guide.feedback(SOUND).coverage


def test_sound_essays_are_told_of_no_break(guide):
    assert sum(bool(guide.feedback(essay).breaks) for essay in ESSAYS) <= 1


@pytest.mark.parametrize("knows_the_essay", [False, True])
def test_a_stray_sentence_is_marked_where_it_stands(knows_the_essay):
    essay = SOUND.replace("London,", f"{STRAY} London,")
    guide = Guide.build([("The seasons", READING)], ESSAYS + [essay] * knows_the_essay)
    [jump] = guide.feedback(essay).breaks
    assert (essay[jump.start : jump.end], jump.kind) == (STRAY, "sentence")


def test_a_paragraph_on_another_subject_is_one_break(guide):
    other = " ".join(OFF_TOPIC.split()[:12]) + f" {STRAY} Gulls steal the eggs of penguins."
    essay = f"{SOUND}\n\n{other}"
    [jump] = guide.feedback(essay).breaks
    assert (essay[jump.start : jump.end], jump.kind) == (other, "paragraph")


@pytest.mark.parametrize("has_space", [True, False])
def test_a_text_is_more_coherent_than_its_sentences_dealt_out(guide, has_space):
    sentences = " ".join(passages(READING)).split(". ")
    dealt = [sentence for start in range(9) for sentence in sentences[start::9]]
    space = guide.space if has_space else None
    assert coherence(space, ". ".join(sentences)) > coherence(space, ". ".join(dealt))


def test_readings_are_from_different_sections_and_lead_beyond_the_essay(guide):
    essay = passages(READING)[2]
    readings = guide.feedback(essay).readings
    assert len({reading.section for reading in readings}) == 3
    assert readings[0].text != essay


def test_a_simple_writer_is_sent_to_the_simpler_text():
    easy = "Plants need light. A leaf takes it in. The plant makes food. Then it can grow."
    hard = (
        "Plants capture light through pigments embedded within the leaf, converting radiant "
        "energy into carbohydrates whose oxidation subsequently sustains cellular metabolism."
    )
    guide = Guide.build([("easy", easy), ("hard", hard), ("other", "Trains run on rails.")])
    simple = "My plant has a leaf. It is in the light. I like it."
    advanced = (
        "Whether a plant flourishes depends substantially upon the intensity of light "
        "penetrating each leaf, although humidity and nutrients complicate the relationship."
    )
    first = [guide.feedback(essay).readings[0].title for essay in (simple, advanced)]
    assert first == ["easy", "hard"]


def test_topics_have_telling_titles_and_leave_out_the_references():
    body = "\n\n".join(passages(READING))
    parts = [topic.title for topic in topics([("Story", body)])]
    assert parts[0].startswith("Part 1, from “The Earth moves in two ways")
    twice = [(title, f"{READING}\n# References\n{body}") for title in ("A", "B")]
    assert [topic.title for topic in topics(twice)][6:8] == [
        "A: Why the heat comes late",
        "B: A tilted planet",
    ]
    assert len(topics([("Book", READING * 20)])) == MOST_TOPICS


@pytest.mark.parametrize("texts", [[], [("Empty", "")], [("The seasons", READING)]])
@pytest.mark.parametrize("essays", [[], [""], ESSAYS[:5]])
def test_a_guide_of_anything_is_saved_and_gives_the_same_feedback(texts, essays):
    guide, file = Guide.build(texts, essays), BytesIO()
    guide.save(file)
    assert Guide.load(BytesIO(file.getvalue())).feedback(SOUND) == guide.feedback(SOUND)


@given(st.text(max_size=50) | st.lists(st.sampled_from([STRAY, "sun", ". ", "\n"])).map(" ".join))
def test_any_text_gets_feedback_that_json_can_hold(guide, text):
    feedback = guide.feedback(text)
    json.dumps(asdict(feedback), allow_nan=False)
    assert all(0 <= jump.start < jump.end <= len(text) for jump in feedback.breaks)
    assert 0 <= coherence(guide.space, text) <= 1.001
