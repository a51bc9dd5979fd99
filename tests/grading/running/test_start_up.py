import os
import subprocess
import sys
from pathlib import Path

START = """
import sys

import django
from django.template import engines
from django.urls import get_resolver

django.setup()
assert get_resolver().url_patterns
# Making a template engine imports every library of tags.
assert engines.all()
print(*sys.modules)
"""


def test_the_site_starts_without_the_libraries_that_would_add_half_to_its_memory():
    """To find what imports one, run START with `python -X importtime`."""
    started = subprocess.run(
        [sys.executable, "-c", START],
        cwd=Path(__file__).parents[3],
        env=os.environ | {"DJANGO_SETTINGS_MODULE": "tests.settings"},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    loaded = set(started.stdout.split())
    assert "grading.views.explore" in loaded
    assert any(name.startswith("grading.templatetags.") for name in loaded)
    assert not loaded & {"scipy", "sklearn"}
