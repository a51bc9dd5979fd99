"""Model-written short answers, whose grade is the number of the key's points that they make."""

import numpy as np

KEY = [
    "Water leaves the cells by osmosis.",
    "The salt water has a higher concentration than the cells.",
    "The cells lose their turgor pressure.",
]
SAID = [
    ["Water leaves its cells by osmosis.", "By osmosis the water leaves the cells."],
    ["Salt water has a higher concentration.", "The concentration is higher in the salt water."],
    ["So the cells lose turgor pressure.", "They lose their turgor pressure."],
]
FILLER = [
    "Carrots are a nutritious vegetable that people cultivate in their gardens.",
    "I think that it is quite an interesting experiment to do at home.",
    "It gets soft because it has been sitting in the bowl for too long.",
    "The sea is salty too, and nothing much can grow in it.",
    "My grandmother always keeps her carrots in the refrigerator.",
    "It is probably a complicated chemical phenomenon of some kind.",
    "The carrot just gets old and then it bends.",
]


def keyed_class(size, chance=0.35):
    rng = np.random.default_rng(0)
    made = rng.random((size, len(KEY))) < chance
    answers = [
        " ".join(
            [rng.choice(ways) for ways, has in zip(SAID, row, strict=True) if has]
            + list(rng.choice(FILLER, rng.integers(1, 4), replace=False))
        )
        for row in made
    ]
    return answers, made.sum(axis=1).astype(float)
