import pytest

from lsa_core import InputError
from lsa_core.files.class_lists import read_class_list, read_pasted
from tests.lsa_core.files import makers


def read(data):
    lines = read_pasted(data) if isinstance(data, str) else read_class_list("list", data)
    people = (line.person for line in lines)
    return [(person.name, person.id, person.email) for person in people]


@pytest.mark.parametrize(
    "data",
    [
        "José Example\t007\tj@example.org\nLi Test\t008",
        "1. José Example (007) <j@example.org>\n2. Li Test (008)\n",
        "007,José Example,j@example.org\r\n\r\n008,Li Test,",
        "Class 9B\nLast name;First name;ID;E-mail\nExample;José;#007;j@example.org\nTest;Li;008;",
        "Voornaam,Achternaam,ID-nummer,E-mailadres\nJosé,Example,007,j@example.org\nLi,Test,008,",
        makers.workbook(
            "xlsx", {"9B": [["José Example", "007", "j@example.org"], ["Li Test", "008"]]}
        ),
    ],
    ids=["cells", "numbered", "commas", "header", "dutch", "workbook"],
)
def test_a_class_list_is_read_as_people_type_it(data):
    assert read(data) == [("José Example", "007", "j@example.org"), ("Li Test", "008", "")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("John Smith\nJohn Smith", [("John Smith", "", "")] * 2),
        ("Mark\nAnn", [("Mark", "", ""), ("Ann", "", "")]),
        ("Ann Lee\nMark\nBo Roy", [("Ann Lee", "", ""), ("Mark", "", ""), ("Bo Roy", "", "")]),
        ("Jane Doe\tjdoe", [("Jane Doe", "jdoe", "")]),
        ("Jane\tDoe\nBo\tde Roy", [("Jane Doe", "", ""), ("Bo de Roy", "", "")]),
        ("A B <a@x>; C D <c@x>", [("A B", "", "a@x"), ("C D", "", "c@x")]),
        ('"B, A" <a@x>, C D <c@x>', [("B, A", "", "a@x"), ("C D", "", "c@x")]),
        ("Ann Lee; Bo Roy", [("Ann Lee", "", ""), ("Bo Roy", "", "")]),
        (
            "Ann Lee, Bo Roy, Cy Cole",
            [("Ann Lee", "", ""), ("Bo Roy", "", ""), ("Cy Cole", "", "")],
        ),
        ("1 Dev Patel\n2 Priya Patel", [("Dev Patel", "", ""), ("Priya Patel", "", "")]),
        ("1 Dev Patel, 2 Priya Patel", [("Dev Patel", "", ""), ("Priya Patel", "", "")]),
        ("Name\nDoe, Jane\nTest, Li", [("Doe, Jane", "", ""), ("Test, Li", "", "")]),
        (
            "Doe, Jane\nGarcia Lopez, Ana Sofia",
            [("Doe, Jane", "", ""), ("Garcia Lopez, Ana Sofia", "", "")],
        ),
        ("Ann Lee, 7\nLee Ann, 7", [("Ann Lee", "7", "")]),
        ("Ann Lee, p@x\nBo Lee, p@x", [("Ann Lee", "", "p@x"), ("Bo Lee", "", "p@x")]),
    ],
)
def test_nobody_is_dropped_or_merged(text, expected):
    assert read(text) == expected


def test_one_id_for_two_students_is_refused_by_row():
    with pytest.raises(InputError, match="rows 1 and 2"):
        read("Jane Doe, 7\nLi Test, 7")


@pytest.mark.parametrize("kind", ["gradescope", "moodle_de", "moodle_fr"])
def test_each_sample_list_gives_whole_names_ids_and_emails(shared, kind):
    listed = read((shared / "inputs" / "misread" / f"class_list_{kind}.csv").read_bytes())
    assert listed[:2] == [
        ("Ann Arden", "7001", "ann@school.example"),
        ("Bo Birch", "7002", "bo@school.example"),
    ]
