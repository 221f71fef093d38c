import os
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from dtviz.i18n import ENGLISH
from dtviz.ui.state import turns
from dtviz.ui.state.session import Session
from dtviz.ui.state.view import View
from dtviz.ui.state.workspace import Source, sample_workspace

ANA, BETO, CAIO = object(), object(), object()
AGES = 600  # seconds


@pytest.fixture
def line():
    return turns.Line()


def draw(line, user, drawn):
    with line.turn(user, AGES):
        drawn.append(user)


def test_pages_are_drawn_in_the_order_that_they_were_asked_for(line):
    drawn = []
    with ThreadPoolExecutor() as pool, line.turn(ANA, AGES):
        for user in (BETO, CAIO):
            pool.submit(draw, line, user, drawn)
            while line._last.user != id(user):
                time.sleep(0.01)
        drawn.append(ANA)
    assert drawn == [ANA, BETO, CAIO]


def gets_its_turn(line, user):
    drawn = []
    thread = threading.Thread(target=draw, args=(line, user, drawn), daemon=True)
    thread.start()
    thread.join(60)
    return drawn == [user]


def test_a_slow_page_lets_the_next_one_start(line):
    with line.turn(ANA, 0.01):
        assert gets_its_turn(line, BETO)


def test_a_user_does_not_wait_for_their_own_earlier_page(line):
    with line.turn(ANA, AGES):
        assert gets_its_turn(line, ANA)


def test_a_page_that_fails_ends_its_turn(line):
    with pytest.raises(ZeroDivisionError), line.turn(ANA, AGES):
        raise ZeroDivisionError
    assert gets_its_turn(line, BETO)


def test_a_turn_can_be_ended_before_its_work_is(line):
    with line.turn(ANA, AGES) as turn:
        turn.end()
        assert gets_its_turn(line, BETO)


def test_a_page_can_give_way_from_within_its_turn(line):
    with line.turn(ANA, AGES):
        line.give_way()
        assert gets_its_turn(line, BETO)


def test_a_server_is_busy_only_once_someone_has_had_to_wait(line):
    for user in (ANA, BETO):
        with line.turn(user, AGES):
            assert gets_its_turn(line, user)
    assert not line.busy
    with line.turn(ANA, 0.01):
        assert gets_its_turn(line, BETO)
    assert line.busy


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a thread has no priority of its own")
def test_stepping_back_lowers_one_thread_and_its_helpers():
    def lowered():
        turns.step_back()
        turns.step_back()
        with ThreadPoolExecutor(1) as helpers:
            return os.nice(0), helpers.submit(os.nice, 0).result()

    before = os.nice(0)
    with ThreadPoolExecutor(1) as pool:
        assert set(pool.submit(lowered).result()) == {max(before, turns.NICENESS)}
    assert os.nice(0) == before


def test_a_part_of_a_page_shares_its_turn(line):
    with line.turn(ANA, AGES) as whole:
        with line.turn(ANA, AGES) as part:
            assert part is whole
        assert not whole.done.is_set()
    with line.turn(ANA, AGES) as later:
        assert later is not whole


def test_a_large_table_has_short_turns_from_before_it_is_read(monkeypatch):
    state = Session(sample_workspace("iris"), View(ENGLISH))
    state.settle()
    assert turns.length_of_turn(state) == turns.LONG_TURN
    with monkeypatch.context() as smaller:
        smaller.setattr(turns, "LARGE_TABLE", 150 * 5 - 1)
        assert turns.length_of_turn(state) == turns.SHORT_TURN
    state.open(Source.of("large.csv", b"a,b\n" * turns.LARGE_FILE))
    assert turns.length_of_turn(state) == turns.SHORT_TURN
