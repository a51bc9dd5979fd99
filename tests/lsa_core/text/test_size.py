import pytest

from lsa_core import InputError, limits
from lsa_core.text.size import check_essay_length, check_readings

LIGATURE = "\ufdfa"  # Eighteen characters when spelled out.


@pytest.mark.parametrize(
    ("made_of", "most", "named"),
    [
        (lambda n: "a" * n, limits.ESSAY_CHARACTERS, "characters"),
        (lambda n: "a " * n, limits.ESSAY_WORDS, "words"),
        (lambda n: LIGATURE * n, limits.ESSAY_CHARACTERS // 18, "ligatures"),
        (lambda n: "a" + "\u0301" * n, limits.ACCENTS_ON_A_LETTER, "accents"),
        (lambda n: "a" + "\u0301\u200b" * n, limits.ACCENTS_ON_A_LETTER // 2, "accents"),
    ],
)
def test_an_essay_is_taken_up_to_each_limit_and_no_further(made_of, most, named):
    check_essay_length(made_of(most))
    with pytest.raises(InputError, match=f"{named}.* past the limit"):
        check_essay_length(made_of(most + 1))


def test_accents_are_counted_letter_by_letter():
    check_essay_length("Vie\u0323\u0302t الْعَرَبِيَّة " * 5000)


@pytest.mark.parametrize(
    ("made_of", "most", "named"),
    [
        (lambda n: "." * n, limits.DOMAIN_TEXT_CHARACTERS, "characters"),
        (lambda n: "a " * n, limits.DOMAIN_TEXT_WORDS, "000 words"),
        (lambda n: "".join(f"{k:07} " for k in range(n)), limits.DOMAIN_TEXT_VOCABULARY, "differ"),
    ],
)
def test_readings_count_together_towards_each_limit(made_of, most, named):
    text = made_of(most)
    check_readings([text])
    with pytest.raises(InputError, match=named):
        check_readings([text, "more"])
