import os
import time
from pathlib import PurePosixPath

import psutil
import pytest
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage

from dtviz.render.export.apart import Helpers, apart, own_process
from dtviz.ui.frame import held_files
from dtviz.watching import watching


@pytest.fixture
def files(monkeypatch):
    monkeypatch.setattr(held_files, "_held", {})
    return MediaFileManager(MemoryMediaFileStorage("/media"))


def clicked(files, data):
    """The stored file's name, after Streamlit has made it as it does on a click."""

    def made():
        held_files.hold(files, data, "table.csv", "text/csv")
        return data

    return PurePosixPath(files.execute_deferred(files.add_deferred(made, "text/csv", "0.1", "table.csv"))).name


def after_runs(files, name):
    for _ in range(3):
        files.remove_orphaned_files()
    stored = files.read_file(name)
    return stored and stored.content


def test_a_file_outlasts_other_users_runs_and_is_then_let_go(files):
    name = clicked(files, b"a,b")
    assert after_runs(files, name) == b"a,b"
    for _, timer in list(held_files._held.values()):
        timer.function()
    assert after_runs(files, name) is None and not held_files._held


def test_a_large_file_with_one_cell_changed_is_not_served_as_it_was(files):
    before = bytes(2**21)
    after = before[:300_000] + b"1" + before[300_001:]
    assert after_runs(files, clicked(files, before)) == before
    assert after_runs(files, clicked(files, after)) == after


def test_on_a_small_server_a_download_has_one_process_which_ends_with_it():
    assert apart(os.getpid) == os.getpid()
    with own_process(Helpers(1, linger=False)):
        helper = apart(os.getpid)
        assert apart(os.getpid) == helper != os.getpid()
        with pytest.raises(ValueError, match="invalid literal"):
            apart(int, "x")
    assert not psutil.pid_exists(helper)


def process_lent_by(helpers):
    with own_process(helpers):
        return apart(os.getpid)


def test_the_next_download_finds_the_process_waiting_and_one_beside_it_gets_another():
    helpers = Helpers(2)
    first = process_lent_by(helpers)
    with own_process(helpers):
        assert apart(os.getpid) == first != process_lent_by(helpers)
    assert process_lent_by(helpers) == first


def test_a_process_that_waits_in_vain_ends(monkeypatch):
    monkeypatch.setattr("dtviz.render.export.apart.LINGER", 0.5)
    helpers = Helpers(2)
    first = process_lent_by(helpers)
    ended_soon(first)
    assert process_lent_by(helpers) != first


def test_a_download_does_not_fail_because_the_waiting_process_was_killed():
    helpers = Helpers(2)
    first = process_lent_by(helpers)
    psutil.Process(first).kill()
    ended_soon(first)
    assert process_lent_by(helpers) != first


def test_a_process_that_cannot_be_started_does_not_take_its_place_with_it(monkeypatch):
    def refuse(*_, **__):
        raise OSError("Too many open files")

    def give_up():
        raise TimeoutError("there is no free place")

    helpers = Helpers(1, linger=False)
    with monkeypatch.context() as broken, pytest.raises(OSError, match="Too many"):
        broken.setattr("dtviz.render.export.apart.ProcessPoolExecutor", refuse)
        process_lent_by(helpers)
    with watching(give_up), helpers.lent() as process:
        assert process.submit(os.getpid).result() != os.getpid()


def test_the_caller_is_told_once_when_the_work_is_handed_over():
    told = []
    with own_process(on_handing_over=lambda: told.append("over")):
        assert not told
        apart(int)
        apart(int)
    assert told == ["over"]


def ended_soon(pid):
    for _ in range(600):
        if not psutil.pid_exists(pid):
            return
        time.sleep(0.05)
    pytest.fail("the process is still there")


def test_the_process_is_killed_when_the_file_is_no_longer_wanted():
    def give_up():
        raise TimeoutError

    with pytest.raises(TimeoutError), own_process():
        helper = apart(os.getpid)
        with watching(give_up):
            apart(time.sleep, 600)
    assert not psutil.pid_exists(helper)


@pytest.mark.skipif(not hasattr(os, "nice"), reason="Windows has no niceness")
def test_the_process_gives_way_to_the_servers_pages():
    with own_process():
        assert apart(os.nice, 0) > os.nice(0) or os.nice(0) == 19
