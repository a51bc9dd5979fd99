import pytest

from lsa_core.errors import InputError
from lsa_core.screening import copy_index
from lsa_core.screening.copies import fingerprint, near_copies, shared_spans
from tests.lsa_core.screening.samples import OFF_TOPIC, READING, essay, reworded

CLASS = [essay(seed) for seed in range(40)]


def pairs(added, given=()):
    texts = [*CLASS, *added]
    found = near_copies([fingerprint(text) for text in texts], range(40, len(texts)), given)
    return [(new, other) for new, other, _ in found]


@pytest.mark.parametrize(
    "copy",
    [
        CLASS[7],
        reworded(CLASS[7]),
        f"{essay(90)} {CLASS[7]} {essay(91)}",
        CLASS[7].upper().replace("A", "А").replace("E", "E\u200b"),
    ],
    ids=["exact", "reworded", "padded", "disguised"],
)
def test_a_copy_is_matched_with_its_original_alone(copy):
    assert pairs([copy]) == [(40, 7)]


def test_a_patchwork_is_matched_with_the_essays_it_was_taken_from():
    words = [f"word{number}" for number in range(1200)]
    donors = [" ".join(words[at : at + 200]) for at in range(0, 1200, 200)]
    patchwork = " ".join(" ".join(donor.split()[:20]) for donor in donors[:5])
    found = near_copies([fingerprint(text) for text in [*donors, patchwork]], [6])
    assert [other for _, other, _ in found] == [0, 1, 2, 3, 4]


def test_essays_on_one_subject_are_not_copies():
    assert pairs([essay(seed) for seed in range(50, 70)]) == []


def test_short_answers_that_agree_are_not_copies():
    assert pairs(["Bees carry pollen from one flower to the next."] * 2 + ["", ""]) == []


def test_quoting_the_same_reading_is_not_copying():
    quoting = [f"{READING} I agree.", f"It says so. {READING}"]
    assert pairs(quoting) == [(40, 41), (41, 40)]
    assert pairs(quoting, [READING]) == []


def test_one_essay_handed_round_a_class_is_found_for_everyone():
    assert {new for new, _ in pairs([essay(99)] * 20)} == set(range(40, 60))


def test_copies_are_still_found_when_only_a_sample_of_phrases_is_kept(monkeypatch):
    monkeypatch.setattr(copy_index, "_MOST_ENTRIES", 500)
    assert pairs([CLASS[7]]) == [(40, 7)]


def test_stored_fingerprints_keep_their_meaning():
    assert fingerprint("Bees carry pollen home.").hex() == "4650000170ec6f1080b963f2"


def test_a_fingerprint_of_another_format_is_refused():
    with pytest.raises(InputError, match="later version"):
        near_copies([b"FP\x00\x02"], [0])


def test_shared_spans_point_into_each_text_as_given():
    wrapped = READING.replace(" ", " \n")
    one, other = f"{OFF_TOPIC}  {READING}", f"\ufeff{wrapped} Nothing else is shared."
    [(a, b)], [(c, d)] = shared_spans(one, other)
    assert (one[a:b], other[c:d]) == (READING[:-1], wrapped[:-1])
