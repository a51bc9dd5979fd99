"""The deadline rush, when the essays come faster than two cores can read them."""

from benchmarks import deadline_rush, markdown, site_under_load, targets

TITLE = "The deadline rush, by the neural method"
MOST_SECONDS_TO_RECEIPT, MOST_SECONDS_AFTER_THE_LAST = 2, 120


def measure() -> str:
    header = [
        "Set-up",
        "Errors and losses",
        "Slowest receipt, s",
        "From the last essay to the last score, s",
    ]
    rows = [[set_up, *rush(set_up)] for set_up in site_under_load.SET_UPS]
    return f"The same rush, with every essay proofread too.\n\n{markdown.table(header, rows)}"


def rush(set_up: str) -> list[object]:
    (pressed, received, scored), losses, _ = deadline_rush.times_of(set_up, seed=1, neural=True)
    return [
        targets.at_most(losses, 0, "d"),
        targets.at_most(max(received - pressed), MOST_SECONDS_TO_RECEIPT, ".2f"),
        targets.at_most(scored.max() - pressed.max(), MOST_SECONDS_AFTER_THE_LAST, ".0f"),
    ]
