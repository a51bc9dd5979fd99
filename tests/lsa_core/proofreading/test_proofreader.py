import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsa_core import InputError, proofread
from lsa_core.cli import main
from lsa_core.proofreading import spelling
from lsa_core.proofreading.edits import EDITS
from lsa_core.proofreading.mending import indefinite_article
from lsa_core.proofreading.reading import Reading, read
from lsa_core.proofreading.tagger import WEIGHTS
from lsa_core.proofreading.tokens import sentences_of

pytestmark = pytest.mark.usefixtures("pretrained")


def marks(text, **options):
    [found] = proofread([text], **options)
    return [(text[each.start : each.end], each.kind) for each in found]


def mended(text, **options):
    [found] = proofread([text], **options)
    for each in reversed(found):
        if each.suggestions:
            text = text[: each.start] + each.suggestions[0] + text[each.end :]
    return text


@pytest.mark.parametrize(
    ("written", "kind", "right"),
    [
        ("We leran a lot at school.", "spelling", "We learn a lot at school."),
        ("It is a good oppurtunity for us.", "spelling", "It is a good opportunity for us."),
        ("They work alot at home.", "spelling", "They work a lot at home."),
        ("The childs were playing outside.", "spelling", "The children were playing outside."),
        ("Then i went home to sleep.", "capitals", "Then I went home to sleep."),
        ("the sun was very hot.", "capitals", "The sun was very hot."),
        ("We live in london now.", "capitals", "We live in London now."),
        ("They dont like the plan.", "punctuation", "They don't like the plan."),
        ("We ate bread , and then left.", "punctuation", "We ate bread, and then left."),
        ("We ate bread,and then left.", "punctuation", "We ate bread, and then left."),
        ("As a result we were late.", "punctuation", "As a result, we were late."),
        ("My friends car is red.", "punctuation", "My friend's car is red."),
        ("He go to school every day.", "agreement", "He goes to school every day."),
        ("There is many reasons for this.", "agreement", "There are many reasons for this."),
        ("Online school is more better.", "word_form", "Online school is better."),
        ("The rays are more weaker.", "word_form", "The rays are weaker."),
        ("He can speaks English well.", "word_form", "He can speak English well."),
        ("My brother is a engineer.", "article", "My brother is an engineer."),
        ("This is very good idea.", "article", "This is a very good idea."),
        ("They depend of their parents.", "preposition", "They depend on their parents."),
        ("Cats are smaller then dogs.", "confused_word", "Cats are smaller than dogs."),
        ("I could of gone with them.", "confused_word", "I could have gone with them."),
        ("We went to the the park.", "wording", "We went to the park."),
        ("Because it was raining all day.", "fragment", "Because it was raining all day."),
        (
            "Computers help us to learn they also help us to find our friends.",
            "run_on",
            "Computers help us to learn. They also help us to find our friends.",
        ),
    ],
)
def test_each_kind_of_error_is_marked_and_mended(written, kind, right):
    assert [found for _, found in marks(written)] == [kind]
    assert mended(written) == right


@pytest.mark.parametrize(
    "text",
    [
        "My neighbour realised that her favourite colour had travelled to the centre.",
        "My neighbor realized that her favorite color had traveled to the center.",
        "We met Qiqi Okonkwoh and Jasmyn in Tegucigalpa. Jasmyn was late.",
        'He wrote "me and him dont like teh rain" on the wall.',
        "He wrote “me and him dont like teh rain” on the wall.",
        "She had had enough, and more older people agreed with her.",
        "In addition to, and apart from, its cost, the plan is slow.",
        "Write to someone@exampel.org, or see https://exampel.org/teh-page for the rest.",
        "Dr. Lee measured 3.5 km, e.g. from the U.S. border.",
        "The tilt causes the seasons.\n\nWorks Cited\n\nLee, A. (2020). Teh seasns. Orbit Press.",
        "",
    ],
)
def test_what_is_right_or_not_the_writers_own_is_left_alone(text):
    assert marks(text) == []


def test_a_quotation_that_is_never_closed_exempts_nothing():
    assert ("leran", "spelling") in marks('She said "hello. We leran a lot at school.')


def test_the_words_of_the_prompt_and_readings_are_spelt_right():
    text = "We studied the frobnicaton of a librery."
    assert [word for word, _ in marks(text)] == ["frobnicaton", "librery"]
    assert marks(text, prompt="Explain frobnicaton.", domain_texts=["The Librery"]) == []


def test_offsets_hold_past_emoji_and_invisible_characters():
    text = "😀 We like it.\r\n\r\nIt’s a good oppur\u00adtunity for us."
    assert marks(text) == [("oppur\u00adtunity", "spelling")]


def test_an_essay_is_marked_the_same_whatever_is_read_with_it():
    text = "He go to school every day. There is many reasons for this."
    [alone], [_, beside] = read([text]), read(["Other words altogether, 12345!", text])
    assert alone.to_bytes() == beside.to_bytes()


def test_a_kept_reading_comes_back_whole():
    [reading] = read(["We leran a lot. He go to school every day."])
    back = Reading.from_bytes(reading.to_bytes())
    assert back.corrections == reading.corrections != ()
    assert back.sentences.tolist() == [[0, 15], [16, 42]]
    assert np.array_equal(back.vectors, reading.vectors)
    assert np.array_equal(back.doubts, reading.doubts)


@pytest.mark.parametrize(
    ("written", "right"),
    [
        ("Le gouvernemnet a pris une décision.", "Le gouvernement a pris une décision."),
        (
            "Die Regeirung hat gestern eine Antwort gegeben.",
            "Die Regierung hat gestern eine Antwort gegeben.",
        ),
        (
            "El gobeirno tomó una decisión muy importante.",
            "El gobierno tomó una decisión muy importante.",
        ),
    ],
)
def test_other_languages_get_their_spelling_checked(written, right):
    assert mended(written) == right


def test_english_spelling_needs_no_model(monkeypatch):
    monkeypatch.setattr("lsa_core.proofreading.proofreader.read", None)
    assert mended("We like the oppurtunity.", grammar=False) == "We like the opportunity."


@pytest.mark.parametrize(
    ("written", "right"),
    [
        ("I realy wouldnt go.", "I really wouldn't go."),
        ("Dont say im late, as it wasnt so.", "Don't say I'm late, as it wasn't so."),
        ("We recieve it untill the begining.", "We receive it until the beginning."),
        ("It definately was a suprise.", "It definitely was a surprise."),
        ("I reccomend it for tommorow.", "I recommend it for tomorrow."),
        ("The enviroment is truely basic.", "The environment is truly basic."),
        ("They came en masse, as was their wont, to criss-cross the clade.", None),
        ('We asked Jony Ive about IM, and he wrote "dont".', None),
    ],
)
def test_with_no_model_lost_apostrophes_and_spellings_by_ear_are_marked(written, right):
    assert mended(written, language="en", grammar=False) == (right or written)


def test_a_language_that_cannot_be_checked_gets_no_all_clear():
    with pytest.raises(InputError, match="Swahili cannot be proofread"):
        proofread(["Habari za asubuhi."], language="sw")


@pytest.mark.parametrize(
    ("written", "meant"),
    [("becuase", "because"), ("sientist", "scientist"), ("hitted", "hit"), ("didnt", "didn't")],
)
def test_the_speller_goes_by_letters_sounds_and_forms(written, meant):
    [candidates] = spelling.candidates([written])
    assert next(iter(candidates)) == meant


def test_a_or_an_goes_by_sound():
    after_an = ["hour", "apple", "umbrella", "unimportant", "honest"]
    after_a = ["house", "university", "useful", "European", "one"]
    assert [word for word in after_a + after_an if indefinite_article(word) == "an"] == after_an


def test_the_weights_were_fitted_to_todays_edits():
    with np.load(WEIGHTS) as stored:
        assert tuple(stored["edits"]) == EDITS


PIECES = ["the", "teh", "He", "i", "go", "a", "apple", "is", "more", "better", "it's", "’", "1.5"]
PIECES += [" ", " ", " ", " ", ". ", ",", '"', "\n", "😀", "\u200b", "é", "-", "?", "@x", "\0"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@given(TEXTS)
def test_corrections_lie_in_order_inside_the_text_and_change_it(text):
    [found] = proofread([text], language="en")
    edges = [edge for each in found for edge in (each.start, each.end)]
    assert edges == sorted(edges)
    for each in found:
        assert 0 <= each.start < each.end <= len(text)
        assert each.message
        assert text[each.start : each.end] not in each.suggestions


@given(TEXTS)
def test_tokens_keep_every_visible_character(text):
    kept = "".join(text[token.start : token.end] for each in sentences_of(text) for token in each)
    unseen = str.maketrans("", "", " \n\u200b\0")
    assert kept.translate(unseen) == text.translate(unseen)


def test_the_command_lists_each_error_with_its_essay(tmp_path, capsys):
    (tmp_path / "essays.csv").write_text("id,text\n007,We leran about zorblats.\n008,It is fine.\n")
    (tmp_path / "prompt.txt").write_text("Describe zorblats.")
    words = ["proofread", tmp_path / "essays.csv", "--prompt", tmp_path / "prompt.txt"]
    assert main(list(map(str, words))) == 0
    said = capsys.readouterr()
    [row] = csv.DictReader(io.StringIO(said.out.lstrip("\ufeff")))
    assert (row["id"], row["written"], row["context"]) == (
        "007",
        "leran",
        "We [leran] about zorblats.",
    )
    assert row["suggestion"].startswith("learn")
    assert "Marked: spelling 1." in said.err
