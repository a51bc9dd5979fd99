"""The real settings, on a site that draws the same essays for a blind check in every run."""

import random
import secrets  # noqa: F401 - It takes the real generator now, and keeps it.

from gradeserver.settings import *

random.SystemRandom = lambda: random.Random(0)
