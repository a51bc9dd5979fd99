"""Whether a picture shows writing, such as a scan or a photo of a page, or is only a figure."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

Ink = NDArray[np.bool_]

# Pictures are looked at with their longer side this many pixels, so the sizes below are pixels.
SIDE = 900
# Ink differs by this much, of 255, from the paper around it, however unevenly that is lit.
CONTRAST, PAPER_RADIUS = 28, 8
# Lines are counted in narrow strips, within which even a crooked photo's lines are nearly level.
STRIPS = 8
# A line of writing crosses a stroke at least this often, and is between these heights.
PIXELS_PER_STROKE = 18
THINNEST_LINE, THICKEST_LINE = 3, 60
# A chart has a title, a legend and labels, but few of them in each of several strips side by side.
FEWEST_LINES, FEWEST_STRIPS = 4, 3
# Less ink than this is dust on a blank page.
LEAST_INK = 0.002
# Most of a sheet of paper is smooth, bright and nearly grey. Most of a photograph is not.
MOST_INK, LEAST_PAPER, DARKEST_PAPER, MOST_SATURATION = 0.25, 0.6, 110, 70


def lines_of_writing(picture: Image.Image) -> int:
    """Upright or on its side, as a phone may have held it; 0 for a figure."""
    ink = _ink(picture)
    if ink.mean() > MOST_INK:
        return 0
    lines = max(_lines(ink), _lines(ink.T))
    return lines if lines >= FEWEST_LINES else 0


def is_marked_paper(picture: Image.Image) -> bool:
    """Paper with anything on it, which may be handwriting too loose to make lines."""
    _, saturation, value = np.asarray(picture.resize((64, 64)).convert("HSV")).T
    paper = (saturation < MOST_SATURATION) & (value > DARKEST_PAPER)
    return bool(paper.mean() > LEAST_PAPER and LEAST_INK < _ink(picture).mean() < MOST_INK)


def _ink(picture: Image.Image) -> Ink:
    scale = SIDE / max(picture.size)
    size = max(STRIPS, round(picture.width * scale)), max(STRIPS, round(picture.height * scale))
    grey = picture.convert("L").resize(size)
    paper = np.asarray(grey.filter(ImageFilter.BoxBlur(PAPER_RADIUS)), dtype=np.int16)
    darker = paper - np.asarray(grey, dtype=np.int16)
    # Strokes are the rare pixels far from the mean, so the skew tells dark writing from light.
    sign = 1 if (darker.astype(np.float64) ** 3).sum() >= 0 else -1
    return np.asarray(sign * darker > CONTRAST)


def _lines(ink: Ink) -> int:
    """The most lines that run through several neighbouring strips."""
    counts = [_lines_in_strip(strip) for strip in np.array_split(ink, STRIPS, axis=1)]
    return max(min(counts[at : at + FEWEST_STRIPS]) for at in range(STRIPS - FEWEST_STRIPS + 1))


def _lines_in_strip(ink: Ink) -> int:
    """Bands of rows that cross many strokes, with nearly clear rows between them."""
    strokes = (ink[:, 1:] & ~ink[:, :-1]).sum(axis=1)
    busy = max(3, ink.shape[1] / PIXELS_PER_STROKE)
    edges = np.flatnonzero(np.diff(strokes > busy / 2, prepend=False, append=False))
    return sum(
        int(end - start <= THICKEST_LINE and (strokes[start:end] >= busy).sum() >= THINNEST_LINE)
        for start, end in edges.reshape(-1, 2)
    )
