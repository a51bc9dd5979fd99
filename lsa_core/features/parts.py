"""The parts into which a score is explained."""

# Between an explanation's "baseline" and its "rounding".
PARTS = ("content", "length", "vocabulary", "sentences", "mechanics")
# Stands for all the parts but content. Each measure belongs to one of them.
STYLE = "style"
