"""Documents as essays: one for each loose file, and one for each attempt on a platform."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from pathlib import PurePosixPath

from lsa_core.errors import InputError
from lsa_core.files.documents.reading import joint_digest
from lsa_core.files.found import Batch, FoundEssay
from lsa_core.files.names import plain_words, without_direction_controls
from lsa_core.files.uploads import groups
from lsa_core.files.uploads.contents import Piece
from lsa_core.files.uploads.platforms import TEAMS_DRAFT
from lsa_core.text.size import check_essay_length

MOST_FILES = 20
# Two files that share this much of their wording are drafts, not parts, of one essay.
DRAFT_OVERLAP = 0.3


def gather(pieces: Sequence[Piece]) -> Batch:
    """Work that cannot be read is an essay with a `failure`."""
    batch = Batch()
    if any(piece.origin and piece.origin.platform == "Teams" for piece in pieces):
        handed_in = [piece for piece in pieces if not TEAMS_DRAFT.search(piece.name)]
        if len(handed_in) < len(pieces):
            batch.notes.append("The folder 'Working files' is left out: it was not handed in.")
        pieces = handed_in
    attempts: dict[object, list[Piece]] = {}
    for piece in pieces:
        origin = piece.origin
        key = (origin.platform, origin.id, origin.task, origin.attempt) if origin else piece.name
        attempts.setdefault(key, []).append(piece)
    stems = Counter(PurePosixPath(key).stem for key in attempts if isinstance(key, str))
    for parts in attempts.values():
        if parts[0].origin:
            batch.essays.append(_submission(parts, batch.notes))
            continue
        (piece,) = parts
        stem = PurePosixPath(piece.name).stem
        batch.essays.append(
            FoundEssay(
                id=stem if stems[stem] == 1 else piece.name,
                name="",
                text=piece.text,
                place=piece.name,
                files=(piece.name,),
                anonymous=True,
                failure=piece.failure,
                unread=piece.unread,
                file_digest=piece.file_digest,
            )
        )
    attachments = [
        frozenset(part.origin.attachment for part in parts if part.origin) - {""}
        for parts in attempts.values()
    ]
    batch.essays = groups.merge(batch.essays, attachments)
    return batch


def _submission(pieces: list[Piece], notes: list[str]) -> FoundEssay:
    origins = [piece.origin for piece in pieces if piece.origin]
    parts = sorted((p for p in pieces if p.text or p.failure), key=lambda piece: piece.name)
    unreadable = next((part for part in parts if part.failure), None)
    name = without_direction_controls(max((origin.name for origin in origins), key=len))
    text, failure = "", ""
    try:
        if unreadable:
            raise InputError(unreadable.failure)
        text = _joined(parts)
        if len(parts) > 1:
            notes.append(
                f"{name or origins[0].id} handed in {_listed(parts)}, which are read as one essay."
            )
    except InputError as refusal:
        failure = str(refusal)
    return FoundEssay(
        id=origins[0].id,
        name=name,
        text=text,
        place=(unreadable or (parts or pieces)[0]).name,
        late=any(origin.late for origin in origins),
        attempt=origins[0].attempt,
        files=tuple(part.name for part in parts),
        platform=origins[0].platform,
        anonymous=not origins[0].ids,
        ids=origins[0].ids,
        failure=failure,
        unread=next((part.unread for part in parts if part.unread), ""),
        file_digest=joint_digest(part.file_digest for part in parts),
    )


def _joined(parts: list[Piece]) -> str:
    if not parts:
        raise InputError("The student handed in no text and no file.")
    if len(parts) == 1:
        return parts[0].text
    if len(parts) > MOST_FILES:
        raise InputError(
            f"The student handed in more than {MOST_FILES} files. Keep only the essay."
        )
    # The same essay as DOCX and as PDF counts once.
    distinct = {tuple(plain_words(part.text)): part for part in reversed(parts)}
    phrases = [(part, set(zip(w, w[1:], w[2:], strict=False))) for w, part in distinct.items()]
    for (second, ours), (first, theirs) in combinations(phrases, 2):
        if len(ours & theirs) > DRAFT_OVERLAP * min(len(ours), len(theirs)):
            raise InputError(
                f"{_listed([first, second])} look like two drafts of one essay. Leave one out."
            )
    text = "\n\n".join(part.text for part in parts if part in distinct.values())
    check_essay_length(text)
    return text


def _listed(parts: list[Piece]) -> str:
    return " and ".join(PurePosixPath(part.name).name for part in parts)
