import numpy as np
import pandas as pd
import pytest
import vl_convert

from dtviz.i18n import ENGLISH
from dtviz.render.charts.cut_offs import FIELDS, cut_offs_chart
from dtviz.render.labels import text_width
from dtviz.render.palette import LIGHT
from tests.render.test_size_chart import drawn

TYPE = 12


@pytest.mark.slow
@pytest.mark.parametrize(
    "ends", [(0.487, 0.513), (0.513, 0.487), (0.3, 0.7), (0.467, 0.533), (0.5, 0.501), (0.9, 0.22)]
)
def test_no_line_runs_through_a_baselines_label(ends):
    points = pd.DataFrame(dict.fromkeys(FIELDS, (0, 0.25, 0.5, 0.75, 1))).assign(
        cutoff=[1, 0.7, 0.5, 0.3, 0], cost=[ends[0], 0.2, 0.15, 0.2, ends[1]]
    )
    chart = cut_offs_chart("cost", points, points.iloc[2].to_dict(), ENGLISH, LIGHT, TYPE)
    scene = vl_convert.vegalite_to_scenegraph(chart.properties(width=500, height=200).to_json())["scenegraph"]
    baselines = {point["y"] for point in drawn(scene, "line") if point.get("strokeDash")}
    labels = [label["y"] + label["dy"] for label in drawn(scene, "text")]
    assert len(baselines) == len(labels) == 2
    assert min(abs(line - label) for line in baselines for label in labels) > TYPE / 2
    curve = np.array([(point["x"], point["y"]) for point in drawn(scene, "line") if not point.get("strokeDash")]).T
    for label in drawn(scene, "text"):
        across = label["x"] + np.linspace(-0.5, 0.5) * text_width(label["text"], TYPE)
        assert np.abs(np.interp(across, *curve) - label["y"] - label["dy"]).min() > TYPE / 2
