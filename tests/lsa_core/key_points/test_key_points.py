import numpy as np
import pytest

from lsa_core import InputError, KeyPoints, Scale
from lsa_core.key_points.evidence import stamp
from lsa_core.key_points.examining import examine
from lsa_core.key_points.judging import Judge
from lsa_core.key_points.marking import Scheme
from lsa_core.neural.catalog import ModelsMissing
from tests.grading.factories import sample_rows

OSMOSIS = "Osmosis moves water across the cell membrane."
PUMPS = "Pumps use energy to move ions."
RISES = "The pressure of the gas increases."
GRADIENT = "Particles move from high to low concentration."


@pytest.fixture(params=[False, True], ids=["words", "neural"])
def neural(request):
    if request.param:
        request.getfixturevalue("pretrained")
    return request.param


def statuses(points, answer, **settings):
    [findings] = KeyPoints(points, **settings).check([answer])
    return [finding.status for finding in findings]


def test_each_point_is_made_missing_or_contradicted_with_its_sentence(neural):
    answer = (
        "Water is moved across the cell membrane by osmosis. Pumps don't use energy to move ions."
    )
    [[made, denied, missing]] = KeyPoints([OSMOSIS, PUMPS, GRADIENT], neural=neural).check([answer])
    assert (made.status, denied.status, missing.status) == ("made", "contradicted", "missing")
    assert answer[made.start : made.end] == "Water is moved across the cell membrane by osmosis."
    assert answer[denied.start : denied.end] == "Pumps don't use energy to move ions."
    assert made.neural is neural


def test_the_model_sees_a_point_in_other_words(pretrained):
    point, answer = "Prices rise when goods are scarce.", "Things cost more if there is a shortage."
    assert statuses([point], answer) == ["made"]
    assert statuses([point], answer, neural=False) == ["missing"]


def test_any_wording_will_do(neural):
    point = ["The circuit is open.", "There is a gap in the path."]
    assert statuses([point], "there's a gap in the path", neural=neural) == ["made"]


def test_a_point_is_found_in_an_essay(neural):
    essay = sample_rows()[0]["text"]
    sentence = "By osmosis, water moves across the membrane of a cell."
    text = f"{essay}\n\n{sentence} {essay}"
    [[found, absent]] = KeyPoints([OSMOSIS, PUMPS], neural=neural).check([text])
    assert (found.status, text[found.start : found.end]) == ("made", sentence)
    assert absent.status == "missing"


@pytest.mark.parametrize(
    ("point", "answer", "objection"),
    [
        (OSMOSIS, "osmosis, moves, water, cell membrane", "list"),
        (OSMOSIS, "- osmosis\n- water\n- cell membrane", "list"),
        (OSMOSIS, "membrane water osmosis cell moves", "list"),
        (OSMOSIS, "osmosis moves water cell membrane pumps energy ions", "list"),
        (PUMPS, f"{PUMPS} Pumps do not use energy to move ions.", "both ways"),
        (PUMPS, f"Pumps never use energy to move ions. {PUMPS}", "both ways"),
        (PUMPS, "Pumps use energy to move ions, but they do not use energy.", "both ways"),
        (PUMPS, f"{PUMPS} Actually, that is not true.", "both ways"),
        (GRADIENT, f"{GRADIENT} Particles move from low to high concentration.", "both ways"),
        (PUMPS, "Pumps use energy to move ions, or maybe not.", "both ways"),
        (PUMPS, f"{PUMPS} Or perhaps they don't.", "both ways"),
        (PUMPS, f"{PUMPS} Or maybe it's the other way round.", "both ways"),
        (PUMPS, "Pumps may or may not use energy to move ions.", "both ways"),
        (RISES, "It increases. It decreases.", "both ways"),
        (RISES, f"{RISES} Or maybe it falls.", "both ways"),
        (RISES, "The pressure of the gas increases or decreases.", "both ways"),
        (RISES, "The pressure of the gas increases/decreases.", "both ways"),
        ("Wolves hunt deer.", "Wolves hunt deer. Deer hunt wolves.", "both ways"),
        ("Magnets hold iron.", "It will stick to iron. It will not stick to iron.", "both ways"),
        (["The switch makes a gap.", "Switch X"], "switch, makes, gap", "list"),
        ("The water evaporated, leaving the salt.", "water, evaporated, leaving, salt", "list"),
        (
            "Demand raises the price.",
            "Demand raises the price. Demand lowers the price.",
            "both ways",
        ),
    ],
)
def test_a_list_of_terms_or_a_point_with_its_opposite_earns_nothing(point, answer, objection):
    [[found]] = KeyPoints([point], neural=False).check([answer])
    assert found.objection == objection
    assert found.status == ("missing" if objection == "list" else "contradicted")


@pytest.mark.parametrize(
    ("point", "answer"),
    [
        ("The primary colours are red, yellow and blue.", "red, yellow, blue"),
        ("Mitochondria", "mitochondria"),
        ("The switch creates a gap.", "switch creates gap"),
        ("A short string is high.", "A short string is high. A long string is low."),
        ("Bulb A is in a loop.", "Bulb A is in a loop. Bulb C is not in a loop."),
        (RISES, f"{RISES} Then it decreases."),
        (RISES, f"{RISES} Its volume decreases."),
        (RISES, "See whether the pressure of the gas increases or decreases."),
        ("Soil heats and cools quickly.", "Soil heats quickly. It cools quickly."),
        ("Wolves hunt deer.", "Wolves hunt deer. Deer are hunted by wolves."),
        ("Magnets attract iron.", "Magnets attract iron. Iron attracts magnets."),
        ("Cookies are not pure sugar.", "No, cookies are not pure sugar. They are not pure sugar."),
        ("Sand is too big to pass.", "Sand is too big to pass. Sand is big and cannot pass."),
        ("A fruit has seeds.", "See if the fruit has seeds or not."),
        (PUMPS, f"Some people think pumps do not use energy to move ions. {PUMPS}"),
    ],
)
def test_names_notes_and_contrasts_meet_no_objection(point, answer):
    [[found]] = KeyPoints([point], neural=False).check([answer])
    assert found.objection is None


def test_the_model_sees_a_point_taken_back_in_other_words(pretrained):
    point = "The motor will keep running."
    answers = [f"{point} The motor will {what}." for what in ("stop working", "turn the fan")]
    found = [row[0] for row in KeyPoints([point]).check(answers)]
    assert [(each.status, each.objection) for each in found] == [
        ("contradicted", "both ways"),
        ("made", None),
    ]


def test_ticks_on_right_answers_earn_a_list_nothing():
    right = [
        f"{opening} osmosis moves water across the membrane" for opening in ["So", "And", "Yes"]
    ]
    points = KeyPoints([OSMOSIS], neural=False).fit(right * 10, [[True]] * 30)
    assert points.check(["osmosis, moves, water, membrane"])[0][0].status == "missing"


def test_the_frame_that_points_share_makes_none_of_them(neural):
    key = [f"You need to know the {what}." for what in ("amount of vinegar", "drying method")]
    found = statuses(key, "You need to know the amount of vinegar.", neural=neural)
    assert found == ["made", "missing"]


OPENINGS = ("So", "Well", "Then", "Yes", "Here")
SLANG = [f"{opening} the cell burns ATP to shove sodium out" for opening in OPENINGS]
VAGUE = [f"{opening} things just float around" for opening in OPENINGS]


def test_a_class_that_all_write_one_wrong_thing_gets_nothing_for_it(neural):
    points = KeyPoints([OSMOSIS], neural=neural).fit(ungraded=SLANG * 6)
    assert points.check(SLANG[:1])[0][0].status != "made"


def test_ticks_teach_a_wording_and_stand_for_their_own_answers():
    points = KeyPoints([OSMOSIS, PUMPS], neural=False)
    new = "The cell burns ATP to shove sodium out."
    assert points.check([new])[0][1].status == "missing"
    points.fit([*SLANG, *VAGUE, PUMPS], [[None, True]] * 5 + [[None, False]] * 6)
    [[untaught, taught], [_, overruled]] = points.check([new, PUMPS])
    assert (untaught.status, taught.status, overruled.status) == ("missing", "made", "missing")


def test_a_plain_grade_goes_to_the_point_that_could_have_earned_it():
    slang = [f"{OSMOSIS} {text} with a pump." for text in SLANG] * 3
    vague = [f"{OSMOSIS} {text}." for text in VAGUE] * 3
    points = KeyPoints([OSMOSIS, PUMPS], scale=Scale(0, 10), neural=False)
    new = "The cell burns ATP to shove sodium out with a pump."
    points.fit(slang + vague, grades=[5] * 30)
    assert points.check([new])[0][1].status == "missing"
    points.fit(slang + vague, grades=[10] * 15 + [5] * 15)
    [findings] = points.check([new])
    assert ([each.status for each in findings], points.total(findings)) == (["missing", "made"], 5)


def test_evidence_and_findings_do_not_depend_on_the_other_answers(neural):
    answers = ["Pumps need energy.", "", "[SEP] \ud800 ions", sample_rows()[0]["text"]]
    together = examine(answers, PUMPS, neural=neural)
    assert together == [examine([answer], PUMPS, neural=neural)[0] for answer in answers]
    table = [[each] for each in together]
    judge = Judge().fit(table, [[True], None, [False], None])
    alone = [judge.probabilities([row])[0] for row in table]
    np.testing.assert_allclose(judge.probabilities(table), alone, atol=1e-4)
    assert alone[1] == 0


def test_evidence_of_both_kinds_is_judged_together(pretrained):
    table = [examine([PUMPS], PUMPS, neural=neural) for neural in (False, True)]
    found = [row[0] for row in Judge().fit(table, [[True], None]).check(table)]
    assert [(each.status, each.neural) for each in found] == [("made", False), ("made", True)]


def test_old_evidence_is_refused_and_a_stamp_follows_what_it_rests_on():
    [evidence] = examine([PUMPS], PUMPS)
    with pytest.raises(InputError, match="another version"):
        Judge().check([[b"\0\0" + evidence[2:]]])
    stamps = [(PUMPS, "", "en"), (OSMOSIS, "", "en"), (PUMPS, "Why?", "en"), (PUMPS, "", "de")]
    assert len({stamp(*each) for each in stamps}) == 4
    assert stamp([f" {PUMPS}", ""], "", "en") == stamp(PUMPS, "", "en")


def test_without_the_model_it_goes_by_words_and_says_so(monkeypatch, tmp_path):
    from lsa_core.neural.entailment import entailment

    entailment.unload()
    monkeypatch.setenv("LSA_MODELS_DIR", str(tmp_path))
    points = KeyPoints(["Osmosis moves water."])
    [[found]] = points.check(["Osmosis moves water."])
    assert (found.status, found.neural, points.neural_, points.language_) == (
        "made",
        False,
        False,
        "en",
    )
    with pytest.raises(ModelsMissing, match="lsa download"):
        KeyPoints([PUMPS], neural=True).check([PUMPS])


@pytest.mark.parametrize(
    ("point", "right", "denied"),
    [
        (
            "Die Pflanze braucht Licht.",
            "Eine Pflanze braucht viel Licht.",
            "Pflanzen brauchen kein Licht.",
        ),
        ("植物需要阳光才能生长。", "植物生长需要阳光。", "植物不需要阳光才能生长。"),
    ],
)
def test_another_language_goes_by_its_words(point, right, denied):
    points = KeyPoints([point])
    assert [row[0].status == "made" for row in points.check([right, denied])] == [True, False]
    assert not points.neural_


def test_a_space_of_the_readings_relates_words_that_differ():
    alike = [f"The physician or doctor cures the sick patient in ward {n}." for n in range(15)]
    others = [f"The farmer ploughs field {n} with a tractor." for n in range(15)]
    chances = [
        KeyPoints(["A physician cures."], neural=False, domain_texts=texts)
        .check(["A doctor helps the sick."])[0][0]
        .probability
        for texts in ([], alike + others)
    ]
    assert chances[1] > chances[0]


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda: KeyPoints("One point."), "list of key points"),
        (lambda: KeyPoints([]), "At least one"),
        (lambda: KeyPoints([PUMPS, "…"]), "Key point 2 has no words"),
        (lambda: KeyPoints([3]), "must be a text"),
        (lambda: KeyPoints(["word " * 300]), "past the limit of 1,000"),
        (lambda: KeyPoints([PUMPS], scheme=Scheme([1, 1])), "one for each key point"),
        (lambda: KeyPoints([PUMPS]).fit(["a", "b"], [[True]]), "rows of ticks 1"),
        (lambda: KeyPoints([PUMPS]).fit(["a"], [["made"]]), "ticks of answer 1"),
        (lambda: KeyPoints([PUMPS]).fit(["a"], grades=[2]), "grade 2 is not between 0 and 1"),
        (lambda: KeyPoints([PUMPS], language="de", neural=True).check(["a"]), "In German"),
    ],
)
def test_bad_input_is_refused_by_its_cause(use, message):
    with pytest.raises(InputError, match=message):
        use()
