from grading.models.answer_groups import AnswerGroup, GroupedAnswer, on_another_screen
from grading.models.assignments import Adjustment, Assignment, DomainText, ScaleChange, Trait
from grading.models.comments import Comment, DismissedSuggestion, SavedComment
from grading.models.credentials import ApiToken, Identity, OneTimeLink, Tally
from grading.models.dismissals import Dismissal
from grading.models.essays import Draft, Essay, ReviewRequest, State, attempts_of, written_by
from grading.models.grades import Grade, Pick, Release, Sighting, score_seen_by
from grading.models.imports import DomainTextFile, Import, ImportFile
from grading.models.jobs import Heartbeat, Job
from grading.models.key_points import (
    AnswerKey,
    KeyPoint,
    PointEvidence,
    PointPassage,
    SuggestedTicks,
    Tick,
)
from grading.models.people import Course, Membership, Role, Student, User
from grading.models.platforms import GradeColumn, Platform, PlatformCourse, SentGrade
from grading.models.readings import Download, Proofreading, Reading, Unread
from grading.models.scoring import (
    Assessment,
    CourseSpace,
    Feedback,
    Fingerprint,
    Guide,
    ModelDetail,
    ModelVersion,
    NearCopy,
)
from grading.models.signatures import Signature
