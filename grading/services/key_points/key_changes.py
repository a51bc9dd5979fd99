"""What follows a change to the key's words or to the readings, besides the evidence."""

import hashlib

from grading.models import AnswerKey, PointPassage
from grading.services.base import locks
from grading.services.base.answer_keys import Key
from grading.services.modelling import methods, near_copies, reader
from lsa_core.applications.explaining import explaining_passages


def follow(key: Key) -> None:
    """For a worker. It does nothing if neither has changed."""
    assignment, language = key.assignment, methods.language_of(key.assignment)
    readings = list(assignment.domain_texts.values_list("pk", "digest"))
    described = repr(([point.pk for point in key.points], key.texts, readings, language))
    digest = hashlib.sha256(described.encode()).hexdigest()
    if digest == key.stored.followed_digest:
        return
    near_copies.check_again(assignment)
    passages = _passages(key, language)
    with locks.locked(assignment) as current:
        points = set(current.key_points.values_list("pk", flat=True))
        texts = set(current.domain_texts.values_list("pk", flat=True))
        current.point_passages.all().delete()
        PointPassage.objects.bulk_create(
            one for one in passages if one.point_id in points and one.reading_id in texts
        )
        AnswerKey.objects.filter(assignment=current).update(followed_digest=digest)


def _passages(key: Key, language: str) -> list[PointPassage]:
    """In every reading, shared or not, so that sharing one takes effect at once."""
    readings = list(key.assignment.domain_texts.values_list("pk", "title", "text"))
    if not readings:
        return []
    points, documents = [point.wordings for point in key.points], [each[1:] for each in readings]
    found = reader.call(explaining_passages, points, documents, language)
    return [
        PointPassage(
            assignment=key.assignment,
            point=point,
            reading_id=readings[document][0],
            section=match.passage.section,
            text=match.passage.text,
            closeness=match.score,
        )
        for point, matches in zip(key.points, found, strict=True)
        for document, match in matches.items()
    ]
