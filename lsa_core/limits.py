"""Input past one of these is refused at once, by a message that names the limit."""

MEGABYTE = 1024 * 1024

ESSAY_WORDS = 50_000
ESSAY_CHARACTERS = 500_000
ACCENTS_ON_A_LETTER = 250
ESSAY_BYTES = 25 * MEGABYTE
# Of one domain text, and of all that one model reads.
DOMAIN_TEXT_CHARACTERS = 20_000_000
DOMAIN_TEXT_WORDS = 3_000_000
DOMAIN_TEXT_VOCABULARY = 300_000
DOMAIN_TEXT_BYTES = 200 * MEGABYTE
TABLE_BYTES = 100 * MEGABYTE
TABLE_ROWS = 100_000
TABLE_CELLS = 2_000_000
ARCHIVE_UNPACKED_BYTES = 2048 * MEGABYTE
ARCHIVE_ENTRIES = 20_000
GRADED_ESSAYS = 50_000
PASSAGES = 500_000
KEY_POINTS = 50
WORDINGS_OF_A_POINT = 20
KEY_POINT_CHARACTERS = 1000
# So many essays show what is typical of a class. If ungraded ones make up the number, a few grades
# are enough to train on.
FEWEST_GRADED_ESSAYS = 10
FEWEST_GRADES = 3


def grades_wanted(graded: int, ungraded: int) -> int:
    """How many more graded essays training needs. Blank essays are not to be counted."""
    return max(FEWEST_GRADES - graded, FEWEST_GRADED_ESSAYS - graded - ungraded, 0)
