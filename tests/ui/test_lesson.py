import pytest

from dtviz.ui.lesson.stops import STOPS
from tests.ui.visit import checked, state, text, upload, visit


@pytest.mark.parametrize("name", STOPS)
def test_each_stop_loads_its_table_page_and_words(name):
    app, stop = visit(lesson=name), STOPS[name]
    assert (state(app).workspace.source.sample, state(app).page, state(app).view.mode) == (
        stop.sample,
        stop.page,
        stop.mode,
    )
    assert str(stop.text) in text(app)
    assert not app.error


def test_leaving_brings_back_the_users_table_and_settings():
    app = upload(visit(criterion="gain_ratio"), "x,class\na,Y\nb,N\na,Y\n")
    before = state(app).workspace
    checked(app.button(key="start-lesson").click().run())
    assert state(app).workspace.options.criterion == "gain"
    checked(app.selectbox(key="stop").select("costs").run())
    assert "Humidity wins with 0.0231" in text(app)
    checked(app.button(key="lesson-leave").click().run())
    assert (state(app).workspace, state(app).view.lesson) == (before, None)


def test_the_entropy_curve_follows_its_sliders():
    app = visit(lesson="entropy")
    assert "= 1.0000 bits" in text(checked(app.slider(key="entropy_share").set_value(50).run()))
    assert "H = 0.0000 bits, of at most log₂ 6 = 2.5850" in text(
        checked(app.slider(key="entropy_load").set_value(100).run())
    )
