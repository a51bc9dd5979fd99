"""Coverage, coherence and the choice of readings."""

import random
from collections.abc import Sequence
from itertools import starmap
from statistics import mean

from benchmarks import data, targets
from benchmarks.known_sections import sentences, ticks
from benchmarks.markdown import table
from lsa_core.applications.coherence import breaks, coherence
from lsa_core.applications.feedback import Guide
from lsa_core.applications.outline import Documents
from lsa_core.text.passages import sections
from lsa_core.text.sentences import sentence_spans

TITLE = "Feedback"
SAMPLE_WORDS = 300
ESSAYS = 300
SHUFFLES = 3
REPORTED_CHAPTERS = range(2, 17, 2)


def definitions_placed(chapters: Documents) -> float:
    guide = Guide.build(chapters)
    return mean(
        max(guide.feedback(row["definition"]).coverage, key=lambda part: part.strength).title
        == row["chapter"]
        for row in data.rows("openstax_psychology/glossary.csv")
    )


def beats_shuffled(guide: Guide, texts: Sequence[str]) -> float:
    shuffler = random.Random(0)
    wins = []
    for parts in [sentences(text) for text in texts] * SHUFFLES:
        if len(parts) >= 8:
            # A paragraph each, so that both orders are read as the same sentences.
            orders = ("\n\n".join(order) for order in (parts, shuffler.sample(parts, len(parts))))
            written, shuffled = (coherence(guide.space, order) for order in orders)
            wins.append(written > shuffled)
    return mean(wins)


def marked(guide: Guide, texts: Sequence[str]) -> float:
    return mean(bool(breaks(guide.space, text)) for text in texts)


def paragraphs_found(guide: Guide, texts: Sequence[str], strays: Sequence[str]) -> float:
    return mean(
        any(jump.start > len(text) for jump in breaks(guide.space, f"{text}\n\n{stray}"))
        for text, stray in zip(texts, strays, strict=True)
    )


def strays_found(guide: Guide, texts: Sequence[str], strays: Sequence[str]) -> float:
    chooser = random.Random(0)
    found = []
    for text in texts:
        spans = sentence_spans(text)
        place = spans[len(spans) // 2][1]
        spoiled = f"{text[:place]} {chooser.choice(strays)}{text[place:]}"
        found.append(any(b.start <= place + 1 < b.end for b in breaks(guide.space, spoiled)))
    return mean(found)


def sent_to_easier(rows: list[dict[str, str]]) -> float:
    """Each half of the articles is the library for samples from the other half."""
    articles = sorted({row["article"] for row in rows})
    wins = []
    for held_out in (set(articles[::2]), set(articles[1::2])):
        library = [row for row in rows if row["article"] not in held_out]
        guide = Guide.build([(str(number), row["text"]) for number, row in enumerate(library)])
        sent = {}
        for row in rows:
            if row["article"] in held_out and row["level"] != "2":
                sample = " ".join(row["text"].split(" ")[:SAMPLE_WORDS])
                levels = [library[int(r.title)]["level"] for r in guide.feedback(sample).readings]
                sent[row["article"], row["level"]] = mean(map(int, levels))
        wins += [sent[article, "1"] < sent[article, "3"] for article in held_out]
    return mean(wins)


def measure() -> str:
    onestop = data.rows("onestop/texts.csv")
    articles = [row["text"] for row in onestop if row["level"] == "3"]
    halves = articles[::2], articles[1::2]
    news = [
        (Guide.build([(str(number), text) for number, text in enumerate(read)]), unseen)
        for read, unseen in (halves, halves[::-1])
    ]
    written = [row["text"] for row in data.rows("asap/2_essays.csv")]
    classroom, essays = Guide.build([], written[:ESSAYS]), written[ESSAYS : 2 * ESSAYS]
    reports = [sentences(row["text"]) for row in data.rows("lee/background.csv")]
    chapters = data.textbook_chapters()
    unseen_sections = [section.text for _, text in chapters[1::2] for section in sections(text)]
    right, found = zip(
        *(ticks(REPORTED_CHAPTERS, short=short) for short in (False, True)), strict=True
    )
    figures = [
        ("A tick is right, with a whole chapter as the reading", right[0], 0.9),
        ("The same, with two paragraphs of each section as the reading", right[1], 0.9),
        ("A section that the text draws on is ticked, with a whole chapter", found[0], None),
        ("The same, with two paragraphs, which often lack the point", found[1], None),
        ("A glossary definition is placed in its own chapter of 16",
         definitions_placed(chapters), 0.9),
        ("A textbook section is more coherent than its sentences shuffled",
         beats_shuffled(Guide.build(chapters[::2]), unseen_sections), 0.95),
        ("The same for a news article", mean(starmap(beats_shuffled, news)), 0.95),
        ("The same for a school essay, as written", beats_shuffled(classroom, essays), None),
        ("A break is found in a news article", mean(starmap(marked, news)), None),
        ("A break is found in a school essay", marked(classroom, essays), None),
        ("A news sentence put into an essay is found",
         strays_found(classroom, essays, [report[1] for report in reports]), None),
        ("Four news sentences added as a paragraph are found",
         paragraphs_found(classroom, essays, [" ".join(report[:4]) for report in reports]), None),
        ("Elementary writing is sent to easier readings than advanced writing",
         sent_to_easier(onestop), 0.8),
    ]  # fmt: skip
    rows = [
        (name, targets.at_least(share, target, ".1%") if target else f"{share:.1%}")
        for name, share, target in figures
    ]
    return f"""
{table(["Test", "Share"], rows)}

Definitions and sections are from OpenStax's Psychology 2e, read without its glossary. For ticks,
each text has eight sentences from the summaries, definitions and model answers of two sections of
an even chapter, and two from another chapter. The bars were chosen on the odd chapters and the
sample essays. Articles are from OneStopEnglish (Vajjala and Lučić, 2018), essays from ASAP prompt 2
(Hewlett Foundation, 2012) and news sentences from Lee and others (2005). No tested text helped to
build its guide. Shuffled texts have eight sentences or more. A sample of writing is an article's
first {SAMPLE_WORDS} words, the library holds other articles at three levels, and a tie is a
failure. The other constants were chosen with the glossary, the textbook and the articles in view.

Planted breaks are easy to find, but those found in real essays are mostly false (model-labelled),
far short of four right in five. So the site shows none.
"""
