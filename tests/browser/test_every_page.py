import pytest

from tests.harness import tour
from tests.harness.browser import assert_accessible
from tests.harness.installation import Installation


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    with Installation(folder, command="demo", GRADESERVER_API="true") as installation:
        yield installation


@pytest.mark.parametrize("look", [{}, {"phone": True, "dark": True}], ids=["wide", "dark phone"])
def test_axe_finds_no_fault_on_any_page(demo, visit, look):
    pages = {}
    for person, address in demo.call(tour.stops).values():
        if person not in pages:
            pages[person] = visit(person, site=demo, **look)
        assert pages[person].goto(address).ok, address
        assert_accessible(pages[person])
