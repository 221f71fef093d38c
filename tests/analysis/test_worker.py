import os
import time
from contextlib import closing

import numpy as np
import psutil
import pytest

from dtviz.analysis.evaluate import worker
from dtviz.analysis.evaluate.cross_validation import fold_pieces
from dtviz.analysis.evaluate.learning_curve import trial_pieces
from dtviz.analysis.evaluate.stability import resample_pieces, resample_problem
from dtviz.analysis.evaluate.trials import Piece, results
from dtviz.engine.options import C45
from dtviz.memory import Budget
from dtviz.watching import watching
from tests.analysis.problems import model_of, problem_of, ready_worker

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def shared():
    with closing(ready_worker()) as one:
        yield one


def process_after(problem, seconds):
    time.sleep(seconds)
    return os.getpid()


def fail(problem):
    raise ZeroDivisionError


def test_folds_trials_and_resamples_come_out_the_same_there(shared):
    problem = problem_of("diabetes", C45)
    resampling = resample_problem(model_of("diabetes", C45))
    for one, pieces in ((problem, fold_pieces(768)), (problem, trial_pieces(2)), (resampling, resample_pieces(20))):
        there = dict(shared.run(one, pieces))
        np.testing.assert_equal([there[piece] for piece in pieces], results(one, pieces))


def test_long_work_is_handed_over_in_slices_between_which_others_are_served(shared):
    problem = problem_of("iris")
    slow = [Piece(process_after, (worker.SLICE + number / 100,)) for number in range(3)]
    assert len(shared._some_of(problem, slow)) == 1
    done = dict(shared.run(problem, slow))
    assert list(done) == slow
    assert os.getpid() not in done.values()


def test_waiting_for_it_can_be_interrupted(shared):
    def interrupt():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), watching(interrupt):
        list(shared.run(problem_of("iris"), [Piece(process_after, (5 * worker.GLANCE,))]))


def test_a_piece_that_fails_is_left_to_the_caller(shared):
    assert list(shared.run(problem_of("iris"), [Piece(fail, ())])) == []
    assert len(list(shared.run(problem_of("iris"), fold_pieces(150)))) == 10


def test_a_killed_process_is_replaced():
    problem, pieces = problem_of("iris"), [Piece(process_after, (0,))]
    with closing(ready_worker()) as one:
        ((_, killed),) = one.run(problem, pieces)
        psutil.Process(killed).kill()
        assert list(one.run(problem, pieces)) == []
        assert not one.ready
        ((_, second),) = ready_worker(one).run(problem, pieces)
    assert second != killed


def test_a_small_budget_has_no_room_for_it(monkeypatch):
    monkeypatch.setattr(worker, "BUDGET", Budget.of(2048))
    one = worker.Worker()
    one.start()
    assert one._process is None
    assert list(one.run(problem_of("iris"), fold_pieces(150))) == []
