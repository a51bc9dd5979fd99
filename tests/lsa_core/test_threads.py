from threading import Barrier, get_ident

import pytest

from lsa_core.threads import on_every_core, on_two_cores

sharing = pytest.mark.parametrize("share", [on_every_core, on_two_cores])


@sharing
def test_two_items_are_worked_on_at_once_and_results_keep_their_order(share, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    both = Barrier(2, timeout=60)

    def doubled(number):
        both.wait()
        return 2 * number

    assert share(doubled, range(6)) == [0, 2, 4, 6, 8, 10]


@sharing
def test_a_limit_of_one_thread_is_kept(share, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1,4")
    assert set(share(lambda _: get_ident(), range(50))) == {get_ident()}


@sharing
@pytest.mark.parametrize("numbers", [[0, 1, 1], [1, 0, 1], [1, 1, 0]])
def test_a_failure_on_any_thread_reaches_the_caller(share, numbers, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    with pytest.raises(ZeroDivisionError):
        share(lambda number: 1 / number, numbers)


@sharing
@pytest.mark.parametrize("limit", ["", " ", "auto", "4,2", ",", "0", "-1", "2.5", "²"])
def test_the_work_is_done_whatever_the_limit_says(share, limit, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", limit)
    assert share(abs, [-1, -2, -3]) == [1, 2, 3]
