import doctest
import shutil
from pathlib import Path
from xml.etree import ElementTree

DOCS = Path(__file__).parents[3] / "docs"


def labels(folder):
    return {
        picture.name: [text.text for text in ElementTree.parse(picture).findall("{*}text")]
        for picture in folder.glob("*.svg")
    }


def test_the_tutorial_prints_and_draws_what_it_shows(tmp_path, monkeypatch):
    shutil.copytree(
        DOCS / "tutorial", tmp_path / "tutorial", ignore=shutil.ignore_patterns("*.svg")
    )
    monkeypatch.chdir(tmp_path)
    page = (DOCS / "tutorial.md").read_text(encoding="utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(page, {}, "tutorial.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted) == (0, page.count(">>> "))
    assert labels(tmp_path / "tutorial") == labels(DOCS / "tutorial")
