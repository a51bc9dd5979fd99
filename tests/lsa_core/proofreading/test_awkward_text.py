import random
import string

import pytest

from lsa_core import proofread
from lsa_core.proofreading import edits, mending, spelling
from lsa_core.proofreading.dictionary import is_english
from lsa_core.proofreading.suspects import Fix, Suspect
from lsa_core.proofreading.tokens import tokens_within
from lsa_core.screening.boilerplate import body

ESSAY = "Computers are good for people becuase they help us to leran at home every day."


def mended(text, word, edit, new=""):
    """The text with the first suggestion for this edit of this word, if there is one."""
    argument, _ = body(text)
    tokens = tokens_within(argument, 0, len(text))
    at = [token.text for token in tokens].index(word)
    suspect = Suspect(tokens, at, 1, 0, False, [Fix(edit, new, 0)])
    found = mending.correction(argument, suspect)
    return next((text[: found.start] + fix + text[found.end :] for fix in found.suggestions), None)


@pytest.mark.parametrize(
    ("text", "word", "edit", "new", "right"),
    [
        ("How I can help?", "I", edits.SWAP, "", "How can I help?"),
        ("I can help you?", "I", edits.SWAP, "", "Can I help you?"),
        ("He saw I there.", "I", f"{edits.REPLACE} me", "me", "He saw me there."),
        ("We saw,it go.", ",", edits.DELETE, "", "We saw it go."),
        ("So, we left.", "So", edits.DELETE, "", None),
        ("It is 8 hour day.", "8", f"{edits.INSERT} a", "a", "It is an 8 hour day."),
        ("We read https://example.org/a it was good.", "it", f"{edits.INSERT} .", ".", None),
    ],
)
def test_a_suggestion_does_no_damage(text, word, edit, new, right):
    assert mended(text, word, edit, new) == right


def test_a_soft_hyphen_does_not_shift_a_mark_in_another_language():
    text = "Die Re\u00adgeirung hat gestern eine Antwort gegeben."
    [[found]] = proofread([text], language="de")
    assert text[found.start : found.end] == "Re\u00adgeirung"


@pytest.mark.usefixtures("pretrained")
@pytest.mark.parametrize("grammar", [True, False])
def test_text_that_cannot_be_checked_gets_no_all_clear(grammar):
    letters = random.Random(0)
    mash = " ".join("".join(letters.choices(string.ascii_lowercase, k=8)) for _ in range(30))
    greek = "Οι υπολογιστές είναι καλοί για τους ανθρώπους γιατί μας βοηθούν να μαθαίνουμε πολλά."
    shouted, *foreign = proofread([ESSAY.upper(), mash, greek], language="en", grammar=grammar)
    assert "in capitals" in shouted[0].message
    for [only] in foreign:
        assert "not English" in only.message


def test_an_endless_word_is_unknown_and_has_no_fix():
    assert spelling.candidates(["a" * 400_000]) == [{}]
    assert not spelling.is_compound("a" * 400_000)
    assert not is_english("zqx" + "'s" * 5000)


def test_the_speller_answers_for_each_word_in_its_place():
    words = ["becuase", *(f"leran{a}{b}" for a in "qxzj" for b in string.ascii_lowercase)]
    first, *_, last = spelling.candidates([*words, "becuase"])
    assert first == last
    assert next(iter(last)) == "because"
