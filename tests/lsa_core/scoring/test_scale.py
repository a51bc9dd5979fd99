from dataclasses import asdict
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsa_core import InputError, Scale, Trait
from lsa_core.scale import weighted_total

LETTERS = Scale.labelled(["F", "C", "B-", "B", "B+", "A"])
scales = st.builds(
    lambda low, steps, step: Scale(low, low + steps * step, step),
    st.integers(-5, 5),
    st.integers(1, 100),
    st.sampled_from([0.1, 0.25, 0.5, 1, 5]),
)


@given(scales, st.floats(-1000, 1000))
def test_snapping_gives_a_nearest_point(scale, value):
    snapped = scale.snap(value)
    assert snapped in scale.points
    assert abs(snapped - value) <= abs(scale.points - value).min() + 1e-4


@given(scales)
def test_every_point_reads_back_from_its_label(scale):
    assert [scale.parse(scale.label(point)) for point in scale.points] == scale.points.tolist()


def test_halves_round_up():
    assert Scale(0, 4).snap([0.5, 1.5, 2.5]).tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("scale", "text", "value"),
    [
        (Scale(0, 10), " 3.0 ", 3),
        (Scale(0, 10, 0.5), "3,5", 3.5),
        (Scale(0, 10), "7 / 10", 7),
        (Scale(0, 10), "7 out of 10", 7),
        (Scale(0, 100), "85 %", 85),
        (Scale(1, 4), "75%", 3),
        (Scale(-2, 2), "−1", -1),
        (LETTERS, "b+", 4),
        (LETTERS, "B –", 2),
        (Scale.labelled(["1", "3", "5"]), "3.0", 1),
    ],
)
def test_grades_are_read_as_people_write_them(scale, text, value):
    assert scale.parse(text) == value


@pytest.mark.parametrize("text", ["2.5", "11", "-1", "7/20", "85%", "B+", "", "nan", "1 0"])
def test_a_grade_off_the_scale_is_refused_and_never_rounded(text):
    with pytest.raises(InputError, match="not on the scale of 0 to 10"):
        Scale(0, 10).parse(text)


def test_a_number_is_no_grade_on_a_scale_of_letters():
    with pytest.raises(InputError):
        LETTERS.parse("3")


@pytest.mark.parametrize(
    ("text", "scale"),
    [("0-4", Scale(0, 4)), ("-2 to 2", Scale(-2, 2)), ("F, C,B-,B,B+,A", LETTERS)],
)
def test_scales_are_read_from_text(text, scale):
    assert Scale.from_text(text) == scale


@pytest.mark.parametrize("text", ["4-0", "3-3", "0-4.5", "0-5000", "good", "A,a", "A,B,C,D,F"])
def test_an_impossible_or_upside_down_scale_is_refused(text):
    with pytest.raises(InputError):
        Scale.from_text(text)


def test_traits_survive_json_and_decimals():
    trait = Trait("Ideas", Scale(Decimal(0), Decimal(2), Decimal("0.5")), Decimal(2), {"2": "Rich"})
    assert Trait.from_dict(asdict(trait)) == trait


def test_a_total_on_a_scale_from_zero_is_the_share_of_full_marks():
    traits, grades = [Trait(name, Scale(1, 4)) for name in "abc"], {"a": 2, "b": 2, "c": 3}
    totals = [weighted_total(traits, grades, Scale(0, top)) for top in (12, 20, 100)]
    assert totals == [7, 12, 58]
    assert weighted_total(traits, dict.fromkeys("abc", 1), LETTERS) == LETTERS.low


def test_a_total_weighs_points_and_is_rounded_once():
    traits = [Trait("a", Scale(1, 4)), Trait("b", Scale(0, 6))]
    assert weighted_total(traits, {"a": 3, "b": 5}, Scale(1, 10)) == 8
    weighted = [Trait("a", Scale(0, 4), 3), Trait("b", Scale(0, 4))]
    assert weighted_total(weighted, {"a": 2, "b": 4}, Scale(0, 4)) == 3
    with pytest.raises(InputError, match="needs a grade for b"):
        weighted_total(traits, {"a": 3}, Scale(1, 10))
