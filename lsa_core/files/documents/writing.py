"""Whether a picture shows writing, such as a scan or a photo of a page, or is only a figure."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

Ink = NDArray[np.bool_]
Shade = NDArray[np.int16]

# Pictures are looked at with their longer side this many pixels, so the sizes below are pixels.
SIDE = 900
# Ink differs by this much, of 255, from the paper around it, however unevenly that is lit.
CONTRAST, PAPER_RADIUS = 28, 8
# Between strokes the paper is bare. Between leaves or roof tiles there is every shade.
TILE, LEAST_BARE = 12, 0.45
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
    shade, ink = _shade_and_ink(picture)
    if not 0 < ink.mean() < MOST_INK or _bare_share(shade, ink) < LEAST_BARE:
        return 0
    lines = max(_lines(ink), _lines(ink.T))
    return lines if lines >= FEWEST_LINES else 0


def is_marked_paper(picture: Image.Image) -> bool:
    """Paper with anything on it, which may be handwriting too loose to make lines."""
    _, saturation, value = np.asarray(picture.resize((64, 64)).convert("HSV")).T
    paper = (saturation < MOST_SATURATION) & (value > DARKEST_PAPER)
    _, ink = _shade_and_ink(picture)
    return bool(paper.mean() > LEAST_PAPER and LEAST_INK < ink.mean() < MOST_INK)


def _shade_and_ink(picture: Image.Image) -> tuple[Shade, Ink]:
    """Each pixel's brightness, turned so that the paper is the brighter, and whether it is ink."""
    scale = SIDE / max(picture.size)
    width, height = (max(1, round(side * scale / TILE)) * TILE for side in picture.size)
    grey = picture.convert("L").resize((width, height))
    shade = np.asarray(grey, dtype=np.int16)
    darker = np.asarray(grey.filter(ImageFilter.BoxBlur(PAPER_RADIUS)), dtype=np.int16) - shade
    # Strokes are the rare pixels far from the mean, so the skew tells dark writing from light.
    sign = 1 if (darker.astype(np.float64) ** 3).sum() >= 0 else -1
    return sign * shade, sign * darker > CONTRAST


def _bare_share(shade: Shade, ink: Ink) -> float:
    """Of the tiles that have ink in them, the share of pixels as bright as their tile's paper."""
    tiled = (len(shade) // TILE, TILE, -1, TILE)
    tiles = shade.reshape(tiled)
    bare = tiles > tiles.max(axis=(1, 3), keepdims=True) - CONTRAST
    return float(bare.mean(axis=(1, 3))[ink.reshape(tiled).any(axis=(1, 3))].mean())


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
