"""What the language model adds to the full method."""

from benchmarks import neural_accuracy, neural_conduct

TITLE = "The neural method"
PARTS = (
    neural_accuracy.ellipse,
    neural_accuracy.asap_essays,
    neural_accuracy.short_answers,
    neural_conduct.revised,
    neural_conduct.tricks_and_ranges,
)
INTRODUCTION = """
Both methods have their default settings and the same essays. The neural method's settings were
chosen on every fifth essay of ELLIPSE, JFLEG's even rows, ASAP's prompts 3, 4 and 7, and the short
answers' training file. Gains are set against their targets at three decimal places.
"""


def measure() -> str:
    return "\n\n".join(text.strip() for text in (INTRODUCTION, *(part() for part in PARTS)))
