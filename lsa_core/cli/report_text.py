"""A report as plain text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from lsa_core.evaluation.acceptance import acceptance_rules
from lsa_core.evaluation.agreement import Agreement
from lsa_core.evaluation.report import METHOD_NAMES, Report, Verdict


def summary(report: Report) -> str:
    return f"{report.headline}\n{report.qwk_sentence}\n{_verdict(report)}"


def in_full(report: Report) -> str:
    return "\n\n".join(_sections(report))


def caution(report: Report | None) -> str:
    """What someone who scores with a model must know of it. Nothing, if it is ready."""
    if report is None:
        return "This model was saved without a verdict. Check it with 'lsa evaluate'."
    if report.verdict is Verdict.READY:
        return ""
    return f"{_verdict(report)}\n{report.qwk_sentence}"


def _verdict(report: Report) -> str:
    return f"Verdict: {report.verdict.label.lower()}. {report.verdict_sentence}"


def _sections(report: Report) -> Iterator[str]:
    yield f"{report.headline}\n{report.qwk_sentence}\n{report.basis_sentence}"
    methods = {METHOD_NAMES[name]: found for name, found in report.methods.items()}
    yield _agreements("Method", methods)
    if report.traits:
        yield _agreements("Trait", report.traits)
    labels, counts = report.confusion.labels, report.confusion.counts
    rows = ([label, *map(str, row)] for label, row in zip(labels, counts, strict=True))
    yield _table(["Grade \\ score", *labels], rows)
    yield _table(
        ["QWK by essays graded", *methods],
        (
            [f"{point.graded:,}", *(f"{point.qwk[name]:.3f}" for name in report.methods)]
            for point in report.curve
        ),
    )
    if second := report.second_grader:
        pair = dict(second.rows)
        yield f"{_agreements('Against the first grade', pair)}\n{second.prmse_sentence}"
    if report.groups:
        yield _table(
            ["Group", "Essays", "Mean grade", "Mean score", "Difference in deviations"],
            (
                [
                    group.name,
                    f"{group.count:,}",
                    f"{group.mean_grade:.2f}",
                    f"{group.mean_score:.2f}",
                    f"{group.difference:+.2f} +/- {group.margin:.2f}",
                ]
                for group in report.groups
            ),
        )
    rules = (f"{r.outcome:<8} {r.wording}: {r.finding}" for r in acceptance_rules(report))
    yield "\n".join(["Acceptance rules", *rules])
    yield _verdict(report)


def _agreements(heading: str, rows: Mapping[str, Agreement]) -> str:
    return _table(
        [heading, "Essays", "QWK", "90% interval", "r", "Exact", "Adjacent", "Score - grade"],
        (
            [
                name,
                f"{found.count:,}",
                f"{found.qwk:.3f}",
                f"{found.low:.2f} to {found.high:.2f}",
                f"{found.correlation:.3f}",
                f"{found.exact:.0%}",
                f"{found.adjacent:.0%}",
                f"{found.mean_difference:+.2f}",
            ]
            for name, found in rows.items()
        ),
    )


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, *rows]
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in lines
    )
