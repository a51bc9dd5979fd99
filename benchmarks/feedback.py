"""Coverage, coherence and the choice of readings."""

import random
from collections.abc import Sequence
from itertools import starmap
from statistics import mean

from benchmarks import data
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


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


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
    figures = [
        ("A glossary definition is placed in its own chapter of 16",
         definitions_placed(chapters), "90%"),
        ("A textbook section is more coherent than its sentences shuffled",
         beats_shuffled(Guide.build(chapters[::2]), unseen_sections), "95%"),
        ("The same for a news article", mean(starmap(beats_shuffled, news)), "95%"),
        ("The same for a school essay, as written", beats_shuffled(classroom, essays), ""),
        ("A news article is told of a break", mean(starmap(marked, news)), ""),
        ("A school essay is told of a break", marked(classroom, essays), ""),
        ("A news sentence put into an essay is marked",
         strays_found(classroom, essays, [report[1] for report in reports]), ""),
        ("Four news sentences added as a paragraph are marked",
         paragraphs_found(classroom, essays, [" ".join(report[:4]) for report in reports]), ""),
        ("Elementary writing is sent to easier readings than advanced writing",
         sent_to_easier(onestop), "80%"),
    ]  # fmt: skip
    rows = [(name, f"{share:.1%}", goal) for name, share, goal in figures]
    return f"""
{table(["Test", "Share", "Goal"], rows)}

Definitions and sections are from OpenStax's Psychology 2e, read without its glossary.
Articles are from OneStopEnglish (Vajjala and Lučić, 2018), essays from ASAP prompt 2 (Hewlett
Foundation, 2012) and news sentences from Lee and others (2005). No tested text helped to build its
guide. Shuffled texts have eight sentences or more. A sample of writing is an article's first
{SAMPLE_WORDS} words, the library holds other articles at three levels, and a tie is a failure.
The few constants were chosen with the glossary, the textbook, the articles
and other essays than these in view, so only the figures for school essays are untuned.
"""
