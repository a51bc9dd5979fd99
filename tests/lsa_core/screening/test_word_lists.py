import pytest

from lsa_core.screening.screen import Screen
from tests.lsa_core.screening.samples import essay

SHOWY = ["Ubiquitous", "ephemeral", "magnanimous", "ostentatious", "surreptitious"]
BEFORE, AFTER = essay(100, 4), essay(101, 4)


@pytest.fixture(scope="module")
def screen():
    return Screen.fit([essay(seed) for seed in range(30)])


@pytest.mark.parametrize("between", [" ", ", ", ". ", "\n"])
@pytest.mark.parametrize("place", ["{list}. {0} {1}", "{0} {list}. {1}", "{0} {1} {list}"])
def test_five_showy_words_do_not_count_wherever_and_however_they_are_listed(screen, between, place):
    [result] = screen.check([place.format(BEFORE, AFTER, list=between.join(SHOWY))])
    assert not any(word in result.counted for word in SHOWY)
    assert len(result.counted.split()) >= len(f"{BEFORE} {AFTER}".split()) - 2


def test_three_rare_words_together_count(screen):
    text = f"{BEFORE} {AFTER.replace(' the ', ' the ubiquitous, industrious, magnanimous ', 1)}"
    assert "ubiquitous" in text
    assert screen.check([text])[0].counted == text
