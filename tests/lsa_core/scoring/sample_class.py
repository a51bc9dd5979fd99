"""The sample course's essays about the seasons, which are model-written and model-labelled."""

import csv
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parents[3] / "grading" / "sample"
with (FOLDER / "essays.csv").open(encoding="utf-8", newline="") as file:
    ROWS = list(csv.DictReader(file))

ESSAYS = [row["text"] for row in ROWS]
GRADES = np.array([float(row["grade"]) for row in ROWS])
SCALE = (GRADES.min(), GRADES.max())
TRAIT_GRADES = {
    name: np.array([float(row[name]) for row in ROWS]) for name in ("science", "clarity")
}
PROMPT = (FOLDER / "prompt.txt").read_text(encoding="utf-8")
READING = (FOLDER / "reading.md").read_text(encoding="utf-8")
