import pytest

from lsa_core import EssayScorer
from tests.lsa_core.scoring.sample_class import ESSAYS, GRADES, PROMPT, READING, SCALE


@pytest.fixture(scope="session", params=["classic", "full"])
def scorer(request):
    """Each method, trained on the first 45 essays of the sample course."""
    return EssayScorer(SCALE, method=request.param).fit(
        ESSAYS[:45], GRADES[:45], domain_texts=[READING], prompt=PROMPT
    )
