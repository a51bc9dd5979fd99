"""Remake the weights that judge key points before any tick: `python -m training.key_points`.

It reads the 9,889 answers of SemEval-2013 task 7, which takes about three minutes of one core.
"""

import numpy as np

from benchmarks import semeval
from lsa_core.key_points.prior import WEIGHTS
from training.key_points.examples import examined
from training.key_points.fitting import fit


def main() -> None:
    prior = fit(examined(semeval.questions()))
    np.savez(WEIGHTS, **{name: each.astype(np.float32) for name, each in prior.weights.items()})


if __name__ == "__main__":
    main()
