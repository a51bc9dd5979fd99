"""A report kept in its model's file, so that whoever scores with the model learns its verdict."""

from io import BytesIO
from typing import TYPE_CHECKING

from lsa_core.evaluation.report import Report
from lsa_core.model_file import ModelFile, read_model, write_model

if TYPE_CHECKING:
    from lsa_core.scoring.scorer import EssayScorer


def save_with_report(scorer: "EssayScorer", report: Report, file: ModelFile) -> None:
    plain = BytesIO()
    scorer.save(plain)
    plain.seek(0)
    header, arrays = read_model(plain, "scorer")
    write_model(file, "scorer", header | {"report": report.to_dict()}, arrays)


def saved_report(file: ModelFile) -> Report | None:
    header, _ = read_model(file, "scorer", with_arrays=False)
    return Report.from_dict(header["report"]) if "report" in header else None
