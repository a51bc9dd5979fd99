"""Words for the tests that have no public data here. The lists are model-written."""

import numpy as np

from lsa_core.applications.quizzes import Question

# By part of speech: a word, a synonym and, where there is a plain one, an antonym.
_RELATIVES = (
    """big large small, quick rapid slow, difficult hard easy, wealthy rich poor,
    ancient old modern, famous renowned unknown, dangerous hazardous safe,
    strong powerful weak, enormous huge tiny, frequent common rare, accurate precise wrong,
    sufficient adequate scarce, essential necessary optional, permanent lasting temporary,
    brief short long, wide broad narrow, cheap inexpensive costly, dry arid wet,
    hostile aggressive friendly, brave courageous cowardly, intelligent clever stupid,
    obvious evident hidden, strange unusual ordinary, sad unhappy joyful,
    calm peaceful violent, entire whole partial, main principal minor,
    abundant plentiful sparse, rigid stiff flexible, illegal unlawful lawful,
    initial first final, distant remote nearby, complex complicated simple,
    toxic poisonous harmless, sacred holy secular, annual yearly, identical same different,
    genuine authentic fake, fatal deadly, compulsory mandatory voluntary""",
    """begin start finish, buy purchase sell, build construct demolish, help assist hinder,
    allow permit forbid, show display conceal, choose select, obtain acquire lose,
    reduce decrease increase, reply answer ask, attack assault defend, repair fix break,
    remain stay leave, reject refuse accept, gather collect scatter, teach instruct learn,
    change alter preserve, discover find, predict forecast, connect link separate,
    expand enlarge shrink, stop cease continue, try attempt, need require, ban prohibit,
    create produce destroy, defeat beat, vanish disappear emerge, happen occur, eat consume,
    praise commend criticize, protect guard endanger, imitate copy, verify confirm deny,
    hate detest love, resign quit, inhabit occupy, rise climb fall, flee escape,
    hurt injure heal""",
    """doctor physician patient, car automobile, illness disease health, error mistake,
    enemy opponent ally, war conflict peace, victory triumph loss, child kid adult,
    job occupation, film movie, shop store, road street, stone rock, forest woods,
    sea ocean land, goal aim, idea concept, student pupil teacher, author writer reader,
    lawyer attorney, freedom liberty slavery, danger risk safety, income earnings spending,
    journey trip, gift present, town city countryside, shore coast, noise sound silence,
    anger rage, fear dread courage, ship vessel, prison jail, monarch king,
    advantage benefit drawback, summit peak base, border boundary, custom tradition,
    quantity amount, method technique, outcome result cause""",
    """quickly rapidly slowly, often frequently seldom, nearly almost, mainly chiefly,
    usually normally, completely entirely partly, perhaps possibly certainly,
    rarely infrequently, formerly previously currently, suddenly abruptly gradually,
    exactly precisely roughly, finally eventually initially,
    deliberately intentionally accidentally, clearly plainly, greatly considerably slightly,
    constantly continually, easily readily, solely exclusively, immediately instantly,
    especially particularly""",
)
RELATIVES = [[entry.split() for entry in group.split(",")] for group in _RELATIVES]

NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]

# Degrees north and east.
CITIES = {
    "amsterdam": (52.4, 4.9), "athens": (38.0, 23.7), "barcelona": (41.4, 2.2),
    "belgrade": (44.8, 20.5), "berlin": (52.5, 13.4), "brussels": (50.8, 4.4),
    "budapest": (47.5, 19.0), "copenhagen": (55.7, 12.6), "dublin": (53.3, -6.3),
    "helsinki": (60.2, 24.9), "lisbon": (38.7, -9.1), "london": (51.5, -0.1),
    "madrid": (40.4, -3.7), "milan": (45.5, 9.2), "moscow": (55.8, 37.6),
    "munich": (48.1, 11.6), "oslo": (59.9, 10.8), "paris": (48.9, 2.4),
    "prague": (50.1, 14.4), "rome": (41.9, 12.5), "stockholm": (59.3, 18.1),
    "vienna": (48.2, 16.4), "warsaw": (52.2, 21.0), "zurich": (47.4, 8.5),
}  # fmt: skip


def synonym_test(groups: list[list[list[str]]] = RELATIVES, draws: int = 10) -> list[Question]:
    """Each word with four choices: its synonym first, then those of three words of its kind."""
    random = np.random.default_rng(0)
    items = []
    for group in groups:
        for word, synonym, *_ in group:
            others = [entry[1] for entry in group if entry[0] != word]
            items += [
                Question(word, [synonym, *random.choice(others, 3, replace=False).tolist()], 0)
                for _ in range(draws)
            ]
    return items
