"""A made-up class that writes about bees, from a small grammar."""

from random import Random

PROMPT = "Explain why bees matter to the farms and gardens around us, and what we can do for them."
READING = (
    "A colony behaves as though it were a single animal, with one stomach and many wings. "
    "Scouts return at dusk and dance out the direction of the richest meadow they have found. "
    "Through the coldest months the cluster shivers around its queen and never sleeps."
)
OFF_TOPIC = (
    "The senate ratified the treaty after the admiral surrendered his fleet at the harbour. "
    "Parliament then raised tariffs on imported steel, and the treasury issued bonds to pay "
    "the regiments. His successor was crowned emperor in the cathedral during the civil war."
)
SUBJECTS = [
    "the bees",
    "a worker",
    "the queen",
    "our farmers",
    "many insects",
    "the beekeeper",
    "a colony",
    "the gardeners",
    "these drones",
    "my neighbours",
    "a swarm",
    "some growers",
    "the larvae",
    "wild bees",
]
VERBS = [
    "can visit",
    "will protect",
    "should plant",
    "may need",
    "must find",
    "could lose",
    "have to carry",
    "try to gather",
    "would like",
    "do not harm",
    "are able to reach",
    "help to spread",
    "want to keep",
]
OBJECTS = [
    "the flowers",
    "some pollen",
    "their honey",
    "the nectar",
    "an orchard",
    "our crops",
    "the hive",
    "a meadow",
    "the clover",
    "their wax",
    "the blossom",
    "some seeds",
    "the fruit",
    "a garden",
    "the herbs",
]
PLACES = [
    "in the spring",
    "on the farm",
    "near a hedge",
    "for the winter",
    "at the nest",
    "with their wings",
    "during the summer",
    "after a frost",
    "from the fields",
    "by the stream",
    "in a dry season",
]
LINKS = ["because", "and", "so", "but", "when", "if", "while"]


def essay(seed, sentences=8):
    random = Random(seed)

    def clause():
        return " ".join(random.choice(part) for part in (SUBJECTS, VERBS, OBJECTS, PLACES))

    return " ".join(
        f"{clause()} {random.choice(LINKS)} {clause()}.".capitalize() for _ in range(sentences)
    )


def shuffled(text):
    words = text.lower().replace(".", "").split()
    Random(0).shuffle(words)
    return " ".join(words) + "."


def reworded(text):
    """The sentences in reverse, with every eighth word changed."""
    words = ". ".join(reversed(text.rstrip(".").split(". "))).split()
    return " ".join("really" if place % 8 == 7 else word for place, word in enumerate(words)) + "."
