"""Search, tests and word similarity, beside gensim's LsiModel on the same input."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import pearsonr, spearmanr

from benchmarks import data, derived_synonyms, word_lists, word_tests
from benchmarks.gensim_space import GensimSpace
from benchmarks.markdown import table
from lsa_core import SemanticSpace
from lsa_core.applications.corpus import Corpus
from lsa_core.applications.growth import vocabulary_growth
from lsa_core.applications.quizzes import Question, accuracy, exam_scores, synonym_scores
from lsa_core.applications.translation import cross_language_corpus, match_unread
from lsa_core.arrays import Mask, Matrix
from lsa_core.space.cosine import cosines, paired_cosines
from lsa_core.text.words import tokenize, words

TITLE = "The other uses of a space"
FOLDS = 5
WORD_SPACES = ("Gradeserver", "Stems alone", "Plain", "gensim")

# What is measured, our figure, gensim's and the goal.
Row = tuple[str, object, object, str]


def mean_average_precision(scores: Matrix, relevant: Mask) -> float:
    hits = np.take_along_axis(relevant, np.argsort(-scores, axis=1), axis=1)[relevant.any(axis=1)]
    precisions = hits.cumsum(axis=1) / np.arange(1, hits.shape[1] + 1)
    return float(np.mean((precisions * hits).sum(axis=1) / hits.sum(axis=1)))


def retrieval(folder: str, name: str, goal: str) -> list[Row]:
    documents, queries = (data.rows(f"{folder}/{part}.csv") for part in ("documents", "queries"))
    judged = {
        (row["query_id"], row["doc_id"])
        for row in data.rows(f"{folder}/qrels.csv")
        if 1 <= int(row.get("code", 1)) <= 4
    }
    relevant = np.array([[(q["id"], d["id"]) in judged for d in documents] for q in queries])
    texts, asked = ([row["text"] for row in rows] for rows in (documents, queries))
    index, peer = Corpus.of_texts(texts).index, GensimSpace(texts)
    own, own_words, other, other_words = (
        mean_average_precision(scores, relevant)
        for scores in (
            index.match(asked),
            index.match(asked, word_matching=1),
            cosines(peer.transform(asked), peer.transform(texts)),
            (peer.weigh(asked) @ peer.weigh(texts).T).toarray(),
        )
    )
    gains = (f"{own / own_words - 1:+.0%}", f"{other / other_words - 1:+.0%}")
    return [
        (f"{name}: mean average precision", own, other, goal),
        (f"{name}: over word matching with the same terms and weights", *gains, "+16%"),
    ]


def translations(code: str, name: str, goal: str) -> Row:
    rows = data.rows("parallel_ntrex/passages.csv")
    documents = sorted({row["doc_id"] for row in rows})
    own, other = [], []
    for fold in range(FOLDS):
        unseen = set(documents[fold::FOLDS])
        pairs = [(row["en"], row[code]) for row in rows if row["doc_id"] not in unseen]
        asked, texts = ([r[key] for r in rows if r["doc_id"] in unseen] for key in ("en", code))
        space = cross_language_corpus(pairs).space
        # gensim cannot split Chinese, so it is given our words, and as many dimensions.
        peer = GensimSpace(["\n".join(pair) for pair in pairs], len(space.singular_values_), words)
        mates = np.arange(len(asked))
        own += list(match_unread(space, asked, texts).argmax(axis=1) == mates)
        other += list(cosines(peer.transform(asked), peer.transform(texts)).argmax(axis=1) == mates)
    return f"English to {name}: the translation comes first", np.mean(own), np.mean(other), goal


def exam() -> list[Row]:
    book = Corpus.of_documents(data.textbook_chapters())
    peer = GensimSpace([passage.text for passage in book.passages])
    rows = data.rows("openstax_psychology/mcq.csv")
    questions = [
        Question(row["question"], [row[key] for key in "abcd"], "abcd".index(row["answer"]))
        for row in rows
    ]
    own, other = exam_scores(book, questions), synonym_scores(peer, questions)
    even = [number for number, row in enumerate(rows) if int(row["chapter"]) % 2 == 0]
    return [
        (
            name,
            *(accuracy([questions[i] for i in part], [s[i] for i in part]) for s in (own, other)),
            "0.60",
        )
        for name, part in (("Psychology exam", range(len(rows))), ("Its even chapters", even))
    ]


def document_similarity() -> Row:
    texts, background = (
        [row["text"] for row in data.rows(f"lee/{part}.csv")]
        for part in ("documents", "background")
    )
    pairs = data.rows("lee/similarities.csv")
    first, second = ([texts[int(row[key]) - 1] for row in pairs] for key in ("doc1", "doc2"))
    rated = [float(row["similarity"]) for row in pairs]
    own, other = (
        pearsonr(paired_cosines(space.transform(first), space.transform(second)), rated)[0]
        for space in (SemanticSpace().fit(texts + background), GensimSpace(texts + background))
    )
    return "Lee: r with people's ratings", own, other, "0.62"


def word_rows(paragraphs: Sequence[str]) -> list[list[object]]:
    tokens = tokenize(paragraphs)
    spaces = (
        SemanticSpace().fit(tokens),
        SemanticSpace(word_forms=False).fit(tokens),
        SemanticSpace(stem=False, normalize=False, power=0).fit(tokens),
        GensimSpace(paragraphs),
    )
    pairs = data.rows("wordsim353/pairs.csv")
    rated = [float(row["score"]) for row in pairs]
    first, second = ([row[key] for row in pairs] for key in ("word1", "word2"))
    common, derived = word_lists.synonym_test(), word_lists.synonym_test(derived_synonyms.PAIRS)

    def row(name, figure, goal="") -> list[object]:
        return [name, *map(figure, spaces), goal]

    def taking(test: list[Question]):
        return lambda space: accuracy(test, synonym_scores(space, test))

    def word_similarity(space) -> float:
        return spearmanr(paired_cosines(space.place(first), space.place(second)), rated)[0]

    return [
        row("WordSim-353: ρ with people's ratings", word_similarity, "0.66"),
        row("Synonyms: common words", taking(common), "0.64"),
        row("Synonyms: derived forms", taking(derived), "as the plain space"),
        row("Mean cosine of synonyms, antonyms and unrelated words", word_tests.antonyms),
        row("Analogies: the answer comes first", word_tests.analogies),
        row("One to nine on a line", word_tests.number_line),
        row("City map: r of its distances with the true ones", word_tests.city_map),
    ]


def measure() -> str:
    paragraphs = data.wikipedia_paragraphs()
    rows = [
        *retrieval("med", "MED", "0.70"),
        *retrieval("cranfield", "Cranfield", "0.35"),
        translations("fr", "French", "0.98"),
        translations("zh", "Chinese", "0.90"),
        *exam(),
        document_similarity(),
    ]
    growth = vocabulary_growth(paragraphs, word_lists.synonym_test())
    read = [f"{count / 1e6:.1f}" for count in growth.words_read]
    return f"""
{table(["", "Gradeserver", "gensim", "Goal"], rows)}

{table(["Single words", *WORD_SPACES, "Goal"], word_rows(paragraphs))}

"Stems alone" is `word_forms=False`, and "Plain" is `stem=False, normalize=False, power=0`.

gensim has its tutorial's set-up: `simple_preprocess`, `TfidfModel`, `LsiModel` with 300 topics, and
the cosine. Translations are tested in {FOLDS} folds by document, each among about 110 passages. The
word tests use Wikipedia's paragraphs. Analogies are every {word_tests.EVERY}th question, answered
from the {word_tests.CANDIDATES:,} commonest words; one with an unknown word counts as wrong. The
synonym tests are model-written, with four choices of one kind for each word. One has
{sum(map(len, word_lists.RELATIVES))} common words, and one {sum(map(len, derived_synonyms.PAIRS))}
adverbs, participles and other derived forms. Both are easier than TOEFL's, where the goal of 0.64
comes from, and cannot be compared with it.

One set of defaults serves every row, but for translations, which have their own. Stemming, row
length, the power of the singular values, the share of word matching and the placing of word forms
were chosen by their results on MED, Cranfield, Lee, WordSim-353 and the synonym tests, so those
figures are not blind. The exam's
method was chosen on the odd chapters, and the translations' on Spanish, German and Portuguese.

{table(["Millions of words read", *read], [["Synonyms: common words", *growth.accuracies]])}

When the tested words are taken out of all but the first sixteenth, the rest of the reading still
lifts the result to {growth.indirect_accuracy:.3f}: {growth.indirect_share:.0%} of the gain comes
from passages that lack the word.

Data: the SMART collections; NTREX (Federmann and others, 2022); OpenStax's Psychology 2e; Lee and
others (2005); Finkelstein and others (2002); Mikolov and others (2013); Wikipedia's contributors.
"""
