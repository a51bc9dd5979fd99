"""The geometry of the model's charts, which templates/model/ draws as SVG."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.urls import reverse
from django.utils.safestring import SafeString

from grading.services.modelling.findings import MapPoint
from lsa_core.evaluation.report import METHOD_NAMES, Confusion, Report
from lsa_core.evaluation.verdict import READY_QWK
from lsa_core.scale import Scale

# Every chart is drawn this wide, so that its text is readable on a phone.
WIDTH = 360
LEFT, RIGHT, TOP, BOTTOM = 34, 348, 10, 170
RAMP = 5
TICK_GAP = 30

Chart = dict[str, Any]


@dataclass(frozen=True)
class AxisTick:
    at: int
    label: str


def learning_curve(report: Report) -> Chart:
    methods = sorted(report.methods, key=lambda name: name != report.method)
    return _qwk_lines(
        {
            METHOD_NAMES[name]: [(point.graded, point.qwk[name]) for point in report.curve]
            for name in methods
        }
    )


def _qwk_lines(series: Mapping[str, Sequence[tuple[int, float]]]) -> Chart:
    """QWK against the number of graded essays, on a log scale since gains come ever slower."""
    counts = sorted({count for points in series.values() for count, _ in points})
    lowest = min(qwk for points in series.values() for _, qwk in points)
    floor = min(math.floor(lowest * 5) / 5, 0.4)

    def x(count: int) -> int:
        share = math.log(count / counts[0]) / (math.log(counts[-1] / counts[0]) or 1)
        return round(LEFT + 10 + share * (RIGHT - LEFT - 20))

    def y(qwk: float) -> int:
        return round(BOTTOM - (qwk - floor) / (1 - floor) * (BOTTOM - TOP))

    ticks: list[AxisTick] = []
    for count in reversed(counts):
        if not ticks or ticks[-1].at - x(count) >= TICK_GAP:
            ticks.append(AxisTick(x(count), f"{count:,}"))
    return {
        "columns": ticks,
        "rows": [
            AxisTick(y(fifth / 5), f"{fifth / 5:.1f}") for fifth in range(round(floor * 5), 6)
        ],
        "threshold": y(READY_QWK),
        "lines": [
            {"name": name, "points": [(x(count), y(qwk), count, qwk) for count, qwk in points]}
            for name, points in series.items()
        ],
    }


def confusion(table: Confusion) -> Chart:
    """A grid with the lowest grade at the bottom left, so that agreement is a rising diagonal."""
    size, most = len(table.labels), max(map(max, table.counts))
    longest = min(max(map(len, table.labels)), 12)
    left = 28 + 7 * longest
    width, height = (WIDTH - left) // size, min(36, 250 // size)
    slanted = 7 * longest > width
    bottom = size * height
    return {
        "width": width - 2,
        "height": height - 2,
        "left": left,
        "bottom": bottom,
        "total_height": bottom + 40 + slanted * 5 * longest,
        "slanted": slanted,
        "rows": [
            AxisTick(bottom - i * height - height // 2, n) for i, n in enumerate(table.labels)
        ],
        "columns": [AxisTick(left + i * width + width // 2, n) for i, n in enumerate(table.labels)],
        "cells": [
            {
                "x": left + column * width,
                "y": bottom - (row + 1) * height,
                "count": count,
                "shade": f"{0.12 + 0.43 * count / most:.2f}" if count else "0.04",
                "agrees": row == column,
                "words": f"Graded {table.labels[row]}, suggested {table.labels[column]}: {count:,}",
            }
            for row, counts in enumerate(table.counts)
            for column, count in enumerate(counts)
        ],
    }


def essay_map(places: Sequence[MapPoint], scale: Scale) -> Chart:
    """Dots in up to five colours, each for an equal share of the marks that were given."""
    marks = sorted({place.mark for place in places if place.mark is not None})
    last = max(len(marks) - 1, 1)
    colour_of = {mark: 1 + round(index * (RAMP - 1) / last) for index, mark in enumerate(marks)}
    bands: dict[int, list[MapPoint]] = {colour: [] for colour in (*colour_of.values(), 0)}
    for place in places:
        bands[0 if place.mark is None else colour_of[place.mark]].append(place)

    def label(colour: int) -> str:
        band = [mark for mark in marks if colour_of[mark] == colour]
        return " to ".join(dict.fromkeys(map(scale.label, (band[0], band[-1]))))

    radius = 4.5 if len(places) < 100 else 3
    return {
        "bands": [
            {
                "colour": f"ramp-{colour}" if colour else "series-5",
                "label": label(colour) if colour else "No mark",
                "dots": _dots(members, radius),
            }
            for colour, members in bands.items()
            if members
        ],
    }


def _dots(places: Sequence[MapPoint], radius: float) -> SafeString:
    """Numbers only. A template takes ten times as long over hundreds of dots."""
    before, _, after = reverse("review", args=[0]).rpartition("0")
    return SafeString(
        "".join(
            f'<a href="{before}{place.essay_id}{after}" tabindex="-1">'
            f'<circle class="{"graded" * place.graded}" r="{radius}" '
            f'cx="{10 + 340 * place.x:.0f}" cy="{10 + 240 * place.y:.0f}"/></a>'
            for place in places
        )
    )
