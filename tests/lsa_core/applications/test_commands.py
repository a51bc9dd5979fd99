import csv
import io
from xml.etree import ElementTree

import pytest

from lsa_core.cli import main
from tests.grading.factories import SAMPLE
from tests.lsa_core.applications.test_tutorial import DOCS

PASSAGES = DOCS / "tutorial" / "passages.txt"
SYNONYMS = "Word;A;B;C;Answer\ndoctor;baker;physician;teller;B\nmoney;cash;water;;cash\n"


@pytest.fixture(scope="module")
def space(tmp_path_factory):
    path = tmp_path_factory.mktemp("space") / "space.npz"
    assert main(["build", str(PASSAGES), "--out", str(path), "--dimensions", "8"]) == 0
    return path


@pytest.fixture
def lsa(capsys, tmp_path, monkeypatch):
    """The rows that a command writes, and what it says."""
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0, **files):
        for name, text in files.items():
            (tmp_path / name.replace("_", ".")).write_text(text, encoding="utf-8")
        capsys.readouterr()
        assert main([str(word) for word in words]) == status
        out, err = capsys.readouterr()
        return list(csv.DictReader(io.StringIO(out))), err

    return run


def test_words_and_passages_are_found(lsa, space):
    assert "baker" in lsa("search", space, "kneading flour")[0][0]["text"]
    assert "stream" in [row["word"] for row in lsa("near", space, "boat")[0]]
    assert len(lsa("analogy", space, "man", "king", "woman", "--count", 2)[0]) == 2
    senses = lsa("sense", space, "bank", "a boat by the bank", "--senses", "money", "river")[0]
    assert senses[0]["sense"] == "river"
    liked = lsa("recommend", space, "liked.csv", liked_csv="id,text\n1,cake and butter\n")[0]
    assert "cake" in liked[0]["text"]


def test_comparisons_maps_and_curves_are_written_and_drawn(lsa, space):
    rows, _ = lsa("compare", space, "cat", "cow", "loan", "--plot", "matrix.svg")
    assert min(rows, key=lambda row: float(row["relatedness"]))["text"] == "loan"
    rows, _ = lsa("compare", space, "a fever", "a loan", "--word", "nurse")
    assert float(rows[0]["nurse"]) > float(rows[1]["nurse"])
    rows, _ = lsa("map", space, "money", "bank", "water", "--dimensions", 1, "--plot", "map.svg")
    assert sorted(rows, key=lambda row: float(row["x"]))[1]["word"] == "bank"
    rows, said = lsa("dimensions", PASSAGES, "--most", 12, "--plot", "curve.svg")
    assert f"least at {min(rows, key=lambda row: float(row['error']))['dimensions']}" in said
    for name, label in [("matrix", "cow"), ("map", "bank"), ("curve", "Dimensions")]:
        assert label in ElementTree.parse(f"{name}.svg").getroot().itertext()


def test_tests_are_taken_from_a_table(lsa, space):
    rows, said = lsa("quiz", space, "test.csv", test_csv=SYNONYMS)
    assert [row["chosen"] for row in rows] == ["physician", "cash"]
    assert "100.0% right of 2" in said
    assert len(lsa("growth", "test.csv", PASSAGES)[0]) == 5
    exam = "question,a,b\nWho kneads flour?,the nurse,the baker\n"
    assert lsa("quiz", space, "exam.csv", exam_csv=exam)[0][0]["chosen"] == "the baker"


def test_a_space_of_translations_searches_another_language(lsa):
    pairs = "en,fr\nthe dog sleeps,le chien dort\nthe train leaves,le train part\nbread,du pain\n"
    lsa("build", "pairs.csv", "--translations", "en", "fr", "--out", "both.npz", pairs_csv=pairs)
    french = "id,text\n1,voici du pain\n2,mon chien mange\n"
    assert lsa("search", "both.npz", "dog", "--in", "fr.csv", fr_csv=french)[0][0]["title"] == "2"


def test_feedback_is_given_for_a_table_of_essays(lsa, space):
    given = (SAMPLE / "submissions.csv", "--domain", SAMPLE / "reading.md")
    strengths = {row["id"]: row["A tilted planet"] for row in lsa("coverage", *given)[0]}
    assert float(strengths["S01"]) > 0.5 > float(strengths["S16"])
    assert [row["id"] for row in lsa("readings", *given)[0][:4]] == ["S01"] * 3 + ["S02"]
    texts = "id,text\nx,The cat sat. The cat slept.\ny,The cat sat. A loan was paid.\n"
    linked, unlinked = lsa("coherence", space, "texts.csv", texts_csv=texts)[0]
    assert float(linked["coherence"]) > float(unlinked["coherence"])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["near", "SPACE", "zebra"], "cannot place 'zebra'"),
        (["search", "SPACE", "zebra"], "Nothing matches"),
        (["compare", "SPACE", "cat"], "at least two"),
        (["near", "SPACE", "cat", "--out", "SPACE"], "one of the inputs"),
        (["near", "bad.csv", "cat"], "not a saved space"),
        (["quiz", "SPACE", "bad.csv"], "row 2: The answer 'e'"),
        (["build", "absent.txt", "--out", "new.npz"], "no file or folder named absent.txt"),
        (["build", "bad.csv", "--translations", "en", "--out", "new.npz"], "no column named 'en'"),
    ],
)
def test_a_refusal_names_the_cause(lsa, space, words, cause):
    words = [space if word == "SPACE" else word for word in words]
    assert cause in lsa(*words, status=1, bad_csv="word,a,b,answer\ncat,dog,cow,e\n")[1]
