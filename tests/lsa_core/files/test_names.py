import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lsa_core.files.names import Likeness, likeness
from lsa_core.files.people import Id, IdIssuer, Person
from lsa_core.files.roster import Roster


def person(name="", email="", **ids):
    return Person(
        name, tuple(Id(IdIssuer[key.upper()], value) for key, value in ids.items()), email
    )


def found(roster, wanted):
    match = roster.match(wanted)
    return match and (match.index, match.sure)


CLASS = ["José O'Neil", "Sample-Smith, Ann", "Ann Lee", "Ann Lee Roy", "Li Test", "Li Test", "王芳"]
ROSTER = Roster(person(name, school=f"00{index}") for index, name in enumerate(CLASS))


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
        ("essays/005", (5, True)),
        ("Li Test 004", (4, True)),
        ("Smith essay", (1, False)),
        ("Ann essay", None),
        ("Li Test", None),
        ("Ann Lee and José O'Neil", None),
        ("Untitled document", None),
    ],
)
def test_a_files_name_matches_one_person_or_nobody(label, match):
    assert found(ROSTER, Person(label=label)) == match


@given(st.permutations(["Ann", "Lee", "Roy"]), st.sampled_from([" ", "_", ", ", "-"]))
def test_the_order_and_case_of_a_names_parts_do_not_matter(parts, separator):
    assert found(ROSTER, Person(separator.join(parts).upper())) == (3, True)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("doejane", "Jane Doe", Likeness.SAME),
        ("sampleann", "Ann Sample-Smith", Likeness.SHORTENED),
        ("Sam Lee", "Lee, Samuel J.", Likeness.SHORTENED),
        ("Dev Patel", "Priya Patel", Likeness.RELATIVES),
        ("Li Chen", "Lisa Chen", Likeness.RELATIVES),
        ("Li Wu", "Julia Roy", Likeness.NONE),
        ("", "Julia Roy", Likeness.UNKNOWN),
    ],
)
def test_a_shared_substring_is_no_likeness(first, second, expected):
    assert likeness(first, second) == likeness(second, first) == expected


LISTED = Roster(
    [
        person("Dev Patel", "dev@x", school="1001"),
        person("Priya Patel", "priya@x", school="1002", canvas="55"),
        person("John Smith", school="1003"),
        person("Anna Lee"),
    ]
)


@pytest.mark.parametrize(
    ("wanted", "match"),
    [
        (person("Priya Patel", school="1001"), (1, True)),
        (person("", "PRIYA@x", school="1001"), (1, True)),
        (person("Pri P", "priya@x"), (1, True)),
        (person("Dev Patel", "priya@x"), (1, False)),
        (person("Asha Patel", school="1001"), (0, False)),
        (person(moodle="1002"), None),
        (person(canvas="1002"), (1, False)),
        (person(canvas="55"), (1, True)),
        (person("Jane Smith"), None),
        (person("J. Smith"), (2, False)),
        (person("John Smith", school="2000"), (2, False)),
        (person("Dev Patel", "other@x"), (0, False)),
        (person("Ann Alee"), None),
    ],
)
def test_an_email_or_a_name_outranks_a_number_which_counts_only_in_its_source(wanted, match):
    assert found(LISTED, wanted) == match


FIRST = ["Ann", "Anna", "Li", "Julia", "Sam", "Samuel", "Dev"]
LAST = ["Lee", "Alee", "Patel", "Li"]
NICKNAMES = ["Kiki", "Bo", "Lia", "Sa"]
whole_names = st.tuples(st.sampled_from(FIRST), st.sampled_from(LAST))


@st.composite
def schools(draw):
    """People with namesakes, whom several systems number from the same few numbers."""
    names = draw(st.lists(whole_names, min_size=2, max_size=8))
    numbers = {
        source: draw(st.permutations([str(1001 + n) for n in range(len(names))]))
        for source in (IdIssuer.SCHOOL, IdIssuer.CANVAS, IdIssuer.MOODLE)
    }
    return names, numbers


def written(draw, first, last):
    nickname = draw(st.sampled_from(NICKNAMES))
    forms = [f"{first} {last}", f"{last}, {first}", f"{last}{first}".lower(), ""]
    return draw(st.sampled_from([*forms, f"{nickname} {last}", f"{first[0]}. {last}"]))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(schools(), st.data())
def test_no_essay_goes_to_the_wrong_person_as_a_sure_match(school, data):
    (names, numbers), draw = school, data.draw
    known_sources = draw(st.sets(st.sampled_from([IdIssuer.SCHOOL, IdIssuer.CANVAS])))
    # Nothing could tell an unlisted student from a listed one of exactly their name.
    bearers = [sum(sorted(name) == sorted(other) for other in names) for name in names]
    spellings = [{first + last, last + first} for first, last in names]
    spellings = [{each.lower() for each in own} for own in spellings]
    alike = [sum(bool(own & other) for other in spellings) for own in spellings]
    listed = [n for n in range(len(names)) if max(bearers[n], alike[n]) > 1 or draw(st.booleans())]
    roster = Roster(
        Person(
            " ".join(names[n]),
            tuple(Id(source, numbers[source][n]) for source in sorted(known_sources)),
            draw(st.sampled_from(["", f"{n}@x"])),
        )
        for n in listed
    )
    source, with_email = draw(st.sampled_from([None, *numbers])), draw(st.booleans())
    authors = draw(st.lists(st.sampled_from(range(len(names))), unique=True, min_size=1))
    essays = [
        Person(
            written(draw, *names[n]),
            (Id(source, numbers[source][n]),) if source else (),
            f"{n}@x" * with_email,
        )
        for n in authors
    ]
    for author, match in zip(authors, roster.match_all(essays), strict=True):
        assert not (match and match.sure) or listed[match.index] == author


@settings(derandomize=True, deadline=None)
@given(st.lists(whole_names, min_size=1, max_size=8, unique_by=lambda n: str(sorted(n))), st.data())
def test_renumbering_a_list_moves_nobody(names, data):
    def numbered(order):
        return [person(" ".join(names[n]), school=str(at)) for at, n in enumerate(order, 1)]

    order = data.draw(st.permutations(range(len(names))))
    matches = Roster(numbered(range(len(names)))).match_all(numbered(order))
    assert [match.sure and match.index for match in matches] == order
    assert all(match.sure for match in matches)
