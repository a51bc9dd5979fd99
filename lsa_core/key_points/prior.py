"""How likely a point is made or contradicted before any tick, as learned from other questions.

`python -m training.key_points` makes the weights.
"""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from lsa_core.arrays import Matrix, Vector
from lsa_core.key_points.evidence import Records

WEIGHTS = Path(__file__).with_name("weights") / "prior.json"


def signals(records: Records, neural: bool) -> Matrix:
    return np.hstack([records["overlap"], np.ones((len(records), 1))])


@dataclass(frozen=True)
class Prior:
    weights: dict[str, Vector]

    def log_odds(self, records: Records, of: str) -> Vector:
        return signals(records, False) @ self.weights[of]


@cache
def shipped() -> Prior:
    return Prior({k: np.array(v) for k, v in json.loads(WEIGHTS.read_bytes()).items()})
