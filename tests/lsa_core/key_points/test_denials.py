import pytest

from lsa_core.key_points.statements import statement


@pytest.mark.parametrize(
    ("text", "denied"),
    [
        ("Ice does not melt. Water boils.", {"melt"}),
        ("Ice does not melt.Water boils.", {"melt"}),
        ('They wrote "ice does not melt." Water boils.', {"melt"}),
        ("Ice does not melt; water boils.", {"melt"}),
        ("It was not Dr. Fleming.", {"dr", "fleme"}),
    ],
)
def test_a_denial_reaches_to_the_end_of_its_sentence_and_no_further(text, denied):
    assert statement(text, "en").denied == denied
