import csv
import io
import json
import subprocess
import sys

import pytest

from lsa_core import EssayScorer
from lsa_core.cli import main
from tests.grading.factories import SAMPLE, sample_rows

ROWS = sample_rows()[:24]
NEW = sample_rows()[30:34]


def write(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def lsa(capsys):
    def run(*words, status=0):
        assert main([str(word) for word in words]) == status
        return capsys.readouterr()

    return run


@pytest.fixture
def graded(tmp_path):
    return write(tmp_path / "graded.csv", ROWS)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    words = [write(folder / "graded.csv", ROWS), "--scale", "1-6", "--out", folder / "model.npz"]
    words += ["--domain", SAMPLE / "reading.md", "--prompt", SAMPLE / "prompt.txt", "--no-report"]
    assert main(["train", *map(str, words), "--trait", "clarity:1-4"]) == 0
    return folder / "model.npz"


def test_help_loads_none_of_the_numerical_libraries():
    code = "import sys, lsa_core.cli as c; c.build_parser(); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_score_writes_the_librarys_results_with_id_score_and_held_first(lsa, model, tmp_path):
    rows = table(lsa("score", model, write(tmp_path / "new.csv", NEW)).out)
    expected = EssayScorer.load(model).assess([row["text"] for row in NEW])
    assert list(rows[0])[:3] == ["id", "score", "held"]
    assert [row["id"] for row in rows] == [row["id"] for row in NEW]
    assert [float(row["score"]) for row in rows] == [found.score for found in expected]
    assert [float(row["clarity"]) for row in rows] == [f.traits["clarity"].score for f in expected]


def test_an_unreadable_file_is_held_with_no_score_and_the_rest_go_on(lsa, model, tmp_path):
    (tmp_path / "good.txt").write_text(NEW[0]["text"], encoding="utf-8")
    (tmp_path / "mash.txt").write_text("asdf qwer " * 100)
    (tmp_path / "broken.pdf").write_bytes(b"%PDF-1.4 and no more")
    result = lsa("score", model, tmp_path)
    rows = {row["id"].partition(".")[0]: row for row in table(result.out)}
    assert (rows["broken"]["score"], rows["broken"]["held"]) == ("", "true")
    assert rows["mash"]["held"] == "true"
    assert rows["mash"]["notes"]
    assert rows["good"]["score"]
    assert "broken.pdf" in result.err


def test_a_formula_in_an_id_stays_text(lsa, model, tmp_path):
    new = write(tmp_path / "new.csv", [{"id": "=1+1", "text": NEW[0]["text"]}])
    lsa("score", model, new, "--out", tmp_path / "scores.csv")
    assert table((tmp_path / "scores.csv").read_text("utf-8-sig"))[0]["id"] == "'=1+1"


def test_a_students_own_essay_is_no_copy_when_the_ids_are_the_same(lsa, model, tmp_path):
    again = write(tmp_path / "again.csv", [max(ROWS, key=lambda row: row["grade"])])
    assert table(lsa("score", model, again).out)[0]["held"] == "true"
    assert table(lsa("score", model, again, "--same-students").out)[0]["held"] == "false"


def test_letters_and_named_columns_go_from_training_to_scores(lsa, tmp_path):
    rows = [{"Q1": row["text"], "Mine": "FEDCBA"[int(row["grade"]) - 1].lower()} for row in ROWS]
    graded, model = write(tmp_path / "letters.csv", rows), tmp_path / "model.npz"
    options = ["--scale", "F,E,D,C,B,A", "--grade-column", "mine", "--essay-column", "Q1"]
    assert "Verdict:" in lsa("train", graded, *options, "--out", model).out
    scores = table(lsa("score", model, write(tmp_path / "new.csv", NEW)).out)
    assert {row["score"] for row in scores} <= set("ABCDEF")


def test_the_overall_grade_can_be_the_total_of_the_traits(lsa, graded):
    traits = ["--trait", "science:1-4:2", "--trait", "clarity:1-4", "--overall", "total"]
    rows = [{key: row[key] for key in ("text", "science", "clarity")} for row in ROWS]
    report = json.loads(
        lsa("evaluate", write(graded, rows), "--scale", "3-12", *traits, "--json").out
    )
    assert report["grades"] == [2 * int(row["science"]) + int(row["clarity"]) for row in ROWS]
    assert set(report["traits"]) == {"science", "clarity"}


def test_evaluate_prints_every_part_and_ends_in_the_verdict(lsa, tmp_path):
    rows = [
        row | {"second grade": row["grade"], "group": "ab"[i % 2]} for i, row in enumerate(ROWS)
    ]
    graded, scores = write(tmp_path / "graded.csv", rows), tmp_path / "scores.csv"
    text = lsa("evaluate", graded, "--scale", "1-6", "--scores", scores).out
    for part in ("Length alone", "Classic", "Grade \\ score", "PRMSE", "Mean grade", "Acceptance"):
        assert part in text
    assert text.splitlines()[-1].startswith("Verdict: ")
    written = table(scores.read_text("utf-8-sig"))
    assert [row["grade"] for row in written] == [row["grade"] for row in ROWS]


def test_a_picked_table_can_be_graded_and_trained_on(lsa, tmp_path):
    ungraded = write(tmp_path / "class.csv", [row | {"grade": ""} for row in ROWS])
    rows = table(lsa("pick", ungraded, "--count", 12, "--whole-class").out)
    assert [row["pick"] for row in rows] == [*map(str, range(1, 13)), *[""] * 12]
    grade_of = {row["id"]: row["grade"] for row in ROWS}
    for row in rows[:12]:
        row["grade"] = grade_of[row["id"]]
    done = write(tmp_path / "done.csv", rows)
    trained = lsa("train", done, "--scale", "1-6", "--out", tmp_path / "model.npz")
    assert "12 graded essays and 12 ungraded" in trained.out
    more = table(lsa("pick", done, "--scale", "1-6", "--count", 50).out)
    assert {row["id"] for row in more} == {row["id"] for row in rows[12:]}


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        ([*ROWS[:12], ROWS[12] | {"grade": "3.5"}], [], "14: The grade '3.5' is not on the scale"),
        ([row | {"grade": "3"} for row in ROWS], [], "same grade"),
        (ROWS[:9], [], "at least 10"),
        ([{"text": row["text"]} for row in ROWS], [], "no grade column"),
        (ROWS, ["--grade-column", "absent"], "no column named 'absent'"),
        (ROWS, ["--trait", "clarity:1-4:heavy"], "is not a trait"),
        (ROWS, ["--trait", "absent"], "absent"),
        (ROWS, ["--prompt", "absent.txt"], "absent.txt"),
    ],
)
def test_bad_input_names_its_cause_and_saves_nothing(lsa, tmp_path, rows, options, cause):
    graded, model = write(tmp_path / "graded.csv", rows), tmp_path / "model.npz"
    assert cause in lsa("train", graded, "--scale", "1-6", "--out", model, *options, status=1).err
    assert not model.exists()


def test_bad_rows_are_left_out_only_on_request(lsa, tmp_path):
    graded = write(tmp_path / "graded.csv", [*ROWS[:12], ROWS[12] | {"grade": "9"}])
    result = lsa("evaluate", graded, "--scale", "1-6", "--skip-unreadable")
    assert "of 12 essays" in result.out
    assert "'9'" in result.err


def test_a_workbook_is_refused_rather_than_cut_an_essay_short(lsa, tmp_path):
    essays = write(tmp_path / "class.csv", [*ROWS[:3], ROWS[3] | {"text": "Long essay. " * 3000}])
    assert "32,767" in lsa("pick", essays, "--out", tmp_path / "picks.xlsx", status=1).err


def test_a_result_never_overwrites_an_input(lsa, model, graded):
    before = graded.read_bytes()
    assert "one of the inputs" in lsa("score", model, graded, "--out", graded, status=1).err
    assert graded.read_bytes() == before


def test_a_table_is_not_a_model(lsa, graded):
    assert lsa("score", graded, graded, status=1).err.startswith("lsa: ")


def test_scores_keep_the_tables_order_when_a_row_cannot_be_scored(lsa, model, tmp_path):
    new = write(tmp_path / "new.csv", [NEW[0], NEW[1] | {"text": ""}, *NEW[2:]])
    rows = table(lsa("score", model, new).out)
    assert [row["id"] for row in rows] == [row["id"] for row in NEW]
    assert [bool(row["score"]) for row in rows] == [True, False, True, True]


def test_scoring_tells_the_verdict_unless_the_model_is_ready(lsa, model, tmp_path):
    new, trained = write(tmp_path / "new.csv", NEW), tmp_path / "model.npz"
    assert "without a verdict" in lsa("score", model, new).err
    noise = [row | {"grade": str(1 + number % 6)} for number, row in enumerate(ROWS)]
    for rows, verdict in ((noise, "not usable"), (sample_rows(), "ready")):
        graded = write(tmp_path / "graded.csv", rows)
        assert f"Verdict: {verdict}." in lsa("train", graded, "--scale=1-6", "--out", trained).out
        assert (f"Verdict: {verdict}." in lsa("score", trained, new).err) == (verdict != "ready")


def test_the_models_own_scores_are_not_taken_for_grades(lsa, model, graded, tmp_path):
    scores = table(lsa("score", model, graded).out)
    rows = [score | {"text": row["text"]} for score, row in zip(scores, ROWS, strict=True)]
    refusal = lsa("evaluate", write(graded, rows), "--scale", "1-6", status=1).err
    assert "A model's scores are not grades" in refusal


def test_students_known_by_name_alone_can_be_the_same_students(lsa, tmp_path):
    rows = [
        {"name": f"Pupil {row['id']}", "text": row["text"], "grade": row["grade"]} for row in ROWS
    ]
    graded, model = write(tmp_path / "graded.csv", rows), tmp_path / "model.npz"
    lsa("train", graded, "--scale", "1-6", "--out", model, "--no-report")
    assert "--same-students" in lsa("score", model, graded).err
    assert "same as in another" not in lsa("score", model, graded, "--same-students").out


def test_files_of_one_name_are_told_apart_by_their_folders(lsa, model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    paths = ["ann/essay.txt", "bo/essay.txt"]
    for path, row in zip(paths, NEW, strict=False):
        (tmp_path / path).parent.mkdir()
        (tmp_path / path).write_text(row["text"], encoding="utf-8")
    assert [row["id"] for row in table(lsa("score", model, *paths).out)] == paths


def test_output_is_utf8_whatever_the_systems_code_page(tmp_path, graded, monkeypatch):
    output = io.TextIOWrapper(io.BytesIO(), encoding="cp1252")
    monkeypatch.setattr(sys, "stdout", output)
    assert (
        main(["evaluate", str(write(graded, [r | {"group": "一班"} for r in ROWS])), "--scale=1-6"])
        == 0
    )
    assert "一班" in output.buffer.getvalue().decode()


def test_picking_says_when_it_leaves_out_grades(lsa, graded, tmp_path):
    assert "add --scale" in lsa("pick", graded).err
    assert not lsa("pick", write(tmp_path / "new.csv", [row | {"grade": ""} for row in NEW])).err


def test_csv_is_never_written_under_another_formats_name(lsa, model, graded, tmp_path):
    with pytest.raises(SystemExit, match="2"):
        lsa("score", model, graded, "--out", tmp_path / "scores.ods")


def test_a_reader_that_has_had_enough_ends_the_command_quietly(graded):
    command = [sys.executable, "-m", "lsa_core.cli", "pick", graded, "--scale", "1-6"]
    write(graded, [row | {"grade": ""} for row in ROWS])
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)


def test_the_neural_method_picks_trains_and_scores(lsa, pretrained, tmp_path):
    graded, model = write(tmp_path / "graded.csv", ROWS[:12]), tmp_path / "model.npz"
    new = write(tmp_path / "new.csv", [row | {"grade": ""} for row in NEW])
    assert len(table(lsa("pick", new, "--count", 2, "--method", "neural").out)) == 2
    report = lsa("evaluate", graded, "--scale", "1-6", "--method", "neural").out
    assert "Neural method" in report
    assert "Classic method" in report
    lsa("train", graded, "--scale", "1-6", "--method", "neural", "--out", model, "--no-report")
    assert EssayScorer.load(model).reader_version_
    assert all(row["score"] and row["classic"] for row in table(lsa("score", model, new).out))
