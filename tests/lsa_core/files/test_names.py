import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsa_core import InputError
from lsa_core.files.class_lists import Listed, read_class_list
from lsa_core.files.names import Roster
from tests.lsa_core.files import makers

CLASS = ["José O'Neil", "Sample-Smith, Ann", "Ann Lee", "Ann Lee Roy", "Li Test", "Li Test", "王芳"]
ROSTER = Roster((name, [f"00{index}"]) for index, name in enumerate(CLASS))


@pytest.mark.parametrize(
    ("label", "match"),
    [
        ("oneil, jose", (0, True)),
        ("oneiljose", (0, True)),
        ("Essay 2 - JoseONeil (1)", (0, True)),
        ("ann_sample_smith_final", (1, True)),
        ("Ann Lee - The heart", (2, True)),
        ("Ann Lee Roy - The heart", (3, True)),
        ("王芳_作文", (6, True)),
        ("005", (5, True)),
        ("Li Test 004", (4, True)),
        ("Smith essay", (1, False)),
        ("Ann essay", None),
        ("Li Test", None),
        ("Ann Lee and José O'Neil", None),
        ("Untitled document", None),
    ],
)
def test_a_label_matches_one_person_or_nobody(label, match):
    assert ROSTER.match(label) == match


@given(st.permutations(["Ann", "Lee", "Roy"]), st.sampled_from([" ", "_", ", ", "-"]))
def test_the_order_and_case_of_a_names_parts_do_not_matter(parts, separator):
    assert ROSTER.match(separator.join(parts).upper()) == (3, True)


@pytest.mark.parametrize(
    "data",
    [
        "José Example\t007\tj@example.org\nLi Test\t008",
        "1. José Example (007) <j@example.org>\n2. Li Test (008)\n",
        "007,José Example,j@example.org\r\n\r\n008,Li Test,",
        "Class 9B\nLast name;First name;ID;E-mail\nExample;José;#007;j@example.org\nTest;Li;008;",
        makers.workbook(
            "xlsx", {"9B": [["José Example", "007", "j@example.org"], ["Li Test", "008"]]}
        ),
    ],
    ids=["cells", "numbered", "commas", "header", "workbook"],
)
def test_a_class_list_is_read_as_people_type_it(data):
    expected = [Listed("José Example", "007", "j@example.org"), Listed("Li Test", "008")]
    assert read_class_list("list", makers.as_bytes(data)) == expected


@pytest.mark.parametrize("header", ["", "Name\n"])
def test_a_comma_in_a_name_does_not_split_it(header):
    listed = read_class_list("list", f"{header}Doe, Jane\nTest, Li\nDoe, Jane".encode())
    assert listed == [Listed("Doe, Jane"), Listed("Test, Li")]


def test_one_id_for_two_students_is_refused_by_row():
    with pytest.raises(InputError, match="rows 1 and 2"):
        read_class_list("list", b"Jane Doe, 7\nLi Test, 7")
