import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lsa_core.text.cleaning import clean, original_spans


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("“It’s\xa0fine…”", '"It\'s fine..."'),
        ("one\r\ntwo\r\n \r\nthree", "one two\n\nthree"),
        ("a well-\nknown fact", "a well-known fact"),
        ("蜜蜂\n采蜜", "蜜蜂采蜜"),
        ("\ufeffin\u200bvis\xadi\u200dble", "invisible"),
        ("a ﬁne 𝐛𝐨𝐥𝐝 ｗｉｄｅ cafe\u0301", "a fine bold wide café"),
        ("thе сор sаw а dοg", "the cop saw a dog"),
        ("Мocквa большая", "Москва большая"),
    ],
)
def test_text_that_looks_the_same_is_made_the_same(typed, plain):
    assert clean(typed) == plain


@pytest.mark.parametrize(
    "text",
    [
        "А сор у реки, и оса на ухе.",
        "Ο καιρός είναι και ωραίος.",
        "Tolstoy wrote Война и мир, а не это, in Russian.",
        "The angle α and the density ρ give ΔT in μm.",
        "Příliš žluťoučký kůň, Straße, ação, niño, 5 m².",
        "蜜蜂采蜜，农民高兴！",
        "می\u200cخواهم",
    ],
)
def test_real_alphabets_and_accents_are_unharmed(text):
    assert clean(text) == text


NOISE = st.text("ab \n\r\t\u200b\xa0ﬁ…’蜂-\u0301", max_size=20)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(NOISE, NOISE)
def test_a_span_of_cleaned_text_leads_back_to_the_original(before, after):
    text = f"{before}<x\u200b  ﬁ>{after}"
    cleaned = clean(text)
    [span] = original_spans(text, [(cleaned.index("<"), cleaned.index(">"))])
    assert text[slice(*span)] == "<x\u200b  ﬁ"
