"""Pictures as SVG files, which need no plotting library."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from itertools import product

import numpy as np

from lsa_core.arrays import Matrix, Vector

WIDTH, HEIGHT, MARGIN = 640, 420, 56
INK, BLUE, ORANGE = "#1f2933", "#2563a8", "#b4530a"
# About the width and height of a letter.
LETTER, LINE = 7, 14


@dataclass(frozen=True)
class Pin:
    """A dot, and the place of the end of its label that is nearer to it."""

    label: str
    x: float
    y: float
    label_x: float
    label_y: float

    @property
    def is_afar(self) -> bool:
        """Whether the label needs a line to its dot."""
        return abs(self.label_y - 4 - self.y) > LINE / 2

    @property
    def leader(self) -> str:
        return f"M{self.x} {self.y}L{self.label_x} {self.label_y - 4:.1f}"

    @property
    def anchor(self) -> str:
        return "start" if self.label_x > self.x else "end"


def pins(labels: Sequence[str], places: Matrix, width: int, height: int) -> list[Pin]:
    """Fit points of one or two coordinates on a page, with labels moved out of each other's way."""
    points = np.pad(places, ((0, 0), (0, 2 - places.shape[1]))) * [1, -1]
    size = np.array([width, height])
    # One scale for both axes keeps distances true.
    scale = np.min((size - 4 * LINE) / np.ptp(points, axis=0).clip(min=1e-3))
    points = (points - (points.min(axis=0) + points.max(axis=0)) / 2) * scale + size / 2
    taken = [(x - 4, x + 4, y + 4) for x, y in points.tolist()]
    placed = []
    for label, (x, y) in zip(map(_shown, labels), points.tolist(), strict=True):
        # Chinese and Japanese characters are twice as wide.
        length = LETTER * sum(1 + (letter > "\u2e7f") for letter in label)
        spots = [
            (left, y + 4 + LINE * rise)
            for rise, left in product(sorted(range(-12, 13), key=abs), (x + 7, x - 7 - length))
        ]
        left, line = min(spots, key=lambda spot: _clashes(spot, length, taken, (width, height)))
        taken.append((left, left + length, line))
        near_end = left if left > x else left + length
        placed.append(Pin(label, *np.round([x, y, near_end, line], 1).tolist()))
    return placed


def _clashes(
    spot: tuple[float, float], length: int, taken: Sequence[Sequence[float]], page: tuple[int, int]
) -> int:
    (left, line), (width, height) = spot, page
    if left < 0 or left + length > width or not LINE <= line <= height:
        return len(taken) + 1
    return sum(a < left + length and left < b and abs(line - y) < LINE - 1 for a, b, y in taken)


def map_svg(labels: Sequence[str], places: Matrix, accented: Sequence[str] = ()) -> str:
    """Labelled points on a line or a plane."""
    height = HEIGHT if places.shape[1] > 1 else HEIGHT // 2
    parts = []
    if places.shape[1] == 1:
        parts.append(f'<path d="M0 {height / 2}H{WIDTH}" stroke="#ccc"/>')
    for label, pin in zip(labels, pins(labels, places, WIDTH, height), strict=True):
        colour = ORANGE if label in accented else BLUE
        if pin.is_afar:
            parts.append(f'<path d="{pin.leader}" stroke="#ccc"/>')
        parts.append(f'<circle cx="{pin.x}" cy="{pin.y}" r="4" fill="{colour}"/>')
        style = f'fill="{colour}" text-anchor="{pin.anchor}"'
        parts.append(_text(pin.label_x, pin.label_y, pin.label, style))
    return _picture(parts, WIDTH, height)


def matrix_svg(labels: Sequence[str], cosines: Matrix) -> str:
    """A grid of cosines: blue above zero and orange below."""
    cell, side = 40, 16 + LETTER * max(len(_shown(label)) for label in labels)
    parts = []
    for number, label in enumerate(labels):
        middle = side + cell * (number + 0.5) + 4
        parts.append(_text(side - 6, middle, label, 'text-anchor="end"'))
        parts.append(_text(6 - side, middle, label, 'transform="rotate(-90)"'))
    for (row, column), value in np.ndenumerate(cosines):
        x, y = side + cell * column, side + cell * row
        parts.append(
            f'<rect x="{x}" y="{y}" width="{cell - 1}" height="{cell - 1}" '
            f'fill="{BLUE if value > 0 else ORANGE}" fill-opacity="{0.6 * abs(value):.2f}"/>'
        )
        parts.append(_text(x + cell / 2, y + cell / 2 + 4, f"{value:z.2f}", 'text-anchor="middle"'))
    size = side + cell * len(labels) + 8
    return _picture(parts, size, size)


def curve_svg(xs: Vector, ys: Vector, x_name: str, y_name: str, marked: int) -> str:
    """A line through the points, with the one at index `marked` labelled."""
    left, bottom = MARGIN + 20, HEIGHT - MARGIN
    across = _spread(xs, left, WIDTH - MARGIN)
    down = _spread(ys, bottom - LINE, 2 * LINE)
    line = " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(across, down, strict=True))
    x, y = across[marked], down[marked]
    middle, end = 'text-anchor="middle"', 'text-anchor="end"'
    parts = [
        f'<path d="M{left} {LINE}V{bottom}H{WIDTH - MARGIN}" fill="none" stroke="#999"/>',
        f'<polyline points="{line}" fill="none" stroke="{BLUE}" stroke-width="2"/>',
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="4" fill="{ORANGE}"/>',
        _text(x, y - 10, f"{xs[marked]:,.0f}", f'{middle} fill="{ORANGE}"'),
        *(_text(across[i], bottom + 18, f"{xs[i]:,.0f}", middle) for i in (0, -1)),
        *(_text(left - 6, down[i] + 4, f"{ys[i]:.3f}", end) for i in (ys.argmin(), ys.argmax())),
        _text(WIDTH / 2, HEIGHT - 16, x_name, middle),
        _text(-bottom / 2, 20, y_name, f'{middle} transform="rotate(-90)"'),
    ]
    return _picture(parts, WIDTH, HEIGHT)


def _spread(values: Vector, start: float, end: float) -> Vector:
    return start + (end - start) * (values - values.min()) / (np.ptp(values) or 1)


def _shown(label: str) -> str:
    """One short line, without the control characters that XML forbids."""
    line = "".join(filter(str.isprintable, " ".join(label.split())))
    return line if len(line) <= 32 else f"{line[:31]}…"


def _text(x: float, y: float, label: str, attributes: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{escape(_shown(label))}</text>'


def _picture(parts: list[str], width: int, height: int) -> str:
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" fill="{INK}">'
    )
    return "\n".join(
        [opening, '<rect width="100%" height="100%" fill="#fff"/>', *parts, "</svg>\n"]
    )
