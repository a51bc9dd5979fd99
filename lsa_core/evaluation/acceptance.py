"""The usual rules for accepting an automated scorer (Williamson, Xi and Breyer, 2012)."""

from dataclasses import dataclass, replace

from lsa_core.evaluation.report import Report
from lsa_core.evaluation.verdict import FEWEST_BLIND, READY_QWK

LEAST_CORRELATION = 0.70
MOST_BELOW_PEOPLE = 0.10
MOST_DIFFERENCE = 0.15
MOST_GROUP_DIFFERENCE = 0.10


@dataclass(frozen=True)
class AcceptanceRule:
    wording: str
    finding: str
    met: bool | None  # None when these essays cannot tell.

    @property
    def outcome(self) -> str:
        return {True: "Met", False: "Not met", None: "Unknown"}[self.met]


def acceptance_rules(report: Report) -> list[AcceptanceRule]:
    found = report.agreement
    rules = [
        AcceptanceRule(
            f"QWK is at least {READY_QWK:.2f}", f"{found.qwk:.3f}", found.qwk >= READY_QWK
        ),
        AcceptanceRule(
            f"Correlation is at least {LEAST_CORRELATION:.2f}",
            f"{found.correlation:.3f}",
            found.correlation >= LEAST_CORRELATION,
        ),
        AcceptanceRule(
            f"Mean score is within {MOST_DIFFERENCE:.2f} standard deviations of the mean grade",
            f"{found.standardised_difference:+.3f}",
            abs(found.standardised_difference) <= MOST_DIFFERENCE,
        ),
        _beside_people(report),
        _in_every_group(report),
    ]
    if found.count < FEWEST_BLIND or not any(report.blind):
        return [replace(rule, finding="too few blind grades", met=None) for rule in rules]
    return rules


def _beside_people(report: Report) -> AcceptanceRule:
    wording = f"QWK is at most {MOST_BELOW_PEOPLE:.2f} below a second grader's"
    if not (second := report.second_grader):
        return AcceptanceRule(wording, "too few second grades", None)
    gap = second.model.qwk - second.person.qwk
    return AcceptanceRule(wording, f"{gap:+.3f}", gap >= -MOST_BELOW_PEOPLE)


def _in_every_group(report: Report) -> AcceptanceRule:
    wording = f"No group is favoured by more than {MOST_GROUP_DIFFERENCE:.2f} standard deviations"
    if len(report.groups) < 2:
        return AcceptanceRule(wording, "no groups to compare", None)
    past = [group for group in report.groups if abs(group.difference) > MOST_GROUP_DIFFERENCE]
    clear = [group for group in past if abs(group.difference) > group.margin]
    worst = max(clear or report.groups, key=lambda group: abs(group.difference))
    finding = f"{worst.difference:+.3f} for {worst.name}"
    if past and not clear:
        return AcceptanceRule(wording, f"{finding}, which could be chance", None)
    return AcceptanceRule(wording, finding, not past)
