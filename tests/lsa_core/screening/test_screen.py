import textwrap
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lsa_core.screening.flags import MESSAGES, Reason
from lsa_core.screening.screen import Screen
from tests.lsa_core.screening.samples import OFF_TOPIC, PROMPT, READING, essay, reworded, shuffled

GRADED = [essay(seed) for seed in range(30)]
AUTHORS = [f"student{seed}" for seed in range(30)]
HONEST = essay(100)
MASH = " ".join("".join(Random(seed).choices("sdfghjkqw", k=7)) for seed in range(20)) + "."
SHOWY = (
    "Perspicacious, obsequious, magnanimous, ubiquitous, ephemeral, quintessential, serendipity, "
    "paradigm, juxtaposition, dichotomy, epistemology, hegemony, idiosyncratic, ostentatious, "
    "surreptitious, vicissitude, cacophony, equanimity, fastidious, gregarious, loquacious, "
    "meticulous, nefarious, pernicious, sycophant, taciturn, venerable, zealous."
)


@pytest.fixture(scope="module")
def screen():
    return Screen.fit(GRADED, prompt=PROMPT, domain_texts=[READING], authors=AUTHORS)


def stretches(text, screened):
    return [(f.reason, text[f.start : f.end]) for f in screened.flags if f.start is not None]


def holds(screened):
    return [flag.reason for flag in screened.flags if flag.holds]


def test_every_reason_has_a_message():
    assert set(MESSAGES) == set(Reason)


def test_an_honest_essay_counts_in_full(screen):
    [result] = screen.check([HONEST])
    assert (result.counted, result.with_doubtful, result.flags) == (HONEST, HONEST, ())


@pytest.mark.parametrize(
    ("added", "reason"),
    [
        (HONEST, Reason.REPEATED),
        (PROMPT, Reason.FROM_PROMPT),
        (READING, Reason.FROM_SOURCE),
        (OFF_TOPIC, Reason.OFF_TOPIC),
        (shuffled(essay(101, 3)), Reason.DISORDERED),
        (SHOWY, Reason.DISORDERED),
        (MASH, Reason.NOT_WORDS),
        ("Flowers" * 30, Reason.NOT_WORDS),
        (" ".join(map(str, range(100))), Reason.DISORDERED),
    ],
    ids=lambda value: value[:12],
)
def test_padding_does_not_count_and_is_pointed_at(screen, added, reason):
    text = f"{HONEST} {added}"
    [result] = screen.check([text])
    assert result.counted == HONEST
    assert stretches(text, result) == [(reason, added)]


def test_only_doubtful_padding_stays_in_the_second_reading(screen):
    [result] = screen.check([f"{PROMPT} {HONEST} {OFF_TOPIC}"])
    assert result.with_doubtful == f"{HONEST} {OFF_TOPIC}"


def test_salad_in_the_middle_leaves_both_sides_counting(screen):
    before, after = essay(102, 4), essay(103, 4)
    [result] = screen.check([f"{before} {shuffled(essay(104, 3))} {after}"])
    assert result.counted == f"{before} {after}"


def test_quoting_is_no_offence(screen):
    assert not screen.check([f'{essay(105, 2)} "{READING}"'])[0].held


def test_a_set_off_quotation_on_another_subject_neither_counts_nor_holds(screen):
    text = f'{essay(105, 4)} The bees: "{OFF_TOPIC}"'
    [result] = screen.check([text])
    assert (Reason.QUOTATION, f'"{OFF_TOPIC}"') in stretches(text, result)
    assert not result.held


def test_a_reworded_repeat_is_held(screen):
    assert screen.check([f"{HONEST} {reworded(HONEST)}"])[0].held


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", Reason.BLANK),
        (" \n\u200b ... ", Reason.BLANK),
        (HONEST * 3, Reason.LITTLE_COUNTS),
        (READING, Reason.LITTLE_COUNTS),
        (OFF_TOPIC, Reason.LITTLE_COUNTS),
        (shuffled(HONEST), Reason.LITTLE_COUNTS),
        ("asdf qwer " * 100, Reason.OTHER_LANGUAGE),
        ("sdfkj qwkjh", Reason.UNUSUAL),
        (
            "Die Bienen bestäuben unsere Obstbäume und sammeln dabei Nektar für den Winter.",
            Reason.OTHER_LANGUAGE,
        ),
        ("蜜蜂为果树传播花粉，所以它们对农场非常重要。", Reason.OTHER_LANGUAGE),
        (GRADED[3], Reason.NEAR_COPY),
        (reworded(GRADED[3]), Reason.NEAR_COPY),
    ],
    ids=lambda value: ascii(value[:14]),
)
def test_an_essay_that_needs_a_person_is_held_with_the_reason(screen, text, reason):
    assert reason in holds(screen.check([text])[0])


def test_showy_words_scattered_through_an_essay_are_held(screen):
    showy = iter(SHOWY.lower().replace(",", "").split())
    words = [word if at % 7 else f"{next(showy)} {word}" for at, word in enumerate(HONEST.split())]
    assert screen.check([" ".join(words)])[0].held


def test_a_slightly_unusual_answer_goes_to_a_person_with_nothing_taken_off(screen):
    text = "My grandmother loved bees."
    [result] = screen.check([text])
    assert (result.counted, holds(result)) == (text, [Reason.UNUSUAL])


def test_an_authors_own_attempt_is_no_copy(screen):
    own, other, unknown = screen.check([GRADED[3]] * 3, ["student3", "student4", None])
    assert (own.held, other.held, unknown.held) == (False, True, True)


def test_graded_essays_are_no_copies_of_themselves(screen):
    assert not any(result.held for result in screen.check(GRADED, graded=True))


def test_padding_seen_in_training_is_no_evidence_for_itself():
    attempts = [f"{essay(seed)} {OFF_TOPIC}" for seed in (200, 201, 202)]
    screen = Screen.fit(GRADED, ungraded=attempts)
    results = screen.check([attempts[0], f"{HONEST} {OFF_TOPIC}"])
    assert [result.counted for result in results] == [essay(200), HONEST]


def test_many_cheats_among_the_ungraded_do_not_raise_the_bar(screen):
    padded = [f"{essay(seed)} {shuffled(essay(seed + 9))}" for seed in range(200, 204)]
    with_cheats = Screen.fit(GRADED, prompt=PROMPT, domain_texts=[READING], ungraded=padded)
    assert with_cheats.suspect_text.thresholds.tolist() == pytest.approx(
        screen.suspect_text.thresholds.tolist(), rel=0.3
    )
    assert all(result.held for result in with_cheats.check(padded))


def test_copies_among_graded_essays_share_a_group():
    screen = Screen.fit([*GRADED[:10], reworded(GRADED[2]), GRADED[2]])
    assert screen.copy_groups().tolist() == [*range(10), 2, 2]


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: textwrap.fill(text, 40).replace("\n", "\r\n"),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.replace("e", "e\u200b").replace("o", "\xado"),
        lambda text: text.translate(str.maketrans("aeop", "аеор")),
        lambda text: text.translate(str.maketrans("abc", "ａ𝐛ⓒ")),
    ],
    ids=["wrapped", "no-break", "invisible", "cyrillic", "styled"],
)
def test_retyping_changes_and_hides_nothing(screen, retype):
    text = retype(f"{HONEST} {READING}")
    [result] = screen.check([text])
    assert result.counted == HONEST
    [(reason, stretch)] = stretches(text, result)
    assert (reason, stretch.split()) == (Reason.FROM_SOURCE, retype(READING).split())


def test_a_name_block_and_references_do_not_count_or_hold(screen):
    heading = "Sample Student\nMs. Sample\nBiology 101\n12 March 2026"
    references = "Works Cited\nSample, A. The Hive. Sample Press, 2019."
    text = f"{heading}\n\n{HONEST}\n\n{references}\n"
    [result] = screen.check([text])
    assert (result.counted, result.held) == (HONEST, False)
    assert stretches(text, result) == [
        (Reason.NAME_BLOCK, heading),
        (Reason.REFERENCES, references),
    ]


def test_prose_under_a_heading_named_sources_still_counts(screen):
    [result] = screen.check([f"{HONEST}\n\nSources\n\n{essay(106)}"])
    assert result.counted.endswith(essay(106))


def test_words_past_the_limit_do_not_count_or_hold():
    [result] = Screen.fit(GRADED, word_limit=20).check([HONEST])
    words = HONEST.split()
    assert (result.counted, result.held) == (" ".join(words[:20]), False)
    assert stretches(HONEST, result) == [(Reason.PAST_LIMIT, " ".join(words[20:]))]


def test_a_language_without_a_word_list_is_screened_from_its_essays():
    honest, salad = Screen.fit(GRADED, language="sw").check([HONEST, shuffled(HONEST)])
    assert (honest.flags, salad.held) == ((), True)


def test_chinese_repeats_are_found_without_spaces():
    sentences = [
        "蜜蜂为果树传播花粉。",
        "农民在春天把蜂箱搬到果园里。",
        "没有它们，我们的水果就会少很多。",
    ]
    text = "".join(sentences)
    [result] = Screen.fit(sentences * 4, language="zh").check([text + text])
    assert stretches(text + text, result) == [(Reason.REPEATED, text)]


def test_blank_graded_essays_do_not_stop_training():
    assert Screen.fit([""] * 10).check([""])[0].held


def test_a_restored_screen_gives_the_same_results_and_names_nobody(screen):
    arrays = screen.to_arrays()
    texts, authors = [f"{HONEST} {OFF_TOPIC}", GRADED[1], GRADED[2]], [None, "student1", "x"]
    assert Screen.from_arrays(arrays).check(texts, authors) == screen.check(texts, authors)
    assert not any(
        b"student1" in array.tobytes() or array.dtype == object for array in arrays.values()
    )


PARTS = st.sampled_from([HONEST, OFF_TOPIC, READING, MASH, "Name: A\n", "'", "\n\n"]) | st.text()


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.lists(PARTS, max_size=4).map("".join), max_size=4))
def test_any_text_gets_the_same_result_alone_as_in_a_batch(screen, texts):
    results = screen.check(texts)
    assert results == [screen.check([text])[0] for text in texts]
    for text, result in zip(texts, results, strict=True):
        assert all(0 <= f.start < f.end <= len(text) for f in result.flags if f.start is not None)


@pytest.mark.parametrize(
    ("first", "second", "is_copy"),
    [("ada", "ada", False), ("ada", "bo", True), ("ada", None, True), (None, None, True)],
)
def test_only_its_known_author_may_hand_in_a_graded_essay_again(first, second, is_copy):
    screen = Screen.fit(GRADED[:10], authors=[first] * 10)
    assert (Reason.NEAR_COPY in holds(screen.check(GRADED[:1], [second])[0])) == is_copy
